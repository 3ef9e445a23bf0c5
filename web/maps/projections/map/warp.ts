/**
 * Tiles are cut by code that knows only Mercator. So each place is handed to it as the longitude
 * and latitude that Mercator would draw just where the plane does.
 */

import type { Position } from "geojson";
import { latitudeAt, longitudeAt } from "../../../tables/geometry/mercator.ts";
import { mapPaths } from "../../geojson.ts";
import type { Warp } from "../../tiles/warp.ts";
import type { Path } from "../plane/parts.ts";
import type { Plane } from "../plane/plane.ts";

const disguised = ([x = 0, y = 0]: Position): Position => [longitudeAt(x), latitudeAt(y)];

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

export function warpOf(plane: Plane): Warp {
  return {
    point(position) {
      const placed = plane.point(position);
      return placed && disguised(placed);
    },
    shape(geometry) {
      const shape = plane.shape(geometry);
      return shape && mapPaths(shape, disguisedPath);
    },
  };
}
