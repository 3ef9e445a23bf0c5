/** Zip and gzip archives. */

import { sumBy } from "es-toolkit";
import { Gunzip } from "fflate";
import { factError } from "../../codes.ts";
import { entriesOf, unzipped, zipOf } from "../../zip.ts";
import { checkSize, LIMITS, megabytes } from "../limits.ts";
import type { NamedBlob } from "../options.ts";
import { parsing } from "../source.ts";

const WORKBOOK = /^(xl\/workbook\.(xml|bin)|content\.xml)$/;
/** These many bytes unpack to at most 270 MB. */
const STEP = 2 ** 18;
const HIDDEN = /(^|\/)(__MACOSX\/|\.[^/.])/;

function checkUnpacked(bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw factError("archive-too-large", { most: megabytes(limit) });
}

async function gunzip(blob: Blob): Promise<Blob> {
  // The size at the file's end is a quick answer, but only the count is a sure one.
  const [stated = 0] = blob.size > 18 ? new Uint32Array(await blob.slice(-4).arrayBuffer()) : [];
  if (stated <= blob.size * 1032) checkUnpacked(stated, LIMITS.archiveBytes);
  const chunks: Blob[] = [];
  let size = 0;
  // Browsers refuse a file of several members, which bgzip and `cat` make.
  const stream = new Gunzip((chunk) => {
    size += chunk.length;
    chunks.push(new Blob([chunk as BlobPart]));
  });
  for (let at = 0; at < blob.size; at += STEP) {
    const bytes = new Uint8Array(await blob.slice(at, at + STEP).arrayBuffer());
    await parsing("archive", () => stream.push(bytes, at + STEP >= blob.size));
    checkUnpacked(size, LIMITS.archiveBytes);
  }
  return new Blob(chunks);
}

/** Its files, by their paths inside it. Undefined for a workbook, which is a zip too. */
export async function unpack({ name, blob }: NamedBlob): Promise<NamedBlob[] | undefined> {
  checkSize(blob.size, LIMITS.archiveBytes, "an archive");
  if ((await blob.slice(0, 1).text()) === "\x1f")
    return [{ name: name.replace(/^.*\/|\.gz$/gi, ""), blob: await gunzip(blob) }];
  const entries = await parsing("archive or workbook", () => entriesOf(blob));
  const isWorkbook = [...entries.keys()].some((path) => WORKBOOK.test(path));
  const total = sumBy([...entries.values()], (entry) => entry.uncompressedSize);
  checkUnpacked(total, isWorkbook ? LIMITS.unpackedWorkbookBytes : LIMITS.archiveBytes);
  if (isWorkbook) return undefined;
  if (entries.has("[Content_Types].xml")) throw factError("is-document");
  const files: NamedBlob[] = [];
  for (const [path, entry] of entries) {
    if (entry.encrypted) throw factError("archive-locked");
    if (HIDDEN.test(path)) continue;
    const blob = await parsing("archive", () => unzipped(entry));
    files.push({ name: path.replaceAll("\\", "/"), blob });
  }
  return files;
}

/** Recipes know a file by its bytes, so the same files must give the same ones in every release. */
export const pack = (files: NamedBlob[]): Promise<Blob> =>
  zipOf(
    files.map(({ name, blob }) => [name, blob]),
    {
      ...{ level: 0, lastModDate: new Date(2000, 0, 1, 12), extendedTimestamp: false },
      ...{ version: 20, versionMadeBy: 20, msDosCompatible: true, externalFileAttributes: 0 },
      ...{ dataDescriptor: false, useUnicodeFileNames: false },
    },
  );
