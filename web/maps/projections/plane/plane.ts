import type { Geometry, Position } from "geojson";
import type { Bounds } from "../../../tables/geometry/bounds.ts";
import type { Pair } from "../../geojson.ts";

/** The side of the unit square in metres: the equator, so a zoom means what it does in Mercator. */
export const SIDE = 40_075_016.686;

/** A projection onto the unit square that tile 0/0/0 covers, with y growing downwards. */
export interface Plane {
  /** Where a place is drawn. None for one that the projection leaves out. */
  point(position: Position): Pair | undefined;
  /** A geometry as it is drawn: cut at the edge, and curved where straight lines bend. */
  shape(geometry: Geometry): Geometry | null;
  /** Like `point`, but also for what lies between the parts of a composite, as a camera needs. */
  forward(position: Position): Pair | undefined;
  inverse(position: Position): Pair | undefined;
  /** Positions on the square that span what it shows of `bounds`. */
  span(bounds: Bounds): Position[];
  /** The meridian in its middle. */
  meridian: number;
  kind: "world" | "region" | "usa";
}

export const WORLD: Bounds = [-180, -90, 180, 90];

/** The same meridian, within half a turn of `middle`. */
export const near = (lon: number, middle: number): number =>
  Math.abs(lon - middle) <= 180 ? lon : lon - 360 * Math.round((lon - middle) / 360);

/** Across the antimeridian, east goes beyond 180. */
export const eastward = ([west, south, east, north]: Bounds): Bounds => [
  west,
  south,
  east < west ? east + 360 : east,
  north,
];

export function boxOf(positions: Position[]): Bounds {
  let [left, low, right, high] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x = 0, y = 0] of positions) {
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < low) low = y;
    if (y > high) high = y;
  }
  return [left, low, right, high];
}

export function contains(
  [west, south, east, north]: Bounds,
  [lon = 0, lat = 0]: Position,
): boolean {
  const turned = near(lon, (west + east) / 2);
  return turned >= west && turned <= east && lat >= south && lat <= north;
}

export function boxShape([west, south, east, north]: Bounds): Geometry {
  // In steps, as one long side would be taken for a leap over the antimeridian.
  const lons = [0, 1, 2, 3, 4].map((step) => west + ((east - west) * step) / 4);
  const ring = [...lons.map((lon) => [lon, north]), ...lons.reverse().map((lon) => [lon, south])];
  return { type: "Polygon", coordinates: [[...ring, [west, north]]] };
}
