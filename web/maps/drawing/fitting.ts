/** Brings rows into the part of the map that the legend, titles and charts leave free. */

import { maxBy } from "es-toolkit";
import { createContext } from "../images.ts";
import { drawOverlay } from "../overlay/draw.ts";
import type { Sheet } from "../overlay/sheet.ts";
import type { Drawn } from "./draw.ts";

const EDGE = 22;
const GAP = 10;
/** Near enough for a few streets. A single place has no size to fit, and is shown with its town. */
const NEAREST_ZOOM = 16;
const PLACE_ZOOM = 11;
/** A view that would lose more zoom than this keeps its size, and the box lies on some rows. */
const DEAREST = 1;

type Padding = Record<"top" | "right" | "bottom" | "left", number>;

export function fitAround(
  sheet: Sheet,
  { bounds, positions }: NonNullable<Drawn["view"]>,
  tighten: (maxZoom: number) => void,
): void {
  const { map } = sheet;
  const { top = 0, right = 0, bottom = 0, left = 0 } = map.getPadding();
  const { clientWidth, clientHeight } = map.getContainer();
  const [width, height] = [clientWidth - left - right, clientHeight - top - bottom];
  const maxZoom = bounds[0] === bounds[2] && bounds[1] === bounds[3] ? PLACE_ZOOM : NEAREST_ZOOM;
  const zoomWith = (padding: Padding): number => {
    const [across, down] = [padding.left + padding.right, padding.top + padding.bottom];
    if (across > width * 0.7 || down > height * 0.7) return -Infinity;
    map.fitBounds(bounds, { padding, maxZoom, animate: false });
    return map.getZoom();
  };
  let padding: Padding = { top: EDGE, right: EDGE, bottom: EDGE, left: EDGE };
  const best = zoomWith(padding);
  tighten(maxZoom);
  const boxes = drawOverlay(createContext(), sheet).filter(({ field }) => field === "place");
  for (const { x, y, width: across, height: down } of boxes) {
    const isCovered = positions.some((position) => {
      const point = map.project(position);
      return point.x > x && point.x < x + across && point.y > y && point.y < y + down;
    });
    if (!isCovered) continue;
    const strips = {
      ...{ left: x + across - left, right: width + left - x },
      ...{ top: y + down - top, bottom: height + top - y },
    };
    const choices = Object.entries(strips).map(([side, size]) => {
      const wider = { ...padding, [side]: Math.max(size + GAP, padding[side as keyof Padding]) };
      return { wider, zoom: zoomWith(wider) };
    });
    const choice = maxBy(choices, ({ zoom }) => zoom);
    if (choice && choice.zoom > best - DEAREST) padding = choice.wider;
    zoomWith(padding);
  }
}
