/** Makes maps that load `tabwire://` addresses, and reach other hosts through `fetch`. */

import { Map as MapLibre, type MapOptions, NavigationControl, setWorkerUrl } from "maplibre-gl";
import { isAboutWebGl } from "./adapter/maplibre-messages.ts";
import { factError } from "./codes.ts";
import { checkInternals } from "./internals/start-up.ts";
import { assetUrl, viaFetch } from "./tiles/protocol.ts";
import { allowWholeWorld, wholeWorld } from "./whole-world.ts";

setWorkerUrl(assetUrl("maplibre-worker.cjs"));

/** A map with an empty style, loaded and ready for a document. */
export async function createMap(
  container: HTMLElement,
  options: Partial<MapOptions> = {},
): Promise<MapLibre> {
  let map: MapLibre;
  try {
    map = new MapLibre({
      container,
      style: { version: 8, sources: {}, layers: [] },
      transformRequest: viaFetch,
      attributionControl: { compact: false },
      fadeDuration: 0,
      ...options,
    });
  } catch (error) {
    throw isAboutWebGl(error) ? factError("no-webgl") : error;
  }
  await map.once("style.load");
  checkInternals(map);
  allowWholeWorld(map);
  return map;
}

/** @experimental A map of the whole world, with its controls, for `createEngine`. */
export async function createMainMap(container: HTMLElement): Promise<MapLibre> {
  const map = await createMap(container);
  map.jumpTo(wholeWorld(container.clientWidth));
  return map.addControl(new NavigationControl({ visualizePitch: true }), "top-right");
}
