/** Finds the classes of a map that look alike to colour-blind people. No I/O. */

import { clamp } from "es-toolkit";
import { isDataLayer, isHidden, type Style } from "../adapter/style.ts";
import { difference, over, type Rgba, rgbaOf, VISIONS, type Vision } from "../colors/perception.ts";
import { canonical, mostOf } from "../colors/results.ts";
import type { Facts } from "../legend/column-facts.ts";
import { legendsOf } from "../legend/derive.ts";
import { KEY, settingsOf } from "../overlay/settings.ts";

/** In CIEDE2000: below this, two marks that do not touch are taken for one colour. */
const ALIKE = 6;

interface Key {
  layer: string;
  classes: { label: string; color: Rgba }[];
}

export interface Merging {
  layer: string;
  vision: Vision;
  pairs: [string, string][];
}

function keysOf(style: Style, zoom: number, facts: Facts, land: Rgba): Key[] {
  // A legend that is hidden leaves its colours on the map.
  const settings = settingsOf(style);
  const legends = settings.legends.map((legend) => ({ ...legend, hidden: false }));
  const metadata = { ...style.metadata, [KEY]: { ...settings, legend: {}, legends } };
  const keys = legendsOf({ ...style, metadata }, zoom, facts).map((legend) => {
    const { layer, ramp, rows, opacity } = legend;
    const ends = [0, -1].flatMap((at) =>
      ramp ? { label: ramp.ticks.at(at)?.label ?? "", color: ramp.colors.at(at) ?? "" } : [],
    );
    const classes = [...ends, ...rows.filter(({ size }) => size === undefined)].map(
      ({ label, color }) => ({ label, color: over(rgbaOf(color), land, opacity) }),
    );
    return { layer, classes };
  });
  // Layers of one colour each are classes too, where their marks have the same shape.
  const plain = ["fill", "line", "circle"].map((type) => {
    const classes = style.layers.flatMap((layer) => {
      const color = canonical(layer.paint?.[`${type}-color`]);
      if (!color || layer.type !== type || isHidden(layer) || !isDataLayer(layer, style)) return [];
      const opacity = mostOf(layer.paint?.[`${type}-opacity`], 1);
      return { label: layer.id, color: over(rgbaOf(color), land, opacity) };
    });
    return { layer: classes.at(-1)?.label ?? "", classes };
  });
  return [...keys, ...plain];
}

/**
 * Close steps of one ramp are close for everybody, so a pair must also lose half of its difference.
 * Opposites, such as red and green, mislead even before they are alike.
 */
export function mergingClasses(style: Style, zoom: number, facts: Facts, land: Rgba): Merging[] {
  return keysOf(style, zoom, facts, land).flatMap(({ layer, classes }) =>
    (Object.keys(VISIONS) as Vision[]).flatMap((vision) => {
      const pairs = classes.flatMap((one, at) =>
        classes.slice(at + 1).flatMap((other): [string, string][] => {
          const usual = difference(one.color, other.color);
          const limit = clamp(ALIKE, usual / 5, usual / 2);
          return difference(one.color, other.color, vision) < limit
            ? [[one.label, other.label]]
            : [];
        }),
      );
      return pairs.length > 0 ? { layer, vision, pairs } : [];
    }),
  );
}
