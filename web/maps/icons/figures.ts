/** Spikes and arrows: an icon for each length in pixels, since a scaled one would grow wider too. No I/O. */

import { range } from "es-toolkit";
import { isInRing } from "../../tables/geometry/rings.ts";
import type { Pair } from "../geojson.ts";

export type Figure = "spike" | "arrow";

export const LONGEST = 90;
/** Around the outline, for a halo. */
export const BORDER = 3;
const [RATIO, WIDTH] = [3, 8];

export const prefixOf = (figure: Figure): string => `tabwire-${figure}-`;

export function figureNamed(name: unknown): { figure: Figure; length: number } | undefined {
  const [, figure, length] = /^tabwire-(spike|arrow)-(\d{0,2})$/.exec(String(name)) ?? [];
  return figure ? { figure: figure as Figure, length: Number(length) } : undefined;
}

/** A closed path that stands on [0, 0], and points up the screen. */
export function outlineOf(figure: Figure, length: number): Pair[] {
  const tall = Math.max(length, 0.8);
  const head = Math.min(7, tall * 0.7);
  const side: Pair[] =
    figure === "spike"
      ? [[Math.min(3.5, 1 + tall / 5), 0]]
      : [
          [0.8, 0],
          [0.8, head - tall],
          [Math.max(1.2, head * 0.48), head - tall],
        ];
  const other = side.map(([x, y]): Pair => [-x, y]).reverse();
  return [...side, [0, -tall], ...other, ...side.slice(0, 1)];
}

function distanceTo([x, y]: Pair, path: Pair[]): number {
  const each = path.slice(1).map(([x2, y2], at) => {
    const [x1, y1] = path[at] as Pair;
    const [dx, dy] = [x2 - x1, y2 - y1];
    const along = Math.max(0, Math.min(1, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy)));
    return Math.hypot(x - x1 - along * dx, y - y1 - along * dy);
  });
  return Math.min(...each);
}

/** As a distance field, which MapLibre tints. Its foot is `BORDER` above its lower edge. */
export function figureImage(name: string) {
  const { figure, length = 0 } = figureNamed(name) ?? {};
  if (!figure) return undefined;
  const outline = outlineOf(figure, length);
  const [width, height] = [(WIDTH + 2 * BORDER) * RATIO, (length + 2 * BORDER) * RATIO];
  const data = new Uint8ClampedArray(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [(at % width) + 0.5 - width / 2, Math.floor(at / width) + 0.5 - height];
    const point: Pair = [x / RATIO, y / RATIO + BORDER];
    const outside = distanceTo(point, outline) * (isInRing(point, outline) ? -1 : 1);
    data[at * 4 + 3] = 255 * (0.75 - outside / 8);
  }
  return { width, height, data, options: { sdf: true, pixelRatio: RATIO } };
}

/** All that some layers may ask for, as a snapshot keeps images. A file cannot make them on demand. */
export function figuresFor(layers: unknown) {
  const written = JSON.stringify(layers);
  const names = (["spike", "arrow"] as const)
    .map(prefixOf)
    .filter((prefix) => written.includes(prefix))
    .flatMap((prefix) => range(LONGEST + 1).map((length) => prefix + length));
  const images = names.flatMap((asset) => {
    const { data, ...image } = figureImage(asset) as NonNullable<ReturnType<typeof figureImage>>;
    return [[asset, { ...image, pixels: { asset, blob: new Blob([data]) } }] as const];
  });
  return Object.fromEntries(images);
}
