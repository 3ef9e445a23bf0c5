/** The charts of this page's map, by annotation. Like fonts, they are loaded before a canvas draws. */

import { loadImage, svgAddress } from "../images.ts";
import type { Box, Pen } from "../overlay/pen.ts";

export const chartPictures = new Map<string, { svg: string; image: HTMLImageElement }>();

export async function loadChart(id: string, svg: string): Promise<void> {
  chartPictures.set(id, { svg, image: await loadImage(svgAddress(svg)) });
}

/** It shrinks to leave room for the map. */
export function chartBox(pen: Pen, id: string, [across, down]: [number, number]): Box | undefined {
  const { image } = chartPictures.get(id) ?? {};
  if (!image) return undefined;
  const fitting = Math.min(1, (across * 0.7) / image.width, (down * 0.6) / image.height);
  const [width, height] = [image.width * fitting, image.height * fitting];
  return pen.card(
    { width, height, draw: (x, y) => pen.context.drawImage(image, x, y, width, height) },
    8,
    8,
  );
}
