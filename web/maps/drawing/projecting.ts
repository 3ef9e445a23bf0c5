/** Chooses a drawing's projection, where the person has not. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import type { Style } from "../adapter/style.ts";
import { builtInSourceOf } from "../projections/guides.ts";
import { planeOf } from "../projections/map/projector.ts";
import { isChosen, nameIn, unprojectable } from "../projections/stored.ts";
import type { Drawn } from "./draw.ts";
import { isOnSheet } from "./options.ts";

/** Shaded areas are read by their size, so they get equal areas. */
export function wantsAuto(style: Style, { layer, chosen, isFirst, view }: Drawn): boolean {
  if (isOnSheet(chosen)) return false;
  if (isChosen(style) || builtInSourceOf(style) === undefined || unprojectable(style)[0])
    return false;
  // What was picked for other rows may have no place for these.
  if (nameIn(style) === "auto") return view !== undefined;
  const isFill = style.layers.some(({ id, type }) => id === layer && type === "fill");
  const isShaded =
    (isFill && chosen.color !== undefined) || /^(dots|spikes|arrows)$/.test(chosen.kind);
  // It moves the view, which a first call with `fit: false` forbids.
  return isShaded && (view !== undefined || !isFirst);
}

/** A map of the world, or of the United States with its insets, is shown whole. */
export function framing(map: MapLibre, bounds: Bounds): Bounds {
  const widest = { world: 200, usa: 60, region: Infinity }[planeOf(map)?.kind ?? "region"];
  return bounds[2] - bounds[0] > widest ? [-180, -90, 180, 90] : bounds;
}
