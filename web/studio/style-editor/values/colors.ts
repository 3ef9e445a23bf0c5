/** Colours as the picker holds them. No I/O. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { cssColor } from "tabwire/maps/style";

/** Hue in degrees; saturation, value and alpha from 0 to 1. */
export interface Hsva {
  h: number;
  s: number;
  v: number;
  a: number;
}

export function toHsva(text: string): Hsva {
  const [r, g, b, a] = (Color.parse(text) ?? Color.black).rgb;
  const v = Math.max(r, g, b);
  const range = v - Math.min(r, g, b);
  const sextant = v === r ? (g - b) / range : v === g ? 2 + (b - r) / range : 4 + (r - g) / range;
  return { h: range === 0 ? 0 : (60 * sextant + 360) % 360, s: v === 0 ? 0 : range / v, v, a };
}

export function fromHsva({ h, s, v, a }: Hsva): string {
  const channel = (offset: number): number => {
    const k = (offset + h / 60) % 6;
    return v - v * s * Math.max(0, Math.min(k, 4 - k, 1));
  };
  return cssColor(channel(5), channel(3), channel(1), a);
}
