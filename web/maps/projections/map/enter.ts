/** Puts a map in a plane. It loads with the first projection, as it brings d3 and proj4. */

import {
  type AddProtocolAction,
  addProtocol,
  type CRS,
  type Map as MapLibre,
  type RequestTransformFunction,
} from "maplibre-gl";
import { recent } from "../../cache.ts";
import { forceProjection } from "../../internals/projection.ts";
import type { Warp } from "../../tiles/warp.ts";
import { createPlane } from "../plane/create.ts";
import { type Plane, SIDE } from "../plane/plane.ts";
import type { PlaneSpec } from "../stored.ts";
import { basemapTiles, type LoadAsset } from "./basemap.ts";
import { workerEdits } from "./geojson.ts";
import { warpOf } from "./warp.ts";

export { boundsInView, cameraFor } from "./camera.ts";
export { leftOut } from "./geojson.ts";

/** What the page that holds a map can load for it. */
export interface Host {
  loadAsset: LoadAsset;
  fetchJson(url: string): Promise<unknown>;
  /** The map's own `transformRequest`. */
  transformRequest?: RequestTransformFunction;
  datasetTiles?(
    ...request: [...Parameters<AddProtocolAction>, Warp]
  ): ReturnType<AddProtocolAction>;
}

export interface Prepared {
  id: number;
  plane: Plane;
  warp: Warp;
  host: Host;
  basemap: ReturnType<typeof basemapTiles>;
}

const REMEMBERED = 4;
/** Where `map.project` puts a place that the projection leaves out. */
const FAR_OFF = [-1, -1];
const planes = recent<Promise<Prepared>>(REMEMBERED);
const byId = new Map<number, WeakRef<Prepared>>();

// A tile's address names its plane, so that maps in different planes can share a page.
addProtocol("projected", async (request, abort) => {
  const [, id, path = ""] = /^projected:\/\/(\d+)\/(.*)/.exec(request.url) ?? [];
  const prepared = byId.get(Number(id))?.deref();
  const [kind, z, x, y] = path.split("/").map((part) => part.replace(/\.pbf$/, ""));
  if (prepared && kind === "basemap")
    return { data: await prepared.basemap(Number(z), Number(x), Number(y)) };
  const tile = prepared?.host.datasetTiles?.(
    { ...request, url: `tabwire://${path}` },
    abort,
    prepared.warp,
  );
  return tile ?? { data: new ArrayBuffer(0) };
});

/** The last few are kept with their tiles, so that undo and redo are quick. */
export const prepare = (spec: PlaneSpec, host: Host): Promise<Prepared> =>
  planes(JSON.stringify([spec.definition, spec.shift, spec.area]), async () => {
    const plane = await createPlane(spec);
    const warp = warpOf(plane);
    const basemap = basemapTiles(plane, warp, host.loadAsset);
    const prepared = { id: byId.size, plane, warp, host, basemap };
    byId.set(prepared.id, new WeakRef(prepared));
    return prepared;
  });

export const nameOf = ({ id }: Prepared): string => `tabwire:${id}`;

function crsOf(prepared: Prepared): CRS {
  const { plane } = prepared;
  return {
    name: nameOf(prepared),
    tileMatrixSet: { origin: [0, 0], extentAtZoom0: SIDE },
    projection: {
      forward(position) {
        const [x = 0, y = 0] = plane.forward(position) ?? FAR_OFF;
        return [x * SIDE, -y * SIDE];
      },
      inverse: ([x = 0, y = 0]) => plane.inverse([x / SIDE, -y / SIDE]) ?? null,
    },
  };
}

/**
 * Draws the map in a plane or, without one, in its style's own projection again. The style's
 * `projection` is left alone, so that it never holds a name that only this page knows.
 */
export function enter(map: MapLibre, prepared: Prepared | undefined, host: Host): void {
  const pass = host.transformRequest ?? ((url: string) => ({ url }));
  map.setTransformRequest((url, type) => {
    const isOwn = prepared && type === "Tile" && /^tabwire:\/\/(basemap|dataset)\//.test(url);
    return isOwn
      ? { url: url.replace("tabwire://", `projected://${prepared.id}/`) }
      : pass(url, type);
  });
  if (prepared) forceProjection(map, crsOf(prepared), workerEdits(prepared.warp, host.fetchJson));
  else forceProjection(map);
}
