/** A project as one file: a zip archive of `project.json` and `parts/`. */

import { sum } from "es-toolkit";
import { entriesOf, unzipped, type ZipEntry, zipOf } from "tabwire/maps/export";
import { fact } from "../codes.ts";
import { assertReadable, type Packed, type Parts, TooLargeError } from "./project.ts";

const HEAD = "project.json";
const FOLDER = "parts/";
const MB = 2 ** 20;
const MOST_BYTES = 4096 * MB;
/** Engines end a string at 512 MB. */
const MOST_TEXT_BYTES = 512 * MB;
const TEXT_KEY = /(?<=")json-[^"]+/g;
const BLOB_KEY = /(?<=")blob-[^"]+/g;

/** Past a limit, the file is not compressed: one that unpacks to no more than its size always opens. */
export function writeProjectFile({ head, parts }: Packed, most = MOST_BYTES): Promise<Blob> {
  const files = [...parts].map(([key, part]): [string, Blob] => [
    FOLDER + key,
    typeof part === "string" ? new Blob([part]) : part,
  ]);
  const sizes = files.map(([, { size }]) => size);
  const isLarge = sum(sizes) > most || sizes.some((size) => size > MOST_TEXT_BYTES);
  files.unshift([HEAD, new Blob([JSON.stringify(head, null, 1)])]);
  return zipOf(files, isLarge ? { level: 0 } : {});
}

function checkSize(bytes: number, most: number, file: Blob): void {
  if (bytes > Math.max(most, file.size))
    throw Object.assign(new TooLargeError(), fact("project-too-large", { size: most / MB }));
}

async function readEntry(entry: ZipEntry, file: Blob): Promise<string> {
  checkSize(entry.uncompressedSize, MOST_TEXT_BYTES, file);
  return (await unzipped(entry)).text();
}

/** Unpacks only the parts that the project refers to. */
export async function readProjectFile(file: Blob, most = MOST_BYTES): Promise<Packed> {
  const entries = await entriesOf(file);
  const headEntry = entries.get(HEAD);
  const headText = headEntry ? await readEntry(headEntry, file) : "null";
  const head = JSON.parse(headText);
  assertReadable(head);

  let bytes = 0;
  const namedIn = (texts: Iterable<string>, pattern: RegExp): [string, ZipEntry][] => {
    const keys = new Set([...texts].flatMap((text) => text.match(pattern) ?? []));
    return [...keys].flatMap((key) => {
      const entry = entries.get(FOLDER + key);
      bytes += entry?.uncompressedSize ?? 0;
      checkSize(bytes, most, file);
      return entry ? [[key, entry]] : [];
    });
  };
  const texts = new Map<string, string>();
  for (const [key, entry] of namedIn([headText], TEXT_KEY))
    texts.set(key, await readEntry(entry, file));
  const parts: Parts = new Map(texts);
  for (const [key, entry] of namedIn(texts.values(), BLOB_KEY))
    parts.set(key, await unzipped(entry));
  return { head, parts };
}
