/** Sorts millions of rows on the page's own thread, so without a comparison function. */

import { boundAt, type Column, lengthOf, startOf, type TextColumn, textAt } from "./column.ts";
import { firstFrom, sortedValues } from "./stats.ts";

export interface Sort {
  column: string;
  descending: boolean;
}

/** Beyond this many different texts, collation would hold the page for seconds. */
const MOST_COLLATED = 50_000;
const LAST = 0xffff_ffff;

/** Sorts in place by a 32-bit key, then by row, as one 64-bit number. Gives the sorted keys. */
function sortByKey(rows: Uint32Array, keyOf: (row: number) => number): Uint32Array {
  const halves = new Uint32Array(rows.length * 2);
  rows.forEach((row, at) => {
    halves[2 * at] = row;
    halves[2 * at + 1] = keyOf(row);
  });
  new BigUint64Array(halves.buffer).sort();
  return rows.map((_, at) => {
    rows[at] = halves[2 * at] ?? 0;
    return halves[2 * at + 1] ?? 0;
  });
}

function collatedRanks(column: TextColumn): Map<string, number> | undefined {
  const texts = new Set<string>();
  for (let row = 0; row < column.ends.length; row++) {
    if (texts.add(textAt(column, row)).size > MOST_COLLATED) return undefined;
  }
  texts.delete("");
  const sorted = [...texts].sort(new Intl.Collator(undefined, { numeric: true }).compare);
  return new Map(sorted.map((text, rank) => [text, rank]));
}

/** By character codes, two at a time, going deeper only among rows that are still tied. */
function sortByCodes(column: TextColumn, all: Uint32Array, directed: (rank: number) => number) {
  const { text, ends } = column;
  const tied = [{ rows: all, depth: 0 }];
  for (let next = tied.pop(); next; next = tied.pop()) {
    const { rows, depth } = next;
    const keys = sortByKey(rows, (row) => {
      const [at, end] = [startOf(column, row) + depth, ends[row] ?? 0];
      if (at >= end) return depth === 0 ? LAST : directed(0);
      return directed(text.charCodeAt(at) * 2 ** 16 + (at + 1 < end ? text.charCodeAt(at + 1) : 0));
    });
    for (let start = 0, end = 1; start < rows.length; start = end++) {
      while (keys[end] === keys[start]) end++;
      const hasEnded = keys[start] === LAST || keys[start] === directed(0);
      if (end - start > 1 && !hasEnded)
        tied.push({ rows: rows.subarray(start, end), depth: depth + 2 });
    }
  }
}

/** Row numbers in the order of a column. Ties keep the file's order, and missing cells come last. */
export function orderBy(column: Column, descending: boolean): Uint32Array {
  const rows = new Uint32Array(lengthOf(column)).map((_, row) => row);
  const directed = (rank?: number) => {
    if (rank === undefined) return LAST;
    return descending ? LAST - 1 - rank : rank;
  };
  if (column.type === "text") {
    const ranks = collatedRanks(column);
    if (ranks) sortByKey(rows, (row) => directed(ranks.get(textAt(column, row))));
    else sortByCodes(column, rows, directed);
    return rows;
  }
  const limits =
    column.bounds && column.values.map((value, row) => boundAt(column, row)?.limit ?? value);
  const sorted = sortedValues(limits ?? column.values);
  sortByKey(rows, (row) => {
    const bound = boundAt(column, row);
    const value = bound?.limit ?? column.values[row] ?? NaN;
    if (Number.isNaN(value)) return LAST;
    // A bound stands right before or after the rows that equal its limit.
    const step = !bound ? 1 : bound.side.startsWith("<") ? 0 : 2;
    return directed(3 * firstFrom(sorted, value) + step);
  });
  return rows;
}
