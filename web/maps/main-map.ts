/** The map of a page that holds nothing else, as the studio's stage does. */

import { type Map as MapLibre, NavigationControl, setWorkerUrl } from "maplibre-gl";
import { assetUrl } from "./assets.ts";
import { createMap } from "./create-map.ts";
import { wholeWorld } from "./whole-world.ts";

/** @experimental A map of the whole world, with its controls. It needs `assets/` beside the page. */
export async function createMainMap(container: HTMLElement): Promise<MapLibre> {
  setWorkerUrl(assetUrl("maplibre-worker.cjs"));
  const map = await createMap(container);
  map.jumpTo(wholeWorld(container.clientWidth));
  return map.addControl(new NavigationControl({ visualizePitch: true }), "top-right");
}
