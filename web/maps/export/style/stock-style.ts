/** Rewrites a style so that stock MapLibre can draw it, and back again. No I/O. */

import { isNil, mapValues, omitBy, pickBy } from "es-toolkit";
import { isRecord } from "../../../library/runtime/compare.ts";
import { faultsOf, withoutForeignKeys } from "../../adapter/faults.ts";
import type { MapSnapshot } from "../../adapter/snapshot.ts";
import type { Layer, Style } from "../../adapter/style.ts";
import { setMetadata } from "../../adapter/style.ts";
import { builtInStyle, isBuiltIn } from "../../basemap/built-in.ts";

export interface StyleOptions {
  /** The folder on the web that the files will be in. Without it, addresses are relative. */
  address?: string;
  /** Whether to write the present view into a style that has its own basemap. */
  view?: boolean;
  /** The layers on inline data, as they came in a style that the person opened. */
  opened?: Layer[];
}

const SPRITE_ID = "added";
const BASEMAP_FILE = /(?:^|\/)basemap\/(\w+)\.geojson$/;
const FONT_FILE = /(?:^|\/)fonts\/(noto-sans-[\w-]+\.woff2)$/;
/** Names the source that the basemap's files were cut from, so that opening the style undoes it. */
const CUT_FROM = "tabwire:basemap";

/** A vector source of one layer becomes GeoJSON, and keeps what still applies to it. */
export function asGeoJson(style: Style, id: string, data: unknown): void {
  const { attribution, promoteId } = style.sources[id] ?? { type: "" };
  const key = isRecord(promoteId) ? promoteId.data : promoteId;
  style.sources[id] = {
    type: "geojson",
    data,
    tolerance: 0.125,
    ...(attribution !== undefined && { attribution }),
    ...(key !== undefined && { promoteId: key }),
  };
  for (const layer of style.layers) if (layer.source === id) delete layer["source-layer"];
}

/**
 * MapLibre resolves a relative address of GeoJSON, but not one of tiles, so each layer of the
 * built-in basemap becomes a file. `place` takes a built file's path and gives its new address.
 */
export function withoutBuiltIns(style: Style, fields: object, place: (path: string) => string) {
  for (const [id, source] of Object.entries(style.sources).filter(([, one]) => isBuiltIn(one))) {
    delete style.sources[id];
    style.metadata = { ...style.metadata, [CUT_FROM]: id };
    for (const layer of style.layers.filter((one) => one.source === id)) {
      const name = layer["source-layer"] ?? "";
      const data = Object.hasOwn(fields, name)
        ? place(`basemap/${name}.geojson`)
        : { type: "FeatureCollection", features: [] };
      layer.source = `${id}/${name}`;
      style.sources[layer.source] = { type: "geojson", data, attribution: source.attribution };
      delete layer["source-layer"];
    }
  }
  mapFonts(style, (url) => (url.startsWith("tabwire://fonts/") ? place(url.slice(10)) : url));
}

function mapFonts(style: Style, change: (url: string) => string): void {
  if (!style["font-faces"]) return;
  style["font-faces"] = JSON.parse(JSON.stringify(style["font-faces"]), (_, value) =>
    typeof value === "string" ? change(value) : value,
  );
}

/** An exported style, reading from the built-in basemap again in place of the files beside it. */
export function withBuiltIns(given: Style): Style {
  const id = given.metadata?.[CUT_FROM];
  const { basemap } = builtInStyle().sources;
  if (typeof id !== "string" || id in given.sources || !basemap) return given;
  const style = setMetadata({ ...given, sources: { [id]: basemap } }, CUT_FROM);
  const partOf = (source = ""): string | undefined => {
    const { data } = given.sources[source] ?? {};
    return typeof data === "string" ? BASEMAP_FILE.exec(data)?.[1] : undefined;
  };
  for (const [name, source] of Object.entries(given.sources)) {
    if (!partOf(name)) style.sources[name] = source;
  }
  style.layers = given.layers.map((layer) => {
    const part = partOf(layer.source);
    return part ? { ...layer, source: id, "source-layer": part } : layer;
  });
  mapFonts(style, (url) =>
    FONT_FILE.test(url) ? `tabwire://fonts/${FONT_FILE.exec(url)?.[1]}` : url,
  );
  return style;
}

/** MapLibre draws nothing at all of a style with a fault, so the parts that have one are left out. */
export function withoutFaults(given: Style): Style {
  const { version: _, sources: all, layers, ...root } = withoutForeignKeys(given);
  const bare = { version: 8, sources: {}, layers: [] };
  const isSound = (part: object): boolean => faultsOf({ ...bare, ...part }).length === 0;
  const sources = pickBy(all, (source, id) => isSound({ sources: { [id]: source } }));
  const settings = pickBy(root, (value, key) => isSound({ sources, [key]: value }));
  const style = { ...bare, ...settings, sources, layers } as Style;
  const broken = new Set(faultsOf(style).map(({ layer }) => layer));
  return { ...style, layers: layers.filter((layer) => !broken.has(layer)) };
}

export function withView(style: Style, { camera }: MapSnapshot): void {
  const { center, zoom, bearing, pitch } = camera;
  Object.assign(style, { center, zoom });
  for (const [name, angle] of Object.entries({ bearing, pitch })) {
    if (angle !== 0 || name in style) style[name] = angle;
  }
}

export function withState(style: Style, values: Record<string, unknown>): void {
  const state = mapValues(omitBy(values, isNil), (value) => ({ default: value }));
  if (Object.keys(state).length > 0) style.state = { ...Object(style.state), ...state };
}

function prefixed(image: unknown, names: string[]): unknown {
  if (typeof image === "string") return names.includes(image) ? `${SPRITE_ID}:${image}` : image;
  if (!Array.isArray(image)) return image;
  // The zoom may only be read at the top of an expression.
  if (image[0] === "step" && image[1]?.[0] === "zoom") {
    return image.map((part, at) => (at > 0 && at % 2 === 0 ? prefixed(part, names) : part));
  }
  const name = ["to-string", image];
  return ["concat", ["match", name, names, `${SPRITE_ID}:`, ""], name];
}

/** Beside a sprite that the style already has, a second one's images go by prefixed names. */
export function withSprite(
  style: Style,
  url: string,
  names: string[],
  isOwn: (layer: Layer) => boolean,
) {
  const { sprite } = style;
  if (!sprite) {
    style.sprite = url;
    return;
  }
  const others = Array.isArray(sprite) ? sprite : [{ id: "default", url: sprite }];
  style.sprite = [...others.filter(({ id }) => id !== SPRITE_ID), { id: SPRITE_ID, url }];
  for (const layer of style.layers) {
    for (const group of [layer.layout ?? {}, layer.paint ?? {}]) {
      for (const [property, image] of Object.entries(group)) {
        const isImage = property === "icon-image" || property.endsWith("-pattern");
        if (isImage && (typeof image === "string" || isOwn(layer)))
          group[property] = prefixed(image, names);
      }
    }
  }
}
