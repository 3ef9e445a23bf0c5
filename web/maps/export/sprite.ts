/** Packs the images that were added to a map into a sprite. */

import type { MapSnapshot } from "../adapter/snapshot.ts";
import type { ExportedFile } from "./html/format.ts";

const LEAST_WIDTH = 1024;

/** Each image states its own pixel ratio, so the same sheet serves both kinds of screen. */
export async function spriteFiles(
  images: MapSnapshot["images"],
  path: string,
): Promise<ExportedFile[]> {
  const all = Object.entries(images).sort(([, a], [, b]) => b.height - a.height);
  const room = Math.max(LEAST_WIDTH, ...all.map(([, { width }]) => width));
  let [x, y, bottom] = [0, 0, 0];
  const placed = all.map(([id, { width, height, options, pixels }]) => {
    if (x + width > room) [x, y] = [0, bottom];
    const entry = { x, y, width, height, ...options, pixelRatio: options.pixelRatio ?? 1 };
    [x, bottom] = [x + width, Math.max(bottom, y + height)];
    return { id, entry, pixels };
  });
  const canvas = new OffscreenCanvas(
    Math.max(...placed.map(({ entry }) => entry.x + entry.width)),
    bottom,
  );
  for (const { entry, pixels } of placed) {
    const bytes = new Uint8ClampedArray(await pixels.blob.arrayBuffer());
    canvas.getContext("2d")?.putImageData(new ImageData(bytes, entry.width), entry.x, entry.y);
  }
  const png = await canvas.convertToBlob();
  const index = new Blob([
    JSON.stringify(Object.fromEntries(placed.map(({ id, entry }) => [id, entry]))),
  ]);
  return ["", "@2x"].flatMap((suffix) => [
    { path: `${path}${suffix}.png`, blob: png },
    { path: `${path}${suffix}.json`, blob: index },
  ]);
}
