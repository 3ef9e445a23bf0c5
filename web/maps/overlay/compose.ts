import type { Map as MapLibre } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";
import { markerPictures } from "../annotations/markers/pictures.ts";
import { captureMap, pngOf } from "../images.ts";
import type { Facts } from "../legend/column-facts.ts";
import { creditsOf, drawOverlay, loadFonts, wordsOf } from "./draw.ts";
import { themeOf } from "./pen.ts";
import type { Sheet } from "./sheet.ts";

/** For a picture, with all loaded that its overlay draws. */
export async function sheetOf(map: MapLibre, style: Style, facts: Facts): Promise<Sheet> {
  const sheet = { map, style, facts, markers: await markerPictures(map, style) };
  await loadFonts([...wordsOf(sheet), creditsOf(map, style)], style);
  return sheet;
}

/** A picture of a map as it is drawn now, with its overlay. */
export async function compose(
  map: MapLibre,
  style: Style,
  facts: Facts,
  { ratio, isClear = false }: { ratio: number; isClear?: boolean },
): Promise<Blob> {
  const sheet = await sheetOf(map, style, facts);
  const { clientWidth, clientHeight } = map.getContainer();
  const [width, height] = [Math.round(clientWidth * ratio), Math.round(clientHeight * ratio)];
  if (width * height === 0) throw new Error("The map has no size, so it has no picture.");
  const backdrop = map.getContainer().style.backgroundColor || themeOf(style).backdrop;
  const context = captureMap(map, width, height, isClear ? undefined : backdrop);
  context.scale(ratio, ratio);
  drawOverlay(context, sheet);
  return pngOf(context.canvas);
}
