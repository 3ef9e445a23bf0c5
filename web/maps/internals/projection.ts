/** Puts a map in a projection that its style does not name, and edits what its workers are sent. */

import { once } from "es-toolkit";
import type { GeoJSON } from "geojson";
import {
  addProjection,
  type CRS,
  GeoJSONSource,
  type GeoJSONSourceDiff,
  type Map as MapLibre,
  removeProjection,
} from "maplibre-gl";
import { interceptCalls } from "../../library/runtime/effects/intercept.ts";
import type { Layer } from "../adapter/style.ts";
import { checked } from "./check.ts";

/** What stands between a map and its workers. The style document hears of none of it. */
export interface WorkerEdits {
  fetchJson(url: string): Promise<unknown>;
  data(data: GeoJSON, source: object): GeoJSON;
  diff(diff: GeoJSONSourceDiff): GeoJSONSourceDiff;
  layer(layer: Layer): Layer;
}

interface Sent {
  data?: GeoJSON;
  dataDiff?: GeoJSONSourceDiff;
  request?: unknown;
}

const editors = new WeakMap<MapLibre, WorkerEdits | undefined>();
const intercepted = new WeakSet<object>();

async function editedData(source: GeoJSONSource, sent: Sent): Promise<Sent> {
  const edits = editors.get(checked("GeoJSONSource", source).map);
  if (!edits) return sent;
  const { request, ...rest } = sent;
  const { url } = source._data;
  if (request && url !== undefined) {
    rest.data = (await edits.fetchJson(url)) as GeoJSON;
    if (source._data.url === url) source._data = { geojson: rest.data };
  }
  if (rest.data) rest.data = edits.data(rest.data, source);
  if (rest.dataDiff) rest.dataDiff = edits.diff(rest.dataDiff);
  return rest;
}

const interceptData = once(() =>
  interceptCalls(
    GeoJSONSource.prototype,
    "_getLoadGeoJSONParameters",
    async (call, given, source) =>
      editedData(source as GeoJSONSource, (await call(...given)) as Sent),
  ),
);

function interceptLayers(map: MapLibre): void {
  const { dispatcher } = map.style;
  if (intercepted.has(dispatcher)) return;
  intercepted.add(dispatcher);
  interceptCalls(dispatcher, "broadcast", (call, [type, message]) => {
    const [edits, { layers }] = [editors.get(map), Object(message)];
    if (!edits || type !== "UL") return call(type, message);
    return call(type, { ...Object(message), layers: layers.map(edits.layer) });
  });
}

export const projectionNameOf = (map: MapLibre) => map.style.projection?.name;

/** Without `crs`, the map is in its style's own projection again. All tiles are made anew. */
export function forceProjection(map: MapLibre, crs?: CRS, edits?: WorkerEdits): void {
  const { style } = map;
  interceptData();
  interceptLayers(map);
  editors.set(map, edits);
  for (const tiles of Object.values(style.tileManagers)) checked("TileManager", tiles).clearTiles();
  style._updateWorkerLayers(map.getLayersOrder(), []);
  if (crs) addProjection(crs);
  style.projection?.destroy();
  style._setProjectionInternal(crs?.name ?? style.getProjection()?.type ?? "mercator");
  // The map keeps it. Were it still registered, GeoJSON would be projected a second time.
  if (crs) removeProjection(crs.name);
  for (const id of Object.keys(style.tileManagers)) {
    const source = map.getSource(id);
    if (source instanceof GeoJSONSource)
      void GeoJSONSource.prototype.setData.call(source, source.serialize().data);
  }
  map._update(true);
}
