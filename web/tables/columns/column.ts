/** Typed columns: flat buffers that cross threads cheaply and cost no object per cell. */

import { freeName } from "../../library/runtime/free-name.ts";

export type ColumnType = "number" | "date" | "boolean" | "text";
export type Cell = number | string | boolean | null;

/** Many strings as one, with the offset at which each ends. An empty one is a missing cell. */
export interface Texts {
  readonly text: string;
  readonly ends: Uint32Array;
}

export interface TextColumn extends Texts {
  readonly name: string;
  readonly type: "text";
}

/** NaN is a missing cell. Dates are UTC epoch milliseconds, and booleans are 0 or 1. */
export interface NumericColumn {
  readonly name: string;
  readonly type: "number" | "date" | "boolean";
  readonly values: Float64Array;
  /** The percent or currency sign that the cells carried. */
  readonly unit?: string;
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

export function cellAt(column: Column, row: number): Cell {
  if (column.type === "text") return textAt(column, row) || null;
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
  if (column.type !== "text") return { ...column, values: takeNumbers(column.values, rows) };
  return { ...column, ...packTexts(rows.length, (at) => textAt(column, rows[at] ?? 0)) };
}

/** `name`, or the first of `name_2`, `name_3`… that is not taken. */
export function freeColumnName(name: string, taken: Set<string>): string {
  return freeName(name, (other) => taken.has(other), "_");
}
