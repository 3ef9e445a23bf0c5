/** How colours look: how far apart they are, how text reads on them, and to colour-blind people. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import {
  convertLrgbToRgb,
  convertOklabToRgb,
  convertRgbToLrgb,
  convertRgbToOklab,
  differenceCiede2000,
  modeLab65,
  modeLrgb,
  modeRgb,
  useMode as register,
  wcagContrast,
} from "culori/fn";
import { clamp } from "es-toolkit";
import { cssColor } from "./results.ts";

for (const mode of [modeRgb, modeLrgb, modeLab65]) register(mode);

/** Red, green, blue and alpha, each from 0 to 1. */
export type Rgba = [number, number, number, number];
/** OKLab, in which equal steps look equal. Lightness goes from 0 to 1. */
export type Lab = { l: number; a: number; b: number };

export const BLACK: Rgba = [0, 0, 0, 1];
export const WHITE: Rgba = [1, 1, 1, 1];

export const rgbaOf = (color: string): Rgba => Color.parse(color)?.rgb ?? BLACK;
const culoriOf = ([r, g, b]: Rgba) => ({ mode: "rgb" as const, r, g, b });

export const labOf = (color: string): Lab => convertRgbToOklab(culoriOf(rgbaOf(color)));

/** A colour that no screen shows keeps its lightness and hue, and gives up chroma. */
export function cssOf({ l, a, b }: Lab, alpha = 1): string {
  const rgb = convertOklabToRgb({ l: clamp(l, 0, 1), a, b });
  const parts = [rgb.r, rgb.g, rgb.b];
  if (parts.some((part) => part < -0.002 || part > 1.002))
    return cssOf({ l, a: a * 0.9, b: b * 0.9 }, alpha);
  const [red = 0, green = 0, blue = 0] = parts.map((part) => clamp(part, 0, 1));
  return cssColor(red, green, blue, alpha);
}

export const distance = (one: Lab, other: Lab): number =>
  Math.hypot(one.l - other.l, one.a - other.a, one.b - other.b);

export function over(top: Rgba, ground: Rgba, opacity = 1): Rgba {
  const share = top[3] * opacity;
  const mixed = (at: 0 | 1 | 2): number => top[at] * share + ground[at] * (1 - share);
  return [mixed(0), mixed(1), mixed(2), 1];
}

/** WCAG's ratio, from 1 to 21. */
export const contrast = (text: Rgba, ground: Rgba): number =>
  wcagContrast(culoriOf(over(text, ground)), culoriOf(ground));

export const isDark = (color: Rgba): boolean => contrast(WHITE, color) > contrast(BLACK, color);

export interface Ink {
  text: Rgba;
  halo: Rgba;
  width: number;
  blur: number;
  opacity: number;
}

/**
 * Between a label's contrast on the bare ground and that on its halo. Smoothing takes most of a halo's
 * first pixel, and beside one that is thin, blurred or translucent the eye still sees the ground.
 */
export function labelContrast({ text, halo, width, blur, opacity }: Ink, ground: Rgba): number {
  const on = (around: Rgba): number => contrast(over(text, around, opacity), around);
  const share = halo[3] ** 2 * clamp((width - 0.7) / (1 + blur), 0, 1);
  return on(ground) ** (1 - share) * on(over(halo, ground, opacity)) ** share;
}

/** Machado, Oliveira and Fernandes (2009), at full severity. Each applies to linear RGB. */
export const VISIONS = {
  deuteranopia: [
    [0.367322, 0.860646, -0.227968],
    [0.280085, 0.672501, 0.047413],
    [-0.01182, 0.04294, 0.968881],
  ],
  protanopia: [
    [0.152286, 1.052583, -0.204868],
    [0.114503, 0.786281, 0.099216],
    [-0.003882, -0.048116, 1.051998],
  ],
  tritanopia: [
    [1.255528, -0.076749, -0.178779],
    [-0.078411, 0.930809, 0.147602],
    [0.004733, 0.691367, 0.3039],
  ],
} as const;

export type Vision = keyof typeof VISIONS;

/** culori has these filters too, but applies them without taking the gamma out. */
function seenWith(color: Rgba, vision: Vision | undefined) {
  if (!vision) return culoriOf(color);
  const linear = convertRgbToLrgb(culoriOf(color));
  const [r = 0, g = 0, b = 0] = VISIONS[vision].map(([red, green, blue]) =>
    clamp(red * linear.r + green * linear.g + blue * linear.b, 0, 1),
  );
  return convertLrgbToRgb({ r, g, b });
}

/** CIEDE2000, in which about 2 can just be seen side by side. */
export const difference = (one: Rgba, other: Rgba, vision?: Vision): number =>
  differenceCiede2000()(seenWith(one, vision), seenWith(other, vision));
