/** Keeps a basemap's labels readable when their colours, or those under them, change. No I/O. */

import { uniqBy } from "es-toolkit";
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
import type { Recoloring } from "./recolor-options.ts";
import { type Part, type Sorted, sortedLayers, wordsIn } from "./roles.ts";

/** WCAG's level for small text, on its own ground; and a lower one for what a label may cross. */
const [GOOD, FAIR] = [4.5, 3.3];
/** The least that hides the ground. */
const HALO_WIDTH = 1.75;

/** The land before and after a change, and the water after it. */
type Bases = Record<"oldLand" | "land" | "water", string>;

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

/** The names of lakes and rivers are often wider than those, and lie mostly on land. */
const isAtSea = ({ part, layer }: Sorted): boolean =>
  part === "waterLabels" && wordsIn([layer.id, layer.filter]).some((it) => /ocean|^sea$/i.test(it));

/** Each colour that a label may stand on, with the contrast that it needs there. */
type Grounds = [Rgba, number][];

function groundsIn(style: Style, land: string): (part: Part | undefined) => Grounds {
  const sorted = sortedLayers(style).filter(({ isCasing }) => !isCasing);
  const colorsOf = (roles: RegExp, level: number): Grounds => {
    const own = sorted.flatMap(({ role, layer }) => (roles.test(role) && groundsOf(layer)) || []);
    return uniqBy(own, String).map((color) => [over(color, rgbaOf(land)), level]);
  };
  const own: Partial<Record<Part, Grounds>> = {
    roadLabels: [...colorsOf(/roads/, GOOD), ...colorsOf(/parks|landuse|buildings/, FAIR)],
    waterLabels: colorsOf(/water/, GOOD),
  };
  const any = colorsOf(/parks|landuse|buildings|roads|water/, FAIR);
  return (part) => [[rgbaOf(land), GOOD], ...((part && own[part]) ?? any)];
}

/** The least contrast, as a share of what it should be. */
const scoreOf = (layer: Layer, grounds: Grounds): number =>
  Math.min(
    ...(inksOf(layer) ?? []).flatMap((ink) =>
      grounds.map(([ground, level]) => labelContrast(ink, ground) / level),
    ),
  );

/** The text changes first, and a halo is the second resort. A colour that was asked for stays. */
function mended(layer: Layer, grounds: Grounds, base: string, text?: string, halo?: string): Layer {
  const paint = { ...layer.paint };
  const next = { ...layer, paint };
  paint["text-color"] = mapColors(paint["text-color"] ?? "#000000", (color) =>
    color === text || rgbaOf(color)[3] === 0 ? color : readableOn(color, rgbaOf(halo ?? base)),
  );
  if (scoreOf(next, grounds) >= 1) return next;
  if (typeof paint["text-opacity"] === "number") delete paint["text-opacity"];
  const texts = colorsIn(paint["text-color"]).map(rgbaOf);
  const worst = (color: string) => Math.min(...texts.map((one) => contrast(one, rgbaOf(color))));
  const choices = [base, "#ffffff", "#000000"];
  paint["text-halo-color"] = halo ?? choices.find((color) => worst(color) >= GOOD) ?? base;
  const widened = (width: number): number => Math.max(width, HALO_WIDTH);
  paint["text-halo-width"] = mapNumbers(paint["text-halo-width"] ?? 0, widened);
  delete paint["text-halo-blur"];
  return next;
}

/**
 * A change to the whole look leaves every label readable. A change to one role mends only the
 * labels that it has made worse.
 */
export function mendLabels(before: Style, after: Style, bases: Bases, asked: Recoloring) {
  const [olds, news] = [groundsIn(before, bases.oldLand), groundsIn(after, bases.land)];
  const isWhole = asked.land || asked.labels || asked.muted || asked.dark !== undefined;
  const layers = sortedLayers(after).map((sorted, at) => {
    const { layer, role, part } = sorted;
    if (role !== "labels") return layer;
    const enough = isWhole ? 1 : Math.min(1, scoreOf(before.layers[at] ?? layer, olds(part)));
    if (scoreOf(layer, news(part)) >= enough) return layer;
    const base = cssOf(labOf(isAtSea(sorted) ? bases.water : bases.land));
    return mended(layer, news(part), base, (part && asked[part]) ?? asked.labels, asked.halos);
  });
  return { ...after, layers };
}
