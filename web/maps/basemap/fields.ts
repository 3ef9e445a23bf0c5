/** Finds a source's source layers and their fields: from what it declares, and what has loaded. */

import type { Source } from "../adapter/style.ts";
import { addressOf } from "../adapter/style.ts";
import type { MapParts } from "../parts.ts";
import type { Archives } from "../tiles/pmtiles.ts";
import { BASEMAP_FIELDS } from "./built-in.ts";

/** The type of each field, by source layer. GeoJSON has one source layer, named "". */
export type Fields = Record<string, Record<string, string>>;

const MOST_FEATURES = 2000;
/** Tiles name a place in up to a hundred languages, which would crowd out the other fields. */
const TRANSLATION = /^(pgf:)?name\d?:(?!en$|latin$)/;

async function declared(source: Source, { data }: MapParts, archives: Archives): Promise<Fields> {
  const address = addressOf(source);
  if (address.startsWith("tabwire://basemap/")) return BASEMAP_FIELDS;
  if (address.startsWith("pmtiles://")) return (await archives.survey(address)).fields;
  return data.describeSource(source)?.layers ?? {};
}

export async function fieldsOf(id: string, parts: MapParts, archives: Archives): Promise<Fields> {
  const map = parts.adapted.object;
  const { sources, layers } = map.getStyle();
  const source = sources[id] as Source | undefined;
  if (!source)
    throw new Error(`There is no source "${id}". There are: ${Object.keys(sources).join(", ")}.`);
  const live = map.getSource(id);
  const isGeoJson = source.type === "geojson";
  const known = isGeoJson ? { "": {} } : await declared(source, parts, archives);
  const used = layers.flatMap(
    (layer) => ("source" in layer && layer.source === id && layer["source-layer"]) || [],
  );
  const listed = [...Object.keys(known), ...(live?.vectorLayerIds ?? [])];
  const entries = [...new Set(listed.length > 0 ? listed : used)].map((sourceLayer) => {
    const fields = new Map(Object.entries((known as Fields)[sourceLayer] ?? {}));
    const loaded = live && fields.size === 0 ? map.querySourceFeatures(id, { sourceLayer }) : [];
    for (const { properties } of loaded.slice(0, MOST_FEATURES))
      for (const [name, value] of Object.entries(properties)) fields.set(name, typeof value);
    const kept = [...fields].filter(([name]) => !TRANSLATION.test(name));
    return [
      sourceLayer,
      Object.fromEntries(kept.map(([name, type]) => [name, String(type).toLowerCase()])),
    ];
  });
  return Object.fromEntries(entries);
}
