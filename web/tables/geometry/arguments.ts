/** The arguments that several of `geo`'s functions take, and `geo.bin`, which is little else. */

import { suggest } from "../../library/runtime/nearest.ts";
import { asGeometry, placesFrom } from "../columns/geometry.ts";
import { isObject, rowsIn } from "../columns/objects.ts";
import { numbersOf, type Places } from "../columns/table.ts";
import { Dataset, entryOf, tableOf } from "../dataset.ts";
import type { BinOptions, Making } from "../lineage/making.ts";
import { checkOptions, makingOf, type Workspace } from "../workspace.ts";
import { type Binning, binPlaces, OPERATIONS } from "./bin.ts";
import { type Bounds, boundsOf } from "./bounds.ts";
import { EQUATOR_KM } from "./mercator.ts";

const CELL_PIXELS = 18;
const SYNONYMS: Record<string, string> = {
  hex: "hexagon",
  hexagons: "hexagon",
  squares: "square",
  avg: "mean",
  average: "mean",
  jenks: "natural",
  "natural-breaks": "natural",
  quantiles: "quantile",
  "equal-interval": "equal",
  category: "categories",
  categorical: "categories",
};

export function oneOf<Choice extends string>(
  option: string,
  value: string,
  choices: readonly Choice[],
) {
  const choice = choices.find((candidate) => candidate === (SYNONYMS[value] ?? value));
  if (choice) return choice;
  throw new Error(`There is no ${option} "${value}". ${suggest(String(value), choices)}`);
}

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
export function binned(
  workspace: Workspace,
  ds: Dataset,
  options: BinOptions,
  zoom: number,
): Dataset {
  checkOptions("geo.bin", options, ["shape", "km", "value", "op"]);
  const { shape = "square", km, value, op = value === undefined ? "count" : "mean" } = options;
  const table = tableOf(ds);
  const [places, [, south, , north]] = placesOf(ds);
  if (km !== undefined && !(km > 0)) throw new Error("km must be a number above zero.");
  if (value === undefined && op !== "count") {
    throw new Error(`op "${op}" needs value, the name of a numeric column.`);
  }
  const worldKm = EQUATOR_KM * Math.cos(((south + north) / 2) * (Math.PI / 180));
  const cells = binPlaces(places, {
    shape: oneOf("shape", shape, ["square", "hexagon"]),
    width: km === undefined ? CELL_PIXELS / (512 * 2 ** zoom) : km / worldKm,
    values: value === undefined ? undefined : numbersOf(table, value),
    op: oneOf("op", op, Object.keys(OPERATIONS) as Binning["op"][]),
  });
  if (km === undefined && cells.length < 4 && table.length > 20) {
    workspace.problem(
      "geo.bin made very few cells, as it sizes them to the view. Give km, or first call " +
        "map.fitBounds(geo.bounds(ds), {animate: false}).",
    );
  }
  const asked = { ...options };
  const making = (): Making => ({ how: "bin", of: makingOf(entryOf(ds)), options: asked, zoom });
  return new Dataset(workspace, workspace.derive(ds.id, "bin", cells, making));
}
