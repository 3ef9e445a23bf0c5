/** Typed columns: flat buffers that cross threads cheaply and cost no object per cell. */

import { freeName } from "../../library/runtime/free-name.ts";

export type ColumnType = "number" | "date" | "boolean" | "text";
export type Cell = number | string | boolean | null;

/** Many strings as one, with the offset at which each ends. */
export interface Texts {
  readonly text: string;
  readonly ends: Uint32Array;
}

export interface TextColumn extends Texts {
  readonly name: string;
  readonly type: "text";
  /** A cell with no text is missing, unless its row has 1 here. */
  readonly empty?: Float64Array;
  /** Its categories from the lowest to the highest, if the file says that they have an order. */
  readonly order?: readonly string[];
}

/** A value that is known only to lie on one side of a limit, as `<5` or `250,000+`. */
export interface Bound {
  text: string;
  side: "<" | "<=" | ">" | ">=";
  limit: number;
}

/**
 * NaN is a cell with no number, and booleans are 0 or 1. A date is the time on the clock where it
 * was written, in milliseconds since 1970: read as UTC, it gives the local day in every zone.
 */
export interface NumericColumn {
  readonly name: string;
  readonly type: "number" | "date" | "boolean";
  readonly values: Float64Array;
  /** The percent or currency sign that the cells carried. */
  readonly unit?: string;
  /** Its different bounds, and each row's index among them. Such a row's value is NaN. */
  readonly bounds?: { readonly list: readonly Bound[]; readonly indexes: Float64Array };
  /** How many milliseconds each row's clock is ahead of UTC. */
  readonly offsets?: Float64Array;
}

export type Column = TextColumn | NumericColumn;

export function startOf({ ends }: Texts, row: number): number {
  return row === 0 ? 0 : (ends[row - 1] ?? 0);
}

export function textAt(texts: Texts, row: number): string {
  return texts.text.slice(startOf(texts, row), texts.ends[row]);
}

export function packTexts(length: number, valueText: (row: number) => string): Texts {
  const ends = new Uint32Array(length);
  const blocks: string[] = [];
  let block: string[] = [];
  let end = 0;
  for (let row = 0; row < length; row++) {
    const text = valueText(row);
    end += text.length;
    ends[row] = end;
    // Joining in blocks lets the small strings die young.
    if (block.push(text) === 8192) {
      blocks.push(block.join(""));
      block = [];
    }
  }
  return { text: [...blocks, block.join("")].join(""), ends };
}

/** Null is a missing cell, and `""` an empty text. */
export function textColumn(name: string, length: number, at: (row: number) => string | null) {
  let empty: Float64Array | undefined;
  const texts = packTexts(length, (row) => {
    const text = at(row);
    if (text === "") {
      empty ??= new Float64Array(length);
      empty[row] = 1;
    }
    return text ?? "";
  });
  return { name, type: "text", ...texts, ...(empty && { empty }) } satisfies TextColumn;
}

/** With bounds for the values of some rows, in place: the column must not yet be anyone's. */
export function withBounds(
  column: NumericColumn,
  boundOf: (row: number) => Bound | undefined,
): NumericColumn {
  const list: Bound[] = [];
  const known = new Map<string, number>();
  const indexes = column.values.map((_, row) => {
    const bound = boundOf(row);
    if (!bound) return NaN;
    if (!known.has(bound.text)) known.set(bound.text, list.push(bound) - 1);
    column.values[row] = NaN;
    return known.get(bound.text) ?? NaN;
  });
  return list.length > 0 ? { ...column, bounds: { list, indexes } } : column;
}

export function boundAt(column: Column, row: number): Bound | undefined {
  return column.type === "number"
    ? column.bounds?.list[column.bounds.indexes[row] ?? NaN]
    : undefined;
}

/** Whether all that a bound may be is at least `low`, and below `high` or, if `isClosed`, equal to it. */
export const liesWithin = (
  { side, limit }: Bound,
  low: number,
  high: number,
  isClosed = false,
): boolean =>
  side.startsWith(">")
    ? high === Infinity && limit >= low
    : low === -Infinity && (limit < high || (limit === high && (isClosed || side === "<")));

/** The cell for a reader's eyes, in which a bound is its text. To count with, use `cellAt`. */
export const shownAt = (column: Column, row: number): Cell =>
  cellAt(column, row) ?? boundAt(column, row)?.text ?? null;

export function cellAt(column: Column, row: number): Cell {
  if (column.type === "text") return textAt(column, row) || (column.empty?.[row] ? "" : null);
  const value = column.values[row] ?? NaN;
  if (Number.isNaN(value)) return null;
  return column.type === "boolean" ? value !== 0 : value;
}

export function lengthOf(column: Column): number {
  return column.type === "text" ? column.ends.length : column.values.length;
}

export function takeNumbers(values: Float64Array, rows: Uint32Array): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) taken[at] = values[rows[at] ?? 0] ?? NaN;
  return taken;
}

export function takeCells(column: Column, rows: Uint32Array): Column {
  if (column.type === "text") {
    const { name, order } = column;
    const cellOf = (at: number) => cellAt(column, rows[at] ?? 0) as string | null;
    return { ...textColumn(name, rows.length, cellOf), ...(order && { order }) };
  }
  const { values, bounds, offsets } = column;
  return {
    ...column,
    values: takeNumbers(values, rows),
    ...(bounds && { bounds: { ...bounds, indexes: takeNumbers(bounds.indexes, rows) } }),
    ...(offsets && { offsets: takeNumbers(offsets, rows) }),
  };
}

/** `name`, or the first of `name_2`, `name_3`… that is not taken. */
export function freeColumnName(name: string, taken: Set<string>): string {
  return freeName(name, (other) => taken.has(other), "_");
}
