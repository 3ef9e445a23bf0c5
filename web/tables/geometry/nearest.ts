/** Finds the place that is nearest to a point, over the globe. */

// geoflatbush reads private fields of Flatbush, so package.json holds that to one version.
import Flatbush from "flatbush";
import { around } from "geoflatbush";
import { pathsOf, wrapLongitude } from "../columns/geometry.ts";
import { cached, geometryAt, type Table } from "../columns/table.ts";
import { type Vector, vectorOf } from "./arc.ts";
import { unwrapped } from "./bounds.ts";
import { areaFinder } from "./within.ts";

const EARTH_KM = 6371.0088;
/** A piece of an edge this short is as good as a great circle. */
const LONGEST_DEGREES = 0.25;

/** To the nearest point of the arc from `a` to `b`. */
function kilometres([x, y, z]: Vector, a: Vector, b: Vector): number {
  const [dx, dy, dz] = [b[0] - a[0], b[1] - a[1], b[2] - a[2]];
  const along =
    ((x - a[0]) * dx + (y - a[1]) * dy + (z - a[2]) * dz) / (dx * dx + dy * dy + dz * dz);
  const share = Math.max(0, Math.min(1, along || 0));
  const [px, py, pz] = [a[0] + share * dx, a[1] + share * dy, a[2] + share * dz];
  const length = Math.hypot(px, py, pz);
  const chord = Math.hypot(x - px / length, y - py / length, z - pz / length);
  return 2 * EARTH_KM * Math.asin(Math.min(1, chord / 2));
}

/** Five numbers for each: its row, and its two ends. A point is a piece of no length. */
function piecesOf({ places, length }: Table): number[] {
  const pieces: number[] = [];
  for (let row = 0; row < length; row++) {
    const shape = geometryAt(places, row);
    for (const path of shape ? pathsOf(shape).map(unwrapped) : []) {
      for (let at = 0; at < Math.max(1, path.length - 1); at++) {
        const [x1 = 0, y1 = 0] = path[at] ?? [];
        const [x2 = x1, y2 = y1] = path[at + 1] ?? [];
        const steps = Math.ceil(Math.hypot(x2 - x1, y2 - y1) / LONGEST_DEGREES) || 1;
        const [dx, dy] = [(x2 - x1) / steps, (y2 - y1) / steps];
        for (let step = 0; step < steps; step++) {
          const x = wrapLongitude(x1 + step * dx);
          pieces.push(row, x, y1 + step * dy, x + dx, y1 + (step + 1) * dy);
        }
      }
    }
  }
  return pieces;
}

/** The nearest row and its distance in kilometres, which is 0 inside an area. */
export const nearestFinder = cached((table: Table) => {
  const pieces = piecesOf(table);
  if (!table.places || pieces.length === 0) return undefined;
  const index = new Flatbush(pieces.length / 5);
  const pieceAt = (at: number) =>
    pieces.slice(at * 5, at * 5 + 5) as [number, number, number, number, number];
  for (let at = 0; at < index.numItems; at++) {
    const [, x1, y1, x2, y2] = pieceAt(at);
    index.add(Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2));
  }
  index.finish();
  const [areasAt, isPoints] = [areaFinder(table.places), table.places.kind === "points"];

  return (lon: number, lat: number): [row: number, km: number] => {
    const [inside] = areasAt?.(lon, lat) ?? [];
    if (inside !== undefined) return [inside, 0];
    const point = vectorOf(lon, lat);
    const measured = (at: number): [number, number] => {
      const [row, x1, y1, x2, y2] = pieceAt(at);
      return [row, kilometres(point, vectorOf(x1, y1), vectorOf(x2, y2))];
    };
    // The index knows only the boxes, so a piece in a further box may still be nearer.
    const first = measured(around(index, lon, lat, 1)[0] ?? 0);
    const others = isPoints ? [] : around(index, lon, lat, Infinity, first[1]).map(measured);
    return others.reduce((best, one) => (one[1] < best[1] ? one : best), first);
  };
});
