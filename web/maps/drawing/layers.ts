/** The layers of a drawing, and their place in a style. No I/O. */

import { clamp } from "es-toolkit";
import type { LayerSpecification, StyleSpecification } from "maplibre-gl";
import { equal } from "../../library/runtime/compare.ts";
import { freeName } from "../../library/runtime/free-name.ts";
import type { Column } from "../../tables/columns/column.ts";
import { rangeOf, statsOf } from "../../tables/columns/stats.ts";
import { ROOM } from "../../tables/lineage/steps.ts";
import { erase, KEY, type Stored, storedIn } from "./stored.ts";

type Properties = Record<string, unknown>;

/** A layer before it has its id and source. */
export interface Part {
  part: "fill" | "outline" | "line" | "circle" | "label";
  type: LayerSpecification["type"];
  /** Whether it draws one point for each row, in place of the row's shape. */
  isCentered?: boolean;
  filter?: unknown;
  paint: Properties;
  layout?: Properties;
}

export interface Look {
  rows: number;
  /** A colour, or an expression that gives one. */
  color: unknown;
  colorColumn: Column | undefined;
  size: Column | number | undefined;
}

const INK = "#1c2027";
const short = (value: number): number => Number(value.toPrecision(3));
const numberIn = ({ name }: Column): unknown => ["to-number", ["get", name]];

/** A column's value, or its size without the sign, and the largest there is. */
function magnitudeOf(column: Column): [expression: unknown, largest: number] {
  const { min, max } = rangeOf(column);
  const largest = Math.max(Math.abs(min ?? 0), Math.abs(max ?? 0)) || 1;
  return [(min ?? 0) < 0 ? ["abs", numberIn(column)] : numberIn(column), largest];
}

export function areaParts({ rows, color }: Look, isBins: boolean): Part[] {
  const fill: Part = {
    part: "fill",
    type: "fill",
    paint: { "fill-color": color, "fill-opacity": typeof color === "string" ? 0.55 : 1 },
  };
  const width = rows > 800 || isBins ? ["interpolate", ["linear"], ["zoom"], 3, 0.1, 8, 0.7] : 0.6;
  const paint = { "line-color": "#ffffff", "line-opacity": 0.8, "line-width": width };
  return [fill, { part: "outline", type: "line", paint, layout: { "line-join": "round" } }];
}

export function linePart({ rows, color, colorColumn, size }: Look, isFlows: boolean): Part {
  // Flows cross and gather, so the more there are, the fainter each must be.
  const opacity = isFlows ? short(clamp(5 / Math.sqrt(rows), 0.05, 0.7)) : 0.9;
  const paint: Properties = {
    "line-color": color,
    "line-width": size ?? (rows > 2000 ? 0.7 : 1.6),
    "line-opacity": opacity,
  };
  const layout: Properties = { "line-cap": "round", "line-join": "round" };
  if (typeof size === "object") {
    const [value, largest] = magnitudeOf(size);
    const scaled = (least: number, most: number) => [
      "interpolate",
      ["linear"],
      value,
      0,
      least,
      largest,
      most,
    ];
    paint["line-width"] = ["max", 0.4, scaled(0, short(clamp(40 / Math.sqrt(rows), 3, 9)))];
    if (isFlows) paint["line-opacity"] = scaled(opacity, 0.7);
  }
  if (colorColumn?.type === "number") layout["line-sort-key"] = numberIn(colorColumn);
  return { part: "line", type: "line", paint, layout };
}

/** Areas are true to the values, and as large as leaves most of the map in sight. */
function radiusFor(column: Column, rows: number): unknown {
  const [value, largest] = magnitudeOf(column);
  const shares = Math.max(1, (Math.abs(statsOf(column).mean ?? 0) * rows) / largest);
  const radius = Math.round(clamp(Math.sqrt(7000 / shares), 4, 32));
  return [
    "max",
    1.5,
    ["interpolate", ["linear"], ["sqrt", value], 0, 0, Math.sqrt(largest), radius],
  ];
}

export function circlePart({ rows, color, colorColumn, size }: Look): Part {
  const isSized = typeof size === "object";
  const radius = isSized
    ? radiusFor(size, rows)
    : (size ?? short(clamp(18 / rows ** 0.25, 1.8, 6)));
  const paint = {
    ...{ "circle-color": color, "circle-radius": radius, "circle-opacity": isSized ? 0.75 : 0.9 },
    "circle-stroke-color": colorColumn?.type === "number" ? "rgba(28,32,39,0.45)" : "#ffffff",
    "circle-stroke-width": rows > 2500 ? 0.25 : 0.6,
  };
  // Small symbols lie on large ones, high values on low ones, and rare kinds on common ones.
  let order: unknown;
  if (isSized) order = ["-", magnitudeOf(size)[0]];
  else if (colorColumn?.type === "number") order = numberIn(colorColumn);
  else if (colorColumn?.type === "text") {
    const kinds = (statsOf(colorColumn).top ?? []).map(([text]) => text);
    order = ["index-of", ["to-string", ["get", colorColumn.name]], ["literal", kinds]];
  }
  return {
    part: "circle",
    type: "circle",
    paint,
    ...(order !== undefined && { layout: { "circle-sort-key": order } }),
  };
}

