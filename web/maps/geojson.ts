/** Walks over GeoJSON and its positions. */

import type { Feature, Geometry, Position } from "geojson";
import { pathsOf } from "../tables/columns/geometry.ts";
import { DEPTHS } from "../tables/columns/shape-list.ts";

export type Pair = [number, number];

/** A lone feature or geometry counts as one. */
export function featuresIn(data: unknown): Feature[] {
  const { type, features } = Object(data);
  if (type === "FeatureCollection") return Array.isArray(features) ? features.map(Object) : [];
  return [(type === "Feature" ? data : { type: "Feature", geometry: data }) as Feature];
}

/** With `change` made to each line and ring. A point counts as a path of one position. */
export function mapPaths(shape: Geometry, change: (path: Position[]) => Position[]): Geometry {
  if (shape.type === "GeometryCollection")
    return { ...shape, geometries: shape.geometries.map((part) => mapPaths(part, change)) };
  const at = (nested: unknown[], depth: number): unknown => {
    if (depth > 1) return nested.map((inner) => at(inner as unknown[], depth - 1));
    return depth === 1 ? change(nested as Position[]) : change([nested as Position])[0];
  };
  if (shape.type === "MultiPoint")
    return { ...shape, coordinates: shape.coordinates.map((one) => at(one, 0) as Position) };
  const depth = DEPTHS.get(shape.type);
  return depth === undefined
    ? shape
    : ({ ...shape, coordinates: at(shape.coordinates, depth) } as Geometry);
}

export const positionsOf = (shape: Geometry | null): Position[] =>
  shape ? pathsOf(shape).flat() : [];

/** Turned about the origin, by an angle in radians. */
export function rotated([x = 0, y = 0]: Position, angle: number): Pair {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  return [x * cosine - y * sine, x * sine + y * cosine];
}

/** One position that stands for a shape: on its most detailed part, so not on a far islet. */
export function placeOf(shape: Geometry): Position {
  const parts =
    shape.type === "MultiPolygon"
      ? shape.coordinates.map(([ring = []]) => ring)
      : [positionsOf(shape)];
  const longest = parts.reduce((a, b) => (b.length > a.length ? b : a), []);
  return longest[0] ?? [0, 0];
}
