/** Finds the place that is nearest to a point or a shape, over the globe. */

// geoflatbush reads private fields of Flatbush, so package.json holds that to one version.
import Flatbush from "flatbush";
import { around } from "geoflatbush";
import type { Geometry } from "geojson";
import { pathsOf, wrapLongitude } from "../columns/geometry.ts";
import { cached, geometryAt, type Table } from "../columns/table.ts";
import { type Vector, vectorOf } from "./arc.ts";
import { boundsOfShape, unwrapped } from "./bounds.ts";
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

/** The longitude and latitude of both its ends. A point is a piece of no length. */
type Piece = [number, number, number, number];

function* piecesOf(shape: Geometry | null): Generator<Piece> {
  for (const path of shape ? pathsOf(shape).map(unwrapped) : []) {
    for (let at = 0; at < Math.max(1, path.length - 1); at++) {
      const [x1 = 0, y1 = 0] = path[at] ?? [];
      const [x2 = x1, y2 = y1] = path[at + 1] ?? [];
      const steps = Math.ceil(Math.hypot(x2 - x1, y2 - y1) / LONGEST_DEGREES) || 1;
      const [dx, dy] = [(x2 - x1) / steps, (y2 - y1) / steps];
      for (let step = 0; step < steps; step++) {
        const x = wrapLongitude(x1 + step * dx);
        yield [x, y1 + step * dy, x + dx, y1 + (step + 1) * dy];
      }
    }
  }
}

const endsOf = ([x1, y1, x2, y2]: Piece): [Vector, Vector] => [vectorOf(x1, y1), vectorOf(x2, y2)];

/** Whether the ends of `other` lie on both sides of a piece. */
function separates([x1, y1, x2, y2]: Piece, [x3, y3, x4, y4]: Piece): boolean {
  const side = (x: number, y: number) => (x2 - x1) * (y - y1) - (y2 - y1) * wrapLongitude(x - x1);
  return side(x3, y3) * side(x4, y4) < 0;
}

function between(one: Piece, other: Piece): number {
  if (separates(one, other) && separates(other, one)) return 0;
  const [[a, b], [c, d]] = [endsOf(one), endsOf(other)];
  return Math.min(
    kilometres(a, c, d),
    kilometres(b, c, d),
    kilometres(c, a, b),
    kilometres(d, a, b),
  );
}

type Nearest = [row: number, km: number];

/** Finds the nearest row and its distance in kilometres, which is 0 where the two meet. */
export const nearestFinder = cached(({ places, length }: Table) => {
  const [rows, numbers] = [[] as number[], [] as number[]];
  for (let row = 0; row < length; row++) {
    for (const piece of piecesOf(geometryAt(places, row))) {
      rows.push(row);
      numbers.push(...piece);
    }
  }
  if (!places || rows.length === 0) return undefined;
  const index = new Flatbush(rows.length);
  const pieceAt = (at: number) => numbers.slice(at * 4, at * 4 + 4) as Piece;
  for (let at = 0; at < index.numItems; at++) {
    const [x1, y1, x2, y2] = pieceAt(at);
    index.add(Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2));
  }
  index.finish();
  const [areas, isPoints] = [areaFinder(places), places.kind === "points"];
  const nearer = (best: Nearest, one: Nearest) => (one[1] < best[1] ? one : best);

  function toPoint(lon: number, lat: number): Nearest {
    const [inside] = areas?.at(lon, lat) ?? [];
    if (inside !== undefined) return [inside, 0];
    const point = vectorOf(lon, lat);
    const measured = (at: number): Nearest => [
      rows[at] ?? 0,
      kilometres(point, ...endsOf(pieceAt(at))),
    ];
    // The index knows only the boxes, so a piece in a further box may still be nearer.
    const first = measured(around(index, lon, lat, 1)[0] ?? 0);
    const others = isPoints ? [] : around(index, lon, lat, Infinity, first[1]).map(measured);
    return others.reduce(nearer, first);
  }

  /** The row inside a shape that is nearest to the middle of its box. */
  function heldBy(shape: Geometry): number | undefined {
    const [west, south, east, north] = boundsOfShape(shape);
    const found = [0, 360, -360].flatMap((turn) =>
      index.search(west + turn, south, east + turn, north),
    );
    const own = found.length > 0 && areaFinder({ kind: "shapes", shapes: [shape] });
    const inside = found.flatMap((at): Nearest[] => {
      const [x, y] = pieceAt(at);
      const away = Math.hypot(wrapLongitude(x - (west + east) / 2), y - (south + north) / 2);
      return own && own.at(x, y).length > 0 ? [[rows[at] ?? 0, away]] : [];
    });
    return inside[0] && inside.reduce(nearer)[0];
  }

  function toShape(shape: Geometry): Nearest {
    const met = areas?.sharesOf(shape).shares[0]?.[0] ?? heldBy(shape);
    if (met !== undefined) return [met, 0];
    let best: Nearest | undefined;
    for (const piece of piecesOf(shape)) {
      const [x, y] = piece;
      const [from, to] = endsOf(piece);
      best ??= toPoint(x, y);
      for (const at of around(index, x, y, Infinity, best[1] + kilometres(from, to, to)))
        best = nearer(best, [rows[at] ?? 0, between(piece, pieceAt(at))]);
      if (best[1] === 0) break;
    }
    return best ?? [0, NaN];
  }

  return (shape: Geometry): Nearest =>
    shape.type === "Point" ? toPoint(...(shape.coordinates as [number, number])) : toShape(shape);
});
