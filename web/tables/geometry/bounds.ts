import type { Geometry } from "geojson";
import { pathsOf } from "../columns/geometry.ts";
import { eachShape, isPacked } from "../columns/shape-list.ts";
import { cached, isLocated, type Places, type Points, pointsIn } from "../columns/table.ts";

export type Bounds = [west: number, south: number, east: number, north: number];

/** Data wider than this either way round is shown as the world usually is. */
const WIDEST_CROSSING = 200;

class Extent {
  west = Infinity;
  east = -Infinity;
  south = Infinity;
  north = -Infinity;
  /** The same with longitudes from 0 to 360, which has its seam at Greenwich. */
  pacificWest = Infinity;
  pacificEast = -Infinity;

  add(west: number, south: number, east: number, north: number): void {
    if (west < this.west) this.west = west;
    if (east > this.east) this.east = east;
    if (south < this.south) this.south = south;
    if (north > this.north) this.north = north;
    const shift = west < 0 ? 360 : 0;
    this.pacificWest = Math.min(this.pacificWest, west + shift);
    this.pacificEast = Math.max(this.pacificEast, east + shift);
  }

  addPoints(points: Points, places: Places): void {
    for (let row = 0; row < points.lon.length; row++) {
      if (!isLocated(places, row)) continue;
      const lon = points.lon[row] ?? 0;
      const lat = points.lat[row] ?? 0;
      this.add(lon, lat, lon, lat);
    }
  }
}

function jumpBefore(path: number[][], at: number): number {
  const jump = at > 0 ? (path[at]?.[0] ?? 0) - (path[at - 1]?.[0] ?? 0) : 0;
  // A full 360 is the edge of a shape that spans the world.
  return Math.abs(jump) > 300 && Math.abs(jump) < 360 ? Math.sign(jump) : 0;
}

/** Makes a path that jumps over the antimeridian go on beyond ±180 instead. */
export function unwrapped(path: number[][]): number[][] {
  if (path.every((_, at) => jumpBefore(path, at) === 0)) return path;
  let shift = 0;
  const result = path.map((position, at) => {
    shift -= 360 * jumpBefore(path, at);
    return shift === 0 ? position : [(position[0] ?? 0) + shift, position[1] ?? 0];
  });
  const isRing = path.length > 3 && String(path[0]) === String(path.at(-1));
  return isRing && shift !== 0 ? path : result;
}

export function boundsOfPath(path: number[][]): Bounds {
  const bounds: Bounds = [Infinity, Infinity, -Infinity, -Infinity];
  for (const position of unwrapped(path)) {
    const lon = position[0] ?? 0;
    const lat = position[1] ?? 0;
    if (lon < bounds[0]) bounds[0] = lon;
    if (lat < bounds[1]) bounds[1] = lat;
    if (lon > bounds[2]) bounds[2] = lon;
    if (lat > bounds[3]) bounds[3] = lat;
  }
  return bounds;
}

const united = (one: Bounds, other: Bounds): Bounds => [
  Math.min(one[0], other[0]),
  Math.min(one[1], other[1]),
  Math.max(one[2], other[2]),
  Math.max(one[3], other[3]),
];

export const boundsOfShape = (shape: Geometry): Bounds =>
  pathsOf(shape).map(boundsOfPath).reduce(united, boundsOfPath([]));

const measure = cached((places: Places): Extent => {
  const extent = new Extent();
  if (places.kind === "shapes") {
    const { shapes } = places;
    for (const shape of isPacked(shapes) ? eachShape(shapes) : new Set(shapes)) {
      for (const path of shape ? pathsOf(shape) : []) extent.add(...boundsOfPath(path));
    }
  }
  for (const points of pointsIn(places)) extent.addPoints(points, places);
  return extent;
});

/** The least and greatest coordinates. */
export function extentOf(places: Places | null): Bounds | null {
  const extent = places && measure(places);
  if (!extent || extent.west > extent.east) return null;
  return [extent.west, extent.south, extent.east, extent.north];
}

/** The bounds to look at. Across the antimeridian, east goes beyond 180, as `fitBounds` wants. */
export function boundsOf(places: Places | null): Bounds | null {
  const plain = extentOf(places);
  if (!places || !plain) return null;
  const { west, east, south, north, pacificWest, pacificEast } = measure(places);
  const crossing = pacificEast - pacificWest;
  const shorter = crossing < east - west - 1e-6 && crossing <= WIDEST_CROSSING;
  return shorter ? [pacificWest, south, pacificEast, north] : plain;
}
