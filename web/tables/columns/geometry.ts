/** Walking and checking GeoJSON geometries, and turning raw coordinates into places. */

import type { Geometry, Point, Position } from "geojson";
import { DEPTHS, type ShapeList, shapeAt, typeAt } from "./shape-list.ts";
import { cached, type Places, type Points } from "./table.ts";

export type GeometryKind = "Point" | "LineString" | "Polygon" | "mixed";

/** Each line or ring of a geometry. A point is a path of one position. */
export function pathsOf(geometry: Geometry): Position[][] {
  switch (geometry.type) {
    case "Point":
      return [[geometry.coordinates]];
    case "MultiPoint":
      return geometry.coordinates.map((position) => [position]);
    case "LineString":
      return [geometry.coordinates];
    case "MultiLineString":
    case "Polygon":
      return geometry.coordinates;
    case "MultiPolygon":
      return geometry.coordinates.flat();
    case "GeometryCollection":
      return geometry.geometries.flatMap(pathsOf);
  }
}

export function polygonsOf(shape: Geometry | null): Position[][][] {
  if (shape?.type === "GeometryCollection") return shape.geometries.flatMap(polygonsOf);
  if (shape?.type === "Polygon") return [shape.coordinates];
  return shape?.type === "MultiPolygon" ? shape.coordinates : [];
}

function isNested(value: unknown, depth: number): boolean {
  if (!Array.isArray(value) || value.length === 0) return false;
  if (depth === 0) return Number.isFinite(value[0]) && Number.isFinite(value[1]);
  return value.every((inner) => isNested(inner, depth - 1));
}

/** A well-formed, non-empty geometry, taken out of its Feature if it is in one. */
export function asGeometry(value: unknown): Geometry | null {
  if (typeof value !== "object" || value === null) return null;
  const { type, coordinates, geometry, geometries } = value as Record<string, unknown>;
  if (type === "Feature") return asGeometry(geometry);
  if (type === "GeometryCollection" && Array.isArray(geometries)) {
    const parts = geometries.map(asGeometry).filter((part) => part !== null);
    return parts.length > 0 ? { type, geometries: parts } : null;
  }
  const depth = DEPTHS.get(type);
  if (depth === undefined || !isNested(coordinates, depth)) return null;
  return { type, coordinates } as Geometry;
}

/** Longitudes may run to 360, as in climate data and in lines unwrapped over the antimeridian. */
export function onEarth(lon: number, lat: number): boolean {
  return Math.abs(lat) <= 90.000001 && Math.abs(lon) <= 360;
}

export function wrapLongitude(lon: number): number {
  return Math.abs(lon) <= 180 ? lon : lon - 360 * Math.round(lon / 360);
}

/** Shares the two buffers, unless a position has to be wrapped or left out. */
export function pointsFrom(lon: Float64Array, lat: Float64Array): Points {
  let fixed = lon;
  for (let row = 0; row < lon.length; row++) {
    const x = lon[row] ?? NaN;
    const y = lat[row] ?? NaN;
    if (!(Math.abs(x) > 180 || Math.abs(y) > 90)) continue;
    if (fixed === lon) fixed = lon.slice();
    fixed[row] = onEarth(x, y) ? wrapLongitude(x) : NaN;
  }
  return { kind: "points", lon: fixed, lat };
}

export const isOnEarth = (geometry: Geometry): boolean =>
  pathsOf(geometry).every((path) => path.every((at) => onEarth(at[0] ?? NaN, at[1] ?? NaN)));

function typesIn(shapes: ShapeList): Geometry["type"][] {
  const types = new Set<Geometry["type"] | undefined>();
  for (let row = 0; row < shapes.length; row++) types.add(typeAt(shapes, row));
  return [...types].filter((type) => type !== undefined);
}

/** If all are points, they take the compact form. */
export function compacted(shapes: ShapeList): Places {
  if (typesIn(shapes).some((type) => type !== "Point")) return { kind: "shapes", shapes };
  const [lon, lat] = [new Float64Array(shapes.length), new Float64Array(shapes.length)];
  for (let row = 0; row < shapes.length; row++) {
    const position = (shapeAt(shapes, row) as Point | null)?.coordinates;
    lon[row] = position?.[0] ?? NaN;
    lat[row] = position?.[1] ?? NaN;
  }
  return pointsFrom(lon, lat);
}

/** Geometries off the globe are left out. */
export function placesFrom(geometries: readonly (Geometry | null)[]): Places {
  const places = compacted(geometries);
  if (places.kind !== "shapes") return places;
  return { ...places, shapes: geometries.map((one) => (one && isOnEarth(one) ? one : null)) };
}

const kindOfShapes = cached((shapes: ShapeList): GeometryKind | null => {
  const kinds = new Set(typesIn(shapes).map((type) => type.replace("Multi", "")));
  if (kinds.size > 1 || kinds.has("GeometryCollection")) return "mixed";
  return ([...kinds][0] as GeometryKind | undefined) ?? null;
});

export function kindOf(places: Places | null): GeometryKind | null {
  if (!places) return null;
  if (places.kind === "shapes") return kindOfShapes(places.shapes);
  return places.kind === "points" ? "Point" : "LineString";
}
