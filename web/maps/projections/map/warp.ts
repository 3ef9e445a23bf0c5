/**
 * Tiles are cut by code that knows only Mercator. So each place is handed to it as the longitude
 * and latitude that Mercator would draw just where the plane does.
 */

import type { Geometry, Position } from "geojson";
import type { Warp } from "../../tiles/warp.ts";
import type { Path } from "../plane/parts.ts";
import type { Plane } from "../plane/plane.ts";

function disguised([x = 0, y = 0]: Position): [number, number] {
  return [(x - 0.5) * 360, (Math.atan(Math.sinh(Math.PI * (1 - 2 * y))) * 180) / Math.PI];
}

/** A side as long as the square would be taken for a leap over the antimeridian. */
function disguisedPath(path: Path): Path {
  const result: Path = [];
  for (const [at, position] of path.entries()) {
    const [[x = 0, y = 0], [lastX = 0, lastY = 0]] = [position, path[at - 1] ?? position];
    if (Math.abs(x - lastX) > 0.5) result.push(disguised([(x + lastX) / 2, (y + lastY) / 2]));
    result.push(disguised(position));
  }
  return result;
}

function disguise(shape: Geometry): Geometry {
  switch (shape.type) {
    case "Point":
      return { ...shape, coordinates: disguised(shape.coordinates) };
    case "MultiPoint":
      return { ...shape, coordinates: shape.coordinates.map(disguised) };
    case "MultiLineString":
      return { ...shape, coordinates: shape.coordinates.map(disguisedPath) };
    case "MultiPolygon":
      return { ...shape, coordinates: shape.coordinates.map((rings) => rings.map(disguisedPath)) };
    case "GeometryCollection":
      return { ...shape, geometries: shape.geometries.map(disguise) };
    default:
      return shape;
  }
}

export function warpOf(plane: Plane): Warp {
  return {
    point(position) {
      const placed = plane.point(position);
      return placed && disguised(placed);
    },
    shape(geometry) {
      const shape = plane.shape(geometry);
      return shape && disguise(shape);
    },
  };
}
