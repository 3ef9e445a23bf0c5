/** A query's result as columns. It is read in batches, so that it is never held twice. */

import type { Data, RecordBatch } from "apache-arrow";
import type { Column } from "../columns/column.ts";
import { textAt, textColumn } from "../columns/column.ts";
import { CellBuffer } from "../read/layout/cell-buffer.ts";
import { SHAPE } from "./arrow.ts";

export interface Result {
  length: number;
  columns: Column[];
  /** SQL's type of each column, by its name. */
  types: Map<string, string>;
  /** The numbers that stand for shapes, by the name of their column. */
  shapes: Map<string, Float64Array>;
}

/** The types that can hold more digits than a double. */
const WIDE = /^(U?(BIG|HUGE)INT|DECIMAL\(.*\))$/;

function kindOf(type: string): Column["type"] | "shape" {
  if (type === `STRUCT(${SHAPE} DOUBLE)`) return "shape";
  if (WIDE.test(type) || /^(U?(TINY|SMALL)INT|U?INTEGER|FLOAT|DOUBLE)$/.test(type)) return "number";
  if (/^(DATE|TIMESTAMP[\w ]*)$/.test(type)) return "date";
  return type === "BOOLEAN" ? "boolean" : "text";
}

/** Collects one column, from a double, a text, or both. */
export class ColumnReader {
  /** What to select, in the order in which `add` takes it. */
  readonly selections: string[] = [];
  readonly #kind: ReturnType<typeof kindOf>;
  #values: Float64Array;
  #texts: CellBuffer | undefined;
  #empty: Float64Array | undefined;

  /** `source` is its name in the query. Room is made for the `expected` rows. */
  constructor(
    readonly name: string,
    readonly type: string,
    source: string,
    private readonly expected: number,
  ) {
    this.#kind = kindOf(type);
    this.#values = new Float64Array(this.#kind === "text" ? 0 : expected);
    const date = `(epoch_us(${source}) // 1000 + epoch_us(${source}) % 1000 / 1000)`;
    const value = { shape: `${source}.${SHAPE}`, date }[this.#kind as string] ?? source;
    if (this.#kind === "text") this.selections.push(`${source}::VARCHAR`);
    else
      this.selections.push(
        `CASE WHEN isfinite(${value}::DOUBLE) THEN ${value}::DOUBLE ELSE 'NaN'::DOUBLE END`,
      );
    if (!WIDE.test(type)) return;
    // Only the cells that a double would round are also selected as text.
    const isShort = type.endsWith("INT") ? `abs(${source}::DOUBLE) < 1e15` : "false";
    this.selections.push(`CASE WHEN ${isShort} THEN NULL
      WHEN ${source} IS DISTINCT FROM TRY_CAST(${source}::DOUBLE::VARCHAR AS ${type}) THEN ${source}::VARCHAR END`);
  }

  /** Takes its parts from the front of `parts`, for the rows from `start` on. */
  add(parts: Data[], start: number): void {
    for (const part of parts.splice(0, this.selections.length)) {
      if (part.valueOffsets) this.#addTexts(part, start);
      else {
        this.#values = withRoom(this.#values, start + part.length);
        this.#values.set(part.values.subarray(0, part.length), start);
      }
    }
  }

  #addTexts(part: Data, start: number): void {
    if (this.#kind !== "text" && !this.#texts && part.nullCount === part.length) return;
    this.#texts ??= new CellBuffer(Math.max(start, this.expected));
    for (let row = 0; row < part.length; row++) {
      const [from, to] = [part.valueOffsets[row], part.valueOffsets[row + 1]];
      this.#texts.put(start + row, part.values, from, to);
      if (from < to || !part.getValid(row)) continue;
      this.#empty = withRoom(this.#empty ?? new Float64Array(this.expected), start + row + 1);
      this.#empty[start + row] = 1;
    }
  }

  finish(length: number): Column | Float64Array {
    const { name } = this;
    const [type, values] = [this.#kind, this.#values.subarray(0, length)];
    if (type === "shape") return values;
    if (type !== "text" && !this.#texts) return { name, type, values };
    const texts = (this.#texts ?? new CellBuffer(0)).take(0, length, true);
    if (type === "text")
      return { name, type, ...texts, ...(this.#empty && { empty: this.#empty }) };
    return textColumn(name, length, (row) => textAt(texts, row) || digitsOf(values[row] ?? NaN));
  }
}

const digitsOf = (value: number): string | null =>
  Number.isNaN(value)
    ? null
    : value.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 });

/** A query with `random()` in it can give more rows than it was counted to have. */
function withRoom(values: Float64Array, length: number): Float64Array {
  if (length <= values.length) return values;
  const longer = new Float64Array(length * 2);
  longer.set(values);
  return longer;
}

export function resultOf(readers: ColumnReader[], batches: Iterable<RecordBatch>): Result {
  let length = 0;
  for (const { data, numRows } of batches) {
    const parts = [...data.children];
    if (numRows > 0) for (const reader of readers) reader.add(parts, length);
    length += numRows;
  }
  const types = new Map(readers.map(({ name, type }) => [name, type]));
  const result: Result = { length, columns: [], types, shapes: new Map() };
  for (const reader of readers) {
    const column = reader.finish(length);
    if (column instanceof Float64Array) result.shapes.set(reader.name, column);
    else result.columns.push(column);
  }
  return result;
}
