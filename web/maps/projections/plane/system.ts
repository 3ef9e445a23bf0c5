/** A projection's formulas. They are proj4's and not PROJ's, as an exported page carries them. */

import proj4 from "proj4";

const WGS84_RADIUS = 6_378_137;

/** A system's formulas. Each gives NaN where the system has no such place. */
export interface CoordinateSystem {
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
  const source = new proj4.Proj({
    ...parsed,
    ...polar,
    ...(shift && { datum_params: [...shift] }),
  } as never);
  const converter = proj4(source, new proj4.Proj("EPSG:4326"));
  const { projName, names, to_meter: unit } = Object(source);
  const { long0, longc, lat0, lat1, lat2, from_greenwich: prime } = Object(source);
  const method =
    projName === "longlat"
      ? projName
      : (names.findLast((name: string) => /^[a-z\d]+$/.test(name)) ?? projName);
  const isCone = /^(aea|lcc|eqdc)$/.test(method) && lat1 !== undefined;
  return {
    project: orNowhere((position) => converter.inverse(position)),
    unproject: orNowhere((position) => converter.forward(position)),
    method,
    origin: [
      ((longc || long0 || 0) + (prime || 0)) * DEGREES,
      (isCone ? (lat1 + (lat2 ?? lat1)) / 2 : lat0 || 0) * DEGREES,
    ],
    metres: method === "longlat" ? WGS84_RADIUS / DEGREES : (unit ?? 1),
  };
}
