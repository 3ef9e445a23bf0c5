/** Changes a style's basemap, and keeps its data layers. No I/O. */

import { equal } from "../../library/runtime/compare.ts";
import { freeName } from "../../library/runtime/free-name.ts";
import { addressOf, isDataLayer, type Layer, type Style } from "./style.ts";

const ownMetadataOf = ({ metadata }: Style) =>
  Object.entries(metadata ?? {}).filter(([key]) => key.startsWith("tabwire:"));

/** Whether `next` is another basemap altogether, and not an edit of `current`. */
export function isAnotherBasemap(current: Style, next: Style): boolean {
  const nextIds = new Set(next.layers.map(({ id }) => id));
  const data = current.layers.filter((layer) => isDataLayer(layer, current));
  const hasWork = data.length > 0 || ownMetadataOf(current).length > 0;
  if (!hasWork || data.some(({ id }) => nextIds.has(id))) return false;
  if (data.some(({ source }) => source !== undefined && source in next.sources)) return false;
  const basemap = current.layers.filter((layer) => !data.includes(layer));
  const shared = basemap.filter(({ id }) => nextIds.has(id)).length;
  const sameSources = basemap.every(
    ({ source }) =>
      !source || addressOf(current.sources[source]) === addressOf(next.sources[source]),
  );
  return !sameSources || shared < Math.min(basemap.length, next.layers.length) / 2;
}

const isBorder = ({ id, type, "source-layer": name }: Layer): boolean =>
  type === "line" && /border|boundar|admin/i.test(`${id} ${name}`);

/** The index in `basemap` of the layer that data goes under, if it lay under `above` in `current`. */
function placeIn({ layers, sources }: Style, above: Layer[], current: Style): number {
  for (const { id, type, source = "" } of above) {
    const twin = layers.findIndex((layer) => layer.id === id && layer.type === type);
    const address = addressOf(sources[layers[twin]?.source ?? ""]);
    if (address && address === addressOf(current.sources[source])) return twin;
  }
  const labels = layers.findLastIndex(({ type }) => type !== "symbol") + 1;
  const fills = layers.findLastIndex(({ type }) => type === "fill");
  const borders = layers.findIndex((layer, index) => index > fills && isBorder(layer));
  if (above.some(isBorder)) return borders < 0 ? labels : borders;
  return above.some(({ type }) => type === "symbol") ? labels : layers.length;
}

/**
 * `basemap` with the data layers and Tabwire metadata of `current`. Data that lay under borders or
 * labels stays under them.
 *
 * @example
 * map.setStyle(withDataLayers(darkStyle, map.getStyle()));
 */
export function withDataLayers(basemap: Style, current: Style): Style {
  const sources = { ...basemap.sources };
  const taken = new Set(basemap.layers.map(({ id }) => id));
  const renamed = { layer: new Map<unknown, string>(), source: new Map<unknown, string>() };
  const carried = (layer: Layer): Layer => {
    const moved = { ...layer, id: freeName(layer.id, (id) => taken.has(id)) };
    renamed.layer.set(layer.id, moved.id);
    const source = layer.source === undefined ? undefined : current.sources[layer.source];
    if (source && layer.source !== undefined) {
      moved.source =
        renamed.source.get(layer.source) ?? freeName(layer.source, (id) => id in sources);
      renamed.source.set(layer.source, moved.source);
      sources[moved.source] = source;
    }
    return moved;
  };
  const layers: Layer[] = [];
  let placed = 0;
  for (const [index, layer] of current.layers.entries()) {
    if (!isDataLayer(layer, current) || basemap.layers.some((other) => equal(other, layer)))
      continue;
    const above = current.layers.slice(index).filter((other) => !isDataLayer(other, current));
    const place = Math.max(placed, placeIn(basemap, above, current));
    layers.push(...basemap.layers.slice(placed, place), carried(layer));
    placed = place;
  }
  layers.push(...basemap.layers.slice(placed));
  const own = ownMetadataOf(current);
  const result = { ...basemap, sources, layers };
  if (own.length === 0) return result;
  // Settings such as a legend's name their `layer` or `source`.
  const followed = JSON.parse(JSON.stringify(Object.fromEntries(own)), (key, value) =>
    key === "layer" || key === "source" ? (renamed[key].get(value) ?? value) : value,
  );
  return { ...result, metadata: { ...followed, ...basemap.metadata } };
}
