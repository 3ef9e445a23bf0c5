/** What is hard to read on the map: on request, and where a run has caused it. It loads on first use. */

import { groupBy, minBy } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import type { Fact } from "../../library/runtime/facts.ts";
import type { Style } from "../adapter/style.ts";
import { roleColors } from "../basemap/recolor.ts";
import { fact } from "../codes.ts";
import { rgbaOf } from "../colors/perception.ts";
import { mostOf } from "../colors/results.ts";
import { tablesOf } from "../datasets/source-tables.ts";
import type { MapParts } from "../parts.ts";
import { styleOf } from "../style/live.ts";
import { type Merging, mergingClasses } from "./classes.ts";
import { type Reading, readLabels } from "./labels.ts";
import { hasText, suspectsOf, UNREADABLE } from "./suspects.ts";

/** WCAG's least for any text. Maps set lesser names fainter than its 4.5 on purpose. */
const FAINT = 3;
/** Of a layer's labels. On any busy map a few happen to cross something of their own colour. */
const LEAST_SHARE = 0.1;
const MOST_NAMED = 4;

type Faint = Reading & { count: number; of: number };

export type Finding = { message: string } & (
  | ({ kind: "contrast" } & Faint)
  | ({ kind: "color-blindness" } & Merging)
  | { kind: "unchecked" }
);

/** For each layer that has enough labels under `limit`, its worst. */
function faintLayers(readings: Reading[], limit: number): Faint[] {
  return Object.values(groupBy(readings, ({ layer }) => layer)).flatMap((all) => {
    const faint = all.filter(({ contrast }) => contrast < limit);
    const worst = minBy(faint, ({ contrast }) => contrast);
    if (!worst || faint.length < all.length * LEAST_SHARE) return [];
    const contrast = Math.floor(worst.contrast * 10) / 10;
    return { ...worst, contrast, count: faint.length, of: all.length };
  });
}

export async function audit({ adapted, data }: MapParts): Promise<Finding[]> {
  await adapted.adapter.settle?.();
  const map = adapted.object;
  const style = styleOf(map);
  const ids = style.layers.filter(hasText).map(({ id }) => id);
  const land = rgbaOf(roleColors(style).land ?? "white");
  const faint = faintLayers(readLabels(map, style, ids), FAINT).map((found): Finding => {
    const { layer, count, of, contrast, color, ground, opacity } = found;
    const ink = opacity < 1 ? `${color} with a text-opacity of ${opacity}` : color;
    const message = `${count} of ${of} labels of "${layer}" are faint: at worst ${ink} on ${ground}, a contrast of ${contrast} where ${FAINT} is the least.`;
    return { kind: "contrast", ...found, message };
  });
  const merging = mergingClasses(style, map.getZoom(), tablesOf(map, data).facts, land).map(
    (found): Finding => {
      const pairs = found.pairs.map((pair) => pair.map((it) => `"${it}"`).join(" and "));
      const message = `With ${found.vision}, these look alike in "${found.layer}": ${pairs.join("; ")}.`;
      return { kind: "color-blindness", ...found, message };
    },
  );
  const isWhole =
    map.areTilesLoaded() && !adapted.troubles().some(({ code }) => code === "source-failed");
  const message = "Some tiles have not loaded, so their labels were not measured.";
  return [...faint, ...merging, ...(isWhole ? [] : [{ kind: "unchecked" as const, message }])];
}

/** The labels that a change from `before` to `after`, which the map now shows, has made unreadable. */
export function labelProblems(map: MapLibre, before: Style, after: Style): Fact[] {
  // A label that is fading with the zoom is faint by the style's design, and not by this change.
  const paints = new Map(after.layers.map(({ id, paint }) => [id, paint]));
  const readings = readLabels(map, after, suspectsOf(before, after)).filter(
    ({ layer, opacity }) => opacity > mostOf(paints.get(layer)?.["text-opacity"], 1) - 0.01,
  );
  const lost = faintLayers(readings, UNREADABLE);
  return lost.slice(0, MOST_NAMED).map((found) => fact("labels-unreadable", { ...found }));
}
