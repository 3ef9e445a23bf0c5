/** Columns as DuckDB takes them in. */

import {
  Table as ArrowTable,
  Float64,
  makeData,
  makeVector,
  tableToIPC,
  Utf8,
  type Vector,
} from "apache-arrow";
import { type Column, type TextColumn, textAt } from "../columns/column.ts";
import { MOMENT } from "./functions.ts";

/** The one field of the column `geometry`. By it, a shape is known under any name. */
export const SHAPE = "tabwire_shape";
const DAY_MS = 86_400_000;

export function validity(length: number, isThere: (row: number) => boolean) {
  const nullBitmap = new Uint8Array(Math.ceil(length / 64) * 8);
  let nullCount = 0;
  for (let row = 0; row < length; row++) {
    if (isThere(row)) nullBitmap[row >> 3] = (nullBitmap[row >> 3] ?? 0) | (1 << (row & 7));
    else nullCount++;
  }
  return { length, nullBitmap, nullCount };
}

export function numbers(data: Float64Array): Vector {
  const valid = validity(data.length, (row) => !Number.isNaN(data[row]));
  return makeVector(makeData({ type: new Float64(), ...valid, data }));
}

export function texts(column: TextColumn): Vector {
  const { text, ends } = column;
  const encoder = new TextEncoder();
  let data = encoder.encode(text);
  const valueOffsets = new Int32Array(ends.length + 1);
  if (data.length === text.length) valueOffsets.set(ends, 1);
  else {
    // Cell by cell, since half of a surrogate pair at the end of one must not join the next.
    data = new Uint8Array(text.length * 3);
    for (let row = 0, end = 0; row < ends.length; row++) {
      end += encoder.encodeInto(textAt(column, row), data.subarray(end)).written;
      valueOffsets[row + 1] = end;
    }
    data = data.subarray(0, valueOffsets.at(-1));
  }
  const valid = validity(
    ends.length,
    (row) => valueOffsets[row] !== valueOffsets[row + 1] || column.empty?.[row] === 1,
  );
  return makeVector(makeData({ type: new Utf8(), ...valid, valueOffsets, data }));
}

/** The types that DuckDB would give the column if it read the file itself. */
function typed(name: string, column: Column, isMoment: boolean): string {
  if (column.type === "text") return name;
  if (column.type === "boolean") return `${name} <> 0`;
  const all = (test: (value: number) => boolean) =>
    column.values.every((value) => Number.isNaN(value) || test(value));
  if (column.type === "number") return all(Number.isSafeInteger) ? `${name}::BIGINT` : name;
  if (isMoment) return `epoch_ms(${name}::BIGINT)::${MOMENT}`;
  if (!all(Number.isInteger))
    return `epoch_ms(floor(${name})::BIGINT) + to_microseconds(((${name} - floor(${name})) * 1000)::BIGINT)`;
  return `epoch_ms(${name}::BIGINT)${all((value) => value % DAY_MS === 0) ? "::DATE" : ""}`;
}

export function toArrow(
  columns: readonly Column[],
  shapes: Float64Array | null,
  moments: string[],
) {
  const vectors = Object.fromEntries(
    columns.map((column, at) => [
      `c${at}`,
      column.type === "text" ? texts(column) : numbers(column.values),
    ]),
  );
  if (shapes) vectors.shape = numbers(shapes);
  const expressions = columns.map((column, at) =>
    typed(`c${at}`, column, moments.includes(column.name)),
  );
  return { bytes: tableToIPC(new ArrowTable(vectors), "stream"), expressions };
}
