import { sumBy } from "es-toolkit";
import { sum as compensatedSum, quantileSorted } from "simple-statistics";
import {
  type Bound,
  boundAt,
  type Column,
  lengthOf,
  startOf,
  type TextColumn,
  textAt,
} from "./column.ts";
import { cached } from "./table.ts";

export interface Range {
  /** Cells with neither a value nor a bound. */
  missing: number;
  min: number | null;
  max: number | null;
}

export const rangeOf = cached((column: Column): Range => {
  let missing = 0;
  if (column.type === "text") {
    for (let row = 0; row < column.ends.length; row++) {
      if (column.ends[row] === startOf(column, row) && !column.empty?.[row]) missing++;
    }
    return { missing, min: null, max: null };
  }
  const { values } = column;
  let min = Infinity;
  let max = -Infinity;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] ?? NaN;
    if (Number.isNaN(value) && !boundAt(column, row)) missing++;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return min > max ? { missing, min: null, max: null } : { missing, min, max };
});

/** The bounds that a column's rows hold, each with their count, from the least limit up. */
export const boundsIn = cached((column: Column): (Bound & { count: number })[] => {
  if (column.type !== "number" || !column.bounds) return [];
  const counted = column.bounds.list.map((bound) => ({ ...bound, count: 0 }));
  for (const index of column.bounds.indexes) {
    const bound = counted[index];
    if (bound) bound.count++;
  }
  return counted.filter(({ count }) => count > 0).sort((a, b) => a.limit - b.limit);
});

export const countBounds = (column: Column): number =>
  sumBy(boundsIn(column), ({ count }) => count);

export function sortedValues(values: Float64Array): Float64Array {
  const sorted = values.slice().sort();
  let length = sorted.length;
  while (length > 0 && Number.isNaN(sorted[length - 1])) length--;
  return sorted.subarray(0, length);
}

/** The index of the first value that is at least `limit`. */
export function firstFrom(sorted: Float64Array, limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The library's types leave out typed arrays, which it takes as well.
export const quantileOf = quantileSorted as (sorted: ArrayLike<number>, share: number) => number;
const sumOf = compensatedSum as (values: ArrayLike<number>) => number;

/** Each text with its count in every `step`th row, the most frequent first. */
export function frequencies(column: TextColumn, step = 1): [string, number][] {
  const counts = new Map<string, number>();
  for (let row = 0; row < column.ends.length; row += step) {
    const text = textAt(column, row);
    if (text || column.empty?.[row]) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export interface Stats extends Range {
  type: Column["type"];
  /** Cells that have a value. No other enters a statistic. */
  count: number;
  /** Each bound's text with its count, if there are any. */
  bounds?: [string, number][];
  distinct: number;
  sum: number | null;
  mean: number | null;
  median?: number;
  q1?: number;
  q3?: number;
  stdev?: number;
  top?: [string, number][];
}

export const statsOf = cached((column: Column): Stats => {
  const range = rangeOf(column);
  const count = lengthOf(column) - range.missing - countBounds(column);
  const bounds = boundsIn(column).map(({ text, count }): [string, number] => [text, count]);
  const basics = {
    type: column.type,
    count,
    ...range,
    ...(bounds[0] && { bounds }),
    sum: null,
    mean: null,
  };
  if (column.type === "text") {
    const counts = frequencies(column);
    return { ...basics, distinct: counts.length, top: counts.slice(0, 10) };
  }
  if (count === 0) return { ...basics, sum: 0, distinct: 0 };
  const sorted = sortedValues(column.values);
  const sum = sumOf(sorted);
  const mean = sum / count;
  let squares = 0;
  let distinct = 0;
  sorted.forEach((value, at) => {
    squares += (value - mean) ** 2;
    if (value !== sorted[at - 1]) distinct++;
  });
  return {
    ...basics,
    sum,
    mean,
    median: quantileOf(sorted, 0.5),
    q1: quantileOf(sorted, 0.25),
    q3: quantileOf(sorted, 0.75),
    stdev: Math.sqrt(squares / Math.max(1, count - 1)),
    distinct,
  };
});

const BARS = 20;
const SAMPLED_TEXTS = 200_000;

/** Counts in equal steps from the least value to the greatest; for text, of the commonest cells. */
export const histogramOf = cached((column: Column): number[] => {
  if (column.type === "text") {
    // An odd step, since rows often come in even cycles.
    return frequencies(column, Math.floor(column.ends.length / SAMPLED_TEXTS) | 1)
      .slice(0, BARS)
      .map(([, count]) => count);
  }
  const { min, max } = rangeOf(column);
  if (min === null || max === null) return [];
  const bars = min === max ? 1 : column.type === "boolean" ? 2 : BARS;
  const counts = new Array<number>(bars).fill(0);
  for (const value of column.values) {
    if (Number.isNaN(value)) continue;
    const bar = Math.min(bars - 1, Math.floor(((value - min) / (max - min)) * bars) || 0);
    counts[bar] = (counts[bar] ?? 0) + 1;
  }
  return counts;
});

/** Whether a column of numbers has no fractions. */
export const hasWholeNumbers = (column: Column): boolean =>
  column.type === "number" && !column.values.some((value) => value % 1);
