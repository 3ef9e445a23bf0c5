/** Zip and gzip archives. */

import { Gunzip, unzipSync, zipSync } from "fflate";
import { factError } from "../../codes.ts";
import { checkSize, LIMITS, megabytes } from "../limits.ts";
import type { NamedBlob } from "../options.ts";
import { bytesOf, damaged, parsing } from "../source.ts";

const WORKBOOK = /^(xl\/workbook\.(xml|bin)|content\.xml)$/;
const STEP = 2 ** 16;

function checkUnpacked(bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw factError("archive-too-large", { most: megabytes(limit) });
}

async function gunzip(name: string, bytes: Uint8Array): Promise<NamedBlob> {
  // The size at the file's end is a quick answer, but only the count is a sure one.
  const stated =
    bytes.length > 18 ? new DataView(bytes.buffer).getUint32(bytes.length - 4, true) : 0;
  if (stated <= bytes.length * 1032) checkUnpacked(stated, LIMITS.archiveBytes);
  const chunks: Blob[] = [];
  let size = 0;
  const stream = new Gunzip((chunk) => {
    size += chunk.length;
    chunks.push(new Blob([chunk as BlobPart]));
  });
  for (let at = 0; at < bytes.length; at += STEP) {
    await parsing("archive", () =>
      stream.push(bytes.subarray(at, at + STEP), at + STEP >= bytes.length),
    );
    checkUnpacked(size, LIMITS.archiveBytes);
  }
  return { name: name.replace(/^.*\/|\.gz$/gi, ""), blob: new Blob(chunks) };
}

/** Its files, by their paths inside it. Undefined for a workbook, which is a zip too. */
export async function unpack({ name, blob }: NamedBlob): Promise<NamedBlob[] | undefined> {
  checkSize(blob.size, LIMITS.archiveBytes, "an archive");
  const bytes = await bytesOf(blob);
  if (bytes[0] === 0x1f) return [await gunzip(name, bytes)];
  const sizes = new Map<string, number>();
  let total = 0;
  await parsing("archive or workbook", () =>
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        sizes.set(name, originalSize);
        total += originalSize;
        return false;
      },
    }),
  );
  const isWorkbook = [...sizes.keys()].some((path) => WORKBOOK.test(path));
  checkUnpacked(total, isWorkbook ? LIMITS.unpackedWorkbookBytes : LIMITS.archiveBytes);
  if (isWorkbook) return undefined;
  if (sizes.has("[Content_Types].xml")) throw factError("is-document");
  if ((bytes[6] ?? 0) & 1) throw factError("archive-locked");
  const filter = ({ name }: { name: string }) => !/\/$|(^|\/)(__MACOSX\/|\.[^/.])/.test(name);
  const files = await parsing("archive", () => unzipSync(bytes, { filter }));
  return Object.entries(files).map(([path, contents]) => {
    if (contents.length !== sizes.get(path)) throw damaged("archive");
    return { name: path.replaceAll("\\", "/"), blob: new Blob([contents as BlobPart]) };
  });
}

/** The same files always give the same bytes. */
export async function pack(files: NamedBlob[]): Promise<Blob> {
  const entries = await Promise.all(
    files.map(async ({ name, blob }) => [name, await bytesOf(blob)]),
  );
  const zip = zipSync(Object.fromEntries(entries), { level: 0, mtime: "2000-01-01T12:00" });
  return new Blob([zip as BlobPart]);
}
