/** What a format's reader is given, and what it hands back: cells, before any guess at their meaning. */

import type { Message } from "../../library/runtime/facts.ts";
import { factError } from "../codes.ts";
import type { Column, Texts } from "../columns/column.ts";
import type { ShapeList } from "../columns/shape-list.ts";
import type { Sheet } from "./layout/sheet.ts";
import type { ColumnReading, Format, Progress, ReadOptions } from "./options.ts";

export interface Request {
  blob: Blob;
  options: ReadOptions;
  /** How this very file's columns were read before. */
  pinned?: ColumnReading[] | undefined;
  notes: Message[];
  onProgress: Progress;
  /** The label of the encoding that the person chose, or else of the one that this text has. */
  encodingOf(text: Blob, usual?: string): Promise<string>;
}

/** Lines of cells, in which the tables are still to be found. */
export interface SheetPart {
  name?: string;
  sheet: Sheet;
}

/** Rows that come with their columns' names. */
export interface Layer {
  name?: string;
  length: number;
  values: Map<string, unknown[]>;
  /** In place of `values`: columns that are taken as they are. */
  columns?: Column[];
  geometries?: ShapeList | null;
  /** A code, WKT or PROJJSON. Null if the format should name one, and this file does not. */
  crs?: string | null | undefined;
  /** What the file says that the code in `crs` stands for. */
  definition?: string | undefined;
  /** The format says which columns are text, so digits in them are codes. */
  declaresTypes?: boolean;
  /** Of a format that writes all values as strings: the columns that it declares to be text. */
  textFields?: string[];
}

export type Part = SheetPart | Layer;

export interface Source {
  format: Format;
  /** Each opens as a dataset, or as several. */
  parts: Part[];
  /** All the sheets or layers, read or not. */
  sheets?: string[];
  encoding?: string;
  delimiter?: string;
}

export interface RawColumn {
  name: string;
  /** Hands the cells over, and may free the bytes behind them. Call it once. */
  take(): Texts;
  /** The file stored its numbers as numbers, so their decimal mark is the point. */
  exact?: boolean;
  /** The file stored it as text. */
  declaredText?: boolean;
}

/** Runs a library's parser, whose own errors mean nothing to a person. */
export async function parsing<Result>(what: string, parse: () => Result): Promise<Awaited<Result>> {
  try {
    return await parse();
  } catch (cause) {
    throw damaged(what, cause);
  }
}

export function damaged(what: string, cause?: unknown): Error {
  return Object.assign(factError("file-damaged", { what }), { cause });
}

export async function bytesOf(blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await blob.arrayBuffer());
}

export function decoderFor(label: string): TextDecoder {
  try {
    return new TextDecoder(label);
  } catch {
    throw factError("unknown-encoding", { label });
  }
}
