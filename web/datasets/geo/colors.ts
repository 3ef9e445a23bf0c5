/** Colour expressions whose classes come from a column's values. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { ckmeans } from "simple-statistics";
import type { Column } from "../table/column.ts";
import { firstFrom, frequencies, quantileOf, rangeOf, sortedValues } from "../table/stats.ts";
import { CATEGORY_COLORS, isDiverging, rampColors } from "./ramps.ts";

export const METHODS = ["quantile", "equal", "natural", "categories"] as const;

export interface Coloring {
  method?: (typeof METHODS)[number] | undefined;
  classes?: number | undefined;
  ramp?: string | string[] | undefined;
  reverse?: boolean | undefined;
  missing?: string | undefined;
}

const MISSING = "#c8c8c8";
const OTHER = "#7f7f7f";
const NATURAL_SAMPLE = 4000;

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

/** Where each class after the first begins. Ties in the data can leave fewer than asked for. */
function breaksOf(values: Float64Array, method: Coloring["method"], classes: number) {
  const sorted = sortedValues(values);
  const [min = 0, max = 0] = [sorted[0], sorted.at(-1)];
  const shares = Array.from({ length: classes - 1 }, (_, at) => (at + 1) / classes);
  let breaks: number[];
  if (method === "equal") {
    breaks = shares.map((share) => Number((min + (max - min) * share).toPrecision(12)));
  } else if (method === "natural") {
    breaks = naturalBreaks(sorted, classes);
  } else {
    // When most rows share the least value, as counts do, the classes are spent on the rest.
    const rest = sorted.subarray(sorted.findIndex((value) => value > min) >>> 0);
    const crowded = rest.length > 0 && quantileOf(sorted, 1 / classes) === min;
    breaks = shares.map((share, at) =>
      rounded(crowded ? quantileOf(rest, at / (classes - 1)) : quantileOf(sorted, share), sorted),
    );
  }
  return [...new Set(breaks)].filter((limit) => limit > min && limit <= max).sort((a, b) => a - b);
}

/** Half of the classes for each sign, with a break at zero. An odd one goes to the commoner sign. */
function signedBreaks(values: Float64Array, method: Coloring["method"], classes: number) {
  const [below, above] = [values.filter((one) => one < 0), values.filter((one) => one >= 0)];
  const negative = (below.length > above.length ? Math.ceil : Math.floor)(classes / 2);
  return [...breaksOf(below, method, negative), 0, ...breaksOf(above, method, classes - negative)];
}

/** A diverging ramp's hues meet at zero. Its middle is left out, as it looks like bare land. */
function signedColors(breaks: number[], colorsFor: (count: number) => string[]): string[] {
  const [negative, positive] = [breaks.indexOf(0) + 1, breaks.length - breaks.indexOf(0)];
  const side = Math.max(negative, positive);
  return colorsFor(2 * side + 1)
    .toSpliced(side, 1)
    .slice(side - negative, side + positive);
}

/** `count` colours spread evenly along the given ones. */
function blend(colors: string[], count: number): string[] {
  const stops = colors.map((color) => {
    const parsed = Color.parse(color);
    if (!parsed) throw new Error(`${JSON.stringify(color)} in ramp is not a CSS colour.`);
    return parsed;
  });
  if (count === colors.length) return [...colors];
  return Array.from({ length: count }, (_, index) => {
    const at = (count > 1 ? index / (count - 1) : 1) * (stops.length - 1);
    const [from = Color.black, to = from] = stops.slice(Math.floor(at));
    return Color.interpolate(from, to, at % 1, "lab").toString();
  });
}

function categoriesOf(column: Column): string[] {
  if (column.type === "text") return frequencies(column).map(([text]) => text);
  const values = [...new Set(sortedValues(column.values))];
  return values.map((value) => String(column.type === "boolean" ? value !== 0 : value));
}

export function colorExpression(
  column: Column,
  coloring: Coloring,
  report: (note: string) => void,
) {
  const { ramp, reverse, missing = MISSING } = coloring;
  const categorical = column.type === "text" || column.type === "boolean";
  const method = coloring.method ?? (categorical ? "categories" : "quantile");
  const classes =
    coloring.classes ?? (Array.isArray(ramp) && ramp.length > 3 ? ramp.length : undefined);
  if (classes !== undefined && !(Number.isInteger(classes) && classes >= 1 && classes <= 50)) {
    throw new Error("classes must be a whole number from 1 to 50.");
  }
  const colorsFor = (count: number, from = ramp ?? "blues") => {
    const colors = Array.isArray(from) ? blend(from, count) : rampColors(from, count);
    return reverse ? colors.reverse() : colors;
  };
  const value = ["get", column.name];

  if (method === "categories") {
    const all = categoriesOf(column);
    const given = Array.isArray(ramp) ? ramp : CATEGORY_COLORS;
    const shown = all.slice(0, classes ?? given.length);
    if (shown.length === 0) throw new Error(`"${column.name}" is empty. Colour by another column.`);
    if (shown.length < all.length) {
      report(
        `"${column.name}" has ${all.length} categories; all but ${shown.length} are dark grey.`,
      );
    }
    const enough = typeof ramp !== "string" && shown.length <= given.length;
    const colors = colorsFor(shown.length, enough ? given.slice(0, shown.length) : (ramp ?? given));
    const cases = shown.flatMap((category, at) => [category, colors[at]]);
    const match = ["match", ["to-string", value], ...cases, OTHER];
    return ["case", ["==", value, null], missing, match];
  }

  if (column.type === "text") {
    throw new Error(`"${column.name}" holds text. Use {method: "categories"} or a numeric column.`);
  }
  const { min, max } = rangeOf(column);
  if (min === null || max === null) {
    throw new Error(`"${column.name}" has no values. Colour by another column.`);
  }
  const signed = isDiverging(ramp) && min < 0 && max > 0 && classes !== 1;
  const breaks = (signed ? signedBreaks : breaksOf)(column.values, method, classes ?? 5);
  const [first, ...colors] = signed
    ? signedColors(breaks, colorsFor)
    : colorsFor(breaks.length + 1);
  const steps = breaks.flatMap((limit, at) => [limit, colors[at]]);
  const scale = breaks.length > 0 ? ["step", value, first, ...steps] : first;
  return ["case", ["==", ["typeof", value], "number"], scale, missing];
}
