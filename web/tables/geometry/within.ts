/** Finds the areas that hold a point or a shape. Edges are straight in degrees, as GeoJSON's are. */

import Flatbush from "flatbush";
import type { Geometry, Position } from "geojson";
import { pathsOf, polygonsOf, wrapLongitude } from "../columns/geometry.ts";
import { eachShape } from "../columns/shape-list.ts";
import { cached, type Places } from "../columns/table.ts";
import { type Bounds, boundsOfPath, boundsOfShape, unwrapped } from "./bounds.ts";
import { samplesOf } from "./samples.ts";

/** One polygon's edges, filed by the bands of latitude that they reach into. */
interface Part {
  row: number;
  bounds: number[];
  bandsPerDegree: number;
  /** Four numbers for each edge. */
  bands: number[][];
}

function partOf(row: number, rings: Position[][]): Part {
  const bounds = boundsOfPath(rings[0] ?? []);
  const [west, south, east, north] = bounds;
  const count = Math.ceil(Math.sqrt(rings.reduce((sum, { length }) => sum + length, 0)));
  const bandsPerDegree = count / (north - south || 1);
  const bands = Array.from({ length: count + 1 }, (): number[] => []);
  for (const ring of rings.map(unwrapped)) {
    // A hole may be written on the other side of the antimeridian than its outline begins.
    const turn = 360 * Math.round(((west + east) / 2 - (ring[0]?.[0] ?? 0)) / 360);
    const shift = east - west > 300 ? 0 : turn;
    ring.forEach(([x1 = 0, y1 = 0], at) => {
      const [x2 = 0, y2 = 0] = ring[(at + 1) % ring.length] ?? [];
      const [first = 0, last = 0] = [Math.min(y1, y2), Math.max(y1, y2)].map((y) =>
        Math.floor((y - south) * bandsPerDegree),
      );
      for (let band = first; band <= last; band++)
        bands[band]?.push(x1 + shift, y1, x2 + shift, y2);
    });
  }
  return { row, bounds, bandsPerDegree, bands };
}

/** A point on an edge is inside. */
function holds({ bounds, bandsPerDegree, bands }: Part, x: number, y: number): boolean {
  const edges = bands[Math.floor((y - (bounds[1] ?? 0)) * bandsPerDegree)] ?? [];
  let isInside = false;
  for (let at = 0; at < edges.length; at += 4) {
    const x1 = (edges[at] ?? 0) - x;
    const y1 = (edges[at + 1] ?? 0) - y;
    const x2 = (edges[at + 2] ?? 0) - x;
    const y2 = (edges[at + 3] ?? 0) - y;
    const side = x1 * y2 - x2 * y1;
    if (side === 0 && x1 * x2 <= 0 && y1 * y2 <= 0) return true;
    if (y1 > 0 !== y2 > 0 && side > 0 === y2 > y1) isInside = !isInside;
  }
  return isInside;
}

/** Whether one of its edges may pass through the box. */
function mayCross({ bounds, bandsPerDegree, bands }: Part, box: Bounds): boolean {
  const [west, south, east, north] = box;
  const bandAt = (y: number) => Math.max(0, Math.floor((y - (bounds[1] ?? 0)) * bandsPerDegree));
  return bands.slice(bandAt(south), bandAt(north) + 1).some((edges) => {
    for (let at = 0; at < edges.length; at += 4) {
      const [x1 = 0, x2 = 0] = [edges[at], edges[at + 2]];
      if (Math.max(x1, x2) < west || Math.min(x1, x2) > east) continue;
      const [y1 = 0, y2 = 0] = [edges[at + 1], edges[at + 3]];
      if (Math.max(y1, y2) >= south && Math.min(y1, y2) <= north) return true;
    }
    return false;
  });
}

/** How much of a shape lies in an area, from 0 to 1. */
export type Share = [row: number, share: number];

/** Nothing if `places` has no areas. */
export const areaFinder = cached((places: Places) => {
  const shapes = places.kind === "shapes" ? [...eachShape(places.shapes)] : [];
  const parts = shapes.flatMap((shape, row) =>
    polygonsOf(shape).map((rings) => partOf(row, rings)),
  );
  if (parts.length === 0) return undefined;
  const index = new Flatbush(parts.length);
  for (const {
    bounds: [west = 0, south = 0, east = 0, north = 0],
  } of parts)
    index.add(west, south, east, north);
  index.finish();
  const turns = [0, ...(index.maxX >= 180 ? [360] : []), ...(index.minX <= -180 ? [-360] : [])];

  /** The rows whose areas hold a position, in their order. */
  function at(lon: number, lat: number): number[] {
    const rows: number[] = [];
    for (const turn of turns) {
      for (const at of index.search(lon + turn, lat, lon + turn, lat)) {
        const part = parts[at];
        if (part && !rows.includes(part.row) && holds(part, lon + turn, lat)) rows.push(part.row);
      }
    }
    return rows.length > 1 ? rows.sort((a, b) => a - b) : rows;
  }

  const isNearEdge = ([west, south, east, north]: Bounds) =>
    [0, 360, -360].some((turn) => {
      const box: Bounds = [west + turn, south, east + turn, north];
      return index.search(...box).some((at) => parts[at] && mayCross(parts[at], box));
    });

  /** The areas that hold some of a shape, those with the most first, and the share that is in none. */
  function sharesOf(shape: Geometry): { shares: Share[]; outside: number } {
    const [x = 0, y = 0] = pathsOf(shape)[0]?.[0] ?? [];
    const samples = isNearEdge(boundsOfShape(shape)) ? samplesOf(shape) : [[wrapLongitude(x), y]];
    const counts = new Map<number, number>();
    let outside = 0;
    for (const [lon = 0, lat = 0] of samples) {
      const rows = at(lon, lat);
      if (rows.length === 0) outside++;
      for (const row of rows) counts.set(row, (counts.get(row) ?? 0) + 1);
    }
    const shares = [...counts].map(([row, count]): Share => [row, count / samples.length]);
    shares.sort((a, b) => b[1] - a[1] || a[0] - b[0]);
    return { shares, outside: outside / samples.length };
  }

  return { at, sharesOf };
});
