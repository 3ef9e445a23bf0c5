/** How dots, spikes, arrows and the parts of a sheet look. No I/O. */

import { clamp } from "es-toolkit";
import type { Column } from "../../tables/columns/column.ts";
import { pathsOf } from "../../tables/columns/geometry.ts";
import { frequencies, rangeOf, statsOf } from "../../tables/columns/stats.ts";
import { geometryAt, type Table } from "../../tables/columns/table.ts";
import { boundsOfPath } from "../../tables/geometry/bounds.ts";
import type { Style } from "../adapter/style.ts";
import { BORDER, LONGEST, prefixOf } from "../icons/figures.ts";
import { frameColorsOf, LIGHT, themeOf } from "../overlay/pen.ts";
import { type Design, type Look, magnitudeOf } from "./layers.ts";

/** In degrees from upright: to the right for a gain, and to the left for a loss. */
const LEAN = 60;

/** Its length is true to the value. `across` panels share the width of the map. */
export function figurePart(isArrow: boolean, column: Column, look: Look, across = 1): Design {
  const [value, largest] = magnitudeOf(column);
  const shares = Math.max(1, (Math.abs(statsOf(column).mean ?? 0) * look.rows) / largest);
  const fitting = isArrow
    ? clamp(420 / look.rows ** 0.3, 36, 48)
    : clamp(1100 / Math.sqrt(shares), 36, LONGEST);
  const longest = Math.round(fitting / Math.sqrt(across));
  const length = ["round", ["*", value, longest / largest]];
  const isLoss = ["<", ["number", ["get", column.name], 0], 0];
  const turn = isArrow ? ["case", isLoss, -LEAN, LEAN] : ["case", isLoss, 180, 0];
  const hasLosses = Number(rangeOf(column).min) < 0;
  return {
    part: "icon",
    type: "symbol",
    // A row without a value has no mark, and nor has one that is less than half a pixel long.
    filter: [">", length, 0],
    layout: {
      "icon-image": ["concat", prefixOf(isArrow ? "arrow" : "spike"), length],
      ...{ "icon-anchor": "bottom", "icon-offset": [0, BORDER] },
      "icon-rotate": hasLosses ? turn : isArrow ? LEAN : 0,
      ...{ "icon-allow-overlap": true, "icon-ignore-placement": true },
    },
    paint: { "icon-color": look.color, "icon-opacity": isArrow ? 0.9 : 0.7 },
  };
}

export function dotsPart(count: number, { color }: Look, across = 1): Design {
  const radius = Number(clamp(13 / count ** 0.25 / Math.sqrt(across), 0.6, 2.2).toFixed(1));
  const paint = { "circle-color": color, "circle-radius": radius, "circle-opacity": 0.8 };
  return { part: "circle", type: "circle", paint };
}

/** The areas that marks belong to. A sheet has no other land. */
export function basePart(style: Style, isOnSheet: boolean): Omit<Design, "part"> {
  const isLight = themeOf(style).ink === LIGHT.ink;
  const [land, edge] = isLight ? ["#eeede9", "#cfcdc6"] : ["#232a34", "#414b59"];
  const paint = { "fill-color": isOnSheet ? land : "rgba(0,0,0,0)", "fill-outline-color": edge };
  return { type: "fill", paint };
}

export const sheetPart = (style: Style): Design => ({
  ...{
    part: "sheet",
    type: "background",
    paint: { "background-color": frameColorsOf(style).backdrop },
  },
  // So it stays, as the data do, when the basemap is changed.
  metadata: { "maputnik:role": "overlay" },
});

export const captionsPart = (style: Style): Design => ({
  ...{ part: "captions", type: "symbol", paint: { "text-color": frameColorsOf(style).ink } },
  layout: {
    ...{ "text-field": ["get", "caption"], "text-font": ["Noto Sans Bold"], "text-size": 13 },
    ...{ "text-anchor": "bottom", "text-max-width": 20, "text-allow-overlap": true },
  },
});

/** Each tile keeps its label, which grows and shrinks with it. */
export function onTiles(label: Design, tiles: Table, column: Column, shrinkage = 1): Design {
  const shape = geometryAt(tiles.places, 0);
  const [west, , east] = boundsOfPath(shape ? pathsOf(shape).flat() : []);
  const texts = column.type === "text" ? frequencies(column).map(([text]) => text) : [];
  // Codes such as "FR-01" are told apart without their country.
  const [prefix = ""] = /^[A-Z]{2}-/.exec(texts[0] ?? "") ?? [];
  const cut = texts.every((text) => text.startsWith(prefix)) ? prefix.length : 0;
  const words = texts.flatMap((text) => text.slice(cut).split(/[ -]/));
  const letters = Math.max(4.5, ...(words[0] ? words.map(({ length }) => length) : [6]));
  const atZoom0 = ((((east - west) / 360) * 512 * 1.5) / letters) * shrinkage;
  const stops = [4, 15].flatMap((size) => [Number(Math.log2(size / atZoom0).toFixed(2)), size]);
  const layout = {
    ...label.layout,
    ...(cut > 0 && { "text-field": ["slice", label.layout?.["text-field"], cut] }),
    "text-size": ["interpolate", ["exponential", 2], ["zoom"], ...stops],
    ...{ "text-allow-overlap": true, "text-max-width": letters * 0.6 },
  };
  return { ...label, layout };
}
