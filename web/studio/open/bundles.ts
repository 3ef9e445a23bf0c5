/** Files that open together: those of one folder, and the parts of one Shapefile. */

import { t } from "tabwire/ui";

export interface Bundle {
  name: string;
  /** The name of a file in a folder is its path. */
  files: File[];
  /** Where they were fetched from, if they were. */
  address?: string;
}

const SHAPEFILE_PART = /\.(shp|shx|dbf|prj|cpg|sbn|sbx|qix|qpj|qmd|shp\.xml)$/i;
const MOST_FILES = 2000;

export function named(file: File, path: string | undefined): File {
  return path && path !== file.name ? new File([file], path) : file;
}

export function bundled(files: File[]): Bundle[] {
  const bundles = new Map<unknown, Bundle>();
  for (const file of files) {
    const [folder, inner] = file.name.split("/");
    const isPart = SHAPEFILE_PART.test(file.name);
    const name = inner === undefined ? file.name.replace(SHAPEFILE_PART, ".shp") : `${folder}/`;
    const key = inner !== undefined || isPart ? name.toLowerCase() : file;
    const bundle = bundles.get(key) ?? { name, files: [] };
    bundles.set(key, bundle);
    bundle.files.push(file);
  }
  return [...bundles.values()];
}

async function collect(entry: FileSystemEntry, files: File[]): Promise<void> {
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    if (files.push(named(file, entry.fullPath.slice(1))) <= MOST_FILES) return;
    throw new Error(
      t("The folder holds more than {count} files. Open only those that the map needs.", {
        count: MOST_FILES,
      }),
    );
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A browser lists a hundred entries at a time.
  const more = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
  for (let batch = await more(); batch.length > 0; batch = await more()) {
    for (const inner of batch) await collect(inner, files);
  }
}

/** Call it during the drop: the browser empties the list afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const items = [...transfer.items].map(
    (item) => [item.webkitGetAsEntry(), item.getAsFile()] as const,
  );
  const files: File[] = [];
  for (const [entry, file] of items) {
    if (entry?.isDirectory) await collect(entry, files);
    else if (file) files.push(file);
  }
  return files;
}
