/** Makes maps that load `tabwire://` addresses, and reach other hosts as the page's main map does. */

import { Map as MapLibre, type MapOptions } from "maplibre-gl";
import { isAboutWebGl } from "./adapter/maplibre-messages.ts";
import { factError } from "./codes.ts";
import { checkInternals } from "./internals/start-up.ts";
import { requests } from "./tiles/protocol.ts";
import { allowWholeWorld } from "./whole-world.ts";
import "./map.css";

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
      transformRequest: requests.transform,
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
