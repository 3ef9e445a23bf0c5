/** Legends, found by running the layers' own paint expressions on telling values. No I/O. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { memoize, uniq } from "es-toolkit";
import { cached } from "../../tables/columns/table.ts";
import { isDataLayer, isHidden, type Layer, type Style } from "../adapter/style.ts";
import { type Locale, localeOf, wordIn } from "../locale/locale.ts";
import { dateText, numberText } from "../locale/numbers.ts";
import { type LegendOptions, settingsOf } from "../overlay/settings.ts";
import type { Facts } from "./column-facts.ts";
import { reworded } from "./custom-labels.ts";
import { columnsOf, formulaOf, outputsOf, type Reading, read } from "./expression.ts";
import { figureColumnOf, figureRows } from "./figures.ts";
import { gridOf } from "./grid.ts";
import type { Body, Legend, Row } from "./legend.ts";
import {
  type Context,
  colorAt,
  colorBody,
  RAMP_SAMPLES,
  samplesOf,
  shares,
  sizeSamples,
} from "./scales.ts";

const PROPERTIES: Record<string, { shape: Legend["shape"]; color: string; size?: string }> = {
  fill: { shape: "area", color: "fill-color" },
  "fill-extrusion": { shape: "area", color: "fill-extrusion-color" },
  heatmap: { shape: "area", color: "heatmap-color" },
  circle: { shape: "circle", color: "circle-color", size: "circle-radius" },
  line: { shape: "line", color: "line-color", size: "line-width" },
  symbol: { shape: "circle", color: "icon-color" },
};
const GREY = "rgba(140,146,154,0.55)";

/** The constant branches of a `case` over several columns, each named by its condition. */
function branchRows(layer: Layer, property: string, expression: unknown, context: Context): Row[] {
  return outputsOf(expression).flatMap((output, at, { length }) => {
    const branch = columnsOf(output).length === 0 ? read(layer, property, output) : undefined;
    const condition = (expression as unknown[])[2 * at + 1];
    const label = at === length - 1 ? context.word("Other") : formulaOf(condition);
    return branch ? [{ label, color: colorAt(branch, undefined, context.zoom) }] : [];
  });
}

function faded(color: string, opacity: number): string {
  const [red, green, blue, alpha] = Color.parse(color)?.rgb ?? [0, 0, 0, 1];
  return `rgba(${[red, green, blue].map((part) => Math.round(part * 255))},${alpha * opacity})`;
}

/** Reading an expression compiles it, and legends are derived again at each change of zoom. */
const readingsOf = cached((layer: Layer) => memoize((property: string) => read(layer, property)));
const readingOf = (layer: Layer, property: string) => readingsOf(layer)(property);

export interface Keys {
  legends: Legend[];
  /** The paint properties that they explain in full. */
  explained: string[];
}

