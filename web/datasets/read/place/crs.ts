/** Converts coordinates to longitude and latitude in WGS 84. */

import proj4 from "proj4";
import { type Area, datumKey, findSystem, type Systems, searchSystems } from "./systems.ts";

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
  const next = near[0]
    ? `Choose by code, as from ${near.join(", ")}.`
    : "Give its EPSG code, PROJ string or WKT.";
  return new Error(
    `No one coordinate system is known as ${JSON.stringify(text.slice(0, 60))}. ${next}`,
  );
}

export function conversionFrom(crs: string, systems: Systems): Conversion {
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
  try {
    proj4.defs("source", definition[0] === "{" ? JSON.parse(definition) : definition);
    const parsed = proj4.defs("source");
    // A .prj names its datum, but seldom says how that lies to WGS 84.
    const shift = /towgs84|nadgrids=@null/i.test(definition) ? undefined : systems.shifts[datum];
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
    const { a = 0, datum_params: shifted, projName } = source as typeof parsed;
    const isModern = Math.abs(a - WGS84_RADIUS) < 3 || a === Object(source).b;
    const isNad27 = /^(northamerican(datum)?1927|nad27)$/.test(datum);
    const convert = (x: number, y: number): [number, number] => {
      try {
        const [lon = NaN, lat = NaN] = converter.forward([x, y], countsWestward);
        return [lon, lat];
      } catch {
        return [NaN, NaN];
      }
    };
    const exact = isNad27 ? CONTIGUOUS_STATES : Boolean(shifted) || isModern;
    return { name, convert, isProjected: projName !== "longlat", area, exact };
  } catch (cause) {
    throw new Error(
      `The coordinate system ${JSON.stringify(name)} cannot be converted. Name another, by its EPSG code.`,
      { cause },
    );
  }
}
