/**
 * The reader of projects and recipes of format 1, which stored a file but not how it was read.
 * Everything in this folder is frozen: a change would alter maps that people have saved.
 */

import type { Geometry } from "geojson";
import { type Column, packTexts } from "../../columns/column.ts";
import { columnFrom, gather, textOf } from "../../columns/objects.ts";
import { findRows, flattened, looksLikeJson, parseJson } from "../formats/json-rows.ts";
import { checkShape, checkSize, LIMITS } from "../limits.ts";
import {
  type Guesses,
  NO_DELIMITER,
  type Progress,
  type Reading,
  type ReadOptions,
} from "../options.ts";
import { namedPairs } from "../place/coordinate-names.ts";
import { locate } from "../place/location.ts";
import { isZip } from "../signature.ts";
import type { RawColumn } from "../source.ts";
import { readDelimited } from "./delimited.ts";
import { bytesOf, decoderFor, detectEncoding, evidentEncoding } from "./encoding.ts";
import { readRows } from "./rows.ts";
import { typeColumns } from "./types.ts";
import { readSheet } from "./workbook.ts";

interface Untyped extends Omit<Guesses, "rules"> {
  raw: (RawColumn | Column)[];
  length: number;
  geometries?: (Geometry | null)[] | null;
}

const SPLITTING_SHARE = 0.6;

function readJson(text: string, options: ReadOptions, notes: string[]) {
  const rows = findRows(parseJson(text));
  if (!rows || rows.length === 0) {
    throw new Error("The JSON holds no rows. It should be GeoJSON, or an array of objects.");
  }
  if (rows.every(Array.isArray)) return readRows(rows, textOf, options, notes);
  const { length, values, geometries } = gather(rows.map(flattened), (columns) =>
    checkShape(rows.length, columns),
  );
  const raw = [...values].map(([name, list]): RawColumn | Column => {
    const typed = !options.types?.[name] && !list.some((value) => typeof value === "string");
    if (typed) return columnFrom(name, list);
    return { name, take: () => packTexts(length, (row) => textOf(list[row])) };
  });
  return { raw, length, geometries };
}

async function split(
  blob: Blob,
  options: ReadOptions,
  notes: string[],
  onProgress: Progress,
): Promise<Untyped> {
  const head = await bytesOf(blob, 0, 8192);
  if (isZip(head)) return { format: "xlsx", ...(await readSheet(blob, options, notes)) };
  const start = decoderFor(evidentEncoding(head) ?? "utf-8").decode(head);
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

export async function read(
  blob: Blob,
  options: ReadOptions,
  onProgress: Progress,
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
  const clues = {
    chosen: options.location,
    geometries,
    pairs: namedPairs(columns.map(({ name }) => name)),
  };
  const { location, places } = locate(columns, length, clues, notes);
  if (guesses.delimiter === NO_DELIMITER && !places) {
    notes.push("No separator was found, so each line is one cell. Is this file a table?");
  }
  const table = { length, columns, places };
  return {
    table,
    guesses: { rules: 1, ...guesses, ...conventions, location },
    notes,
    captions: [],
  };
}
