import type { Map as MapLibre } from "maplibre-gl";
import { maplibre } from "./adapter/index.ts";
import type { MapSnapshot } from "./adapter/snapshot.ts";
import { createMap } from "./create-map.ts";
import { offerMaki } from "./icons/maki.ts";
import { paintOnDemand } from "./internals/frame.ts";
import { projected } from "./projections/adapter.ts";

/** Gives `use` a second map that nobody sees, in the state of `snapshot`. It may still be loading. */
export async function withOffscreenMap<Result>(
  snapshot: MapSnapshot,
  { width, height, ratio }: { width: number; height: number; ratio: number },
  use: (map: MapLibre, settle: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = `position:fixed;top:0;left:100%;width:${width}px;height:${height}px`;
  container.inert = true;
  let map: MapLibre | undefined;
  try {
    map = await createMap(container, {
      pixelRatio: ratio,
      maxCanvasSize: [16_384, 16_384],
      canvasContextAttributes: { preserveDrawingBuffer: true },
      attributionControl: false,
    });
    paintOnDemand(map);
    offerMaki(map);
    const { adapter } = projected(maplibre(map));
    await adapter.restore?.(snapshot);
    return await use(map, async () => adapter.settle?.());
  } finally {
    map?.remove();
    container.remove();
  }
}
