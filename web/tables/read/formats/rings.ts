/** Sorts a Shapefile's rings into outlines and their holes, which it tells apart only by their winding. */

import { booleanPointInPolygon } from "@turf/boolean-point-in-polygon";
import type { Polygon, Position } from "geojson";

/** With more rings than this, a shape's winding is trusted, as testing them all takes too long. */
const FEW = 100;

function measured(open: Position[]) {
  const [x0 = 0, y0 = 0] = open[0] ?? [];
  const isClosed = open.at(-1)?.[0] === x0 && open.at(-1)?.[1] === y0;
  const path = isClosed ? open : open.concat(open.slice(0, 1));
  let [west, south, east, north, area, lastX, lastY] = [x0, y0, x0, y0, 0, 0, 0];
  for (const [x = 0, y = 0] of path) {
    [west, east] = [Math.min(west, x), Math.max(east, x)];
    [south, north] = [Math.min(south, y), Math.max(north, y)];
    area += lastX * (y - y0) - lastY * (x - x0);
    [lastX, lastY] = [x - x0, y - y0];
  }
  return { path, west, south, east, north, size: Math.abs(area), isClockwise: area < 0 };
}

type Ring = ReturnType<typeof measured>;

const boxHolds = (outer: Ring, { west, south, east, north }: Ring): boolean =>
  outer.west <= west && outer.south <= south && outer.east >= east && outer.north >= north;

/** Rings may touch, so the first corner that is not on the other's edge decides. */
function holds(outer: Ring, inner: Ring): boolean {
  const polygon: Polygon = { type: "Polygon", coordinates: [outer.path] };
  for (const corner of inner.path) {
    if (booleanPointInPolygon(corner, polygon, { ignoreBoundary: true })) return true;
    if (!booleanPointInPolygon(corner, polygon)) return false;
  }
  return outer.isClockwise !== inner.isClockwise;
}

/** Some programs wind all rings the other way round, or all the same way. */
export function polygonsFrom(paths: Position[][]): Position[][][] {
  const rings = paths.filter((path) => path.length > 0).map(measured);
  const bySize = rings.toSorted((a, b) => b.size - a.size);
  const isOutline = (ring: Ring) => ring.isClockwise === bySize[0]?.isClockwise;
  const isFew = rings.length <= FEW;
  const ignoresWinding = isFew && rings.every(isOutline);
  const outlines: Ring[] = [];
  const outlineOf = new Map<Ring, Ring>();
  for (const ring of bySize) {
    const mayBeHole = ignoresWinding || !isOutline(ring);
    const around = mayBeHole ? outlines.filter((outer) => boxHolds(outer, ring)) : [];
    const outline =
      !isFew && around.length === 1 ? around[0] : around.findLast((outer) => holds(outer, ring));
    const isIsland =
      ignoresWinding && [...outlineOf].some(([hole, own]) => own === outline && holds(hole, ring));
    if (outline && !isIsland) outlineOf.set(ring, outline);
    else outlines.push(ring);
  }
  const polygons = new Map(
    rings.filter((ring) => !outlineOf.has(ring)).map((ring) => [ring, [ring.path]]),
  );
  for (const ring of rings) polygons.get(outlineOf.get(ring) as Ring)?.push(ring.path);
  return [...polygons.values()];
}
