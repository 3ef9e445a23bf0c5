/** Colour expressions whose classes come from a column's values. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import * as v from "valibot";
import type { Fact } from "../../library/runtime/facts.ts";
import { flag, number, type Options, oneOf, rule, text } from "../../library/runtime/options.ts";
import { type Column, liesWithin } from "../../tables/columns/column.ts";
import {
  boundsIn,
  firstFrom,
  frequencies,
  rangeOf,
  sortedValues,
} from "../../tables/columns/stats.ts";
import { fact, factError } from "../codes.ts";
import { breaksOf } from "./breaks.ts";
import { CATEGORY_COLORS, isDiverging, rampColors } from "./ramps.ts";

const MOST_CLASSES = 50;

export const COLOR_RULES = {
  method: oneOf(["quantile", "round", "equal", "natural", "categories"], {
    ...{ jenks: "natural", "natural-breaks": "natural", quantiles: "quantile" },
    ...{ "equal-interval": "equal", category: "categories", categorical: "categories" },
  }),
  classes: rule(
    "a whole number from 1 to 50",
    v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MOST_CLASSES)),
  ),
  ramp: rule("a ramp's name, or an array of colours", v.union([v.string(), v.array(v.string())])),
  reverse: flag,
  breaks: rule(
    "an array of numbers, 49 at most",
    v.pipe(v.array(v.pipe(v.number(), v.finite())), v.maxLength(MOST_CLASSES - 1)),
  ),
  /** Where a diverging ramp changes hue. */
  middle: number,
  missing: text,
};

export type Coloring = Options<typeof COLOR_RULES>;

export const MISSING = "#c8c8c8";
const OTHER = "#7f7f7f";
/** Of bounds that could lie in several classes. */
const [BELOW, ABOVE] = ["#a89f88", "#4a4336"];

/** Half of the classes for each side, with a break at the middle. An odd one goes to the commoner side. */
function sidedBreaks(
  sorted: Float64Array,
  method: string,
  classes: number | undefined,
  middle: number,
) {
  if (method === "round") return [...breaksOf(sorted, method, classes, middle), middle];
  const [at, count] = [firstFrom(sorted, middle), classes ?? 5];
  const [below, above] = [sorted.subarray(0, at), sorted.subarray(at)];
  const lower = (below.length > above.length ? Math.ceil : Math.floor)(count / 2);
  return [...breaksOf(below, method, lower), middle, ...breaksOf(above, method, count - lower)];
}

/** A diverging ramp's hues meet at the middle. Its palest colour is left out, as it looks like bare land. */
function sidedColors(breaks: number[], middle: number, colorsFor: (count: number) => string[]) {
  const [lower, upper] = [breaks.indexOf(middle) + 1, breaks.length - breaks.indexOf(middle)];
  const side = Math.max(lower, upper);
  return colorsFor(2 * side + 1)
    .toSpliced(side, 1)
    .slice(side - lower, side + upper);
}

/** Those of an expression that `colorExpression` gave. */
export function breaksIn(expression: unknown): number[] | undefined {
  const scale = Array.isArray(expression) ? expression[2] : undefined;
  if (!Array.isArray(scale) || scale[0] !== "step") return undefined;
  return scale.filter((_, at) => at > 1 && at % 2 === 1).map(Number);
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

export function categoriesOf(column: Column): string[] {
  if (column.type === "text") return frequencies(column).map(([text]) => text);
  const values = [...new Set(sortedValues(column.values))];
  const texts = values.map((value) => String(column.type === "boolean" ? value !== 0 : value));
  return [...texts, ...boundsIn(column).map(({ text }) => text)];
}

/** Categories in `order` lie along the ramp, and any others are dark grey. */
export function colorExpression(
  column: Column,
  coloring: Coloring & { order?: string[] },
  report: (note: Fact) => void,
) {
  const { ramp, reverse, missing = MISSING, order } = coloring;
  const categorical = column.type === "text" || column.type === "boolean";
  const method = coloring.method ?? (categorical ? "categories" : "quantile");
  const isSpeltOut = Array.isArray(ramp) && ramp.length > 3;
  const classes =
    coloring.classes ?? (isSpeltOut ? Math.min(ramp.length, MOST_CLASSES) : undefined);
  const colorsFor = (count: number, from = ramp ?? "blues") => {
    const colors = Array.isArray(from) ? blend(from, count) : rampColors(from, count);
    return reverse ? colors.reverse() : colors;
  };
  const value = ["get", column.name];

  if (method === "categories") {
    const all = categoriesOf(column);
    const given = Array.isArray(ramp) ? ramp : CATEGORY_COLORS;
    const shown = order ?? all.slice(0, classes ?? given.length);
    if (shown.length === 0) throw factError("column-empty", { column: column.name });
    if (shown.length < all.length && !order)
      report(
        fact("categories-grey", {
          column: column.name,
          count: String(all.length),
          shown: shown.length,
        }),
      );
    const enough = !order && typeof ramp !== "string" && shown.length <= given.length;
    const colors = colorsFor(shown.length, enough ? given.slice(0, shown.length) : (ramp ?? given));
    const cases = shown.flatMap((category, at) => [category, colors[at]]);
    const unordered = order ? all.filter((it) => !order.includes(it)) : [];
    const rest = unordered.flatMap((category) => [category, OTHER]);
    const match = ["match", ["to-string", value], ...cases, ...rest, OTHER];
    return ["case", ["==", value, null], missing, match];
  }

  if (column.type === "text") throw factError("column-is-text", { column: column.name });
  const { min, max } = rangeOf(column);
  if (min === null || max === null)
    throw factError("column-without-values", { column: column.name });
  const { middle = 0, breaks: given } = coloring;
  const sorted = sortedValues(column.values);
  const diverges = isDiverging(ramp) || coloring.middle !== undefined;
  const isSided = diverges && min < middle && max > middle && classes !== 1;
  const found =
    given ??
    (isSided ? sidedBreaks(sorted, method, classes, middle) : breaksOf(sorted, method, classes));
  const breaks = [...new Set(found)].sort((a, b) => a - b);
  const [first, ...colors] =
    isSided && breaks.includes(middle)
      ? sidedColors(breaks, middle, colorsFor)
      : colorsFor(breaks.length + 1);
  const steps = breaks.flatMap((limit, at) => [limit, colors[at]]);
  const scale = breaks.length > 0 ? ["step", value, first, ...steps] : first;
  const bounds = boundsIn(column).flatMap((bound) => {
    if (liesWithin(bound, -Infinity, breaks[0] ?? NaN)) return [bound.text, first];
    if (liesWithin(bound, breaks.at(-1) ?? NaN, Infinity)) return [bound.text, colors.at(-1)];
    return [bound.text, bound.side.startsWith("<") ? BELOW : ABOVE];
  });
  const otherwise = bounds[0] ? ["match", ["to-string", value], ...bounds, missing] : missing;
  return ["case", ["==", ["typeof", value], "number"], scale, otherwise];
}
