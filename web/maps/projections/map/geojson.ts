/** Has GeoJSON sources drawn in a plane. MapLibre would move their positions, but cut no shape. */

import type { Feature, GeoJSON, Geometry } from "geojson";
import { GeoJSONSource, type GeoJSONSourceDiff, type Map as MapLibre } from "maplibre-gl";
import type { Warp } from "../../tiles/warp.ts";

/** What a source sends to MapLibre's worker. */
interface Sent {
  data?: GeoJSON;
  dataDiff?: GeoJSONSourceDiff;
  request?: unknown;
}

/** MapLibre has no public hook here. The browser tests draw through this one. */
interface Internals {
  map: MapLibre;
  _data: { url?: string; geojson?: GeoJSON };
  _getLoadGeoJSONParameters(this: Internals, update: unknown): Promise<Sent>;
}

export interface Warping {
  warp: Warp;
  fetchJson(url: string): Promise<unknown>;
}

const NOTHING: Geometry = { type: "GeometryCollection", geometries: [] };
const warpings = new WeakMap<MapLibre, Warping>();

/** By source: how many features of its data are not drawn. */
export const leftOut = new WeakMap<object, number>();

const countShapes = (data: GeoJSON): number =>
  data.type === "FeatureCollection"
    ? data.features.filter(({ geometry }) => geometry && geometry !== NOTHING).length
    : Number((data.type === "Feature" ? data.geometry : data) !== NOTHING);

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

const sources = GeoJSONSource.prototype as unknown as Internals;
const native = sources._getLoadGeoJSONParameters;

sources._getLoadGeoJSONParameters = async function (update) {
  const sent = await native.call(this, update);
  const warping = warpings.get(this.map);
  if (!warping) return sent;
  const { request, ...rest } = sent;
  const { url } = this._data;
  if (request && url !== undefined) {
    rest.data = (await warping.fetchJson(url)) as GeoJSON;
    if (this._data.url === url) this._data = { geojson: rest.data };
  }
  if (rest.data) {
    const given = countShapes(rest.data);
    rest.data = movedData(rest.data, warping.warp);
    leftOut.set(this, given - countShapes(rest.data));
  }
  if (rest.dataDiff) rest.dataDiff = movedDiff(rest.dataDiff, warping.warp);
  return rest;
};

/** Sends each source's data to the worker again. The style document does not hear of it. */
export function warpGeoJson(map: MapLibre, warping: Warping | undefined): void {
  if (warping) warpings.set(map, warping);
  else warpings.delete(map);
  for (const id of Object.keys(map.style.tileManagers)) {
    const source = map.getSource(id);
    if (source instanceof GeoJSONSource)
      void GeoJSONSource.prototype.setData.call(source, source.serialize().data);
  }
}
