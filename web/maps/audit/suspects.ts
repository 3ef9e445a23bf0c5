/**
 * Which labels an edit may have made unreadable, going by the style alone. Measuring takes frames,
 * and this spares most runs from it. No I/O.
 */

import { pickBy } from "es-toolkit";
import { equal } from "../../library/runtime/compare.ts";
import { isDataLayer, isHidden, type Layer, type Style } from "../adapter/style.ts";
import { isShield } from "../basemap/roles.ts";
import { groundsOf, inksOf } from "../colors/layer-colors.ts";
import { BLACK, labelContrast, over, type Rgba, rgbaOf, WHITE } from "../colors/perception.ts";
import { themeOf } from "../overlay/pen.ts";

/** The contrast below which a label cannot be read at all. */
export const UNREADABLE = 1.8;
/** More new layers than this are another basemap, whose own labels are not the edit's doing. */
const MOST_NEW_LAYERS = 6;

const COLORING = /^(?!icon).*-(color|opacity|pattern|halo-\w+|brightness-\w+)$/;

export const hasText = (layer: Layer): boolean =>
  layer.type === "symbol" && Boolean(layer.layout?.["text-field"]) && !isShield(layer);

/** A picture, or a colour that comes from data, may be as light or as dark as any of these. */
const GREYS = [0, 0.25, 0.5, 0.75, 1].map((share) => over(WHITE, BLACK, share));

function mayBeLost(label: Layer, ground: Layer, backdrop: Rgba): boolean {
  const colors = groundsOf(ground)?.flatMap(([red, green, blue, alpha]): Rgba[] =>
    alpha === 0 ? [] : [[red, green, blue, 1], over([red, green, blue, alpha], backdrop)],
  );
  const inks = inksOf(label);
  return (colors ?? GREYS).some(
    (color) => inks?.some((ink) => labelContrast(ink, color) < UNREADABLE) ?? true,
  );
}

export function suspectsOf(before: Style, after: Style): string[] {
  const olds = new Map(before.layers.map((layer) => [layer.id, layer]));
  const isBasemap = (layer: Layer): boolean => !isDataLayer(layer, after);
  const added = after.layers.filter((layer) => !olds.has(layer.id) && isBasemap(layer));
  const isSwapped = added.length > MOST_NEW_LAYERS;
  const shown = after.layers.filter((layer) => !isHidden(layer));
  const isShown = new Set(shown.map(({ id }) => id));
  const gone = before.layers.filter(
    (it) => /^(fill|background|raster)$/.test(it.type) && !isHidden(it) && !isShown.has(it.id),
  );
  const looksOf = ({ paint = {} }: Layer) => pickBy(paint, (_, name) => COLORING.test(`${name}`));
  const repainted = shown.filter((layer) => {
    const old = olds.get(layer.id);
    return !old || isHidden(old) || !equal(looksOf(old), looksOf(layer));
  });
  const [was, is] = [rgbaOf(themeOf(before).backdrop), rgbaOf(themeOf(after).backdrop)];

  function isSuspect(label: Layer, at: number): boolean {
    if (!hasText(label) || (isSwapped && isBasemap(label))) return false;
    const under = shown.slice(0, at);
    if (repainted.includes(label)) return under.some((layer) => mayBeLost(label, layer, is));
    // A label that was lost on a layer already is the style's own, and not this edit's doing.
    const wasLost = (old: Layer | undefined) => old && !isHidden(old) && mayBeLost(label, old, was);
    const changed = under.filter((it) => repainted.includes(it) && !wasLost(olds.get(it.id)));
    const bared = gone.length > 0 && !gone.some(wasLost) ? under : [];
    return [...changed, ...bared].some((layer) => mayBeLost(label, layer, is));
  }
  return shown.filter(isSuspect).map(({ id }) => id);
}
