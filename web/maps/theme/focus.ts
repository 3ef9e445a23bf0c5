/** Keeps what a map is about within its frame, as that or the map's size changes. */

import type { Geometry, Position } from "geojson";
import type { Map as MapLibre } from "maplibre-gl";
import { pathsOf } from "../../tables/columns/geometry.ts";
import type { Pair } from "../geojson.ts";
import { type Insets, NO_INSETS } from "./frame.ts";

/** The part of a view that must stay in sight. */
export interface Focus {
  center: Pair;
  zoom: number;
  /** In pixels at that zoom. */
  size: Pair;
  /** The share of the frame that the data span, if it is they, whole. Otherwise it is the whole view. */
  fills?: number;
}

/** Room for an outline, a circle or a label at the edge. */
const EDGE = 20;
const MOST_POSITIONS = 40_000;
/** Data that span less of the frame were given their surroundings on purpose. */
export const FILLED = 0.8;

const insetsIn = (map: MapLibre): Insets => ({ ...NO_INSETS, ...map.getPadding() }) as Insets;

function roomIn(map: MapLibre, { top, right, bottom, left }: Insets): Pair {
  const { clientWidth, clientHeight } = map.getContainer();
  return [clientWidth - left - right, clientHeight - top - bottom];
}

export const wholeView = (map: MapLibre): Focus => ({
  center: map.getCenter().toArray(),
  zoom: map.getZoom(),
  size: roomIn(map, insetsIn(map)),
});

/** Nothing where the frame cuts a shape, or shows none. What is wholly out of sight does not count. */
export function focusOn(map: MapLibre, shapes: Geometry[], beside: Geometry[]): Focus | undefined {
  if (map.getPitch() > 0 || map.getProjection()?.type === "globe") return undefined;
  const { top, left } = insetsIn(map);
  const [width, height] = roomIn(map, insetsIn(map));
  const own = shapes.flatMap(pathsOf);
  const paths = [...own, ...beside.flatMap(pathsOf)];
  const step = Math.ceil(paths.reduce((sum, path) => sum + path.length, 0) / MOST_POSITIONS);
  const { lng: middle } = map.getCenter();
  const pointOf = ([lon = 0, lat = 0]: Position) =>
    map.project([lon - 360 * Math.round((lon - middle) / 360), lat]);
  let [west, north, east, south] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [index, path] of paths.entries()) {
    const points = path.filter((_, at) => at % step === 0 || at === path.length - 1).map(pointOf);
    const seen = points.filter(
      ({ x, y }) => x >= left && x <= left + width && y >= top && y <= top + height,
    );
    if (seen.length < points.length) {
      if (seen.length > 0 && index < own.length) return undefined;
      continue;
    }
    for (const { x, y } of seen) {
      [west, east] = [Math.min(west, x), Math.max(east, x)];
      [north, south] = [Math.min(north, y), Math.max(south, y)];
    }
  }
  if (!(east > west || south > north)) return undefined;
  const center = map.unproject([(west + east) / 2, (north + south) / 2]).toArray();
  const size: Pair = [east - west, south - north];
  const fills = Math.max(size[0] / (width - 2 * EDGE), size[1] / (height - 2 * EDGE));
  return { center, zoom: map.getZoom(), size, fills };
}

/** By how much the focus can grow within these insets. */
export function scaleFor(map: MapLibre, { size, fills }: Focus, insets = insetsIn(map)): number {
  const [width, height] = roomIn(map, insets);
  const edges = fills === undefined ? 0 : 2 * Math.min(EDGE, width / 20, height / 20);
  return Math.min((width - edges) / size[0], (height - edges) / size[1]);
}

export function showFocus(map: MapLibre, focus: Focus, padding = insetsIn(map)): void {
  const closer = Math.log2(scaleFor(map, focus, padding));
  if (Number.isFinite(closer))
    map.jumpTo({ center: focus.center, zoom: focus.zoom + closer, padding });
}
