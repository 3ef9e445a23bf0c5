/** The key to one variable: its classes, its categories, its ramp or its sizes. No I/O. */

import { groupBy, partition } from "es-toolkit";
import type { Word } from "../locale/locale.ts";
import { roundBelow } from "../locale/numbers.ts";
import type { ColumnFacts } from "./column-facts.ts";
import type { Reading } from "./expression.ts";
import type { Body } from "./legend.ts";

export interface Context {
  zoom: number;
  facts: ColumnFacts | undefined;
  say(value: number): string;
  word(word: Word): string;
}

export interface Sample {
  value: unknown;
  label: string;
}

export const RAMP_SAMPLES = 48;
const UNMATCHED = "\0";

export const shares = (count: number): number[] =>
  Array.from({ length: count }, (_, at) => at / (count - 1));
export const colorAt = (reading: Reading, value: unknown, zoom: number): string =>
  String(reading.at(value, zoom));

/** The one value that the class from `low` up to `high` can hold, if the column leaves it no other. */
function onlyValue(facts: ColumnFacts | undefined, low = -Infinity, high = Infinity) {
  if (facts?.isWhole === undefined) return undefined;
  const [least, most] = [Math.max(low, facts.min ?? -Infinity), facts.max ?? Infinity];
  const [first, last] = [Math.ceil(least), Math.min(Math.ceil(high) - 1, most)];
  if (first === last && facts.isWhole) return first;
  const isAbove = (value: unknown): boolean => value === 0 || Number(value) >= high;
  return least === 0 && low < 0 && facts.values?.every(isAbove) ? 0 : undefined;
}

/** A value inside each class, with the class in words. */
function classesOf(
  reading: Reading,
  { zoom, say, facts }: Context,
): { value: number; label: string }[] {
  const { breaks } = reading;
  const inside = (at: number): number => {
    const [low, high] = [breaks[at - 1], breaks[at]];
    if (low !== undefined && high !== undefined) return (low + high) / 2;
    const edge = low ?? high ?? 0;
    return edge + (low === undefined ? -1 : 1) * (Math.abs(edge) * 1e-6 || 1e-6);
  };
  const opens = (at: number): boolean =>
    colorAt(reading, breaks[at], zoom) === colorAt(reading, inside(at + 1), zoom);
  return [...breaks, undefined].map((high, at) => {
    const low = breaks[at - 1];
    let label = `${say(low ?? 0)} – ${say(high ?? 0)}`;
    if (low === undefined) label = `${opens(at) ? "<" : "≤"} ${say(high ?? 0)}`;
    else if (high === undefined) label = `${opens(at - 1) ? "≥" : ">"} ${say(low)}`;
    const isFromBelow = (low === undefined || opens(at - 1)) && (high === undefined || opens(at));
    const holdsBound = facts?.bounds?.some(
      ({ text }) => colorAt(reading, text, zoom) === colorAt(reading, inside(at), zoom),
    );
    const only = isFromBelow && !holdsBound ? onlyValue(facts, low, high) : undefined;
    return { value: inside(at), label: only === undefined ? label : say(only) };
  });
}

function categoriesOf({ categories }: Reading, { facts, say, word }: Context) {
  const named = new Set(categories.map((value) => String(value).toLowerCase()));
  const isComplete = facts?.values?.every((value) => named.has(String(value).toLowerCase()));
  const rows = categories.map((value) => ({
    value: value as unknown,
    label: typeof value === "number" ? say(value) : String(value),
  }));
  const other = typeof categories[0] === "number" ? -Math.PI : UNMATCHED;
  return isComplete ? rows : [...rows, { value: other, label: word("Other") }];
}

export function samplesOf(reading: Reading, context: Context): Sample[] {
  if (reading.stops.length > 0) return [];
  if (reading.breaks.length > 0) return classesOf(reading, context);
  if (reading.categories.length > 0) return categoriesOf(reading, context);
  if (context.facts?.type !== "boolean") return [];
  return [true, false].map((value) => ({ value, label: String(value) }));
}

function rangeOf({ stops }: Reading, { facts }: Context): number[] {
  if (stops.length > 1) return stops;
  return typeof facts?.min === "number" && facts.max !== null ? [facts.min, facts.max] : [];
}

/** A key for the bounds that look like none of the `keyed` values. The widest speaks for those like it. */
function boundSamples(reading: Reading, { facts, zoom }: Context, keyed: Sample[]): Sample[] {
  const lookOf = (value: unknown): string => `look ${reading.at(value, zoom)}`;
  const looks = new Set(keyed.map(({ value }) => lookOf(value)));
  const own = facts?.bounds?.filter(({ text }) => !looks.has(lookOf(text))) ?? [];
  return Object.values(groupBy(own, ({ text }) => lookOf(text))).map((alike) => {
    const [below, above] = partition(alike, ({ side }) => side.startsWith("<"));
    const texts = [below.at(-1), above[0]].flatMap((bound) => bound?.text ?? []);
    return { value: texts[0], label: texts.join(", ") };
  });
}

export function colorBody(reading: Reading, context: Context): Body {
  const { zoom, say } = context;
  const samples = samplesOf(reading, context);
  const stops = samples.length > 0 ? [] : rangeOf(reading, context);
  const rows = [...samples, ...boundSamples(reading, context, samples)].map(({ value, label }) => ({
    label,
    color: colorAt(reading, value, zoom),
  }));
  if (stops.length === 0) return { rows };
  // Stops are spaced evenly, so that a ramp over 1, 10, 100 and 1000 stays readable.
  const colors = shares(RAMP_SAMPLES).map((share) => {
    const along = share * (stops.length - 1);
    const [from = 0, to = from] = stops.slice(Math.floor(along));
    return colorAt(reading, from + (to - from) * (along % 1), zoom);
  });
  // Beyond its ends a ramp keeps its last colour.
  const signOf = (stop: number): string => {
    if (stop === stops[0] && (context.facts?.min ?? stop) < stop) return "≤ ";
    return stop === stops.at(-1) && (context.facts?.max ?? stop) > stop ? "≥ " : "";
  };
  const ticks = stops.map((stop, at) => ({
    at: at / (stops.length - 1),
    label: signOf(stop) + say(stop),
  }));
  return { ramp: { colors, ticks }, rows };
}

/** Three round values from the largest down, of those that the map really draws. */
export function sizeSamples(reading: Reading, context: Context): Sample[] {
  const samples = samplesOf(reading, context);
  const range = rangeOf(reading, context);
  if (samples.length > 0 || range.length === 0) return samples;
  const low = Math.max(range[0] ?? 0, context.facts?.min ?? -Infinity);
  const high = Math.min(range.at(-1) ?? 0, context.facts?.max ?? Infinity);
  if (!(high > low)) return [];
  const step = roundBelow((high - low) / 4);
  const top = Math.floor(high / step) * step;
  const values =
    low >= 0 && low < high / 100 && high >= 50
      ? [top, roundBelow(top / 2.5), roundBelow(top / 10)]
      : [top, Math.round((low + top) / 2 / step) * step, (Math.floor(low / step) + 1) * step];
  const sizes = [...new Set(values)].map((value) => ({ value, label: context.say(value) }));
  return [...sizes, ...boundSamples(reading, context, []).reverse()];
}
