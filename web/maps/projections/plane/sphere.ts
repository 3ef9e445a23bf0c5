/** Makes shapes on the sphere, as d3 wants them, of shapes in plain longitude and latitude. */

import { type GeoGeometryObjects, geoArea } from "d3-geo";
import { geoStitch } from "d3-geo-projection";
import type { MultiPolygon } from "geojson";
import type { Path } from "./parts.ts";
import { boxOf, near } from "./plane.ts";

/** As far as data that was cut at the antimeridian is from it. */
export const SEAM = 180 - 1e-4;

function isClockwise(ring: Path): boolean {
  const [first = [], last = []] = [ring[0], ring.at(-1)];
  // A ring that ends a whole turn from its start goes round a pole, and means the smaller side.
  if (Math.abs((first[0] ?? 0) - (last[0] ?? 0)) > 359)
    return geoArea({ type: "Polygon", coordinates: [ring] }) < 2 * Math.PI;
  let twice = 0;
  let [lastX = 0, lastY = 0] = last;
  for (const [x = 0, y = 0] of ring) {
    twice += (x - lastX) * (y + lastY);
    [lastX, lastY] = [x, y];
  }
  return twice >= 0;
}

/** The parts that were cut at the antimeridian are joined, or a line would show there. */
export function onSphere(polygons: Path[][]): GeoGeometryObjects {
  const [west, south, east, north] = boxOf(polygons.flatMap(([ring = []]) => ring));
  const spansAll = east - west >= 2 * SEAM;
  const isWhole = ([ring = [], hole]: Path[]): boolean =>
    !hole &&
    ring.every(([lon = 0, lat = 0]) => Math.abs(lat) >= 90 || lon === west || lon === east);
  if (spansAll && north - south >= 180 && polygons.some(isWhole)) return { type: "Sphere" };
  const coordinates = polygons.map((rings) =>
    rings.map((ring, at) =>
      (isClockwise(ring) === (at === 0) ? ring : ring.toReversed()).map(([lon = 0, lat = 0]) => [
        near(lon, 0),
        lat,
      ]),
    ),
  );
  const shape: MultiPolygon = { type: "MultiPolygon", coordinates };
  return spansAll && east - west <= 360 ? geoStitch(shape) : shape;
}
