/** Packs exported files. They may come from a frame in which code ran, so none is trusted. */

import { sumBy } from "es-toolkit";
import type { Pace } from "../../tables/write/pace.ts";
import { type ZipInput, zipOf } from "../../tables/zip.ts";
import type { ExportedFile } from "./html/format.ts";

export function checkedBlob(sent: unknown): Blob {
  if (sent instanceof Blob) return sent;
  throw new Error("The map sent something that is no file. Reload the page and try again.");
}

export function checkedFiles(sent: ExportedFile[]): ExportedFile[] {
  return sent.map(({ path, blob, isGzipped }) => {
    const parts = String(path).split("/");
    if (parts.some((part) => /^\.{0,2}$|\\/.test(part))) {
      throw new Error(
        `${path} would lie outside the export's folder. Reload the page and try again.`,
      );
    }
    return { path: String(path), blob: checkedBlob(blob), isGzipped: isGzipped === true };
  });
}

export const plainBlobOf = async ({ blob, isGzipped }: ExportedFile): Promise<Blob> =>
  isGzipped
    ? new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob()
    : blob;

/** Between a header of ten bytes and its checksum and size, gzip holds just what a zip's entry does. */
async function entryOf({ blob, isGzipped }: ExportedFile) {
  if (!isGzipped) return { data: blob };
  const end = new DataView(await blob.slice(-8).arrayBuffer());
  const [signature, uncompressedSize] = [end.getUint32(0, true), end.getUint32(4, true)];
  const data = blob.slice(10, -8);
  return { data, passThrough: true, compressionMethod: 8, signature, uncompressedSize };
}

export async function zipped(files: ExportedFile[], pace: Pace = {}): Promise<Blob> {
  const total = sumBy(files, ({ blob }) => blob.size);
  const inputs: ZipInput[] = [];
  let done = 0;
  for (const file of files) {
    const [{ data, ...options }, before] = [await entryOf(file), done];
    const onprogress = (bytes: number) => void pace.onProgress?.((before + bytes) / total);
    inputs.push([file.path, data, { ...options, onprogress }]);
    done += data.size;
  }
  return zipOf(inputs, { signal: pace.signal });
}
