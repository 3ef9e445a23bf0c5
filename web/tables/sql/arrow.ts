/** Tables to DuckDB and back. Shapes stay here: a query sees only a number that stands for each. */

import {
  Table as ArrowTable,
  Float64,
  makeData,
  makeVector,
  tableToIPC,
  Utf8,
  type Vector,
} from "apache-arrow";
import {
  type Column,
  type NumericColumn,
  packTexts,
  type TextColumn,
  textAt,
} from "../columns/column.ts";
import { placesFrom } from "../columns/geometry.ts";
import { identityAt } from "../columns/shape-list.ts";
import { geometryAt, isLocated, type Places, type Table, takePlaces } from "../columns/table.ts";
import { checkShape } from "../read/limits.ts";
import { locate } from "../read/place/location.ts";

export interface ResultColumn {
  name: string;
  /** DuckDB's. */
  type: string;
}

/** The one field of the column `geometry`. By it, a shape is known under any name. */
export const SHAPE = "tabwire_shape";
const ROWS_PER_TABLE = 2 ** 32;
const DAY_MS = 86_400_000;

function validity(length: number, isThere: (row: number) => boolean) {
  const nullBitmap = new Uint8Array(Math.ceil(length / 64) * 8);
  let nullCount = 0;
  for (let row = 0; row < length; row++) {
    if (isThere(row)) nullBitmap[row >> 3] = (nullBitmap[row >> 3] ?? 0) | (1 << (row & 7));
    else nullCount++;
  }
  return { length, nullBitmap, nullCount };
}

function numbers(data: Float64Array): Vector {
  const valid = validity(data.length, (row) => !Number.isNaN(data[row]));
  return makeVector(makeData({ type: new Float64(), ...valid, data }));
}

function texts(column: TextColumn): Vector {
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
  const valid = validity(ends.length, (row) => valueOffsets[row] !== valueOffsets[row + 1]);
  return makeVector(makeData({ type: new Utf8(), ...valid, valueOffsets, data }));
}

/** The types that DuckDB would give the column if it read the file itself. */
function typed(name: string, column: Column): string {
  if (column.type === "text") return name;
  if (column.type === "boolean") return `${name} <> 0`;
  const all = (test: (value: number) => boolean) =>
    column.values.every((value) => Number.isNaN(value) || test(value));
  if (column.type === "number") return all(Number.isSafeInteger) ? `${name}::BIGINT` : name;
  return `epoch_ms(${name}::BIGINT)${all((value) => value % DAY_MS === 0) ? "::DATE" : ""}`;
}

/** Rows that a join gave the same shape get the same number, so that GROUP BY gathers them. */
function handlesOf(places: Places, length: number, table: number): Float64Array {
  const firstRows = new Map<unknown, number>();
  return new Float64Array(length).map((_, row) => {
    if (!isLocated(places, row)) return NaN;
    const shape = places.kind === "shapes" ? identityAt(places.shapes, row) : undefined;
    if (shape !== undefined && !firstRows.has(shape)) firstRows.set(shape, row);
    return table * ROWS_PER_TABLE + (firstRows.get(shape) ?? row);
  });
}

export function toArrow({ columns, places, length }: Table, number: number) {
  const vectors = Object.fromEntries(
    columns.map((column, at) => [
      `c${at}`,
      column.type === "text" ? texts(column) : numbers(column.values),
    ]),
  );
  if (places) vectors.shape = numbers(handlesOf(places, length, number));
  const expressions = columns.map((column, at) => typed(`c${at}`, column));
  return { bytes: tableToIPC(new ArrowTable(vectors), "stream"), expressions };
}

function kindOf(type: string): Column["type"] | "shape" {
  if (type === `STRUCT(${SHAPE} DOUBLE)`) return "shape";
  if (/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\))$/.test(type))
    return "number";
  if (/^(DATE|TIMESTAMP[\w ]*)$/.test(type)) return "date";
  return type === "BOOLEAN" ? "boolean" : "text";
}

/** Brings a result's column to text or to a double, with NaN where it is missing. */
export function selectionOf(name: string, type: string): string {
  const kind = kindOf(type);
  if (kind === "text") return `${name}::VARCHAR`;
  const value = {
    shape: `${name}.${SHAPE}`,
    date: `epoch_ms(${name})`,
    number: name,
    boolean: name,
  }[kind];
  return `CASE WHEN isfinite(${value}::DOUBLE) THEN ${value}::DOUBLE ELSE 'NaN'::DOUBLE END`;
}

function placesOf(handles: Float64Array, tables: Map<number, Table>): Places {
  const placesAt = (handle: number) =>
    tables.get(Math.floor(handle / ROWS_PER_TABLE))?.places ?? null;
  const first = placesAt(handles.find((handle) => !Number.isNaN(handle)) ?? NaN);
  if (first && handles.every((handle) => Number.isNaN(handle) || placesAt(handle) === first)) {
    // A row beyond the table's end has no location.
    const rows = Uint32Array.from(handles, (handle) =>
      Number.isNaN(handle) ? ROWS_PER_TABLE - 1 : handle % ROWS_PER_TABLE,
    );
    return takePlaces(first, rows) ?? first;
  }
  return placesFrom(
    Array.from(handles, (handle) => geometryAt(placesAt(handle), handle % ROWS_PER_TABLE)),
  );
}

export function fromArrow(
  result: ArrowTable,
  described: ResultColumn[],
  tables: Map<number, Table>,
): Table {
  const length = result.numRows;
  checkShape(length, described.length);
  const doublesAt = (at: number) => Float64Array.from(result.getChildAt(at)?.toArray() ?? []);
  const columns = described.flatMap(({ name, type: given }, at): Column[] => {
    const type = kindOf(given);
    if (type === "shape") return [];
    if (type !== "text") return [{ name, type, values: doublesAt(at) } satisfies NumericColumn];
    const cells = result.getChildAt(at)?.[Symbol.iterator]();
    return [{ name, type, ...packTexts(length, () => cells?.next().value ?? "") }];
  });
  const shapes = described.flatMap(({ type }, at) => (kindOf(type) === "shape" ? at : []));
  const shape = shapes.find((at) => described[at]?.name === "geometry") ?? shapes[0];
  if (shape !== undefined) return { length, columns, places: placesOf(doublesAt(shape), tables) };
  return { length, columns, places: locate(columns, length, []) };
}
