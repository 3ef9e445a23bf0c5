/** From a part of a file to a table: its extent, then each column's type, then its places. */

import type { Message } from "../../library/runtime/facts.ts";
import { factError } from "../codes.ts";
import { type Column, cellAt, packTexts } from "../columns/column.ts";
import { columnFrom, valueText } from "../columns/objects.ts";
import { blocksOf } from "./layout/blocks.ts";
import { cutOut, titleOf } from "./layout/cut-out.ts";
import { extentOf } from "./layout/extent.ts";
import { checkNames, checkShape } from "./limits.ts";
import type { Host } from "./modules.ts";
import { note } from "./notes.ts";
import {
  type Extent,
  NO_DELIMITER,
  type PriorGuesses,
  type Progress,
  type ReadOptions,
} from "./options.ts";
import { coordinateColumns, isGridPair, pairsIn } from "./place/coordinate-names.ts";
import { placeRows } from "./place/place.ts";
import type { Layer, Part, RawColumn, SheetPart } from "./source.ts";
import { typeColumns } from "./values/types.ts";

/** A table that was found, and is not yet read. */
export type Candidate = { rows: number; title: string | undefined } & (
  | { part: Layer }
  | { part: SheetPart; extent: Extent; notes: Message[]; table?: number; tables?: string[] }
);

export function candidatesIn(part: Part, options: ReadOptions, pinned?: PriorGuesses): Candidate[] {
  if (!("sheet" in part))
    return part.length > 0 ? [{ part, rows: part.length, title: part.name }] : [];
  const { sheet } = part;
  if (pinned?.extent)
    return [{ part, extent: pinned.extent, notes: [], rows: 1, title: undefined }];
  const { headerRow, table } = options;
  const whole = { from: 0, to: sheet.rows, left: 0, right: sheet.buffers.length };
  const blocks = (headerRow === 0 || options.wholeSheet) && !table ? [whole] : blocksOf(sheet);
  if (table !== undefined && !blocks[table - 1])
    throw factError("no-table", { table: String(table), count: blocks.length });
  // A header that the person chose says which table is meant.
  const row = sheet.rowAt(headerRow ?? 0);
  const holds = (at: number) => row >= (blocks[at]?.from ?? 0) && row < (blocks[at]?.to ?? 0);
  let only = table && table - 1;
  if (headerRow && !(only !== undefined && holds(only))) {
    only = Math.max(
      0,
      blocks.findIndex((_, at) => holds(at)),
    );
  }
  const found = blocks.map((block, at) => {
    const notes: Message[] = [];
    const extent = extentOf(sheet, block, (only ?? at) === at ? options : {}, notes);
    const title = titleOf(sheet, extent);
    return { part, extent, notes, rows: block.to - block.from, title };
  });
  if (found.length === 1) return found.map((one) => ({ ...one, title: part.name ?? one.title }));
  const tables = found.map(({ title }, at) => title ?? `Table ${at + 1}`);
  return found
    .map((one, at) => ({ ...one, title: tables[at], table: at + 1, tables }))
    .filter((_, at) => (only ?? at) === at);
}

function asCells(column: Column, length: number): RawColumn {
  const textAt = (row: number) => {
    const cell = cellAt(column, row);
    return valueText(column.type === "date" && cell !== null ? new Date(Number(cell)) : cell);
  };
  return {
    name: column.name,
    take: () => packTexts(length, textAt),
    exact: column.type !== "text",
  };
}

/** Strings are typed as a CSV's cells are: many APIs quote their numbers, and all their dates. */
function columnsOf(layer: Layer, retyped: (name: string) => boolean) {
  const { length, values, declaresTypes, textFields = [] } = layer;
  if (layer.columns)
    return layer.columns.map((it) => (retyped(it.name) ? asCells(it, length) : it));
  checkShape(length, values.size);
  checkNames(values.keys());
  return [...values].map(([name, list]): RawColumn | Column => {
    const strings = list.filter((value) => typeof value === "string");
    if (strings.length === 0 && !retyped(name)) return columnFrom(name, list);
    return {
      name,
      take: () => packTexts(length, (row) => valueText(list[row])),
      exact: !strings.some((text) => text.includes(",")),
      declaredText: (declaresTypes === true || textFields.includes(name)) && strings.length > 0,
    };
  });
}

interface Context {
  options: ReadOptions;
  pinned: PriorGuesses | undefined;
  like: PriorGuesses | undefined;
  delimiter: string | undefined;
  notes: Message[];
  /** No other table is taken from its sheet. */
  last: boolean;
  onProgress: Progress;
}

function cellsOf(candidate: Candidate, { options, notes, last }: Context) {
  if (!("extent" in candidate)) {
    const { part } = candidate;
    const raw = columnsOf(part, (name) => Object.hasOwn(options.types ?? {}, name));
    return { raw, length: part.length, captions: [], layer: part, where: {} };
  }
  const { part, extent, table, tables } = candidate;
  notes.push(...candidate.notes);
  const where = {
    table,
    tables,
    extent,
    headerRow: extent.header.at(-1) ?? 0,
    lastRow: extent.lastRow,
  };
  return { ...cutOut(part.sheet, extent, last, options, notes), layer: undefined, where };
}

export async function readTable(host: Host, candidate: Candidate, context: Context) {
  const { options, pinned, notes } = context;
  const { raw, length, layer, where, ...words } = cellsOf(candidate, context);
  const captions: Message[] = words.captions;
  const pairs = pairsIn(raw, options);
  const coordinates = coordinateColumns(pairs, options.location);
  const areDegrees = (name: string) =>
    !options.crs && !pairs.some((pair) => isGridPair(pair) && [pair.lon, pair.lat].includes(name));
  const { columns, readings, ...conventions } = typeColumns(raw, {
    ...context,
    ...(layer?.columns && { options: { ...options, literal: true } }),
    pinned: pinned?.columns,
    degrees: new Set([...coordinates].filter(areDegrees)),
    coordinates,
    captions,
  });
  const { places, ...located } = await placeRows(host, { columns, length, layer, options, notes });
  if (context.delimiter === NO_DELIMITER && !places) {
    notes.push(note("no-separator"));
  }
  const guesses = {
    sheet: candidate.part.name,
    ...where,
    ...conventions,
    ...located,
    columns: readings,
  };
  return { table: { length, columns, places }, guesses, notes, captions };
}
