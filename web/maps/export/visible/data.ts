/** A source's rows as they are written into an export. Ids are left out, since no reader sees them. */

import { range } from "es-toolkit";
import type { Cell } from "../../../tables/columns/column.ts";
import type { Rows } from "../../../tables/write/table.ts";
import { featuresIn } from "../../geojson.ts";
import type { VisibleSource } from "./visible-source.ts";

export function visibleRows(source: VisibleSource): Rows {
  const { table, keeps, keepsIds } = source;
  const rows = new Uint32Array(table.length);
  let length = 0;
  for (let row = 0; row < table.length; row++) if (keeps(row)) rows[length++] = row;
  const picked = <Item>(itemAt: (row: number) => Item) => ({
    at: (at: number) => itemAt(rows[at] ?? 0),
  });
  return {
    length,
    // Dates are numbers in a map, so no writer of its data goes by the type.
    columns: source.columns().map(([name, cellAt]) => ({
      ...{ name, type: "text" },
      cells: picked(cellAt as (row: number) => Cell),
    })),
    geometries: picked(table.geometryAt),
    ids: keepsIds ? rows : undefined,
  };
}

export function visibleGeoJson(source: VisibleSource): unknown {
  const { table, keeps, keepsIds } = source;
  const [data, isNumbered] = [table.geoJson, source.source.generateId];
  const [given, columns] = [featuresIn(data), source.columns()];
  const features = range(given.length)
    .filter(keeps)
    .map((row, at) => {
      const id = keepsIds ? (isNumbered ? table.idAt(row) : given[row]?.id) : table.stateAt && at;
      const cells = columns.map(([name, cellAt]) => [name, cellAt(row)]);
      const { type, coordinates, geometries } = Object(table.geometryAt(row));
      return {
        type: "Feature",
        id,
        properties: Object.fromEntries(cells.filter(([, cell]) => cell !== undefined)),
        geometry: { type, coordinates, geometries },
      };
    });
  const [only] = features;
  const { type } = Object(data);
  if (type === "FeatureCollection" || !only) return { type: "FeatureCollection", features };
  return type === "Feature" || columns.length > 0 || only.id !== undefined ? only : only.geometry;
}
