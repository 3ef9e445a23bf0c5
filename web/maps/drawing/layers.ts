/** How the layers of a drawing look. No I/O. */

import { clamp } from "es-toolkit";
import type { Column } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { boundsIn, rangeOf, statsOf } from "../../tables/columns/stats.ts";
import type { Table } from "../../tables/columns/table.ts";
import { ROOM } from "../../tables/lineage/steps.ts";
import type { Style } from "../adapter/style.ts";
import { MISSING } from "../colors/expression.ts";
import { isDark, rgbaOf } from "../colors/perception.ts";
import { mapColors } from "../colors/results.ts";
import type { Kind } from "./options.ts";
import type { Part } from "./stored.ts";

type Properties = Record<string, unknown>;

/** A layer before it has its id and source. */
export interface Design {
  part: Part["part"];
  type: string;
  /** Whether it draws one point for each row, in place of the row's shape. */
  isCentered?: boolean;
  filter?: unknown;
  paint: Properties;
  layout?: Properties;
  legend?: Properties;
  metadata?: Properties;
}

export interface Look {
  rows: number;
  /** A colour, or an expression that gives one. */
  color: unknown;
  colorColumn: Column | undefined;
  size: Column | number | undefined;
  label: Column | undefined;
}

const INK = "#1c2027";
const byZoom = (...stops: number[]) => ["interpolate", ["linear"], ["zoom"], ...stops];
const short = (value: number): number => Number(value.toPrecision(3));

/** A bound is text on the map. One such as `500+` is at least as large as its limit. */
function numberIn(column: Column): unknown {
  const value = ["get", column.name];
  const sizes = boundsIn(column).flatMap(({ text, side, limit }) => [
    text,
    side.startsWith(">") ? limit : 0,
  ]);
  return ["to-number", value, ...(sizes[0] ? [["match", ["to-string", value], ...sizes, 0]] : [])];
}

/** A column's value, or its size without the sign, and the largest there is. */
export function magnitudeOf(column: Column): [expression: unknown, largest: number] {
  const { min, max } = rangeOf(column);
  const largest = Math.max(Math.abs(min ?? 0), Math.abs(max ?? 0)) || 1;
  return [(min ?? 0) < 0 ? ["abs", numberIn(column)] : numberIn(column), largest];
}

function areaParts({ rows, color }: Look, isBins: boolean): Design[] {
  const fill: Design = {
    part: "fill",
    type: "fill",
    paint: { "fill-color": color, "fill-opacity": typeof color === "string" ? 0.55 : 1 },
  };
  // Faint, and not thin: a PDF viewer draws any line a whole pixel wide, which would wash the map out.
  const opacity = rows > 800 || isBins ? byZoom(3, 0.16, 8, 0.8) : 0.8;
  const paint = { "line-color": "#ffffff", "line-opacity": opacity, "line-width": 0.6 };
  return [fill, { part: "outline", type: "line", paint, layout: { "line-join": "round" } }];
}

function linePart({ rows, color, colorColumn, size }: Look, isFlows: boolean): Design {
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

function circlePart({ rows, color, colorColumn, size }: Look): Design {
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

/** On a shaded area, white or dark to suit its fill. Elsewhere dark on a pale halo, which reads on anything. */
function labelPart(
  column: Column,
  on: "area" | "point" | "line",
  { size }: Look,
  style: Style,
  fill?: unknown,
): Design {
  const value = ["get", column.name];
  const isQuantity = column.type === "number" && !/year|id\b|code/i.test(column.name);
  const number = ["number-format", value, { locale: "en", "max-fraction-digits": 2 }];
  const fonts = style.layers
    .map(({ layout }) => Object(layout)["text-font"])
    .filter((font) => Array.isArray(font) && font.every((name) => /\s/.test(name)));
  const layout: Properties = {
    "text-field": isQuantity
      ? [
          "case",
          ["==", ["typeof", value], "number"],
          number,
          boundsIn(column)[0] ? ["to-string", value] : "",
        ]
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
  const suited = (onDark: string, onLight: string) =>
    fill ? mapColors(fill, (color) => (isDark(rgbaOf(color)) ? onDark : onLight)) : onLight;
  const paint = {
    "text-color": suited("#ffffff", INK),
    "text-halo-color": suited("rgba(28,32,39,0.6)", `rgba(255,255,255,${fill ? 0.6 : 0.92})`),
    "text-halo-width": fill ? 1.2 : 1.8,
  };
  // Their colours say nothing that the key to the fills does not.
  const legend = fill ? { hidden: true } : {};
  return { part: "label", type: "symbol", isCentered: on === "area", paint, layout, legend };
}

export const BORDERS: Design = {
  part: "borders",
  type: "line",
  paint: { "line-color": INK, "line-opacity": 0.6, "line-width": byZoom(3, 0.7, 8, 1.4) },
  layout: { "line-join": "round" },
};

export const NO_DATA: Omit<Design, "part"> = {
  type: "fill",
  paint: { "fill-color": MISSING, "fill-outline-color": "rgba(255,255,255,0.8)" },
};

export function designsFor({ places }: Table, kind: Kind, look: Look, style: Style): Design[] {
  const geometry = kindOf(places);
  const isMarks = kind === "points" || kind === "symbols" || geometry === "Point";
  const only = (type: string, design: Design): Design => ({
    ...design,
    filter: ["in", type, ["geometry-type"]],
  });
  let designs: Design[];
  if (isMarks) designs = [{ ...circlePart(look), isCentered: geometry !== "Point" }];
  else if (geometry === "LineString") designs = [linePart(look, kind === "flows")];
  else designs = areaParts(look, kind === "bins");
  if (!isMarks && geometry === "mixed")
    designs = [
      ...designs.map((design) => only("Polygon", design)),
      only("LineString", linePart(look, false)),
      only("Point", circlePart(look)),
    ];
  const on = geometry === "Point" ? "point" : geometry === "LineString" ? "line" : "area";
  const fill = !isMarks && geometry === "Polygon" && look.colorColumn ? look.color : undefined;
  return look.label ? [...designs, labelPart(look.label, on, look, style, fill)] : designs;
}
