/** Fitting and bounds in a plane. MapLibre's go by corners, which may lie off the map or far apart. */

import {
  type CameraForBoundsOptions,
  LngLatBounds,
  type LngLatBoundsLike,
  type Map as MapLibre,
} from "maplibre-gl";
import type { Bounds } from "../../../tables/geometry/bounds.ts";
import type { Pair } from "../../geojson.ts";
import { rotated } from "../../geojson.ts";
import { boxOf, eastward, near, type Plane } from "../plane/plane.ts";

const TILE_PIXELS = 512;
const SAMPLES = 16;

export function cameraFor(
  map: MapLibre,
  plane: Plane,
  given: LngLatBoundsLike,
  {
    padding = 0,
    bearing = 0,
    maxZoom = map.getMaxZoom(),
    offset = [0, 0],
  }: CameraForBoundsOptions = {},
) {
  const [west, south, east, north] = LngLatBounds.convert(given).toArray().flat() as Bounds;
  const span = plane.span(eastward([west, south, east, north]));
  if (span.length === 0) {
    throw new RangeError(
      'Those bounds are outside this projection. Choose another with geo.project("auto").',
    );
  }
  const angle = (bearing * Math.PI) / 180;
  const [left, top, right, bottom] = boxOf(span.map((position) => rotated(position, -angle)));
  const own = map.getPadding();
  const pad = (side: keyof typeof own) =>
    typeof padding === "number" ? padding : (padding[side] ?? 0);
  const taken = (side: keyof typeof own) => pad(side) + (own[side] ?? 0);
  const { clientWidth, clientHeight } = map.getContainer();
  const across = (clientWidth - taken("left") - taken("right")) / (right - left);
  const down = (clientHeight - taken("top") - taken("bottom")) / (bottom - top);
  if (!(across > 0 && down > 0)) return undefined;
  const zoom = Math.min(maxZoom, Math.log2(Math.min(across, down) / TILE_PIXELS));
  const size = TILE_PIXELS * 2 ** zoom;
  const [offsetX, offsetY] = Array.isArray(offset) ? offset : [offset.x, offset.y];
  const x = (left + right) / 2 - (offsetX + (pad("left") - pad("right")) / 2) / size;
  const y = (top + bottom) / 2 - (offsetY + (pad("top") - pad("bottom")) / 2) / size;
  const center = plane.inverse(rotated([x, y], angle)) ?? [(west + east) / 2, (south + north) / 2];
  return { center: { lng: center[0], lat: center[1] }, zoom, bearing };
}

/** All that is in view. Across the antimeridian, east goes beyond 180. */
export function boundsInView(map: MapLibre, plane: Plane): LngLatBounds {
  const { clientWidth, clientHeight } = map.getContainer();
  const middle = plane.kind === "world" ? plane.meridian : map.getCenter().lng;
  const places: Pair[] = [];
  for (let at = 0; at < (SAMPLES + 1) ** 2; at++) {
    const [column, row] = [at % (SAMPLES + 1), Math.floor(at / (SAMPLES + 1))];
    const { lng, lat } = map.unproject([
      (column * clientWidth) / SAMPLES,
      (row * clientHeight) / SAMPLES,
    ]);
    places.push([near(lng, middle), lat]);
  }
  for (const lat of [-90, 90]) {
    const { x, y } = map.project([middle, lat]);
    const isInView =
      plane.point([middle, lat]) && x >= 0 && x <= clientWidth && y >= 0 && y <= clientHeight;
    if (isInView)
      places.push(
        ...(plane.kind === "world" ? [0] : [-180, 180]).map((turn): Pair => [middle + turn, lat]),
      );
  }
  return new LngLatBounds(boxOf(places));
}
