/** The `geo` object that run code sees. It checks arguments; the work is in the files beside it. */

import type { Map as MapLibre } from "maplibre-gl";
import { nanoid } from "nanoid";
import { suggest } from "../../runtime/nearest.ts";
import { Dataset, entryOf, tableOf } from "../dataset.ts";
import type { BinOptions, Making } from "../lineage/making.ts";
import { asGeometry, onEarth, placesFrom, wrapLongitude } from "../table/geometry.ts";
import { isObject, rowsIn } from "../table/objects.ts";
import { columnOf, numbersOf, type Places } from "../table/table.ts";
import { checkOptions, makingOf, type Workspace } from "../workspace.ts";
import { greatCircle, type LonLat } from "./arc.ts";
import { type Binning, binPlaces, OPERATIONS } from "./bin.ts";
import { type Bounds, boundsOf } from "./bounds.ts";
import { type Coloring, colorExpression, METHODS } from "./colors.ts";
import { EQUATOR_KM } from "./mercator.ts";
import { overlays } from "./overlay.ts";
import { findPlace, PLACE_SETS, type Place } from "./place.ts";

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

function oneOf<Choice extends string>(option: string, value: string, choices: readonly Choice[]) {
  const choice = choices.find((candidate) => candidate === (SYNONYMS[value] ?? value));
  if (choice) return choice;
  throw new Error(`There is no ${option} "${value}". ${suggest(String(value), choices)}`);
}

function placesOf(data: unknown): [Places, Bounds] {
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

export function createGeo(workspace: Workspace, map: Pick<MapLibre, "getZoom">) {
  const { atlases } = workspace;
  let turf: typeof import("./turf.ts") | undefined;
  const unprepared = (member: string) =>
    new Error(`geo.${member} loads when the code names it. Write geo.${member} in full.`);

  const place = (name: string): Place =>
    findPlace(name, (set) => {
      const atlas = atlases.loaded(set);
      if (!atlas) throw unprepared("place");
      return atlas;
    });

  function positionOf(end: unknown): LonLat {
    let position = end;
    if (isObject(end)) {
      const point = asGeometry(end.geometry ?? end);
      const named = [end.lon ?? end.lng ?? end.longitude, end.lat ?? end.latitude];
      position = point?.type === "Point" ? point.coordinates : (end.center ?? named);
    }
    const [lon, lat] = Array.isArray(position) ? position : [];
    if (typeof lon === "number" && typeof lat === "number" && onEarth(lon, lat)) {
      return [wrapLongitude(lon), lat];
    }
    throw new Error("Each end of an arc must be [longitude, latitude], a point or a geo.place().");
  }

  const geo = {
    bin: (ds: Dataset, options: BinOptions = {}): Dataset =>
      binned(workspace, ds, options, map.getZoom()),

    colors(ds: Dataset, column: string, options: Coloring = {}): unknown[] {
      checkOptions("geo.colors", options, ["method", "classes", "ramp", "reverse", "missing"]);
      const method = options.method && oneOf("method", options.method, METHODS);
      const report = (note: string) => workspace.problem(note);
      const coloring = JSON.parse(JSON.stringify({ ...options, method }));
      const expression = colorExpression(columnOf(tableOf(ds), column), coloring, report);
      const stored = () => ({
        id: nanoid(),
        of: makingOf(entryOf(ds)),
        column: String(column),
        coloring,
        expression,
      });
      workspace.justClassed.push({ expression, stored });
      return structuredClone(expression);
    },

    ...overlays(workspace),
    arc: (a: unknown, b: unknown) => greatCircle(positionOf(a), positionOf(b)),
    bounds: (ds: unknown): Bounds => placesOf(ds)[1],
    place,

    get turf() {
      if (!turf) throw unprepared("turf");
      return turf;
    },
  };

  /** Loads the heavy parts that the code names, so that it can use them without `await`. */
  async function prepare(code: string): Promise<void> {
    if (!turf && code.includes("turf")) turf = await import("./turf.ts");
    // "place" alone is a common column name.
    if (/geo\W{1,3}place\b|\bplace\s*\(/.test(code)) {
      await Promise.all(PLACE_SETS.map((set) => atlases.load(set)));
    }
  }

  return { geo, prepare };
}
