/** `within` and `distance` see features where a plane has put them, so their shapes must move too. */

import { mapValues } from "es-toolkit";
import { isRecord } from "../../../library/runtime/compare.ts";
import { asGeometry } from "../../../tables/columns/geometry.ts";
import { boundsOfPath } from "../../../tables/geometry/bounds.ts";
import { featuresIn, positionsOf } from "../../geojson.ts";
import type { Warp } from "../../tiles/warp.ts";

/** In metres: further than any two places are apart. */
const FAR = 1e8;

function warpedTest(operator: string, given: unknown, warp: Warp): unknown {
  const shapes = featuresIn(given).flatMap(({ geometry }) => {
    const shape = asGeometry(geometry);
    return (shape && warp.shape(shape)) ?? [];
  });
  if (operator === "within") {
    const coordinates = shapes.flatMap((one) =>
      one.type === "MultiPolygon" ? one.coordinates : [],
    );
    return coordinates.length > 0 && [operator, { type: "MultiPolygon", coordinates }];
  }
  // MapLibre takes a Mercator's stretch out of the distance, and the plane has none to take.
  const distances = shapes.map((shape) => {
    const [, south, , north] = boundsOfPath(positionsOf(shape));
    return ["/", [operator, shape], Math.cos(((south + north) / 2) * (Math.PI / 180))];
  });
  return ["min", FAR, ...distances];
}

/** An expression or a whole layer, as it is for features that `warp` has moved. */
export function withWarpedShapes<Part>(part: Part, warp: Warp): Part {
  if (isRecord(part)) return mapValues(part, (inner) => withWarpedShapes(inner, warp)) as Part;
  if (!Array.isArray(part) || part[0] === "literal") return part;
  const [operator, shape] = part;
  if ((operator === "within" || operator === "distance") && isRecord(shape))
    return warpedTest(operator, shape, warp) as Part;
  return part.map((inner) => withWarpedShapes(inner, warp)) as Part;
}
