/** Moves a table's places before its tiles are cut, for a map in another projection. */

import type { Geometry, Position } from "geojson";
import { cached, geometryAt, type Places, type Table } from "../../tables/columns/table.ts";

/**
 * @experimental Gives the longitude and latitude at which Mercator would draw what is wanted, or
 * nothing for what is not drawn.
 */
export interface Warp {
  point(position: Position): Position | undefined;
  shape(geometry: Geometry): Geometry | null;
}

function movedPlaces(places: Places, length: number, warp: Warp): Places {
  if (places.kind === "points") {
    const [lon, lat] = [places.lon.slice(), places.lat.slice()];
    for (let row = 0; row < length; row++) {
      const [x = NaN, y = NaN] = [lon[row], lat[row]];
      [lon[row] = NaN, lat[row] = NaN] = (!Number.isNaN(x + y) && warp.point([x, y])) || [];
    }
    return { kind: "points", lon, lat };
  }
  // The rows of a join share their shapes.
  const moved = cached((geometry: Geometry) => warp.shape(geometry));
  const shapes = Array.from({ length }, (_, row) => {
    const geometry = geometryAt(places, row);
    return geometry && moved(geometry);
  });
  return { kind: "shapes", shapes };
}

const originals = new WeakMap<Table, Table>();

const movedBy = cached((warp: Warp) =>
  cached((table: Table): Table => {
    const { length, columns, places } = table;
    const moved = { length, columns, places: places && movedPlaces(places, length, warp) };
    originals.set(moved, table);
    return moved;
  }),
);

export const warped = (table: Table, warp: Warp | undefined): Table =>
  warp ? movedBy(warp)(table) : table;

/** With its true places, which are those that a filter speaks of. */
export const unwarped = (table: Table): Table => originals.get(table) ?? table;
