/** What goes with a drawing: labels that read on it, a projection, and a view that its legend does not cover. */

import { isEqual } from "es-toolkit";
import { builtInStyle, LOOKS } from "../basemap/built-in.ts";
import type { withOverlay } from "../overlay/adapter.ts";
import { themeOf } from "../overlay/pen.ts";
import type { MapParts } from "../parts.ts";
import { styleOf } from "../style/live.ts";
import type { Drawn } from "./draw.ts";
import { fitAround } from "./fitting.ts";
import { framing, wantsAuto } from "./projecting.ts";

export function presentDrawings(
  { adapted, data }: MapParts,
  overlay: ReturnType<typeof withOverlay>,
) {
  const map = adapted.object;
  const geo = data.geo.object as { project(name: string, options: object): Promise<unknown> };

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
    const { view } = drawn;
    strengthenLabels();
    if (wantsAuto(styleOf(map), drawn)) await geo.project("auto", { bounds: view?.bounds });
    if (!view) return;
    const sheet = { map, style: styleOf(map), facts: overlay.tables.facts };
    fitAround(sheet, { ...view, bounds: framing(map, view.bounds) });
  }

  const actions = {
    listDrawings: data.drawings.list,
    columnValues: data.drawings.values,
    ramps: data.drawings.ramps,
  };
  return { present, actions };
}
