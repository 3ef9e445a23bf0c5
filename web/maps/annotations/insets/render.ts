/** Draws an inset, on a small map of its own. */

import type { Map as MapLibre } from "maplibre-gl";
import type { MapSnapshot } from "../../adapter/snapshot.ts";
import { captureMap } from "../../images.ts";
import { withOffscreenMap } from "../../offscreen-map.ts";
import { themeOf } from "../../overlay/pen.ts";
import type { Annotation } from "../../overlay/settings.ts";
import { autoPlane } from "../../projections/plane/auto.ts";
import { eastward, WORLD } from "../../projections/plane/plane.ts";
import { planeSpecOf, withStored } from "../../projections/stored.ts";
import { insetSize } from "./box.ts";

/** Enough for print, since the same picture goes into every PNG. */
const RATIO = 4;
/** In degrees of latitude. Over less, Mercator is as true as any projection, and is ready at once. */
const SMALL = 8;

export async function withInsetMap<Result>(
  snapshot: MapSnapshot,
  inset: Annotation,
  use: (copy: MapLibre) => Result | Promise<Result>,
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

  const size = { width, height, ratio: RATIO };
  return withOffscreenMap({ ...snapshot, style, behaviour, camera }, size, async (copy, settle) => {
    copy.fitBounds(bounds, { padding: 6, maxZoom: 17, animate: false });
    await settle();
    return use(copy);
  });
}

/** Out of 255. The seams between tiles differ by less. */
const UNSEEN = 6;

/** `address` is a PNG, as a data URL. */
export function insetPicture(snapshot: MapSnapshot, inset: Annotation) {
  const [[width, height], { backdrop }] = [insetSize(inset), themeOf(snapshot.style)];
  return withInsetMap(snapshot, inset, (copy) => {
    const context = captureMap(copy, width * RATIO, height * RATIO, backdrop);
    const { data } = context.getImageData(0, 0, width * RATIO, height * RATIO);
    const isBlank = data.every((byte, at) => Math.abs(byte - (data[at % 4] ?? 0)) <= UNSEEN);
    return { address: context.canvas.toDataURL(), isBlank };
  });
}
