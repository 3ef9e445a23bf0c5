/** The lines along which areas of different groups meet, as counties of two states do. */

import type { Position } from "geojson";
import { placesFrom, polygonsOf } from "../columns/geometry.ts";
import { groupsByPlace, groupsOf } from "../columns/groups.ts";
import { columnOf, geometryAt, type Table } from "../columns/table.ts";

/** One row, or none. Neighbours must share their corners, as those of official boundaries do. */
export function bordersIn(table: Table, column: string): Table {
  const { ids } = groupsOf(columnOf(table, column));
  /** The group of each edge that has been met once. */
  const open = new Map<string, number | undefined>();
  const lines: Position[][] = [];
  for (const row of table.places ? groupsByPlace(table.places).firsts : []) {
    for (const ring of polygonsOf(geometryAt(table.places, row)).flat()) {
      const corners = ring.map(([lon, lat]) => `${lon} ${lat}`);
      for (let at = 1; at < ring.length; at++) {
        const [from = "", to = ""] = [corners[at - 1], corners[at]];
        const edge = from < to ? `${from},${to}` : `${to},${from}`;
        const other = open.get(edge);
        if (!open.delete(edge)) open.set(edge, ids[row]);
        if (other === undefined || other === ids[row]) continue;
        const [start = [], end = []] = [ring[at - 1], ring[at]];
        const line = lines.at(-1);
        if (line?.at(-1) === start) line.push(end);
        else lines.push([start, end]);
      }
    }
  }
  const shapes = lines[0] ? [{ type: "MultiLineString" as const, coordinates: lines }] : [];
  return { length: shapes.length, columns: [], places: placesFrom(shapes) };
}
