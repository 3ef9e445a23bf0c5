/** Tables from JavaScript values: what code hands to `datasets.add`, and what JSON files hold. */

import type { Geometry } from "geojson";
import { type Column, textColumn } from "./column.ts";
import { asGeometry } from "./geometry.ts";

export interface Gathered {
  length: number;
  values: Map<string, unknown[]>;
  /** Null when no row has a geometry, usable or not. */
  geometries: (Geometry | null)[] | null;
}

/** Instances count too: code passes MapLibre's own features and `LngLat`s. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The rows in an array, a FeatureCollection, a Feature or a bare geometry. */
export function rowsIn(data: unknown): unknown[] | undefined {
  if (Array.isArray(data)) return data;
  if (!isObject(data)) return undefined;
  if (Array.isArray(data.features)) return data.features;
  if (data.type === "Feature") return [data];
  return asGeometry(data) ? [{ geometry: data }] : undefined;
}

function fieldsOf(row: Record<string, unknown>): Record<string, unknown> {
  if (row.type !== "Feature" && !("geometry" in row && isObject(row.properties))) return row;
  const properties = isObject(row.properties) ? row.properties : {};
  return row.id === undefined || "id" in properties ? properties : { ...properties, id: row.id };
}

/** Turns rows of objects or features into a list of values for each key. */
export function gather(rows: readonly unknown[], onColumn: (count: number) => void): Gathered {
  const values = new Map<string, unknown[]>();
  let geometries: (Geometry | null)[] | null = null;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (!isObject(row)) {
      throw new Error(`Row ${at + 1} is not an object. Each row must look like {name: "A", v: 1}.`);
    }
    const bare = asGeometry(row);
    if (bare || isObject(row.geometry)) {
      geometries ??= new Array<Geometry | null>(rows.length).fill(null);
      geometries[at] = bare ?? asGeometry(row.geometry);
    }
    const fields = bare && row.type !== "Feature" ? {} : fieldsOf(row);
    for (const key of Object.keys(fields)) {
      const value = fields[key];
      if (key === "geometry" && (value === undefined || typeof value === "object")) continue;
      let list = values.get(key);
      if (!list) {
        onColumn(values.size + 1);
        list = new Array<unknown>(rows.length);
        values.set(key, list);
      }
      list[at] = value;
    }
  }
  return { length: rows.length, values, geometries };
}

export function valueText(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "" : value.toISOString();
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function typeOf(value: unknown): Column["type"] {
  if (typeof value === "number") return "number";
  if (typeof value === "boolean") return "boolean";
  return value instanceof Date ? "date" : "text";
}

/** Keeps the type that all the values share. A mixture is text. */
export function columnFrom(name: string, values: readonly unknown[]): Column {
  const isMissing = (value: unknown) => value === null || value === undefined || value === "";
  const types = new Set<Column["type"]>();
  for (const value of values) if (!isMissing(value)) types.add(typeOf(value));
  const [type = "text"] = types;
  if (type === "text" || types.size > 1) {
    return textColumn(name, values.length, (row) =>
      values[row] === "" ? "" : valueText(values[row]) || null,
    );
  }
  const numbers = new Float64Array(values.length).map((_, row) => {
    const number = isMissing(values[row]) ? NaN : Number(values[row]);
    return Number.isFinite(number) ? number : NaN;
  });
  return { name, type, values: numbers };
}
