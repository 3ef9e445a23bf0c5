import type { Map as MapLibre } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";
import { markerPictures } from "../annotations/markers/pictures.ts";
import { pngOf } from "../data-url.ts";
import type { Facts } from "../legend/column-stats.ts";
import { creditsOf, drawOverlay, loadFonts, wordsOf } from "./draw.ts";
import { themeOf } from "./pen.ts";

/** A picture of a map as it is drawn now, with its overlay. */
export async function compose(
  map: MapLibre,
  style: Style,
  facts: Facts,
  { ratio, isClear = false }: { ratio: number; isClear?: boolean },
): Promise<Blob> {
  const sheet = { map, style, facts, markers: await markerPictures(map, style) };
  await loadFonts([...wordsOf(sheet), creditsOf(map, style)]);
  const { clientWidth, clientHeight } = map.getContainer();
  const [width, height] = [Math.round(clientWidth * ratio), Math.round(clientHeight * ratio)];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context || width * height === 0)
    throw new Error("The map has no size, so it has no picture.");
  context.fillStyle = map.getContainer().style.backgroundColor || themeOf(style).backdrop;
  if (!isClear) context.fillRect(0, 0, width, height);
  // The drawing buffer is only readable in the tick in which it was drawn.
  map.redraw();
  context.drawImage(map.getCanvas(), 0, 0, width, height);
  context.scale(ratio, ratio);
  drawOverlay(context, sheet);
  return pngOf(canvas);
}
