import { cached, geometryAt, type Places } from "../columns/table.ts";
import { boundsOfShape } from "./bounds.ts";
import { mercatorX, mercatorY } from "./mercator.ts";

/** Each row's box on the unit square. A row without a location has NaN for `left`. */
export interface Footprints {
  left: Float64Array;
  top: Float64Array;
  right: Float64Array;
  bottom: Float64Array;
}

export const footprintsOf = cached((places: Places): Footprints => {
  const start = places.kind === "flows" ? places.from : places;
  const { length } = start.kind === "shapes" ? start.shapes : start.lon;
  const left = new Float64Array(length).fill(NaN);
  const top = new Float64Array(length);
  if (places.kind === "points") {
    const { lon, lat } = places;
    for (let row = 0; row < length; row++) {
      const y = mercatorY(lat[row] ?? NaN);
      top[row] = y;
      if (!Number.isNaN(y)) left[row] = mercatorX(lon[row] ?? NaN);
    }
    return { left, top, right: left, bottom: top };
  }
  const right = new Float64Array(length);
  const bottom = new Float64Array(length);
  for (let row = 0; row < length; row++) {
    const geometry = geometryAt(places, row);
    if (!geometry) continue;
    const [west, south, east, north] = boundsOfShape(geometry);
    left[row] = mercatorX(west);
    right[row] = mercatorX(east);
    top[row] = mercatorY(north);
    bottom[row] = mercatorY(south);
  }
  return { left, top, right, bottom };
});
