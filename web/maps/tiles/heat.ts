/** Heat maps of thinned points: the rows that are drawn carry the heat of those that are not. */

import { latest, normalizePropertyExpression } from "@maplibre/maplibre-gl-style-spec";
import type { Table } from "../../tables/columns/table.ts";
import type { Footprints } from "../../tables/geometry/footprints.ts";
import { type Heat, maskOf, propertiesFor, WEIGHT } from "./demand.ts";
import type { Sample } from "./thinning.ts";
import { PATCHES, patchAt, type TileId } from "./tile.ts";

const PROPERTY = "heatmap-weight";

/** A layer's weight, times the rows that a feature stands for. Undefined for an old-style function. */
export function timesRows(weight: unknown = 1): unknown {
  const rows = ["get", WEIGHT];
  if (!Array.isArray(weight)) return typeof weight === "number" ? ["*", weight, rows] : undefined;
  // The zoom may only be read at the top of an expression.
  const input = weight.findIndex((part) => part?.[0] === "zoom");
  if (input < 0)
    return JSON.stringify(weight).includes('["zoom"]') ? undefined : ["*", weight, rows];
  return weight.map((part, at) => (at > input && at % 2 === 0 ? ["*", part, rows] : part));
}

/** What each row adds to the layer. */
export function heatOf(table: Table, { filter, weight }: Heat, zoom: number): Float32Array {
  const specification = latest.paint_heatmap[PROPERTY] as never;
  const expression = normalizePropertyExpression(JSON.parse(weight), PROPERTY, specification);
  const [mask, propertiesAt] = [maskOf(table, filter, zoom), propertiesFor(table, weight)];
  const globals = { zoom };
  return new Float32Array(table.length).map((_, id) => {
    if (mask?.[id] === 0) return 0;
    const properties = propertiesAt(id);
    properties[WEIGHT] = 1;
    return Math.max(0, expression.evaluate(globals, { type: "Point", id, properties }) || 0);
  });
}

/** Sets the weights so that each patch of the tile has the heat of all its rows. */
export function withAllHeat(
  sample: Sample,
  { left, top }: Footprints,
  tile: TileId,
  heat: Float32Array,
): Sample {
  const scale = 2 ** tile.z;
  const patchOf = (row: number) => patchAt(left[row] ?? NaN, top[row] ?? NaN, scale, tile);
  const [all, drawn] = [new Float64Array(PATCHES ** 2), new Float64Array(PATCHES ** 2)];
  const hottest = new Int32Array(PATCHES ** 2).fill(-1);
  for (let row = 0; row < heat.length; row++) {
    const own = heat[row] ?? 0;
    const patch = own > 0 ? patchOf(row) : -1;
    if (patch < 0) continue;
    all[patch] = (all[patch] ?? 0) + own;
    if (own > (heat[hottest[patch] ?? -1] ?? 0)) hottest[patch] = row;
  }
  const count = (row: number): void => {
    drawn[patchOf(row)] = (drawn[patchOf(row)] ?? 0) + (heat[row] ?? 0);
  };
  sample.rows.forEach(count);
  const added = [...hottest.filter((row, patch) => row >= 0 && drawn[patch] === 0)];
  added.forEach(count);
  const rows = [...added, ...sample.rows];
  const weights = rows.map((row, at) =>
    heat[row]
      ? (all[patchOf(row)] ?? 0) / (drawn[patchOf(row)] ?? 1)
      : (sample.weights[at - added.length] ?? 0),
  );
  return { rows, weights };
}
