/** Takes a geometry apart for projecting, and puts it together again. */

import type { Geometry, Position } from "geojson";
import type { Pair } from "../../geojson.ts";

export type Path = Position[];

/** In degrees. GeoJSON's edges are straight in longitude and latitude, so a projection bends them. */
const STEP = 1;

/** In short steps, and going on beyond ±180 where it leaps over the antimeridian. */
function smooth(path: Path): Path {
  const result: Path = [];
  let [shift, lastLon, lastLat] = [0, NaN, NaN];
  for (const position of path) {
    const [given = 0, lat = 0] = position;
    const leap = given + shift - lastLon;
    // A full 360 is the edge of a shape that spans the world, as is any step along a pole.
    const isAtPole = Math.abs(lat) === 90 && lat === lastLat;
    if (Math.abs(leap) > 300 && Math.abs(leap) < 360 && !isAtPole) shift -= 360 * Math.sign(leap);
    const lon = given + shift;
    const length = Math.max(Math.abs(lon - lastLon), Math.abs(lat - lastLat));
    // Coordinates in metres, given by mistake, would otherwise make millions of steps.
    const steps = Math.min(360, Math.ceil(length / STEP));
    for (let step = 1; step < steps; step++) {
      const share = step / steps;
      result.push([lastLon + (lon - lastLon) * share, lastLat + (lat - lastLat) * share]);
    }
    result.push(shift === 0 ? position : [lon, lat]);
    [lastLon, lastLat] = [lon, lat];
  }
  return result;
}

export interface PartMapping {
  point(position: Position): Pair | undefined;
  lines(lines: Path[]): Path[];
  polygons(polygons: Path[][]): Path[][];
}

/** Null if nothing is left. */
export function mapParts(geometry: Geometry, mapping: PartMapping): Geometry | null {
  switch (geometry.type) {
    case "Point": {
      const coordinates = mapping.point(geometry.coordinates);
      return coordinates ? { type: "Point", coordinates } : null;
    }
    case "MultiPoint": {
      const coordinates = geometry.coordinates.map(mapping.point).filter((one) => !!one);
      return coordinates[0] ? { type: "MultiPoint", coordinates } : null;
    }
    case "LineString":
    case "MultiLineString": {
      const lines = geometry.type === "LineString" ? [geometry.coordinates] : geometry.coordinates;
      const coordinates = mapping.lines(lines.map(smooth)).filter(({ length }) => length > 1);
      return coordinates[0] ? { type: "MultiLineString", coordinates } : null;
    }
    case "Polygon":
    case "MultiPolygon": {
      const given = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
      const polygons = given.filter(([ring]) => ring?.[2]).map((rings) => rings.map(smooth));
      const coordinates = mapping.polygons(polygons);
      return coordinates[0] ? { type: "MultiPolygon", coordinates } : null;
    }
    case "GeometryCollection": {
      const geometries = geometry.geometries.flatMap((one) => mapParts(one, mapping) ?? []);
      return geometries[0] ? { type: "GeometryCollection", geometries } : null;
    }
    default:
      // MapLibre has the words for what is no geometry.
      return geometry;
  }
}
