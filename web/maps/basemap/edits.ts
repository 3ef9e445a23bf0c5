/** What was changed in a basemap since it came, and the same changes on another look. No I/O. */

import { equal } from "../../library/runtime/compare.ts";
import { merged } from "../adapter/merge.ts";
import { isDataLayer, type Layer, type Style } from "../adapter/style.ts";
import { allLayers, builtInStyle, LOOKS, type Look } from "./built-in.ts";

export const lookOf = ({ name }: Style): Look | undefined =>
  LOOKS.find((look) => name === `Tabwire ${look}`);

const basemapOf = (style: Style): Layer[] =>
  style.layers.filter((layer) => !isDataLayer(layer, style));

const find = (layers: Layer[], id: string): Layer | undefined =>
  layers.find((layer) => layer.id === id);

/** The ids of the basemap's layers that were changed, added or deleted since `origin`. */
export function editedLayers(origin: Style, style: Style): string[] {
  const [olds, news] = [basemapOf(origin), basemapOf(style)];
  const ids = new Set([...news, ...olds].map(({ id }) => id));
  return [...ids].filter((id) => !equal(find(olds, id), find(news, id)));
}

/** The present basemap as it came. `past` are the styles that led up to `style`, oldest first. */
export function originOf(style: Style, past: Style[]): Style {
  const look = lookOf(style);
  if (look) return builtInStyle(look);
  let origin = style;
  for (const earlier of past.toReversed()) {
    const layers = basemapOf(origin);
    const shared = layers.filter(({ id }) => find(earlier.layers, id));
    if (earlier.name !== origin.name || shared.length < layers.length / 2) break;
    origin = earlier;
  }
  return origin;
}

/** `style`, which began as the look `from`, as if the same had been done to the look `to`. */
export function withLook(style: Style, from: Look, to: Look): Style {
  const [was, wanted] = [builtInStyle(from), builtInStyle(to)];
  const [bases, nexts] = [allLayers(from), allLayers(to)];
  const layers = style.layers.flatMap((layer) => {
    const base = isDataLayer(layer, style) ? undefined : find(bases, layer.id);
    if (!base) return layer;
    if (equal(base, layer) && !find(wanted.layers, layer.id)) return [];
    return merged(base, find(nexts, layer.id), layer);
  });
  const indexOf = ({ id }: Layer): number => layers.findIndex((layer) => layer.id === id);
  const borders = wanted.layers.findIndex(({ id }) => id.endsWith("-borders"));
  for (const [at, layer] of wanted.layers.entries()) {
    if (indexOf(layer) >= 0 || find(was.layers, layer.id)) continue;
    // Where data lies between its neighbours, ground goes under that, and borders and labels over.
    const after = Math.max(-1, ...wanted.layers.slice(0, at).map(indexOf)) + 1;
    const next = wanted.layers
      .slice(at)
      .map(indexOf)
      .find((index) => index >= 0);
    layers.splice(at < borders ? after : (next ?? layers.length), 0, layer);
  }
  return { ...style, name: wanted.name, sources: { ...wanted.sources, ...style.sources }, layers };
}
