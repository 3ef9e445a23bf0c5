/** From the bytes of any supported file to a table. The content decides, never the name. */

import type { Geometry } from "geojson";
import type { Column } from "../table/column.ts";
import { readDelimited } from "./delimited.ts";
import { bytesOf, decoderFor, detectEncoding, evidentEncoding } from "./encoding.ts";
import type { RawColumn } from "./grid.ts";
import { looksLikeJson, readJson } from "./json.ts";
import { checkSize, LIMITS } from "./limits.ts";
import { locate } from "./location.ts";
import {
  type Guesses,
  NO_DELIMITER,
  type Progress,
  type Reading,
  type ReadOptions,
} from "./options.ts";
import { isZip, refuseKnownBinary, refuseOtherText } from "./signature.ts";
import { typeColumns } from "./types.ts";
import { readSheet } from "./workbook.ts";

interface Untyped extends Guesses {
  raw: (RawColumn | Column)[];
  length: number;
  geometries?: (Geometry | null)[] | null;
}

const SPLITTING_SHARE = 0.6;

async function split(
  blob: Blob,
  options: ReadOptions,
  notes: string[],
  onProgress: Progress,
): Promise<Untyped> {
  if (blob.size === 0)
    throw new Error("It is empty. Check that it was saved or downloaded in full.");
  const head = await bytesOf(blob, 0, 8192);
  refuseKnownBinary(head);
  if (isZip(head)) return { format: "xlsx", ...(await readSheet(blob, options, notes)) };
  const start = decoderFor(evidentEncoding(head) ?? "utf-8").decode(head);
  refuseOtherText(start);
  const isJson = looksLikeJson(start);
  checkSize(blob.size, isJson ? LIMITS.jsonBytes : LIMITS.textBytes, isJson ? "JSON" : "a table");
  const encoding = options.encoding
    ? { label: options.encoding }
    : await detectEncoding(blob, head);
  if (encoding.note) notes.push(encoding.note);
  if (isJson) {
    const text = decoderFor(encoding.label).decode(await blob.arrayBuffer());
    return { format: "json", encoding: encoding.label, ...readJson(text, options, notes) };
  }
  const table = await readDelimited(blob, encoding, options, notes, onProgress);
  return { format: "delimited", encoding: encoding.label, ...table };
}

export async function readFile(
  blob: Blob,
  options: ReadOptions = {},
  onProgress: Progress = () => {},
): Promise<Reading> {
  const notes: string[] = [];
  const { raw, length, geometries, ...guesses } = await split(blob, options, notes, (share) =>
    onProgress(share * SPLITTING_SHARE),
  );
  const { columns, ...conventions } = typeColumns(raw, {
    options,
    notes,
    usualDecimal: guesses.delimiter === ";" ? "," : ".",
    nativeNumbers: guesses.format !== "delimited",
    onProgress: (share) => onProgress(SPLITTING_SHARE + share * (1 - SPLITTING_SHARE)),
  });
  const clues = { chosen: options.location, geometries };
  const { location, places } = locate(columns, length, clues, notes);
  if (guesses.delimiter === NO_DELIMITER && !places) {
    notes.push("No separator was found, so each line is one cell. Is this file a table?");
  }
  const table = { length, columns, places };
  return { table, guesses: { ...guesses, ...conventions, location }, notes };
}
