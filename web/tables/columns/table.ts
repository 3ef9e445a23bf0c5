import { memoize } from "es-toolkit";
import type { Feature, FeatureCollection, Geometry } from "geojson";
import { suggestion } from "../../library/runtime/nearest.ts";
import { factError } from "../codes.ts";
import { greatCircle } from "../geometry/arc.ts";
import {
  type Cell,
  type Column,
  cellAt,
  freeColumnName,
  takeCells,
  takeNumbers,
} from "./column.ts";
import { isPacked, type ShapeList, shapeAt, typeAt } from "./shape-list.ts";

/** A row with NaN for either coordinate has no location. */
export interface Points {
  readonly kind: "points";
  readonly lon: Float64Array;
  readonly lat: Float64Array;
}

/** A great circle for each row. */
export interface Flows {
  readonly kind: "flows";
  readonly from: Points;
  readonly to: Points;
}

export interface Shapes {
  readonly kind: "shapes";
  readonly shapes: ShapeList;
}

export type Places = Points | Flows | Shapes;

/** Never changed once made, so tables share buffers and anything computed from one is cached. */
export interface Table {
  readonly length: number;
  readonly columns: readonly Column[];
  readonly places: Places | null;
}

export function columnOf(table: Pick<Table, "columns">, name: unknown): Column {
  const column = table.columns.find((candidate) => candidate.name === String(name));
  if (column) return column;
  const names = table.columns.map((candidate) => candidate.name);
  throw factError("no-column", {
    name: String(JSON.stringify(name)),
    hint: suggestion(String(name), names),
  });
}

export function numbersOf(table: Table, name: unknown): Float64Array {
  const column = columnOf(table, name);
  if (column.type !== "text") return column.values;
  const numeric = table.columns.filter(({ type }) => type === "number").map(({ name }) => name);
  throw factError("column-not-numeric", {
    name: column.name,
    numeric: numeric.slice(0, 12).join(", ") || "none",
  });
}

/** The points of a table's rows, or both ends of its flows. */
export const pointsIn = (places: Places | null): Points[] =>
  places?.kind === "flows" ? [places.from, places.to] : places?.kind === "points" ? [places] : [];

export function isLocated(places: Places, row: number): boolean {
  if (places.kind === "shapes") return typeAt(places.shapes, row) !== undefined;
  if (places.kind === "flows") return isLocated(places.from, row) && isLocated(places.to, row);
  return !Number.isNaN((places.lon[row] ?? NaN) + (places.lat[row] ?? NaN));
}

export function countLocated({ places, length }: Table): number {
  let located = 0;
  if (places) for (let row = 0; row < length; row++) if (isLocated(places, row)) located++;
  return located;
}

function positionAt({ lon, lat }: Points, row: number): [number, number] {
  return [lon[row] ?? NaN, lat[row] ?? NaN];
}

/** The result may be the table's own object: copy it before handing it to run code. */
export function geometryAt(places: Places | null, row: number): Geometry | null {
  if (!places || !isLocated(places, row)) return null;
  if (places.kind === "shapes") return shapeAt(places.shapes, row);
  if (places.kind === "points") return { type: "Point", coordinates: positionAt(places, row) };
  return greatCircle(positionAt(places.from, row), positionAt(places.to, row));
}

export function copyGeometryAt(places: Places | null, row: number): Geometry | null {
  const geometry = geometryAt(places, row);
  return places?.kind === "shapes" ? structuredClone(geometry) : geometry;
}

/** As code gets a column: its times are the true moments, whatever their clocks read. */
export const inUtc = cached((column: Column): Column => {
  if (column.type !== "date" || !column.offsets) return column;
  const { name, type, values, offsets } = column;
  return { name, type, values: values.map((clock, row) => clock - (offsets[row] ?? 0)) };
});

export function objectAt({ columns }: Table, row: number): Record<string, Cell> {
  return Object.fromEntries(columns.map((column) => [column.name, cellAt(inUtc(column), row)]));
}

/** The located rows as features, each with its row number for an id. */
export function toFeatures(table: Table): FeatureCollection {
  const features: Feature[] = [];
  for (let id = 0; id < table.length; id++) {
    const geometry = copyGeometryAt(table.places, id);
    if (geometry) features.push({ type: "Feature", id, geometry, properties: objectAt(table, id) });
  }
  return { type: "FeatureCollection", features };
}

function takePoints({ lon, lat }: Points, rows: Uint32Array): Points {
  return { kind: "points", lon: takeNumbers(lon, rows), lat: takeNumbers(lat, rows) };
}

export function takePlaces(places: Places | null, rows: Uint32Array): Places | null {
  if (!places) return null;
  if (places.kind === "points") return takePoints(places, rows);
  if (places.kind === "flows") {
    return { kind: "flows", from: takePoints(places.from, rows), to: takePoints(places.to, rows) };
  }
  const at = (row: number) => shapeAt(places.shapes, row);
  // Rows that are taken twice must share one shape.
  return { kind: "shapes", shapes: Array.from(rows, isPacked(places.shapes) ? memoize(at) : at) };
}

export function takeRows(table: Table, rows: Uint32Array): Table {
  return {
    length: rows.length,
    columns: table.columns.map((column) => takeCells(column, rows)),
    places: takePlaces(table.places, rows),
  };
}

/** With one more column of numbers, named `wanted` or, if that is taken, `wanted_2`. */
export function withNumbers(table: Table, wanted: string, values: Float64Array): Table {
  const name = freeColumnName(wanted, new Set(table.columns.map((column) => column.name)));
  return { ...table, columns: [...table.columns, { name, type: "number", values }] };
}

/** With a row for each group of rows, and the group's size as `count`. */
export function tableOfGroups(groups: number[][], columns: Column[], places: Places | null): Table {
  const counts = Float64Array.from(groups, ({ length }) => length);
  return withNumbers({ length: groups.length, columns, places }, "count", counts);
}

export function rowsWhere(length: number, keep: (row: number) => unknown): Uint32Array {
  const rows = new Uint32Array(length);
  let kept = 0;
  for (let row = 0; row < length; row++) if (keep(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}

/** Remembers a function of one immutable object for as long as that object lives. */
export function cached<Key extends object, Value>(compute: (key: Key) => Value) {
  const known = new WeakMap<Key, Value>();
  return (key: Key): Value => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
