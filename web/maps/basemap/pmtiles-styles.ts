/** Decides how a PMTiles archive joins a style. No I/O. */

import { mapValues } from "es-toolkit";
import { freeName } from "../../library/runtime/free-name.ts";
import type { Layer, Source, Style } from "../adapter/style.ts";
import { addressOf } from "../adapter/style.ts";

export interface Tileset {
  /** A `pmtiles://` address. */
  url: string;
  name: string;
  raster: boolean;
  layers: string[];
}

/** Marks the layers that were made up to show an archive which had no style. */
const STAND_IN = "tabwire:stand-in";
/** Where a source that reads from an opened file keeps the address that it came with. */
const OWN_ADDRESS = "tabwire:address";
/** The share of a source's source layers that an archive must have. Extracts lack a few. */
const FITTING_SHARE = 0.6;
/** An archive with more source layers than this is a basemap, not data to lay over one. */
const MOST_OVERLAY_LAYERS = 3;
const HUES: [RegExp, string][] = [
  [/water|ocean|river/, "#5b9bd0"],
  [/park|landcover|natural|wood/, "#79b47a"],
  [/earth|land/, "#cfc6ae"],
  [/road|transport|street/, "#6f7480"],
  [/building/, "#b08d78"],
];
const OTHER_HUES = ["#d1495b", "#7b5ea7", "#d98e04", "#00798c"];

export const isStandIn = (layer: Layer): boolean => layer.metadata?.[STAND_IN] === true;

/** The vector sources of which the archive plainly holds the tiles. */
export function sourcesFitting(style: Style, { url, layers }: Tileset): string[] {
  return Object.entries(style.sources).flatMap(([id, source]) => {
    if (addressOf(source) === url) return id;
    if (source.type !== "vector" || addressOf(source).startsWith("tabwire://")) return [];
    const users = style.layers.filter((layer) => layer.source === id && !isStandIn(layer));
    const wanted = [...new Set(users.map((layer) => layer["source-layer"] ?? ""))];
    const found = wanted.filter((name) => layers.includes(name));
    return found.length > 0 && found.length >= wanted.length * FITTING_SHARE ? id : [];
  });
}

/** Whether an address is only a blank for a key, or for a file that is not here. */
export const leadsNowhere = (source: Source | undefined): boolean =>
  /\{key}|^mapbox:|^pmtiles:\/\/(?!https?:)/.test(addressOf(source));

const isFile = (address: string): boolean => /^pmtiles:\/\/(?!https?:)/.test(address);

export const ownAddressOf = (source: Source): string => addressOf(source[OWN_ADDRESS] as Source);

export function pointedAt(style: Style, ids: string[], url: string): Style {
  const sources = { ...style.sources };
  for (const id of ids) {
    const given = sources[id] as Source;
    if (addressOf(given) === url) continue;
    const { tiles, [OWN_ADDRESS]: known, ...source } = given;
    const own = (isFile(addressOf(given)) && known) || { format: 1, url: source.url, tiles };
    sources[id] = { ...source, url, ...(isFile(url) && { [OWN_ADDRESS]: own }) };
  }
  return { ...style, sources };
}

/** For saving: an opened file is of no use elsewhere, so each source gets its own address back. */
export function withOwnAddresses(style: Style): Style {
  const sources = mapValues(style.sources, ({ [OWN_ADDRESS]: own, ...source }): Source => {
    if (!own || !isFile(addressOf(source))) return source;
    const { url: _, ...rest } = source;
    const { url, tiles } = own as Source;
    return { ...rest, ...(url && { url }), ...(tiles && { tiles }) };
  });
  return { ...style, sources };
}

function standIns({ layers, raster }: Tileset, source: string): Layer[] {
  if (raster) return [{ id: source, type: "raster", source }];
  const kinds = [
    ["fill", "Polygon", { "fill-opacity": 0.4 }],
    ["line", "LineString", { "line-width": 1 }],
    ["circle", "Point", { "circle-radius": layers.length > MOST_OVERLAY_LAYERS ? 1 : 3 }],
  ] as const;
  return kinds.flatMap(([type, geometry, paint]) =>
    layers.map((name, index) => {
      const color = HUES.find(([pattern]) => pattern.test(name))?.[1];
      return {
        id: `${name}-${type}`,
        type,
        source,
        "source-layer": name,
        filter: ["in", geometry, ["geometry-type"]],
        paint: { [`${type}-color`]: color ?? OTHER_HUES[index % OTHER_HUES.length], ...paint },
      };
    }),
  );
}

export const isBasemap = ({ layers }: Pick<Tileset, "layers">): boolean =>
  layers.length > MOST_OVERLAY_LAYERS;

/** `style` with plain layers that show all that the archive holds. */
export function withStandIns(style: Style, tileset: Tileset, asData = !isBasemap(tileset)): Style {
  const stem = tileset.name.replace(/\.pmtiles$/i, "");
  const source = freeName(stem, (id) => id in style.sources);
  const role = asData ? { "maputnik:role": "overlay" } : {};
  const layers = standIns(tileset, source).map((layer) => ({
    ...layer,
    id: freeName(layer.id, (id) => style.layers.some((other) => other.id === id)),
    metadata: { [STAND_IN]: true, ...role },
  }));
  const type = tileset.raster ? "raster" : "vector";
  return {
    ...style,
    sources: { ...style.sources, [source]: { type, url: tileset.url } },
    layers: [...style.layers, ...layers],
  };
}
