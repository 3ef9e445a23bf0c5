/** Draws an inset, on a small twin of the map that nobody sees. */

import type { Map as MapLibre } from "maplibre-gl";
import { maplibre } from "../adapter/index.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import { createMap } from "../create-map.ts";
import { offerMaki } from "../icons/maki.ts";
import { themeOf } from "../overlay/pen.ts";
import type { Annotation } from "../overlay/settings.ts";
import { projected } from "../projections/adapter.ts";
import { autoPlane } from "../projections/plane/auto.ts";
import { eastward, WORLD } from "../projections/plane/plane.ts";
import { planeSpecOf, withStored } from "../projections/stored.ts";
import { insetSize } from "./inset.ts";

/** Enough for print, since the same picture goes into every PNG. */
const RATIO = 4;
/** In degrees of latitude. Over less, Mercator is as true as any projection, and is ready at once. */
const SMALL = 8;

export async function withInsetMap<Result>(
  snapshot: MapSnapshot,
  inset: Annotation,
  use: (twin: MapLibre) => Result | Promise<Result>,
): Promise<Result> {
  const bounds = eastward(inset.bounds ?? WORLD);
  const [width, height] = insetSize(inset);
  const isProjected = planeSpecOf(snapshot.style) && bounds[3] - bounds[1] > SMALL;
  const { projection: _, ...flat } = snapshot.style;
  const style = withStored(
    flat,
    isProjected ? { format: 1, name: "auto", plane: autoPlane(bounds, []) } : undefined,
  );
  const behaviour = {
    ...snapshot.behaviour,
    minZoom: -2,
    maxZoom: 22,
    minPitch: 0,
    maxBounds: null,
  };
  const camera = {
    ...snapshot.camera,
    bearing: 0,
    pitch: 0,
    roll: 0,
    padding: { top: 0, right: 0, bottom: 0, left: 0 },
  };

  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = `position:fixed;top:0;left:100%;width:${width}px;height:${height}px`;
  container.inert = true;
  const twin = await createMap(container, {
    pixelRatio: RATIO,
    canvasContextAttributes: { preserveDrawingBuffer: true },
    attributionControl: false,
  });
  try {
    offerMaki(twin);
    const { adapter } = projected(maplibre(twin));
    await adapter.restore?.({ ...snapshot, style, behaviour, camera });
    twin.fitBounds(bounds, { padding: 6, maxZoom: 17, animate: false });
    await adapter.settle?.();
    return await use(twin);
  } finally {
    twin.remove();
    container.remove();
  }
}

/** A PNG, as a data URL. */
export function insetPicture(snapshot: MapSnapshot, inset: Annotation): Promise<string> {
  const [width, height] = insetSize(inset);
  return withInsetMap(snapshot, inset, (twin) => {
    const canvas = Object.assign(document.createElement("canvas"), {
      width: width * RATIO,
      height: height * RATIO,
    });
    const context = canvas.getContext("2d");
    if (context) context.fillStyle = themeOf(snapshot.style).backdrop;
    context?.fillRect(0, 0, canvas.width, canvas.height);
    // The drawing buffer is only readable in the tick in which it was drawn.
    twin.redraw();
    context?.drawImage(twin.getCanvas(), 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL();
  });
}
