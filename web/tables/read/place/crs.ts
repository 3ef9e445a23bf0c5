/** Converts coordinates to longitude and latitude in WGS 84. */

import proj4 from "proj4";
import { factError } from "../../codes.ts";
import { type Area, datumKey, findSystem, type Systems, searchSystems } from "./systems.ts";

export { parseSystems, SYSTEMS_ASSET } from "./systems.ts";

export interface Conversion {
  name: string;
  /** NaN where the system has no such place. */
  convert(x: number, y: number): [number, number];
  isProjected: boolean;
  /** Where the system is meant to be used, if that is known. */
  area: Area | null;
  /** Where its datum's shift to WGS 84 is good to about 10 m: everywhere, or in an area, or nowhere. */
  exact: boolean | Area;
}

const CONTIGUOUS_STATES: Area = [-125, 24, -66, 50];
const WGS84_RADIUS = 6_378_137;

function unknown(systems: Systems, text: string): Error {
  const near = searchSystems(systems, text, 6).map(({ code, name }) => `${code} (${name})`);
  const name = JSON.stringify(text.slice(0, 60));
  return near[0] ? factError("crs-ambiguous", { name, near }) : factError("crs-unknown", { name });
}

/** A system's formulas. Each gives NaN where the system has no such place. */
export interface CoordinateSystem {
  /** To longitude and latitude. */
  convert(x: number, y: number): [number, number];
  /** From longitude and latitude, always to east and north. */
  project(lon: number, lat: number): [number, number];
  /** The way back from `project`. */
  unproject(x: number, y: number): [number, number];
  /** As PROJ calls it, such as "tmerc". */
  method: string;
  /** Its central meridian, and the latitude that it is made for. */
  origin: [number, number];
  /** In one of its units. */
  metres: number;
  /** Whether its datum is WGS 84 for a map's purposes, or has a known shift to it. */
  isExact: boolean;
}

const DEGREES = 180 / Math.PI;

function orNowhere(convert: (position: number[]) => number[]) {
  return (a: number, b: number): [number, number] => {
    try {
      const [first = NaN, second = NaN] = convert([a, b]);
      return [first, second];
    } catch {
      return [NaN, NaN];
    }
  };
}

/** `shift` is from its datum to WGS 84. Throws what proj4 throws. */
export function systemFrom(definition: string, shift?: number[]): CoordinateSystem {
  proj4.defs("source", definition[0] === "{" ? JSON.parse(definition) : definition);
  const parsed = proj4.defs("source");
  // proj4 does not find the pole in Esri's name for this projection.
  const polar = parsed.projName === "Stereographic_North_Pole" && {
    projName: "stere",
    lat0: Math.PI / 2,
    lat_ts: parsed.lat1,
  };
  const countsWestward = /\+axis=[ws]/.test(definition);
  const source = new proj4.Proj({
    ...parsed,
    ...polar,
    ...(shift && { datum_params: [...shift] }),
  } as never);
  const converter = proj4(source, new proj4.Proj("EPSG:4326"));
  const { a = 0, b, datum_params: shifted, projName, names, to_meter: unit } = Object(source);
  const { long0, longc, lat0, lat1, lat2, from_greenwich: prime } = Object(source);
  const method =
    projName === "longlat"
      ? projName
      : (names.findLast((name: string) => /^[a-z\d]+$/.test(name)) ?? projName);
  const isCone = /^(aea|lcc|eqdc)$/.test(method) && lat1 !== undefined;
  return {
    convert: orNowhere((position) => converter.forward(position, countsWestward)),
    project: orNowhere((position) => converter.inverse(position)),
    unproject: orNowhere((position) => converter.forward(position)),
    method,
    origin: [
      ((longc || long0 || 0) + (prime || 0)) * DEGREES,
      (isCone ? (lat1 + (lat2 ?? lat1)) / 2 : lat0 || 0) * DEGREES,
    ],
    metres: method === "longlat" ? WGS84_RADIUS / DEGREES : (unit ?? 1),
    isExact: Boolean(shifted) || Math.abs(a - WGS84_RADIUS) < 3 || a === b,
  };
}

/** What a code, a name or a definition stands for. */
export function lookUp(crs: string, systems: Systems) {
  const text = crs.trim();
  const isWrittenOut = /^(\+|\{|[A-Z_]+\s*\[)/.test(text);
  const system = isWrittenOut ? undefined : findSystem(systems, text);
  if (!isWrittenOut && !system) throw unknown(systems, text);
  const [code, title, , area = null, definition = text, ownDatum] = system ?? [];
  const name = code
    ? `${title} (${code})`
    : (/"(?:name": ?")?([^"$]+)"[,\]]/.exec(text)?.[1] ?? text).slice(0, 80);
  const datum = datumKey(
    ownDatum || (/DATUM\["([^"]+)"|\+datum=(\w+)/.exec(definition)?.slice(1).join("") ?? ""),
  );
  // A .prj names its datum, but seldom says how that lies to WGS 84.
  const shift = /towgs84|nadgrids=@null/i.test(definition) ? undefined : systems.shifts[datum];
  return { name, definition, shift, area, datum };
}

export function conversionFrom(crs: string, systems: Systems): Conversion {
  const { name, definition, shift, area, datum } = lookUp(crs, systems);
  try {
    const { convert, method, isExact } = systemFrom(definition, shift);
    const isNad27 = /^(northamerican(datum)?1927|nad27)$/.test(datum);
    const exact = isNad27 ? CONTIGUOUS_STATES : isExact;
    return { name, convert, isProjected: method !== "longlat", area, exact };
  } catch (cause) {
    throw Object.assign(factError("crs-unconvertible", { name: JSON.stringify(name) }), { cause });
  }
}
