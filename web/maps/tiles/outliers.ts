/** The rows that a map is made to show, and that thinning must keep: extremes and rare categories. */

import { type Cell, type Column, cellAt } from "../../tables/columns/column.ts";

/** At each end of a column of numbers. */
const EXTREMES = 500;
/** In all of a column's rare categories. */
const RARE_ROWS = 3000;
/** With more values than this, a column holds names or measurements. */
const CATEGORIES = 1000;

type Mask = Uint8Array | undefined;

function markExtremes(values: Float64Array, mask: Mask, notable: Uint8Array): void {
  const sorted = new Float64Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] ?? NaN;
    if (mask?.[row] !== 0 && !Number.isNaN(value)) sorted[count++] = value;
  }
  sorted.subarray(0, count).sort();
  const isFew = count <= 2 * EXTREMES;
  const low = isFew ? Infinity : (sorted[EXTREMES] ?? 0);
  const high = sorted[count - 1 - EXTREMES] ?? 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] ?? NaN;
    if (value < low || value > high) notable[row] = 1;
  }
}

/** Of all values, or of the `named` ones alone if there are too many. */
function countsOf(column: Column, length: number, mask: Mask, named?: Set<Cell>) {
  const counts = new Map<Cell, number>();
  for (let row = 0; row < length && named?.size !== 0; row++) {
    const cell = mask?.[row] === 0 ? null : cellAt(column, row);
    if (cell === null || named?.has(cell) === false) continue;
    counts.set(cell, (counts.get(cell) ?? 0) + 1);
    if (!named && counts.size > CATEGORIES) return undefined;
  }
  return counts;
}

function markRare(column: Column, named: Cell[], mask: Mask, notable: Uint8Array): void {
  const { length } = notable;
  const counts = countsOf(column, length, mask) ?? countsOf(column, length, mask, new Set(named));
  const rare = new Set<Cell>();
  let room = RARE_ROWS;
  for (const [cell, count] of [...(counts ?? [])].sort((a, b) => a[1] - b[1])) {
    room -= count;
    if (room >= 0) rare.add(cell);
  }
  for (let row = 0; row < length && rare.size > 0; row++)
    if (rare.has(cellAt(column, row))) notable[row] = 1;
}

/** One byte a row. `shown` has each column that sets a look, with the values that the style names. */
export function notableRows(shown: [Column, Cell[]][], length: number, mask: Mask): Uint8Array {
  const notable = new Uint8Array(length);
  for (const [column, named] of shown) {
    if (column.type === "number") markExtremes(column.values, mask, notable);
    markRare(column, named, mask, notable);
  }
  return notable;
}
