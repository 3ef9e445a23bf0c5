/** Keeps a basemap's labels readable when their colours, or those under them, change. No I/O. */

import { uniq, uniqBy } from "es-toolkit";
import type { Layer, Style } from "../adapter/style.ts";
import { groundsOf, inksOf } from "../colors/layer-colors.ts";
import {
  contrast,
  cssOf,
  isDark,
  labelContrast,
  labOf,
  over,
  type Rgba,
  rgbaOf,
} from "../colors/perception.ts";
import { colorsIn, mapColors, mapNumbers } from "../colors/results.ts";
import { type Part, sortedLayers } from "./roles.ts";

/** WCAG's level for small text, on the land; and a lower one for whatever else a label may cross. */
const [GOOD, FAIR] = [4.5, 3.3];
const HALO = { width: 1.25, blur: 0.5 };

interface Bases {
  land: string;
  water: string | undefined;
}

type Asked = Partial<Record<Part | "land" | "labels" | "halos", string>> & {
  dark?: boolean;
  muted?: boolean;
};

/** The nearest colour of the same hue that reads on `ground`. */
function readableOn(color: string, ground: Rgba): string {
  if (contrast(rgbaOf(color), ground) >= GOOD) return color;
  const own = labOf(color);
  const step = isDark(ground) ? 0.01 : -0.01;
  for (let { l } = own; Math.abs(l - 0.5) < 0.52; l += step) {
    const next = cssOf({ ...own, l });
    if (contrast(rgbaOf(next), ground) >= GOOD) return next;
  }
  return color;
}

/** The colours that a kind of label stands on: its own ground first, and then what it may cross. */
function groundsIn(style: Style, { land, water }: Bases): (part: Part | undefined) => Rgba[] {
  const sorted = sortedLayers(style).filter(({ isCasing }) => !isCasing);
  const colorsOf = (roles: RegExp): Rgba[] => {
    const own = sorted.flatMap(({ role, layer }) => (roles.test(role) && groundsOf(layer)) || []);
    return uniqBy(own, String).map((color) => over(color, rgbaOf(land)));
  };
  const [dry, wet] = [colorsOf(/parks|landuse|buildings|roads/), colorsOf(/water/)];
  return (part) =>
    part === "waterLabels" && water
      ? [over(rgbaOf(water), rgbaOf(land)), rgbaOf(land)]
      : [rgbaOf(land), ...dry, ...(part === "roadLabels" ? [] : wet)];
}

/** The least contrast, as a share of what it should be. */
const scoreOf = (layer: Layer, grounds: Rgba[]): number =>
  Math.min(
    ...(inksOf(layer) ?? []).flatMap((ink) =>
      grounds.map((ground, at) => labelContrast(ink, ground) / (at === 0 ? GOOD : FAIR)),
    ),
  );

/** The text changes first, and a halo is the second resort. A colour that was asked for stays. */
function mended(layer: Layer, grounds: Rgba[], base: string, text?: string, halo?: string): Layer {
  const paint = { ...layer.paint };
  const next = { ...layer, paint };
  paint["text-color"] = mapColors(paint["text-color"] ?? "#000000", (color) =>
    color === text || rgbaOf(color)[3] === 0 ? color : readableOn(color, rgbaOf(halo ?? base)),
  );
  if (scoreOf(next, grounds) >= 1) return next;
  if (paint["text-opacity"] !== undefined)
    paint["text-opacity"] = mapNumbers(paint["text-opacity"], Math.ceil);
  const texts = colorsIn(paint["text-color"]).map(rgbaOf);
  const own = colorsIn(paint["text-halo-color"]).filter((color) => rgbaOf(color)[3] > 0);
  const worst = (color: string) => Math.min(...texts.map((one) => contrast(one, rgbaOf(color))));
  const choices = uniq([...own.map((color) => cssOf(labOf(color))), base, "#ffffff", "#000000"]);
  paint["text-halo-color"] = halo ?? choices.find((color) => worst(color) >= GOOD) ?? base;
  paint["text-halo-width"] = mapNumbers(paint["text-halo-width"] ?? 0, (width) =>
    Math.max(width, HALO.width),
  );
  if (paint["text-halo-blur"] !== undefined)
    paint["text-halo-blur"] = mapNumbers(paint["text-halo-blur"], (it) => Math.min(it, HALO.blur));
  return next;
}

/**
 * A change to the whole look leaves every label readable. A change to one role mends only the
 * labels that it has made worse.
 */
export function mendLabels(before: Style, after: Style, bases: [Bases, Bases], asked: Asked) {
  const [olds, news] = [groundsIn(before, bases[0]), groundsIn(after, bases[1])];
  const isWhole = asked.land || asked.labels || asked.muted || asked.dark !== undefined;
  const layers = sortedLayers(after).map(({ layer, role, part }, at) => {
    if (role !== "labels") return layer;
    const enough = isWhole ? 1 : Math.min(1, scoreOf(before.layers[at] ?? layer, olds(part)));
    if (scoreOf(layer, news(part)) >= enough) return layer;
    const { land, water = land } = bases[1];
    const base = cssOf(labOf(part === "waterLabels" ? water : land));
    return mended(layer, news(part), base, (part && asked[part]) ?? asked.labels, asked.halos);
  });
  return { ...after, layers };
}