function keysOf(
  layer: Layer,
  options: LegendOptions,
  zoom: number,
  facts: Facts,
  locale: Locale,
  absent: Layer | undefined,
): Keys {
  const kind = Object.hasOwn(PROPERTIES, layer.type) ? PROPERTIES[layer.type] : undefined;
  const isLettering = layer.type === "symbol" && !layer.layout?.["icon-image"];
  const property = isLettering ? "text-color" : kind?.color;
  const whole = property && readingOf(layer, property);
  const { legends, explained }: Keys = { legends: [], explained: [] };
  if (!kind || !whole) return { legends, explained };

  const contextOf = ({ column = "" }: Reading): Context => {
    const known = facts(layer.source ?? "", column);
    const say = (value: number): string =>
      known?.type === "date" ? dateText(value, locale) : numberText(value, locale, options.format);
    return { zoom, facts: known, say, word: (word) => wordIn(locale, word) };
  };
  const hasGaps = ({ column = "", guarded }: Reading): boolean =>
    (facts(layer.source ?? "", column)?.missing ?? Number(guarded)) > 0;
  const { word } = contextOf(whole);
  const fading = property.replace("color", "opacity");
  const fade = readingOf(layer, fading);
  const isSteady = columnsOf(fade?.expression).length === 0;
  const opacity = isSteady ? Number(fade?.at(undefined, zoom) ?? 1) : 1;
  const add = (title: string, body: Body, of?: string): void => {
    if (!body.ramp && body.rows.length === 0) return;
    legends.push({ layer: layer.id, title, shape: kind.shape, opacity, ...body });
    if (of) explained.push(of);
  };
  const withUnit = (name: string): string =>
    options.unit ? `${name} (${options.unit})`.trim() : name;
  const named = (column: string): string => facts(layer.source ?? "", column)?.ownName ?? column;
  const heading = (name: string, later = named(name)): string =>
    legends.length === 0 ? withUnit(options.title ?? named(name)) : later;

  const hasBranches = columnsOf(whole.expression).length > 1;
  const scales = hasBranches
    ? outputsOf(whole.expression).filter((part) => columnsOf(part)[0])
    : [];
  const scale = scales.length === 1 ? read(layer, property, scales[0]) : undefined;
  const color = scale?.column === undefined ? whole : scale;
  const branches = hasBranches
    ? branchRows(layer, property, whole.expression, contextOf(whole))
    : [];

  const lengths = options.sizes === false ? undefined : figureColumnOf(layer);
  if (layer.type === "heatmap") {
    const colors = shares(RAMP_SAMPLES).map((share) => colorAt(color, share, zoom));
    const ticks = [word("Low"), word("High")].map((label, at) => ({ at, label }));
    add(heading(word("Density")), { ramp: { colors, ticks }, rows: [] }, property);
  } else if (lengths !== undefined && lengths === color.column && color.breaks.join() === "0") {
    // The key to the lengths shows the colour of each sign.
    explained.push(property);
  } else if (color.column !== undefined) {
    const body = colorBody(color, contextOf(color));
    const isKeyed = body.ramp || body.rows.length > 0;
    const gaps = [hasGaps(color) && color, absent && readingOf(absent, "fill-color")];
    for (const gap of uniq(
      gaps.flatMap((it) => (isKeyed && it ? colorAt(it, undefined, zoom) : [])),
    ))
      body.rows.push({ label: word("No data"), color: gap });
    add(
      heading(color.column),
      { ...body, rows: [...body.rows, ...branches] },
      isKeyed ? property : undefined,
    );
  } else if (branches.length > 0 && scales.length === 0) {
    add(heading(layer.id), { rows: branches }, property);
  } else if (hasBranches) {
    const { name = "", grid, rows = [] } = gridOf(whole, contextOf, hasGaps) ?? {};
    if (grid)
      add(
        options.title ?? name,
        { grid: { ...grid, across: withUnit(grid.across) }, rows },
        property,
      );
  }

  const size = kind.size === undefined ? undefined : readingOf(layer, kind.size);
  if (size?.column !== undefined && options.sizes !== false) {
    const isAlike = color.column === size.column || (!color.column && !hasBranches);
    const rows = sizeSamples(size, contextOf(size)).map(({ value, label }) => ({
      label,
      color: isAlike ? colorAt(color, value, zoom) : GREY,
      size: Number(size.at(value, zoom)),
    }));
    const later = options.sizeTitle ?? (size.column === color.column ? "" : named(size.column));
    add(heading(size.column, later), { rows }, kind.size);
  }
  if (lengths !== undefined) {
    const isAlike = color.column === lengths || (!color.column && !hasBranches);
    const rows = figureRows(layer, contextOf({ ...whole, column: lengths }), (value) =>
      isAlike ? colorAt(color, value, zoom) : GREY,
    );
    const later = options.sizeTitle ?? (lengths === color.column ? "" : named(lengths));
    add(heading(lengths, later), { rows });
    explained.push("icon-image");
  }
  if (options.per) {
    const label = `${word("1 dot")} = ${numberText(options.per, locale, options.format)}`;
    const ink = columnsOf(whole.expression)[0] ? "#555b65" : colorAt(color, undefined, zoom);
    const radius = Number(size?.at(undefined, zoom));
    add(heading("", options.sizeTitle ?? ""), { rows: [{ label, color: ink, size: radius }] });
  }
  if (
    fade?.column !== undefined &&
    !columnsOf([whole.expression, size?.expression]).includes(fade.column)
  ) {
    const context = contextOf(fade);
    const stops = fade.stops.map((value) => ({ value, label: context.say(value) }));
    const ink = columnsOf(whole.expression)[0] ? "#555b65" : colorAt(color, undefined, zoom);
    const rows = [...stops, ...samplesOf(fade, context)].map(({ value, label }) => ({
      label,
      color: faded(ink, Number(fade.at(value, zoom))),
    }));
    add(heading(fade.column), { rows }, fading);
  }
  // A layer of one colour says nothing by itself, so it is listed only once it has a title.
  if (legends.length === 0 && options.title && columnsOf(color.expression).length === 0)
    add("", { rows: [{ label: options.title, color: colorAt(color, undefined, zoom) }] });
  return { legends, explained };
}

/** The layers that show at this zoom and belong in the legend, from the top one down. */
export function keyedLayers(style: Style, zoom: number, facts: Facts) {
  const [settings, locale] = [settingsOf(style), localeOf(style)];
  if (settings.legend.hidden) return [];
  return style.layers.toReversed().flatMap((layer) => {
    const options = settings.legends.find((candidate) => candidate.layer === layer.id);
    const { minzoom = 0, maxzoom = Infinity, layout } = layer;
    const shows = layout?.visibility !== "none" && (zoom >= minzoom || !minzoom) && zoom < maxzoom;
    if (!shows || options?.hidden || !(options || isDataLayer(layer, style))) return [];
    const absent = style.layers.find((it) => it.id === options?.noData && !isHidden(it));
    const keysIn = (one: Locale, known = facts): Keys =>
      keysOf(layer, options ?? { layer: layer.id }, zoom, known, one, absent);
    const { legends, explained } = keysIn(locale);
    const labels = options?.labels;
    if (!labels) return { layer, options, legends, explained };
    // A class of one value is also known by its limits, as in "< 1".
    const byLimits: Facts = (...names) => {
      const known = facts(...names);
      return known && { ...known, isWhole: undefined };
    };
    const plain = keysIn(undefined, byLimits).legends;
    const worded = legends.map((legend, at) => reworded(legend, plain[at] ?? legend, labels));
    return { layer, options, legends: worded, explained };
  });
}

export function legendsOf(style: Style, zoom: number, facts: Facts): Legend[] {
  const all = keyedLayers(style, zoom, facts).flatMap(({ legends, options }) =>
    legends.map((legend) => ({ legend, isSet: options !== undefined })),
  );
  // An outline that is coloured like its fill would repeat it.
  const keyOf = ({ ramp, rows }: Legend): string => JSON.stringify([ramp?.colors, rows]);
  const seen = new Set(all.flatMap(({ legend, isSet }) => (isSet ? keyOf(legend) : [])));
  return all
    .filter(({ legend, isSet }) => isSet || (!seen.has(keyOf(legend)) && seen.add(keyOf(legend))))
    .map(({ legend }) => legend);
}
