/** Images, canvases and data URLs. */

import type { Map as MapLibre } from "maplibre-gl";
import { factError } from "./codes.ts";

export function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export async function base64Of(blob: Blob): Promise<string> {
  const url = await dataUrlOf(blob);
  return url.slice(url.indexOf(",") + 1);
}

export async function pngOf(canvas: HTMLCanvasElement): Promise<Blob> {
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!blob) throw factError("picture-no-memory");
  return blob;
}

/** As a picture, an SVG can run no script and load nothing. */
export const svgAddress = (svg: string): string =>
  `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;

export async function loadImage(src: string): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

/** Of a new canvas, which is there to be read. */
export function createContext(width = 1, height = 1): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
}

/** A new canvas with the map as it is now, over `backdrop`. */
export function captureMap(map: MapLibre, width: number, height: number, backdrop = "transparent") {
  const context = Object.assign(createContext(width, height), { fillStyle: backdrop });
  context.fillRect(0, 0, width, height);
  // The drawing buffer is only readable in the tick in which it was drawn.
  map.redraw();
  context.drawImage(map.getCanvas(), 0, 0, width, height);
  return context;
}
