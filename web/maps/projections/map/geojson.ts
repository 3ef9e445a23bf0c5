/** Has GeoJSON sources drawn in a plane. MapLibre would move their positions, but cut no shape. */

import type { Feature, GeoJSON, Geometry } from "geojson";
import type { GeoJSONSourceDiff } from "maplibre-gl";
import { featuresIn } from "../../geojson.ts";
import type { WorkerEdits } from "../../internals/projection.ts";
import type { Warp } from "../../tiles/warp.ts";
import { withWarpedShapes } from "./expressions.ts";

const NOTHING: Geometry = { type: "GeometryCollection", geometries: [] };

/** By source: how many features of its data are not drawn. */
export const leftOut = new WeakMap<object, number>();

const countShapes = (data: GeoJSON): number =>
  featuresIn(data).filter(({ geometry }) => geometry && geometry !== NOTHING).length;

const moved = (geometry: Geometry | null, warp: Warp): Geometry =>
  (geometry && warp.shape(geometry)) ?? NOTHING;
const movedFeature = (feature: Feature, warp: Warp): Feature => ({
  ...feature,
  geometry: moved(feature.geometry, warp),
});

function movedData(data: GeoJSON, warp: Warp): GeoJSON {
  if (data.type === "Feature") return movedFeature(data, warp);
  if (data.type !== "FeatureCollection") return moved(data, warp);
  return { ...data, features: data.features.map((feature) => movedFeature(feature, warp)) };
}

const movedDiff = (diff: GeoJSONSourceDiff, warp: Warp): GeoJSONSourceDiff => ({
  ...diff,
  add: diff.add?.map((feature) => movedFeature(feature, warp)),
  update: diff.update?.map((one) =>
    one.newGeometry ? { ...one, newGeometry: moved(one.newGeometry, warp) } : one,
  ),
});

export const workerEdits = (warp: Warp, fetchJson: WorkerEdits["fetchJson"]): WorkerEdits => ({
  fetchJson,
  data(given, source) {
    const data = movedData(given, warp);
    leftOut.set(source, countShapes(given) - countShapes(data));
    return data;
  },
  diff: (diff) => movedDiff(diff, warp),
  layer: (layer) => withWarpedShapes(layer, warp),
});
