/** A small globe that shows where the map looks. Its drawing loads with the first one, as fonts do. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";
import type { Box, Pen } from "../overlay/pen.ts";
import { type Annotation, settingsOf } from "../overlay/settings.ts";
import type { LoadAsset } from "../projections/map/basemap.ts";
import type { globeOf } from "./globe.ts";

export const LAND = "basemap/land.geojson";
const SIZE = 104;

let drawGlobe: ReturnType<typeof globeOf> | undefined;

export const hasLocator = (style: Style | undefined): boolean =>
  settingsOf(style).annotations.some(({ type }) => type === "locator");

export async function loadLocator(style: Style, load: LoadAsset): Promise<void> {
  if (drawGlobe || !hasLocator(style)) return;
  const [{ globeOf }, land] = await Promise.all([import("./globe.ts"), load(LAND)]);
  drawGlobe = globeOf(await new Response(land).json());
}

export function locatorBox(pen: Pen, map: MapLibre, { width = SIZE, color }: Annotation): Box {
  return { width, height: width, draw: (x, y) => drawGlobe?.(pen, map, [x, y], width, color) };
}
