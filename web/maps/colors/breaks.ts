/** Where classes of numbers begin. */

import { range } from "es-toolkit";
import { ckmeans } from "simple-statistics";
import { firstFrom, quantileOf } from "../../tables/columns/stats.ts";
import { roundBelow } from "../locale/numbers.ts";

const NATURAL_SAMPLE = 4000;
/** The leading digits of round numbers, the roundest first. */
const ROUND = [[1], [5], [2], [2.5, 3, 4, 1.5], [6, 8, 7.5, 7, 9]];

const tidy = (value: number): number => Number(value.toPrecision(12));

export const isWhole = (sorted: Float64Array): boolean => sorted.every(Number.isInteger);

/** Whether a few values dwarf the rest, so that equal steps would leave most in one class. */
export function isSkewed(sorted: Float64Array): boolean {
  const positive = sorted.subarray(firstFrom(sorted, Number.MIN_VALUE));
  if (positive.length < 3 || (sorted[0] ?? 0) < 0) return false;
  return quantileOf(positive, 0.98) > 6 * quantileOf(positive, 0.5);
}

/** The roundest number within `slack` of `target`, where `gap` says how far two are apart. */
function roundNear(target: number, slack: number, gap = (a: number, b: number) => a - b): number {
  const power = 10 ** Math.floor(Math.log10(Math.abs(target) || 1)) * (Math.sign(target) || 1);
  const choices = [
    [0],
    ...ROUND.map((digits) => digits.flatMap((digit) => [digit * power, digit * power * 10])),
    ...range(2, 13).map((digits) => [Number(target.toPrecision(digits))]),
  ];
  const distance = (value: number): number => Math.abs(gap(value, target));
  const near = choices.flatMap((values) =>
    values.filter((value) => distance(value) <= slack).sort((a, b) => distance(a) - distance(b)),
  );
  return tidy(near[0] ?? target);
}

function equalBreaks(low: number, high: number, classes: number, slack: number): number[] {
  const step = (high - low) / classes;
  return range(1, classes).map((at) => roundNear(low + at * step, step * slack));
}

/** Multiples of one round step, counted from `origin`, if some step gives a wanted number of them. */
function evenBreaks(low: number, high: number, counts: number[], whole: boolean, origin = 0) {
  const power = 10 ** Math.floor(Math.log10((high - low) / (counts[0] ?? 1)));
  const steps = [10, 5, 2, 1, 2.5, 0.5, 4, 3].map((digit) => tidy(digit * power));
  const series = steps
    .filter((step) => step > 0 && (!whole || Number.isInteger(step)))
    .map((step) =>
      range(Math.floor((low - origin) / step) + 1, Math.ceil((high - origin) / step)).map((at) =>
        tidy(origin + at * step),
      ),
    );
  return series.find(({ length }) => counts.includes(length + 1));
}

function roundBreaks(sorted: Float64Array, classes: number | undefined, middle?: number) {
  const [count, whole] = [classes ?? 5, isWhole(sorted)];
  if (middle === undefined && isSkewed(sorted)) {
    const positive = sorted.subarray(firstFrom(sorted, Number.MIN_VALUE));
    const [low, high] = [quantileOf(positive, 0.1), quantileOf(positive, 0.995)];
    const step = Math.log(high / low) / count;
    const ratio = (a: number, b: number): number => Math.log(a / b);
    return range(1, count).map((at) => roundNear(low * Math.exp(at * step), step * 0.22, ratio));
  }
  // A few outliers must not decide the steps.
  let [low, high] = [quantileOf(sorted, 0.02), quantileOf(sorted, 0.98)];
  if (low === high || sorted.length < 20) [low, high] = [sorted[0] ?? 0, sorted.at(-1) ?? 0];
  if (low === high) return [];
  if (whole && high - low < count) return range(Math.ceil(low) + 1, high + 1);
  const even = (...counts: number[]) => evenBreaks(low, high, counts, whole, middle);
  return (
    (classes ? even(classes) : (even(5, 6, 7) ?? even(4))) ?? equalBreaks(low, high, count, 0.3)
  );
}

/** Where many values are zero, "none" is a class of its own, and no class is spent on a gap. */
function breaksAboveZero(sorted: Float64Array, classes: number | undefined): number[] | undefined {
  const zeros = firstFrom(sorted, Number.MIN_VALUE);
  const rest = sorted.subarray(zeros);
  if (sorted[0] !== 0 || zeros < Math.max(2, sorted.length / 10) || !rest[0] || classes === 1)
    return undefined;
  const first = isWhole(rest) ? 1 : roundBelow(rest[0]);
  const others = classes === 2 ? [] : breaksOf(rest, "round", classes && classes - 1);
  const holdsRows = (limit: number, at: number) =>
    firstFrom(rest, limit) < firstFrom(rest, others[at + 1] ?? Infinity);
  return [first, ...(classes ? others : others.filter(holdsRows))];
}

function naturalBreaks(sorted: Float64Array, classes: number): number[] {
  const size = Math.min(sorted.length, NATURAL_SAMPLE);
  const step = (sorted.length - 1) / Math.max(1, size - 1);
  const sample = Array.from({ length: size }, (_, at) => sorted[Math.round(at * step)] ?? 0);
  const clusters = ckmeans(sample, Math.min(classes, new Set(sample).size));
  return clusters.slice(1).map(([least = 0]) => least);
}

/** The shortest number that moves next to no rows into another class, for a legend to show. */
function rounded(limit: number, sorted: Float64Array): number {
  const rank = firstFrom(sorted, limit);
  for (let digits = 2; digits < 16; digits++) {
    const short = Number(limit.toPrecision(digits));
    if (Math.abs(firstFrom(sorted, short) - rank) <= sorted.length / 1000) return short;
  }
  return limit;
}

function quantileBreaks(sorted: Float64Array, classes: number): number[] {
  // When most rows share the least value, as counts do, the classes are spent on the rest.
  const rest = sorted.subarray(sorted.findIndex((value) => value > (sorted[0] ?? 0)) >>> 0);
  const crowded = rest.length > 0 && quantileOf(sorted, 1 / classes) === sorted[0];
  const limitAt = (at: number): number =>
    crowded ? quantileOf(rest, (at - 1) / (classes - 1)) : quantileOf(sorted, at / classes);
  return range(1, classes).map((at) => rounded(limitAt(at), sorted));
}

/** Where each class after the first begins. Ties in the data can leave fewer than asked for. */
export function breaksOf(
  sorted: Float64Array,
  method: string,
  classes?: number,
  middle?: number,
): number[] {
  const [min = 0, max = 0, count, whole] = [
    sorted[0],
    sorted.at(-1),
    classes ?? 5,
    isWhole(sorted),
  ];
  let breaks: number[];
  if (method === "round")
    breaks = breaksAboveZero(sorted, classes) ?? roundBreaks(sorted, classes, middle);
  else if (method === "equal") breaks = equalBreaks(min, max, count, whole ? 0.06 : 0);
  else breaks = (method === "natural" ? naturalBreaks : quantileBreaks)(sorted, count);
  if (whole) breaks = breaks.map(Math.ceil);
  return [...new Set(breaks)].filter((limit) => limit > min && limit <= max).sort((a, b) => a - b);
}
