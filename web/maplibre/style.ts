/** The style document: a MapLibre style with all that MapLibre itself would drop. No I/O. */

import { equal, isRecord, keysOf } from "../runtime/compare.ts";
import { freeName } from "../runtime/free-name.ts";

type Fields = Record<string, unknown>;

/** Looser than the spec's types, because a document keeps broken layers and unknown keys. */
export interface Layer extends Fields {
  id: string;
  type: string;
  source?: string;
  "source-layer"?: string;
  minzoom?: number;
  maxzoom?: number;
  filter?: unknown;
  paint?: Fields;
  layout?: Fields;
  metadata?: Fields;
}

export interface Source extends Fields {
  type: string;
  url?: string;
  tiles?: string[];
  data?: unknown;
}

export interface Style extends Fields {
  sources: Record<string, Source>;
  layers: Layer[];
  metadata?: Fields;
}

/** Throws unless `value` has enough of a style's shape to be kept and mended. */
export function assertStyle(value: unknown): asserts value is Style {
  if (!isRecord(value) || !Array.isArray(value.layers) || !isRecord(value.sources)) {
    throw new TypeError('A style is an object with "version": 8, "sources" and "layers".');
  }
  const index = value.layers.findIndex((layer) => !isRecord(layer));
  if (index >= 0) throw new TypeError(`Layer ${index} of the style is not an object.`);
  const id = Object.keys(value.sources).find((id) => !isRecord((value as Style).sources[id]));
  if (id !== undefined) throw new TypeError(`The source "${id}" is not an object.`);
}

export function addressOf(source: Source | undefined): string {
  const address = source?.url ?? source?.tiles?.[0] ?? source?.data;
  return typeof address === "string" ? address : "";
}

/** Whether a layer shows the person's data, as opposed to being part of the basemap. */
export function isDataLayer(layer: Layer, { sources }: Pick<Style, "sources">): boolean {
  if (layer.metadata?.["maputnik:role"] === "overlay") return true;
  const source = layer.source === undefined ? undefined : sources[layer.source];
  return source?.type === "geojson" || addressOf(source).startsWith("tabwire://dataset/");
}

export const isHidden = (layer: Layer): boolean => layer.layout?.visibility === "none";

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

/**
 * Carries MapLibre's own changes over to the document. `kept` is what was given to it, `base` is
 * what it made of that, and `live` is what it holds now.
 */
export function merged<T>(base: unknown, kept: unknown, live: T): T {
  if (equal(base, live)) return kept as T;
  if (!isRecord(kept) || !isRecord(live)) return live;
  const from = isRecord(base) ? base : {};
  const entries = keysOf(kept, live).map((key) => [key, merged(from[key], kept[key], live[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** As `merged`, by layer id. Layers that MapLibre never got stay above the one they followed. */
export function mergedLayers(
  base: Layer[],
  kept: Layer[],
  live: Layer[],
  withheld: Set<Layer>,
): Layer[] {
  const byId = (layers: Layer[]) => new Map(layers.map((layer) => [layer.id, layer]));
  const [bases, keeps] = [byId(base), byId(kept.filter((layer) => !withheld.has(layer)))];
  const result = live.map((layer) => {
    const own = keeps.get(layer.id);
    return own ? merged(bases.get(layer.id), own, layer) : layer;
  });
  let place = 0;
  for (const layer of withheld.size > 0 ? kept : []) {
    if (withheld.has(layer)) result.splice(place++, 0, layer);
    else place = result.findLastIndex(({ id }) => id === layer.id) + 1 || place;
  }
  return result;
}
