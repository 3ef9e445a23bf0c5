/** A project as one file: a zip archive of `project.json` and `parts/`. */

import {
  BlobReader,
  BlobWriter,
  configure,
  type FileEntry,
  TextReader,
  TextWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-native.js";
import { assertReadable, type Packed, type Parts } from "./project.ts";

const HEAD = "project.json";
const FOLDER = "parts/";
const MOST_BYTES = 4 * 2 ** 30;

// The shell's policy allows no workers; the browser's own compression needs none.
configure({ useWebWorkers: false });

export async function writeProjectFile({ head, parts }: Packed): Promise<Blob> {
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

export async function readProjectFile(file: Blob): Promise<Packed> {
  const listed = await new ZipReader(new BlobReader(file), { checkSignature: true }).getEntries();
  const entries = listed.filter((entry): entry is FileEntry => !entry.directory);
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MOST_BYTES) {
    throw new Error("It unpacks to more than the limit of 4 GB");
  }
  const text = await entries.find(({ filename }) => filename === HEAD)?.getData(new TextWriter());
  const head = JSON.parse(text ?? "null");
  assertReadable(head);
  const parts: Parts = new Map();
  for (const entry of entries.filter(({ filename }) => filename.startsWith(FOLDER))) {
    const key = entry.filename.slice(FOLDER.length);
    parts.set(
      key,
      await (key.startsWith("json-")
        ? entry.getData(new TextWriter())
        : entry.getData(new BlobWriter())),
    );
  }
  return { head, parts };
}
