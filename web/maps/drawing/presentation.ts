/** What goes with a drawing's layers: a legend, tooltips, and a view that they do not cover. */

import { isEqual } from "es-toolkit";
import { builtInStyle, LOOKS } from "../basemap/built-in.ts";
import type { withOverlay } from "../overlay/adapter.ts";
import { themeOf } from "../overlay/pen.ts";
import { settingsOf } from "../overlay/settings.ts";
import type { MapParts } from "../parts.ts";
import { styleOf } from "../style/live.ts";
import type { Drawn } from "./draw.ts";
import { fitAround } from "./fitting.ts";
import { framing, wantsAuto } from "./projecting.ts";

const COMPACT_FROM = 100_000;

export function presentDrawings(
  { adapted, data }: MapParts,
  overlay: ReturnType<typeof withOverlay>,
) {
  const map = adapted.object;
  const geo = data.geo.object as Record<
    "draw" | "project",
    (name: string, options: object) => Promise<unknown>
  >;
  const { legend, tooltips } = overlay.objects;

  /** The built-in names are pale, for bare land. Those that nobody has restyled must now read on any fill. */
  function strengthenLabels(): void {
    const style = styleOf(map);
    const pale = LOOKS.flatMap((look) => builtInStyle(look).layers).filter(
      ({ type }) => type === "symbol",
    );
    for (const { id, paint } of style.layers) {
      if (!pale.some((one) => one.id === id && isEqual(one.paint, paint))) continue;
      const { ink, halo } = themeOf(style);
      map.setPaintProperty(id, "text-color", ink).setPaintProperty(id, "text-halo-color", halo);
      map.setPaintProperty(id, "text-halo-width", 1.5);
    }
  }

  async function present(drawn: Drawn): Promise<void> {
    const { layer, chosen, earlier, largest, view } = drawn;
    const settings = settingsOf(styleOf(map));
    // What was worded by hand stays, until the drawing shows something else.
    const isNew = (name: keyof Drawn["chosen"], lists: { layer: string }[]): boolean =>
      !lists.some((one) => one.layer === layer) ||
      String(earlier?.chosen[name]) !== String(chosen[name]);
    if (
      ["title", "sizeTitle", "color", "size"].some((it) => isNew(it as "title", settings.legends))
    ) {
      const format = largest >= COMPACT_FROM ? "compact" : null;
      const { title, sizeTitle = null } = chosen;
      legend.set(layer, { title, sizeTitle, format, unit: null } as object);
    }
    if (isNew("tooltip", settings.tooltips)) tooltips.set(layer, chosen.tooltip);
    strengthenLabels();
    if (wantsAuto(styleOf(map), drawn)) await geo.project("auto", { bounds: view?.bounds });
    if (!view) return;
    const sheet = { map, style: styleOf(map), facts: overlay.tables.facts };
    fitAround(sheet, { ...view, bounds: framing(map, view.bounds) });
  }

  /** Colours follow a correction by themselves, but sizes and the choice of a column do not. */
  async function redraw(dataset: string): Promise<void> {
    for (const drawing of data.drawings.list()) {
      // One that cannot be drawn any more stays as it is, and its layers show what is amiss.
      if (drawing.dataset === dataset) await geo.draw(dataset, { id: drawing.id }).catch(() => {});
    }
  }

  const actions = {
    listDrawings: data.drawings.list,
    placings: data.drawings.placings,
    columnValues: data.drawings.values,
    ramps: data.drawings.ramps,
  };
  return { present, redraw, actions };
}
