/** Zip archives of any size, streamed through the browser's own compression. */

import {
  BlobReader,
  BlobWriter,
  type FileEntry,
  Uint8ArrayReader,
  ZipReader,
  ZipWriter,
  type ZipWriterAddDataOptions,
  type ZipWriterConstructorOptions,
} from "@zip.js/zip.js/lib/zip-core-native.js";

/** The pages' policies allow no workers, and the browser's own compression needs none. */
const HERE = { useWebWorkers: false };

/** Bytes are the quicker for many small files, since each read of a Blob leaves the process. */
const readerOf = (data: Blob | Uint8Array) =>
  data instanceof Blob ? new BlobReader(data) : new Uint8ArrayReader(data);

export type ZipEntry = FileEntry;
export type ZipInput = [path: string, data: Blob | Uint8Array, options?: ZipWriterAddDataOptions];

/**
 * An archive's files by their paths, not yet unpacked. A path is only a name here, so any will do.
 *
 * @example
 * const text = await (await unzipped((await entriesOf(zip)).get("a.txt"))).text();
 */
export async function entriesOf(zip: Blob | Uint8Array): Promise<Map<string, ZipEntry>> {
  const reader = new ZipReader(readerOf(zip), {
    ...HERE,
    checkCrc32: true,
    strictness: "tolerant",
  });
  const entries = await reader.getEntries();
  return new Map(entries.flatMap((one) => (one.directory ? [] : [[one.filename, one]])));
}

/** Throws if the entry has not the size and the checksum that the archive states. */
export const unzipped = (entry: ZipEntry): Promise<Blob> => entry.getData(new BlobWriter());

/**
 * An archive of these files. `options` hold for all of them.
 *
 * @example
 * const zip = await zipOf([["a.txt", new Blob(["A"])]], { level: 0 });
 */
export async function zipOf(files: ZipInput[], options?: ZipWriterConstructorOptions) {
  const zip = new ZipWriter(new BlobWriter("application/zip"), { ...HERE, ...options });
  for (const [path, data, own] of files) await zip.add(path, readerOf(data), own);
  return zip.close();
}
