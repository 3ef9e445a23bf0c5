/** A project as one file: a zip archive of `project.json` and `parts/`. */

import { sumBy } from "es-toolkit";
import {
  BlobReader,
  BlobWriter,
  type FileEntry,
  TextReader,
  TextWriter,
  ZipReader,
  ZipWriter,
} from "../zip.ts";
import { assertReadable, type Packed, type Parts, TooLargeError } from "./project.ts";

const HEAD = "project.json";
const FOLDER = "parts/";
const MB = 2 ** 20;
const MOST_BYTES = 4096 * MB;
/** Engines end a string at 512 MB. */
const MOST_TEXT_BYTES = 512 * MB;
const TEXT_KEY = /(?<=")json-[^"]+/g;
const BLOB_KEY = /(?<=")blob-[^"]+/g;

const inMegabytes = (bytes: number): string => `${(bytes / MB).toLocaleString("en")} MB`;

export async function writeProjectFile({ head, parts }: Packed): Promise<Blob> {
  const bytes = sumBy([...parts.values()], (part) => new Blob([part]).size);
  if (bytes > MOST_BYTES) {
    throw new TooLargeError(
      `The project is over ${inMegabytes(MOST_BYTES)}, so its file could not be opened again. ` +
        "Export its tables and its recipe instead.",
    );
  }
  const zip = new ZipWriter(new BlobWriter("application/zip"));
  await zip.add(HEAD, new TextReader(JSON.stringify(head, null, 1)));
  for (const [key, part] of parts) {
    await zip.add(
      FOLDER + key,
      typeof part === "string" ? new TextReader(part) : new BlobReader(part),
    );
  }
  return zip.close();
}

function checkSize(bytes: number, most: number): void {
  if (bytes > most)
    throw new TooLargeError(`It unpacks to more than the limit of ${inMegabytes(most)}.`);
}

function textOf(entry: FileEntry): Promise<string> {
  checkSize(entry.uncompressedSize, MOST_TEXT_BYTES);
  return entry.getData(new TextWriter());
}

/** Unpacks only the parts that the project refers to. */
export async function readProjectFile(file: Blob): Promise<Packed> {
  const listed = await new ZipReader(new BlobReader(file), { checkSignature: true }).getEntries();
  const entries = new Map(listed.flatMap((one) => (one.directory ? [] : [[one.filename, one]])));
  const headEntry = entries.get(HEAD);
  const headText = headEntry ? await textOf(headEntry) : "null";
  const head = JSON.parse(headText);
  assertReadable(head);

  let bytes = 0;
  const namedIn = (texts: Iterable<string>, pattern: RegExp): [string, FileEntry][] => {
    const keys = new Set([...texts].flatMap((text) => text.match(pattern) ?? []));
    return [...keys].flatMap((key) => {
      const entry = entries.get(FOLDER + key);
      bytes += entry?.uncompressedSize ?? 0;
      checkSize(bytes, MOST_BYTES);
      return entry ? [[key, entry]] : [];
    });
  };
  const texts = new Map<string, string>();
  for (const [key, entry] of namedIn([headText], TEXT_KEY)) texts.set(key, await textOf(entry));
  const parts: Parts = new Map(texts);
  for (const [key, entry] of namedIn(texts.values(), BLOB_KEY))
    parts.set(key, await entry.getData(new BlobWriter()));
  return { head, parts };
}
