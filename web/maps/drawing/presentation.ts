/** What goes with a drawing: labels that read on it, a projection, and a view that its legend does not cover. */

import { withPlainWater, withStrongLabels } from "../basemap/edits.ts";
import { colorsIn } from "../colors/results.ts";
import type { withOverlay } from "../overlay/adapter.ts";
import type { MapParts } from "../parts.ts";
import { followStyle } from "../projections/map/projector.ts";
import { setStyle, styleOf } from "../style/live.ts";
import { isFramed } from "../theme/options.ts";
import type { Drawn } from "./draw.ts";
import { fitAround } from "./fitting.ts";
import { framing, wantsAuto } from "./projecting.ts";
import { specificationsIn } from "./stored.ts";

export function presentDrawings(
  { adapted, data }: MapParts,
  overlay: ReturnType<typeof withOverlay>,
) {
  const map = adapted.object;
  const geo = data.geo.object as { project(name: string, options: object): Promise<unknown> };

  async function present(drawn: Drawn): Promise<void> {
    const { view } = drawn;
    setStyle(map, withStrongLabels(styleOf(map)));
    // A sheet that comes or goes takes the map out of its projection, or back.
    await followStyle(map, styleOf(map));
    const isAlone = Object.keys(specificationsIn(styleOf(map))).length === 1;
    if (view && drawn.isFirst && isAlone) overlay.frame.startNewMap();
    const style = styleOf(map);
    const fills = colorsIn(
      style.layers.find(({ id }) => id === drawn.layer)?.paint?.["fill-color"],
    );
    if (isFramed(style) && fills.length > 1) setStyle(map, withPlainWater(style, fills));
    overlay.frame.reframe(!view);
    if (wantsAuto(styleOf(map), drawn)) await geo.project("auto", { bounds: view?.bounds });
    if (!view) return;
    const sheet = { map, style: styleOf(map), facts: overlay.tables.facts };
    fitAround(sheet, { ...view, bounds: framing(map, view.bounds) }, overlay.frame.tighten);
  }

  const actions = {
    listDrawings: data.drawings.list,
    columnValues: data.drawings.values,
    ramps: data.drawings.ramps,
  };
  return { present, actions };
}
