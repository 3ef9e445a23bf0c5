/** New shapes from a table's own. Loaded when first used. */

import { buffer, circle, feature, featureCollection, union } from "@turf/turf";
import type { Geometry, MultiPolygon } from "geojson";
import { takeCells } from "../columns/column.ts";
import { polygonsOf } from "../columns/geometry.ts";
import { columnOf, geometryAt, type Table, tableOfGroups } from "../columns/table.ts";
import { addTo } from "../join/atlas.ts";
import { keyAt } from "../join/lists.ts";

const MOST_BUFFERS = 100_000;

export function buffered(table: Table, km: number): Table {
  if (!Number.isFinite(km) || km === 0 || Math.abs(km) > 5000) {
    throw new Error("geo.buffer(ds, km) takes a distance of up to 5,000 kilometres.");
  }
  if (table.length > MOST_BUFFERS) {
    throw new Error(
      `At most ${MOST_BUFFERS.toLocaleString("en")} rows can be buffered. For distances, join by: "nearest".`,
    );
  }
  const around = (shape: Geometry): Geometry | null =>
    (shape.type === "Point" && km > 0 ? circle(shape, km) : buffer(feature(shape), km))?.geometry ??
    null;
  const shapes = Array.from({ length: table.length }, (_, row) => {
    const shape = geometryAt(table.places, row);
    return shape && around(shape);
  });
  return { ...table, places: { kind: "shapes", shapes } };
}

/** One row for each value of `by`, with its areas merged and their `count`. */
export function dissolved(table: Table, by: string[]): Table {
  const columns = by.map((name) => columnOf(table, name));
  const byKey = new Map<string, number[]>();
  for (let row = 0; row < table.length; row++)
    addTo(byKey, JSON.stringify(keyAt(columns, row)), row);
  const groups = [...byKey.values()];
  const shapes = groups.map((group): Geometry | null => {
    const polygons = group.flatMap((row) => polygonsOf(geometryAt(table.places, row)));
    const parts = polygons.map((rings) =>
      feature<MultiPolygon>({ type: "MultiPolygon", coordinates: [rings] }),
    );
    return (parts.length > 1 ? union(featureCollection(parts)) : parts[0])?.geometry ?? null;
  });
  if (!shapes.some(Boolean))
    throw new Error("geo.dissolve merges areas, and this dataset has none.");
  const firsts = Uint32Array.from(groups, ([row = 0]) => row);
  const keys = columns.map((column) => takeCells(column, firsts));
  return tableOfGroups(groups, keys, { kind: "shapes", shapes });
}
