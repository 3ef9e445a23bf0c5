/** The arguments that several of `geo`'s functions take, and `geo.bin`, which is little else. */

import { checkOptions } from "../../library/runtime/options.ts";
import { fact } from "../codes.ts";
import { asGeometry, placesFrom } from "../columns/geometry.ts";
import { isObject, rowsIn } from "../columns/objects.ts";
import { numbersOf, type Places } from "../columns/table.ts";
import { Dataset, derived, tableOf } from "../dataset.ts";
import { BIN_RULES } from "../options.ts";
import type { Workspace } from "../workspace.ts";
import { binPlaces } from "./bin.ts";
import { type Bounds, boundsOf } from "./bounds.ts";
import { EQUATOR_KM } from "./mercator.ts";

const CELL_PIXELS = 18;

export function placesOf(data: unknown): [Places, Bounds] {
  const rows = data instanceof Dataset ? undefined : rowsIn(data);
  const places = rows
    ? placesFrom(rows.map((row) => asGeometry(isObject(row) ? (row.geometry ?? row) : row)))
    : tableOf(data).places;
  const bounds = boundsOf(places);
  if (places && bounds) return [places, bounds];
  throw new Error('No row has a location. Join first, as in await ds.join("countries").');
}

/** Without `km`, the cells are sized for `zoom`. */
export function binned(workspace: Workspace, ds: Dataset, options: unknown, zoom: number): Dataset {
  const asked = checkOptions("geo.bin", BIN_RULES, options);
  const { shape = "square", km, value, op = value === undefined ? "count" : "mean" } = asked;
  const table = tableOf(ds);
  const [places, [, south, , north]] = placesOf(ds);
  if (value === undefined && op !== "count") {
    throw new Error(`op "${op}" needs value, the name of a numeric column.`);
  }
  const worldKm = EQUATOR_KM * Math.cos(((south + north) / 2) * (Math.PI / 180));
  const cells = binPlaces(places, {
    shape,
    width: km === undefined ? CELL_PIXELS / (512 * 2 ** zoom) : km / worldKm,
    values: value === undefined ? undefined : numbersOf(table, value),
    op,
  });
  if (km === undefined && cells.length < 4 && table.length > 20) {
    workspace.problem(fact("few-cells"));
  }
  return derived(workspace, ds, cells, { how: "bin", options: asked, zoom });
}
