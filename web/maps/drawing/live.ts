/** Changes the drawings of a live map, where nothing has to be computed. */

import { mapValues, omit, pickBy } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import { equal } from "../../library/runtime/compare.ts";
import type { Style } from "../adapter/style.ts";
import { settingsOf } from "../overlay/settings.ts";
import { setStyle, styleOf } from "../style/live.ts";
import { datasetIdOf } from "../tiles/url.ts";
import { stateAt, UNTIL } from "../timeline/time.ts";
import { arrange } from "./arrange.ts";
import { withEditsIn } from "./edits.ts";
import { type Specifications, specificationsIn, tagOf, writeSpecifications } from "./stored.ts";

const printOf = ({ layers, metadata, sources }: Style) => [
  ...[layers, metadata],
  mapValues(sources, datasetIdOf),
];

/** Changes the style as it is by now, since code may have gone on while a table was joined. */
export function restyle(map: MapLibre, change: (style: Style) => void): void {
  const style = styleOf(map);
  const before = structuredClone(printOf(style));
  change(style);
  if (equal(before, printOf(style))) return;
  setStyle(map, style);
  const { timeline } = settingsOf(style);
  const state = timeline?.periods ? stateAt(timeline, map.getGlobalState()[UNTIL] ?? null) : {};
  for (const [name, value] of Object.entries(state)) map.setGlobalStateProperty(name, value);
}

/**
 * Takes the hand edits into the specifications. A drawing ends with the last of its layers.
 * `known` stands in where code has replaced the style's metadata.
 */
export function noteEdits(style: Style, known: Specifications = {}): void {
  const shown = pickBy(known, ({ computed }) => computed?.shows !== undefined) as Specifications;
  for (const [id, specification] of Object.entries({ ...shown, ...specificationsIn(style) })) {
    const edited = withEditsIn(style, id, specification);
    const isGone = edited.computed?.shows && !style.layers.some((it) => tagOf(it).id === id);
    if (isGone) writeSpecifications(style, omit(specificationsIn(style), [id]));
    else if (edited.computed) arrange(style, id, edited);
  }
}

export function erase(map: MapLibre, id: string): void {
  restyle(map, (style) => {
    noteEdits(style);
    arrange(style, id);
  });
}
