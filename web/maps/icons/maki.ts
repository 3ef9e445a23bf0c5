/** Gives a map the Maki icon of any name that a data layer asks for. */

import type { Map as MapLibre } from "maplibre-gl";
import { isDataLayer } from "../adapter/style.ts";
import { fetchAsset } from "../assets.ts";
import { recent } from "../cache.ts";
import { loadImage, svgAddress } from "../images.ts";
import { imageResolverOf } from "../internals/start-up.ts";
import { styleOf } from "../style/live.ts";
import { toDistanceField } from "./distance-field.ts";
import { figureImage } from "./figures.ts";

const RATIO = 4;
const ICON = 15 * RATIO;
/** Room for a halo. */
const BORDER = 3 * RATIO;

const files = recent<Promise<Record<string, string>>>();

async function addIcon(map: MapLibre, name: string): Promise<void> {
  const icons = await files("maki.json", async () =>
    new Response(await fetchAsset("maki.json")).json(),
  );
  if (!Object.hasOwn(icons, name)) return;
  const image = await loadImage(svgAddress(icons[name] ?? ""));
  const size = ICON + 2 * BORDER;
  const context = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
  if (!context || map.hasImage(name)) return;
  context.drawImage(image, BORDER, BORDER, ICON, ICON);
  const pixels = context.getImageData(0, 0, size, size);
  toDistanceField(pixels.data, size, RATIO);
  map.addImage(name, pixels, { sdf: true, pixelRatio: RATIO });
}

/** A basemap's missing icons stay missing: standing in for them would change someone's style. */
export function offerMaki(map: MapLibre): void {
  const own = imageResolverOf(map);
  map.setMissingStyleImageResolver(async (name) => {
    await own?.(name);
    const figure = figureImage(name);
    if (figure && !map.hasImage(name)) map.addImage(name, figure, figure.options);
    if (figure) return;
    const style = styleOf(map);
    const isWanted = style.layers.some((layer) => {
      const icon = layer.layout?.["icon-image"];
      if (icon === name && !style.sprite) return true;
      return icon !== undefined && isDataLayer(layer, style);
    });
    if (isWanted) await addIcon(map, name);
  });
}
