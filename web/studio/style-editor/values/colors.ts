/** Reads and writes colours. No I/O. */

import { Color } from "@maplibre/maplibre-gl-style-spec";

/** Hue in degrees; saturation, value and alpha from 0 to 1. */
export interface Hsva {
  h: number;
  s: number;
  v: number;
  a: number;
}

function written(red: number, green: number, blue: number, alpha: number): string {
  const bytes = [red, green, blue].map((share) => Math.round(share * 255));
  const a = Number(alpha.toFixed(3));
  if (a < 1) return `rgba(${bytes.join(", ")}, ${a})`;
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** One spelling for each colour. It is made from numbers, so it is safe to put into CSS. */
export function canonical(value: unknown): string | undefined {
  const isCall = Array.isArray(value) && (value[0] === "rgb" || value[0] === "rgba");
  const isConstant = isCall && value.slice(1).every((part) => typeof part === "number");
  const text = isConstant ? `rgba(${value.slice(1)})` : value;
  const color = typeof text === "string" ? Color.parse(text) : undefined;
  return color && written(...color.rgb);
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
  return written(channel(5), channel(3), channel(1), a);
}
