/** The colours that a layer may put on the map, going by its paint alone. No I/O. */

import { isHidden, type Layer } from "../adapter/style.ts";
import { type Ink, type Rgba, rgbaOf } from "./perception.ts";
import { colorsIn, mostOf } from "./results.ts";

/** Each pairing of its text colours with its halos. Undefined where a colour comes from the data. */
export function inksOf({ paint = {} }: Layer): Ink[] | undefined {
  const texts = colorsIn(paint["text-color"] ?? "black").map(rgbaOf);
  const halos = colorsIn(paint["text-halo-color"] ?? "transparent").map(rgbaOf);
  if (texts.length === 0 || halos.length === 0) return undefined;
  const sizes = {
    width: mostOf(paint["text-halo-width"], 0),
    blur: mostOf(paint["text-halo-blur"], 0),
    opacity: mostOf(paint["text-opacity"], 1),
  };
  // Text that is wholly clear is hidden on purpose.
  const seen = texts.filter((text) => text[3] * sizes.opacity > 0);
  return seen.flatMap((text) => halos.map((halo) => ({ text, halo, ...sizes })));
}

/** What it may lay under a label, at its fullest. Undefined for pictures, and for colours from data. */
export function groundsOf(layer: Layer): Rgba[] | undefined {
  const { type, paint = {} } = layer;
  if (type === "symbol" || isHidden(layer)) return [];
  if (!/^(background|fill|line|circle)/.test(type) || paint[`${type}-pattern`]) return undefined;
  const opacity = mostOf(paint[`${type}-opacity`], 1);
  const colors = colorsIn(paint[`${type}-color`] ?? "black").map(rgbaOf);
  if (colors.length === 0) return undefined;
  return colors.map(([red, green, blue, alpha]) => [red, green, blue, alpha * opacity]);
}
