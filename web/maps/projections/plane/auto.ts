/** Picks an equal-area projection for where the data is. No I/O. */

import type { Position } from "geojson";
import type { Bounds } from "../../../tables/geometry/bounds.ts";
import { ALBERS_USA, type PlaneSpec } from "../stored.ts";
import { contains, near } from "./plane.ts";
import { isInLower48, usaPlane } from "./usa.ts";

/** Puts the edge through the Atlantic, where it cuts only Greenland. */
export const PACIFIC = 150;

/** Guam with the Northern Marianas, and American Samoa: in tables of the US, but not on its map. */
const FAR_TERRITORIES: Bounds[] = [
  [144, 13, 146.5, 21],
  [-171.2, -14.7, -168, -11],
];

function isOfTheUsa(places: Position[]): boolean {
  const lower = places.filter(isInLower48).length;
  const others = places.filter((place) => !isInLower48(place));
  const isOwn = (place: Position) =>
    usaPlane.point(place) || FAR_TERRITORIES.some((box) => contains(box, place));
  return others.length > 0 && lower >= others.length && others.every(isOwn);
}

export const equalEarth = (meridian: number): string =>
  `+proj=eqearth +lon_0=${meridian} +datum=WGS84`;

/** `places` are a position of each row, or of many. */
export function autoPlane(bounds: Bounds | undefined, places: Position[]): PlaneSpec {
  if (!bounds) return { definition: equalEarth(0) };
  if (isOfTheUsa(places)) return { definition: ALBERS_USA };
  const [west, south, east, north] = bounds;
  const [width, height] = [east - west, north - south];
  const round = (degrees: number): number => Math.round(degrees * 10) / 10;
  const [lon, lat] = [round(near((west + east) / 2, 0)), round((south + north) / 2)];
  const azimuthal = (lon: number, lat: number) => ({
    definition: `+proj=laea +lon_0=${lon} +lat_0=${lat} +datum=WGS84`,
  });
  if (width > 200 && (south > 40 || north < -40)) return azimuthal(0, 90 * Math.sign(lat));
  const across = width * Math.cos((lat * Math.PI) / 180);
  if (across > 140 || height > 120 || width > 200)
    return { definition: equalEarth(east > 180 ? PACIFIC : 0) };
  // A cone suits a land that is wide, and neither at the equator nor at a pole.
  if (across < 1.25 * height || across < 10 || Math.abs(lat) < 20 || Math.abs(lat) > 70)
    return azimuthal(lon, lat);
  const parallels = `+lat_1=${round(south + height / 6)} +lat_2=${round(north - height / 6)}`;
  return { definition: `+proj=aea +lon_0=${lon} +lat_0=${lat} ${parallels} +datum=WGS84` };
}
