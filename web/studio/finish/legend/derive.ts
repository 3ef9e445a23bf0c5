/** Legends, found by running the layers' own paint expressions on telling values. No I/O. */

import { isDataLayer, type Layer, type Style } from "tabwire/maplibre";
import type { ColumnFacts, Facts } from "../facts.ts";
import { dateText, numberText, roundBelow } from "../numbers.ts";
import { type LegendOptions, settingsOf } from "../settings.ts";
import { columnsOf, formulaOf, type Reading, read } from "./expression.ts";

export interface Row {
  label: string;
  color: string;
  /** A circle's radius or a line's width, in pixels. */
  size?: number;
}

export interface Legend {
  layer: string;
  title: string;
  shape: "area" | "circle" | "line";
  opacity: number;
  /** Evenly spaced colours, with each label's share of the way along them. */
  ramp?: { colors: string[]; ticks: { at: number; label: string }[] };
  rows: Row[];
}

type Body = Pick<Legend, "ramp" | "rows">;

interface Context {
  zoom: number;
  facts: ColumnFacts | undefined;
  say(value: number): string;
}

const PROPERTIES: Record<string, { shape: Legend["shape"]; color: string; size?: string }> = {
  fill: { shape: "area", color: "fill-color" },
  "fill-extrusion": { shape: "area", color: "fill-extrusion-color" },
  heatmap: { shape: "area", color: "heatmap-color" },
  circle: { shape: "circle", color: "circle-color", size: "circle-radius" },
  line: { shape: "line", color: "line-color", size: "line-width" },
  symbol: { shape: "circle", color: "icon-color" },
};
const RAMP_SAMPLES = 48;
const UNMATCHED = "\0";

const shares = (count: number): number[] =>
  Array.from({ length: count }, (_, at) => at / (count - 1));
const colorAt = (reading: Reading, value: unknown, zoom: number): string =>
  String(reading.at(value, zoom));

/** A value inside each class, with the class in words. */
function classesOf(reading: Reading, { zoom, say }: Context): { value: number; label: string }[] {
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
    return { value: inside(at), label };
  });
}

function categoriesOf({ categories }: Reading, { facts, say }: Context) {
  const named = new Set(categories.map((value) => String(value).toLowerCase()));
  const isComplete = facts?.values?.every((value) => named.has(String(value).toLowerCase()));
  const rows = categories.map((value) => ({
    value: value as unknown,
    label: typeof value === "number" ? say(value) : String(value),
  }));
  const other = typeof categories[0] === "number" ? -Math.PI : UNMATCHED;
  return isComplete ? rows : [...rows, { value: other, label: "Other" }];
}

