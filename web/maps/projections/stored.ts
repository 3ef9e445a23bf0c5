/** A map's projection, as it is kept in the style's metadata. No I/O. */

import { isRecord } from "../../library/runtime/compare.ts";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import type { Layer, Style } from "../adapter/style.ts";
import { drawnSources, setMetadata } from "../adapter/style.ts";

export const KEY = "tabwire:projection";
export const ALBERS_USA = "albers-usa";

/** All that it takes to draw a projection again, whatever a later list of codes says. */
export interface PlaneSpec {
  /** A PROJ string, WKT, or "albers-usa". */
  definition: string;
  /** From its datum to WGS 84. Only styles from before 0.2 have it outside the definition. */
  shift?: number[] | undefined;
  /** Where it is meant to be used. */
  area?: Bounds | undefined;
}

/** Styles store this, so a change to its shape needs a new `format` and a migration. */
export interface Stored {
  format: 1;
  /** What `geo.project` was given. */
  name: string;
  /** The meridian in the middle, if one was asked for. */
  center?: number | undefined;
  /** None for "mercator". */
  plane?: PlaneSpec | undefined;
}

const areNumbers = (value: unknown, ...lengths: number[]): value is number[] =>
  Array.isArray(value) && lengths.includes(value.length) && value.every(Number.isFinite);

/** Any code or file can write metadata, so whatever has the wrong shape is passed over. */
export function storedIn(style: Style | undefined): Stored | undefined {
  const given = style?.metadata?.[KEY];
  if (!isRecord(given) || given.format !== 1 || typeof given.name !== "string") return undefined;
  const { definition, shift, area } = Object(given.plane);
  const plane = {
    definition,
    ...(areNumbers(shift, 3, 7) && { shift }),
    ...(areNumbers(area, 4) && { area: area as Bounds }),
  };
  const center = typeof given.center === "number" && { center: given.center };
  return {
    format: 1,
    name: given.name,
    ...center,
    ...(typeof definition === "string" && { plane }),
  };
}

export const withStored = (style: Style, stored: Stored | undefined): Style =>
  setMetadata({ ...style }, KEY, stored);

export const isRound = (style: Style | undefined): boolean =>
  (Object(style?.projection).type ?? "mercator") !== "mercator";

/** The projection's name, as `geo.project` takes it. */
export const nameIn = (style: Style | undefined): string =>
  isRound(style) ? "globe" : (storedIn(style)?.name ?? "mercator");

/** Whether somebody asked for this very projection, so that nothing may pick another. */
export const isChosen = (style: Style): boolean =>
  style.projection !== undefined || (storedIn(style)?.name ?? "auto") !== "auto";

/** The drawn sources that come as tiles or pictures in Mercator, each with its kind. */
export function unprojectable(style: Style): string[] {
  const ids = drawnSources(style);
  return Object.entries(style.sources).flatMap(([id, { type, tiles }]) => {
    const isOwn = type === "geojson" || /^tabwire:\/\/(basemap|dataset)\//.test(tiles?.[0] ?? "");
    if (isOwn || !ids.includes(id)) return [];
    return `${JSON.stringify(id)} (${/^(image|video|canvas)$/.test(type) ? type : `${type} tiles`})`;
  });
}

/** A blank layer over the basemap. What lies on it was laid out for Mercator, whatever the projection. */
export const isSheet = (layer: Layer): boolean =>
  layer.type === "background" &&
  layer.metadata?.["maputnik:role"] === "overlay" &&
  layer.id.includes("-sheet");

/** What a style is drawn in, unless that is one of MapLibre's own projections. */
export function planeSpecOf(style: Style): PlaneSpec | undefined {
  const plane = storedIn(style)?.plane;
  const isFree = !isRound(style) && !style.layers.some(isSheet);
  return plane && isFree && unprojectable(style).length === 0 ? plane : undefined;
}
