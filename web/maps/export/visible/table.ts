/** A dataset or inline GeoJSON, as a layer's expressions see its rows. No I/O. */

import { isPlainObject, uniq } from "es-toolkit";
import type { Feature, Geometry, Position } from "geojson";
import type { DatasetInfo } from "../../../tables/files.ts";
import type { Rows } from "../../../tables/write/table.ts";
import type { Source } from "../../adapter/style.ts";
import { featuresIn } from "../../geojson.ts";
import { withWarpedShapes } from "../../projections/map/expressions.ts";
import { columnsIn, compiled, GEOMETRY, type State, uses } from "../../style/expressions.ts";
import { WEIGHT } from "../../tiles/demand.ts";
import type { Warp } from "../../tiles/warp.ts";

export interface Table {
  length: number;
  /** A missing cell is undefined. */
  columns: Map<string, (row: number) => unknown>;
  idAt(row: number): unknown;
  /** Left out where the map has saved no feature state. */
  stateAt?(row: number): State | undefined;
  /** Null for a row that no layer can draw. */
  geometryAt(row: number): Geometry | null;
  /** The geometry type, if every row has a place of the same one. It spares unpacking them. */
  type?: string | undefined;
  /** Of a clustered source: a last row that stands for any cluster, and the names of its cells. */
  cluster?: { row: number; names: string[] } | undefined;
  /** What a table of inline data was made from. */
  geoJson?: unknown;
  /** Of a projection, in which `within` and `distance` go by where shapes are drawn. */
  warp?: Warp | undefined;
}

const CLUSTER_CELLS = ["cluster", "cluster_id", "point_count", "point_count_abbreviated"];
/** Shapes are measured in this tile, in whose units a step is under a centimetre. */
const TILE = { z: 19, x: 0, y: 0 };
const WORLD = 8192 * 2 ** TILE.z;

/** An export has every row, so each stands for one. */
export function withWeight(rows: Rows): Rows {
  if (rows.columns.some(({ name }) => name === WEIGHT)) return rows;
  const weight = { name: WEIGHT, type: "number", cells: { at: () => 1 } } as const;
  return { ...rows, columns: [...rows.columns, weight] };
}

export function datasetTable(
  { length, columns, geometries }: Rows,
  { geometry, located }: Pick<DatasetInfo, "geometry" | "located">,
): Table {
  return {
    length,
    columns: new Map(columns.map(({ name, cells }) => [name, (row) => cells.at(row) ?? undefined])),
    idAt: (row) => row,
    geometryAt: (row) => geometries?.at(row) ?? null,
    type: geometry && geometry !== "mixed" && located === length ? geometry : undefined,
  };
}

export function geoJsonTable(data: unknown, source: Source): Table {
  const features = featuresIn(data);
  const { filter, cluster, clusterProperties, promoteId, generateId } = source;
  const isFiltered = filter !== undefined && Object(data).type === "FeatureCollection";
  const admits = isFiltered ? compiled(filter, {}, "boolean") : () => true;
  let count = 0;
  const numbers = features.map((feature) => (admits?.(0, feature) ? count++ : -1));
  const names = cluster ? [...CLUSTER_CELLS, ...Object.keys(Object(clusterProperties))] : [];
  const properties = Object.fromEntries(names.map((name) => [name, name === "cluster" || 2]));
  const geometry: Geometry = { type: "Point", coordinates: [0, 0] };
  const rows = cluster ? [...features, { properties, geometry } as Feature] : features;
  const keys = new Set<string>();
  for (const row of rows) for (const key in row.properties) keys.add(key);
  return {
    length: rows.length,
    columns: new Map([...keys].map((key) => [key, (row) => rows[row]?.properties?.[key]])),
    idAt(row) {
      const { id, properties: cells } = rows[row] ?? {};
      const given = promoteId ? cells?.[String(promoteId)] : generateId ? numbers[row] : id;
      // A tile holds only numbers as ids.
      return typeof given === "string" ? Number.parseInt(given, 10) : given;
    },
    geometryAt: (row) =>
      numbers[row] !== -1 && isPlainObject(rows[row]?.geometry) ? Object(rows[row]).geometry : null,
    geoJson: data ?? null,
    cluster: cluster ? { row: features.length, names } : undefined,
  };
}

/** The id by which a row's feature state is set. */
export function stateIdOf(table: Table, { promoteId }: Source, row: number): string {
  const column = table.columns.get(Object(promoteId).data ?? promoteId);
  return String(promoteId ? column?.(row) : table.idAt(row));
}

const partsOf = (geometry: Geometry | null | undefined): Geometry[] =>
  geometry?.type === "GeometryCollection"
    ? geometry.geometries.flatMap(partsOf)
    : geometry?.coordinates
      ? [geometry]
      : [];

const typeOf = ({ type }: Geometry): string => String(type).replace("Multi", "");

export const typesAt = (table: Table, row: number): string[] =>
  table.type ? [table.type] : uniq(partsOf(table.geometryAt(row)).map(typeOf));

function inTile([lon = 0, lat = 0]: Position) {
  const y = 0.5 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / (2 * Math.PI);
  return { x: Math.round((lon / 360 + 0.5) * WORLD), y: Math.round(y * WORLD) };
}

/** MapLibre tests the piece of a line that lies in each tile, so any stretch of it may count. */
function piecesOf(geometry: Geometry) {
  const type = typeOf(geometry);
  const pathsIn = (nested: unknown[]): Position[][] =>
    typeof Object(nested[0])[0] === "number"
      ? [nested as Position[]]
      : nested.flatMap((inner) => pathsIn(Array.isArray(inner) ? inner : []));
  const paths = pathsIn([Object(geometry).coordinates]).map((path) => path.map(inTile));
  const corners = geometry.type === "Point" ? [] : paths.flat().map((one) => [[one, one]]);
  return [paths, ...(type === "Polygon" ? [] : corners)].map((geometry) => ({ type, geometry }));
}

/**
 * Runs an expression on a row. It gives a result for each part that MapLibre tests apart, such as
 * those of a geometry collection. Undefined if the expression is not valid.
 */
export function evaluator(table: Table, expression: unknown, state: State, type?: string) {
  const { warp } = table;
  const evaluate = compiled(warp ? withWarpedShapes(expression, warp) : expression, state, type);
  if (!evaluate) return undefined;
  const names = columnsIn(expression, [...table.columns.keys()], state);
  const columns = [...table.columns].filter(([name]) => names.includes(name));
  const [isSpatial, isTyped] = [uses(expression, ...GEOMETRY), uses(expression, "geometry-type")];
  return (row: number, zoom = 0): unknown[] => {
    const properties: Record<string, unknown> = {};
    for (const [name, cellAt] of columns) {
      const cell = cellAt(row);
      if (cell !== undefined) properties[name] = cell;
    }
    const [id, own] = [table.idAt(row), table.stateAt?.(row)];
    if (!isSpatial && !isTyped) return [evaluate(zoom, { id, properties }, TILE, own)];
    const geometry = isSpatial ? table.geometryAt(row) : null;
    const parts = geometry
      ? partsOf(warp ? warp.shape(geometry) : geometry).flatMap(piecesOf)
      : typesAt(table, row).map((type) => ({ type }));
    return parts.map((part) => evaluate(zoom, { id, properties, ...part }, TILE, own));
  };
}
