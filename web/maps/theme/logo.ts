/** The picture of the house style's logo, which must be decoded before it can be measured. */

import type { Style } from "../adapter/style.ts";
import { loadImage } from "../images.ts";
import type { Box, Pen } from "../overlay/pen.ts";
import { themeIn } from "./options.ts";

const [WIDEST, TALLEST] = [140, 32];

let loaded: HTMLImageElement | undefined;

export const logoOf = (style: Style): HTMLImageElement | undefined =>
  loaded?.src === themeIn(style)?.logo ? loaded : undefined;

export async function loadLogo(style: Style): Promise<void> {
  const { logo } = themeIn(style) ?? {};
  if (logo && !logoOf(style)) loaded = await loadImage(logo).catch(() => loaded);
}

export function logoBox({ context }: Pen, style: Style, room: number): Box | undefined {
  const image = logoOf(style);
  if (!image) return undefined;
  const scale = Math.min(Math.min(WIDEST, room) / image.width, TALLEST / image.height);
  const [width, height] = [image.width * scale, image.height * scale];
  return { width, height, draw: (x, y) => context.drawImage(image, x, y, width, height) };
}
