/** Changes a style's basemap, and keeps its data layers. No I/O. */

import { equal } from "../runtime/compare.ts";
import { freeName } from "../runtime/free-name.ts";
import { addressOf, isDataLayer, type Layer, type Style } from "./style.ts";

/** Whether `next` is another basemap altogether, and not an edit of `current`. */
export function isAnotherBasemap(current: Style, next: Style): boolean {
  const nextIds = new Set(next.layers.map(({ id }) => id));
  const data = current.layers.filter((layer) => isDataLayer(layer, current));
  if (data.length === 0 || data.some(({ id }) => nextIds.has(id))) return false;
  if (data.some(({ source }) => source !== undefined && source in next.sources)) return false;
  const basemap = current.layers.filter((layer) => !data.includes(layer));
  const shared = basemap.filter(({ id }) => nextIds.has(id)).length;
  const sameSources = basemap.every(
    ({ source }) =>
      !source || addressOf(current.sources[source]) === addressOf(next.sources[source]),
  );
  return !sameSources || shared < Math.min(basemap.length, next.layers.length) / 2;
}

/** `basemap` with the data layers and Tabwire metadata of `current`. Data under labels stays so. */
export function withDataLayers(basemap: Style, current: Style): Style {
  const sources = { ...basemap.sources };
  const taken = new Set(basemap.layers.map(({ id }) => id));
  const renamed = { layer: new Map<unknown, string>(), source: new Map<unknown, string>() };
  const carried = (layers: Layer[]): Layer[] =>
    layers
      .filter((layer) => isDataLayer(layer, current))
      .flatMap((layer): Layer[] => {
        if (basemap.layers.some((other) => equal(other, layer))) return [];
        const moved = { ...layer, id: freeName(layer.id, (id) => taken.has(id)) };
        renamed.layer.set(layer.id, moved.id);
        const source = layer.source === undefined ? undefined : current.sources[layer.source];
        if (source && layer.source !== undefined) {
          moved.source =
            renamed.source.get(layer.source) ?? freeName(layer.source, (id) => id in sources);
          renamed.source.set(layer.source, moved.source);
          sources[moved.source] = source;
        }
        return [moved];
      });
  const isLabel = (layer: Layer): boolean =>
    layer.type === "symbol" && !isDataLayer(layer, current);
  const over = current.layers.findLastIndex(isLabel) + 1;
  const labels = basemap.layers.findLastIndex(({ type }) => type !== "symbol") + 1;
  const layers = [
    ...basemap.layers.slice(0, labels),
    ...carried(current.layers.slice(0, over)),
    ...basemap.layers.slice(labels),
    ...carried(current.layers.slice(over)),
  ];
  const own = Object.entries(current.metadata ?? {}).filter(([key]) => key.startsWith("tabwire:"));
  const result = { ...basemap, sources, layers };
  if (own.length === 0) return result;
  // Settings such as a legend's name their `layer` or `source`.
  const followed = JSON.parse(JSON.stringify(Object.fromEntries(own)), (key, value) =>
    key === "layer" || key === "source" ? (renamed[key].get(value) ?? value) : value,
  );
  return { ...result, metadata: { ...followed, ...basemap.metadata } };
}
