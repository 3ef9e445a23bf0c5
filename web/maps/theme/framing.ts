/** Gives a live map's camera the room that its frame leaves. */

import { range } from "es-toolkit";
import type { Geometry } from "geojson";
import { equal } from "../../library/runtime/compare.ts";
import type { Style } from "../adapter/style.ts";
import { isNoData, tagOf } from "../drawing/stored.ts";
import { settingsOf } from "../overlay/settings.ts";
import type { MapParts } from "../parts.ts";
import { extentOf, MOST_ROWS } from "../projections/extent.ts";
import { planeOf } from "../projections/map/projector.ts";
import { boxShape } from "../projections/plane/plane.ts";
import { styleOf } from "../style/live.ts";
import { FILLED, type Focus, focusOn, scaleFor, showFocus, wholeView } from "./focus.ts";
import { type Insets, NO_INSETS } from "./frame.ts";
import { isFramed, themeIn } from "./options.ts";

/** In pixels, around a note or a marker, for its words. */
const WORDS = [-90, 90].flatMap((x) => [-24, 24].map((y) => [x, y] as const));

/** Whether a box lies over the map, for which the view may have left room. */
function hasBoxes(style: Style): boolean {
  const { annotations, legend } = settingsOf(style);
  const { title, legend: side } = themeIn(style) ?? {};
  return (
    [title, side].includes("over") ||
    legend.place !== undefined ||
    annotations.some(
      ({ type, at, place }) => !at && (place || /^(note|chart|inset|locator)$/.test(type)),
    )
  );
}

export function createFraming({ adapted: { object: map }, data }: MapParts) {
  let applied: Insets | undefined;

  /** Where the data are, if they are all in sight. */
  function subject(): Focus | undefined {
    const style = styleOf(map);
    const { shapes, bounds } = extentOf(map, style, data);
    const beside: Geometry[] = style.layers.flatMap((layer) => {
      const { dataset } = data.describeSource(style.sources[layer.source ?? ""]) ?? {};
      const gaps = dataset && isNoData(tagOf(layer).part) && data.sample(dataset, MOST_ROWS).shapes;
      // A few areas without data are part of the subject. Many are the rest of the world.
      return gaps && gaps.length < shapes.length / 2 ? gaps : [];
    });
    // A sample may lack the outermost rows.
    if (shapes.length >= MOST_ROWS && bounds) beside.push(boxShape(bounds));
    const plane = planeOf(map);
    for (const turn of plane?.kind === "world" ? [-179.9, 179.9] : []) {
      const coordinates = range(-90, 91, 10).map((lat) => [Number(plane?.meridian) + turn, lat]);
      beside.push({ type: "LineString", coordinates });
    }
    for (const { at, from } of settingsOf(style).annotations) {
      for (const { x, y } of [at, from].flatMap((one) => (one ? map.project(one) : []))) {
        const coordinates = WORDS.map(([dx, dy]) => map.unproject([x + dx, y + dy]).toArray());
        beside.push({ type: "MultiPoint", coordinates });
      }
    }
    return focusOn(map, shapes, beside);
  }

  return {
    /** What a copy of the map at another size must show. Without a frame, it goes by the view. */
    focus(): Focus | undefined {
      const style = styleOf(map);
      if (!isFramed(style)) return undefined;
      const found = hasBoxes(style) ? undefined : subject();
      return Number(found?.fills) >= FILLED ? found : wholeView(map);
    },

    /** Comes as near as the data allow. Their bounds may span much that is empty in a projection. */
    tighten(maxZoom: number): void {
      const found = isFramed(styleOf(map)) ? subject() : undefined;
      const closer = found ? Math.log2(scaleFor(map, found)) : 0;
      if (found && closer > 0 && found.zoom + closer <= maxZoom) showFocus(map, found);
    },

    /** With `refits`, data that were all in sight stay so. Says whether the camera has changed. */
    apply(insets: Insets | undefined, refits: boolean): boolean {
      const now = { ...map.getPadding() };
      // A map that has no frame keeps any padding of its own.
      const padding = insets ?? (equal(now, applied) ? NO_INSETS : undefined);
      applied = insets;
      if (!padding || equal(padding, now)) return false;
      const found = refits ? subject() : undefined;
      const isFitted = Number(found?.fills) >= FILLED && !hasBoxes(styleOf(map));
      if (found && (isFitted || scaleFor(map, found, padding) < 1)) showFocus(map, found, padding);
      else map.setPadding(padding);
      return true;
    },
  };
}
