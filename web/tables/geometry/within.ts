/** Finds the area that holds a point. Edges are straight in degrees, as GeoJSON's are. */

import Flatbush from "flatbush";
import type { Position } from "geojson";
import { polygonsOf } from "../columns/geometry.ts";
import { eachShape } from "../columns/shape-list.ts";
import { cached, type Places } from "../columns/table.ts";
import { boundsOfPath, unwrapped } from "./bounds.ts";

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

/** The rows whose areas hold a position, in their order. Nothing if `places` has no areas. */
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
  return (lon: number, lat: number): number[] => {
    const rows: number[] = [];
    for (const turn of turns) {
      for (const at of index.search(lon + turn, lat, lon + turn, lat)) {
        const part = parts[at];
        if (part && !rows.includes(part.row) && holds(part, lon + turn, lat)) rows.push(part.row);
      }
    }
    return rows.length > 1 ? rows.sort((a, b) => a - b) : rows;
  };
});
