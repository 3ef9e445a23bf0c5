/** Keeps labels out of parts of the screen, for which MapLibre has no call. */

import { once } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import { checked } from "./check.ts";

type Placing = MapLibre["style"]["pauseablePlacement"];

export interface Obstacles {
  /** The ids of the layers that give way. */
  layers: string[];
  /** Left, top, right and bottom, in pixels. */
  boxes: Bounds[];
}

/** The grid of collisions starts this far outside the screen. */
const PADDING = 100;

const overlaps = (one: Bounds, [left, top, right, bottom]: Bounds): boolean =>
  one[0] < right && one[2] > left && one[1] < bottom && one[3] > top;

function obstruct({ placement }: Placing, obstacles: () => Obstacles): void {
  const { grid } = checked("Placement", placement).collisionIndex;
  const [partsOf, hitTest] = [placement.getBucketParts.bind(placement), grid.hitTest.bind(grid)];
  let boxes: Bounds[] = [];
  placement.getBucketParts = (parts, layer, ...rest) => {
    boxes = obstacles().layers.includes(layer.id) ? obstacles().boxes : [];
    partsOf(parts, layer, ...rest);
  };
  grid.hitTest = (left, top, right, bottom, ...rest) => {
    const label = [left, top, right, bottom].map((side) => side - PADDING) as Bounds;
    return boxes.some((box) => overlaps(label, box)) || hitTest(left, top, right, bottom, ...rest);
  };
}

/** Holds for the map's present style object. `obstaclesNow` is asked each time that labels are placed. */
export function keepLabelsFrom(map: MapLibre, obstaclesNow: () => Obstacles): void {
  if (!map.style) return;
  let placing = map.style.pauseablePlacement;
  Object.defineProperty(map.style, "pauseablePlacement", {
    configurable: true,
    get: () => placing,
    set(next: Placing) {
      placing = next;
      if (next) obstruct(next, once(obstaclesNow));
    },
  });
  map.triggerRepaint();
}
