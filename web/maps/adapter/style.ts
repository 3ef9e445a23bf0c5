/** The style document: a MapLibre style with all that MapLibre itself would drop. No I/O. */

import { isRecord } from "../../library/runtime/compare.ts";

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

/**
 * Throws unless `value` has enough of a style's shape to be kept and mended.
 *
 * @example
 * const style: unknown = await response.json();
 * assertStyle(style);
 */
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

/**
 * Whether a layer shows the person's data, as opposed to being part of the basemap.
 *
 * @example
 * const basemap = style.layers.filter((layer) => !isDataLayer(layer, style));
 */
export function isDataLayer(layer: Layer, { sources }: Pick<Style, "sources">): boolean {
  if (layer.metadata?.["maputnik:role"] === "overlay") return true;
  const source = layer.source === undefined ? undefined : sources[layer.source];
  return source?.type === "geojson" || addressOf(source).startsWith("tabwire://dataset/");
}

export const isHidden = (layer: Layer): boolean => layer.layout?.visibility === "none";

/** The ids of the sources that the terrain, or a layer that is on, draws. */
export function drawnSources({ layers, terrain }: Style): string[] {
  const ids = layers.filter((layer) => !isHidden(layer)).map(({ source }) => source);
  return [...new Set([...ids, Object(terrain).source])].filter((id) => id !== undefined);
}

/** Without a value, it takes the key away, and leaves no empty `metadata` behind. */
export function setMetadata(style: Style, key: string, value?: unknown): Style {
  const { [key]: _, ...others } = style.metadata ?? {};
  style.metadata = value === undefined ? others : { ...others, [key]: value };
  if (Object.keys(style.metadata).length === 0) delete style.metadata;
  return style;
}