function samplesOf(reading: Reading, context: Context): { value: unknown; label: string }[] {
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

function colorBody(reading: Reading, context: Context): Body {
  const { zoom, say } = context;
  const samples = samplesOf(reading, context);
  const stops = samples.length > 0 ? [] : rangeOf(reading, context);
  const rows = samples.map(({ value, label }) => ({ label, color: colorAt(reading, value, zoom) }));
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
function sizeSamples(reading: Reading, context: Context): { value: unknown; label: string }[] {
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
  return [...new Set(values)].map((value) => ({ value, label: context.say(value) }));
}

/** A `case` over several columns: each branch is a row, or a scale of its own. */
function branchBody(layer: Layer, property: string, { expression }: Reading, zoom: number): Body {
  const [operator, ...parts] = Array.isArray(expression) ? expression : [];
  if (operator !== "case") return { rows: [] };
  const rows = parts.flatMap((part, at) => {
    const isLast = at === parts.length - 1;
    if (at % 2 === 0 && !isLast) return [];
    const branch = columnsOf(part).length === 0 ? read(layer, property, part) : undefined;
    const label = isLast ? "Other" : formulaOf(parts[at - 1]);
    return branch ? [{ label, color: colorAt(branch, undefined, zoom) }] : [];
  });
  return { rows };
}

/** Reading an expression compiles it, and legends are derived again at each change of zoom. */
const readings = new WeakMap<Layer, Map<string, Reading | undefined>>();

function readingOf(layer: Layer, property: string): Reading | undefined {
  const known = readings.get(layer) ?? new Map();
  if (!known.has(property)) readings.set(layer, known.set(property, read(layer, property)));
  return known.get(property);
}

function legendsOfLayer(
  layer: Layer,
  options: LegendOptions,
  zoom: number,
  facts: Facts,
): Legend[] {
  const kind = Object.hasOwn(PROPERTIES, layer.type) ? PROPERTIES[layer.type] : undefined;
  const isLettering = layer.type === "symbol" && !layer.layout?.["icon-image"];
  const property = isLettering ? "text-color" : kind?.color;
  const whole = property && readingOf(layer, property);
  if (!kind || !whole) return [];

  const contextOf = ({ column = "" }: Reading): Context => {
    const known = facts(layer.source ?? "", column);
    const say = (value: number): string =>
      known?.type === "date" ? dateText(value) : numberText(value, options.format);
    return { zoom, facts: known, say };
  };
  const fade = readingOf(layer, property.replace("color", "opacity"));
  const opacity = fade?.column === undefined ? Number(fade?.at(undefined, zoom) ?? 1) : 1;
  const legends: Legend[] = [];
  const add = (name: string, { ramp, rows }: Body): void => {
    if (!ramp && rows.length === 0) return;
    const isFirst = legends.length === 0;
    const second = options.sizeTitle ?? (name === color.column ? "" : name);
    const heading = isFirst ? (options.title ?? name) : second;
    const title = isFirst && options.unit ? `${heading} (${options.unit})`.trim() : heading;
    const reworded = <T extends { label: string }>(item: T): T => ({
      ...item,
      label: new Map(Object.entries(options.labels ?? {})).get(item.label) ?? item.label,
    });
    legends.push({
      ...{ layer: layer.id, title, shape: kind.shape, opacity, rows: rows.map(reworded) },
      ...(ramp && { ramp: { ...ramp, ticks: ramp.ticks.map(reworded) } }),
    });
  };

  const hasBranches = whole.column === undefined && columnsOf(whole.expression).length > 1;
  const branches = hasBranches ? branchBody(layer, property, whole, zoom).rows : [];
  const scale =
    hasBranches && (whole.expression as unknown[])[0] === "case"
      ? (whole.expression as unknown[]).find(
          (part, at, all) => (at % 2 === 0 || at === all.length - 1) && columnsOf(part).length > 0,
        )
      : undefined;
  const color = (scale ? read(layer, property, scale) : undefined) ?? whole;
  const size = kind.size === undefined ? undefined : readingOf(layer, kind.size);

  if (layer.type === "heatmap") {
    const colors = shares(RAMP_SAMPLES).map((share) => colorAt(color, share, zoom));
    const ticks = ["Low", "High"].map((label, at) => ({ at, label }));
    add("Density", { ramp: { colors, ticks }, rows: [] });
  } else if (color.column !== undefined) {
    const context = contextOf(color);
    const body = colorBody(color, context);
    const isFilteredOut = columnsOf(layer.filter).includes(color.column) && !color.guarded;
    const hasGaps = context.facts ? context.facts.missing > 0 : color.guarded;
    if (hasGaps && !isFilteredOut && (body.ramp || body.rows.length > 0)) {
      body.rows.push({ label: "No data", color: colorAt(color, undefined, zoom) });
    }
    add(color.column, { ...body, rows: [...body.rows, ...branches] });
  } else add(layer.id, { rows: branches });

  if (size?.column !== undefined && options.sizes !== false) {
    const isAlike = color.column === size.column || (!color.column && !hasBranches);
    const rows = sizeSamples(size, contextOf(size)).map(({ value, label }) => ({
      label,
      color: isAlike ? colorAt(color, value, zoom) : "rgba(140,146,154,0.55)",
      size: Number(size.at(value, zoom)),
    }));
    add(size.column, { rows });
  }
  // A layer of one colour says nothing by itself, so it is listed only once it has a title.
  if (legends.length === 0 && options.title && columnsOf(color.expression).length === 0) {
    const rows = [{ label: options.title, color: colorAt(color, undefined, zoom) }];
    legends.push({ layer: layer.id, title: "", shape: kind.shape, opacity, rows });
  }
  return legends;
}

/** Of the layers that show at this zoom, from the top one down. */
export function legendsOf(style: Style, zoom: number, facts: Facts): Legend[] {
  const settings = settingsOf(style);
  if (settings.legend.hidden) return [];
  const seen = new Set<string>();
  const hidden = new Set<string>();
  const legends = style.layers.toReversed().flatMap((layer) => {
    const options = settings.legends.find((candidate) => candidate.layer === layer.id);
    const { minzoom = 0, maxzoom = Infinity, layout } = layer;
    const shows = layout?.visibility !== "none" && (zoom >= minzoom || !minzoom) && zoom < maxzoom;
    if (!shows || !(options || isDataLayer(layer, style))) return [];
    if (options?.hidden) hidden.add(layer.id);
    const own = legendsOfLayer(layer, options ?? { layer: layer.id }, zoom, facts);
    return own.map((legend) => ({ legend, isSet: options !== undefined }));
  });
  // An outline that is coloured like its fill would repeat it.
  const keyOf = ({ ramp, rows }: Legend): string => JSON.stringify([ramp?.colors, rows]);
  const shown = legends.filter(({ legend }) => !hidden.has(legend.layer));
  for (const { legend, isSet } of shown) if (isSet) seen.add(keyOf(legend));
  return shown
    .filter(({ legend, isSet }) => isSet || (!seen.has(keyOf(legend)) && seen.add(keyOf(legend))))
    .map(({ legend }) => legend);
}