/** Dark on a pale halo, which reads on any fill. */
export function labelPart(
  column: Column,
  on: "area" | "point" | "line",
  { size }: Look,
  style: StyleSpecification,
): Part {
  const value = ["get", column.name];
  const isQuantity = column.type === "number" && !/year|id\b|code/i.test(column.name);
  const number = ["number-format", value, { locale: "en", "max-fraction-digits": 2 }];
  const fonts = style.layers
    .map(({ layout }) => Object(layout)["text-font"])
    .filter((font) => Array.isArray(font) && font.every((name) => /\s/.test(name)));
  const layout: Properties = {
    "text-field": isQuantity
      ? ["case", ["==", ["typeof", value], "number"], number, ""]
      : ["to-string", value],
    "text-font": fonts.find((font) => /regular/i.test(font[0])) ??
      fonts[0] ?? ["Noto Sans Regular"],
    ...{ "text-size": 11.5, "text-max-width": 7 },
    ...(on === "area" && { "symbol-sort-key": ["-", ["to-number", ["get", ROOM]]] }),
    ...(on === "line" && { "symbol-placement": "line-center" }),
    ...(on === "point" && {
      "text-variable-anchor": ["left", "right", "top", "bottom"],
      "text-radial-offset": 0.6,
    }),
    ...(typeof size === "object" && { "symbol-sort-key": ["-", magnitudeOf(size)[0]] }),
  };
  const paint = {
    "text-color": INK,
    "text-halo-color": "rgba(255,255,255,0.92)",
    "text-halo-width": 1.8,
  };
  return { part: "label", type: "symbol", isCentered: on === "area", paint, layout };
}

/** Fills go under lakes, borders and labels; marks under labels alone; a drawing's labels on top. */
function placeFor({ part }: Part, layers: LayerSpecification[]): number {
  const isAbove = (layer: LayerSpecification): boolean => {
    const name = `${layer.id} ${Object(layer)["source-layer"]}`;
    if (part === "label") return false;
    if (layer.type === "symbol" && layer.layout?.["text-field"]) return true;
    if (part !== "fill" && part !== "outline") return false;
    const isMark = /^(line|circle)$/.test(storedIn(layer)?.part ?? "");
    return (
      isMark ||
      name === "lakes lakes" ||
      (layer.type === "line" && /border|boundar|admin/i.test(name))
    );
  };
  const at = layers.findIndex(isAbove);
  return at < 0 ? layers.length : at;
}

/** `made`, with each edit since `before` that the new options do not overrule. */
function withEdits(
  made: Properties = {},
  before: Properties = {},
  now: Properties = {},
): Properties {
  const names = Object.keys({ ...made, ...now });
  const entries = names.map((name) => [
    name,
    equal(made[name], before[name]) ? now[name] : made[name],
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export const isUntouched = (layer: LayerSpecification): boolean => {
  const { paint = {}, layout = {} } = storedIn(layer)?.made ?? {};
  return equal([paint, layout], [layer.paint ?? {}, layer.layout ?? {}]);
};

/** Puts the parts into `style`, each in the place of the drawing's earlier one. Gives their ids. */
export function arrange(
  style: StyleSpecification,
  { id, main }: Pick<Stored, "id" | "main">,
  parts: Part[],
  sourceFor: (part: Part) => StyleSpecification["sources"][string],
): string[] {
  const [before, oldSources] = [style.layers, style.sources];
  const olds = before.filter(
    (layer) =>
      storedIn(layer)?.id === id && parts.some(({ part }) => part === storedIn(layer)?.part),
  );
  const isTaken = (name: string) => [...style.layers, ...olds].some((layer) => layer.id === name);
  erase(style, id);
  const sourceIds = new Map<string, string>();
  return parts.map((part, at) => {
    const source = sourceFor(part);
    const suffix = part.isCentered ? "-centers" : "";
    const sourceId =
      sourceIds.get(suffix) ??
      freeName(id + suffix, (it) => it in style.sources && !equal(oldSources[it], source));
    sourceIds.set(suffix, sourceId);
    style.sources[sourceId] = source;

    const old = olds.find((layer) => storedIn(layer)?.part === part.part);
    const [was, made] = [
      old && storedIn(old)?.made,
      { paint: part.paint, layout: part.layout ?? {} },
    ];
    const stored = { format: 1, id, part: part.part, made, ...(at === 0 && { main }) };
    const layer = {
      ...old,
      id: old?.id ?? freeName(at === 0 ? id : `${id}-${part.part}`, isTaken),
      ...{ type: part.type, source: sourceId, "source-layer": "data" },
      ...(part.filter !== undefined && { filter: part.filter }),
      metadata: { ...Object(old?.metadata), [KEY]: stored },
      paint: old ? withEdits(made.paint, was?.paint, old.paint) : made.paint,
      layout: old ? withEdits(made.layout, was?.layout, old.layout) : made.layout,
    } as LayerSpecification;
    const next = old && before.slice(before.indexOf(old)).find((it) => style.layers.includes(it));
    const oldPlace = next ? style.layers.indexOf(next) : style.layers.length;
    style.layers.splice(old ? oldPlace : placeFor(part, style.layers), 0, layer);
    return layer.id;
  });
}
