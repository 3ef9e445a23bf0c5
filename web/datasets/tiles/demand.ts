/** What a style's layers need of a dataset: which rows, and which columns. */

import {
  type FeatureFilter,
  type FilterSpecification,
  featureFilter,
} from "@maplibre/maplibre-gl-style-spec";
import { type Cell, cellAt } from "../table/column.ts";
import { kindOf } from "../table/geometry.ts";
import type { Table } from "../table/table.ts";

export interface LayerUse {
  type: string;
  filter?: unknown;
  paint?: unknown;
  layout?: unknown;
}

export interface Demand {
  /** Each different filter as JSON. "null" stands for all rows. */
  filters: string[];
  /** The names, out of those asked about, that a layer mentions. */
  names: string[];
  heat: boolean;
}

export type GlobalState = Record<string, unknown>;

export const ALL_ROWS = "null";

/** A filter that reads more than the row cannot be decided ahead of drawing. */
const NOT_OF_THE_ROW =
  /\["(feature-state|within|distance|pitch|bearing|distance-from-camera)"[,\]]/;

function mentions(json: string, name: string): boolean {
  const literal = JSON.stringify(name);
  return json.includes(literal) || json.includes(`{${literal.slice(1, -1)}}`);
}

export function demandOf(layers: LayerUse[], names: string[], state: GlobalState): Demand {
  const withState = (_: string, part: unknown) =>
    Array.isArray(part) && part[0] === "global-state" ? ["literal", state[part[1]] ?? null] : part;
  const filters = layers.map(({ filter }) => {
    const json = JSON.stringify(filter ?? null, withState);
    return NOT_OF_THE_ROW.test(json) ? ALL_ROWS : json;
  });
  const json = JSON.stringify(layers.map(({ filter, paint, layout }) => [filter, paint, layout]));
  return {
    filters: filters.length > 0 ? [...new Set(filters)].sort() : [ALL_ROWS],
    names: names.filter((name) => json.includes('["properties"]') || mentions(json, name)),
    heat: layers.some(({ type }) => type === "heatmap"),
  };
}

/** One byte a row: whether it passes the filter. Undefined means that all may. */
export function maskOf(table: Table, json: string, zoom: number): Uint8Array | undefined {
  const type = kindOf(table.places);
  if (json === ALL_ROWS || type === null) return undefined;
  if (type === "mixed" && /geometry-type|\$type/.test(json)) return undefined;
  let filter: FeatureFilter["filter"];
  try {
    ({ filter } = featureFilter(JSON.parse(json) as FilterSpecification, "filter"));
  } catch {
    // A global state of the wrong type, which the map reports itself.
    return undefined;
  }
  const columns = table.columns.filter(({ name }) => mentions(json, name));
  const globals = { zoom };
  return new Uint8Array(table.length).map((_, id) => {
    const properties: Record<string, Cell> = {};
    for (const column of columns) {
      const cell = cellAt(column, id);
      if (cell !== null) properties[column.name] = cell;
    }
    return Number(filter(globals, { type: type === "mixed" ? "Unknown" : type, id, properties }));
  });
}
