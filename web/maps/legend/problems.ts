/** What a map shows by data and its legend does not explain. No I/O. */

import type { Fact } from "../../library/runtime/facts.ts";
import type { Style } from "../adapter/style.ts";
import { fact } from "../codes.ts";
import type { Facts } from "./column-facts.ts";
import { keyedLayers } from "./derive.ts";
import { columnsOf, scalesState } from "./expression.ts";
import { MOST_ROWS } from "./legend.ts";

/** What a reader takes for a value. Labels, offsets and sort keys speak for themselves. */
const TELLING =
  /^(?!text-halo|icon-halo).*-(color|pattern)$|^(circle-radius|line-width|fill-extrusion-height|icon-image|icon-size)$/;

export function problemsOf(style: Style, zoom: number, facts: Facts): Fact[] {
  return keyedLayers(style, zoom, facts).flatMap(({ layer, options, legends, explained }) => {
    const values = { ...layer.layout, ...layer.paint };
    const keyed = explained.flatMap((property) => columnsOf(values[property]));
    const name = JSON.stringify(layer.id);
    const problems = Object.entries(values).flatMap(([property, value]) => {
      const isLeftOut = options?.sizes === false && /radius|width|size|height/.test(property);
      if (!TELLING.test(property) || isLeftOut) return [];
      const left = columnsOf(value).filter((column) => !keyed.includes(column));
      if (left.length === 0 && !scalesState(value)) return [];
      const what = left.map((column) => JSON.stringify(column)).join(", ") || "feature state";
      return fact("legend-incomplete", { property, layer: name, what });
    });
    const long = legends.find(({ rows, grid }) => !grid && rows.length > MOST_ROWS);
    if (!long) return problems;
    const counts = { shown: MOST_ROWS - 1, count: String(long.rows.length) };
    return [...problems, fact("legend-too-long", { ...counts, layer: name })];
  });
}
