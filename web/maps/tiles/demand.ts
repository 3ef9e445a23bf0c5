/** What a style's layers need of a dataset: which rows, and which columns. */

import {
  type FeatureFilter,
  type FilterSpecification,
  featureFilter,
} from "@maplibre/maplibre-gl-style-spec";
import { type Cell, shownAt } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { geometryAt, type Table } from "../../tables/columns/table.ts";
import { GUESSES, withoutPlaceTerms } from "./place-terms.ts";
import { unwarped } from "./warp.ts";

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
  hasHeat: boolean;
  /** The first heat layer whose weight counts the rows that a feature stands for. */
  heat?: Heat | undefined;
  /** The columns that set a colour, a size or an icon, each with the values that are named for it. */
  shown: [column: string, named: Cell[]][];
}

/** Both as JSON. */
export interface Heat {
  filter: string;
  weight: string;
}

export type GlobalState = Record<string, unknown>;

export const ALL_ROWS = "null";
/** The property that says how many rows a feature of a thinned tile stands for. */
export const WEIGHT = "_weight";

/** A filter that reads more than the row cannot be decided ahead of drawing. */
const NOT_OF_THE_ROW = /\["(feature-state|pitch|bearing|distance-from-camera)"[,\]]/;

export function mentions(json: string, name: string): boolean {
  const literal = JSON.stringify(name);
  return json.includes(literal) || json.includes(`{${literal.slice(1, -1)}}`);
}

/** An expression that works out a column's name may read any. */
const mayRead = (json: string, name: string): boolean =>
  /\["(properties"\]|(get|has)",\[)/.test(json) || mentions(json, name);

const columnIn = (part: unknown): unknown =>
  Array.isArray(part) && /^(get|to-.*|string|number|coalesce)$/.test(part[0])
    ? part[0] === "get"
      ? part[1]
      : columnIn(part[1])
    : undefined;

function shownBy(layers: LayerUse[]): Demand["shown"] {
  const shown = new Map<string, Cell[]>();
  const look = (part: unknown): void => {
    if (!Array.isArray(part)) return;
    const [operator, input, ...rest] = part;
    const column = operator === "get" ? input : columnIn(input);
    if (typeof column === "string") {
      const labels = rest.filter((_, at) => at % 2 === 0 && (at === 0 || at < rest.length - 1));
      const named = operator === "match" || operator === "==" ? labels.flat() : [];
      shown.set(column, [...(shown.get(column) ?? []), ...named]);
    }
    part.forEach(look);
  };
  for (const { paint, layout } of layers.filter(({ type }) => type !== "heatmap")) {
    const { "text-field": _, ...looks } = { ...Object(paint), ...Object(layout) };
    for (const value of Object.values(looks))
      look(Object(value).property ? ["get", Object(value).property] : value);
  }
  return [...shown];
}

export function demandOf(layers: LayerUse[], names: string[], state: GlobalState): Demand {
  const withState = (_: string, part: unknown) =>
    Array.isArray(part) && part[0] === "global-state" ? ["literal", state[part[1]] ?? null] : part;
  const filters = layers.map(({ filter }) => {
    const json = JSON.stringify(filter ?? null, withState);
    return NOT_OF_THE_ROW.test(json) ? ALL_ROWS : json;
  });
  const json = JSON.stringify(layers.map(({ filter, paint, layout }) => [filter, paint, layout]));
  const heats = layers.flatMap(({ type, paint }, at) => {
    const weight = JSON.stringify(Object(paint)["heatmap-weight"] ?? 1, withState);
    return type === "heatmap" ? { filter: filters[at] ?? ALL_ROWS, weight } : [];
  });
  return {
    filters: filters.length > 0 ? [...new Set(filters)].sort() : [ALL_ROWS],
    names: names.filter((name) => mayRead(json, name)),
    hasHeat: heats.length > 0,
    heat: heats.find(({ weight }) => mentions(weight, WEIGHT)),
    shown: shownBy(layers),
  };
}

/** Gives a row as an expression sees it, with only the columns that its JSON may read. */
export function propertiesFor(table: Table, json: string): (row: number) => Record<string, Cell> {
  const columns = table.columns.filter(({ name }) => mayRead(json, name));
  return (row) => {
    const properties: Record<string, Cell> = {};
    for (const column of columns) {
      const cell = shownAt(column, row);
      if (cell !== null) properties[column.name] = cell;
    }
    return properties;
  };
}

/** One byte a row: whether it passes the filter. Undefined means that all may. */
export function maskOf(table: Table, json: string, zoom: number): Uint8Array | undefined {
  const type = kindOf(table.places);
  if (json === ALL_ROWS || type === null) return undefined;
  if (type === "mixed" && /geometry-type|\$type/.test(json)) return undefined;
  const { expression, terms } = withoutPlaceTerms(json);
  let filter: FeatureFilter["filter"];
  try {
    ({ filter } = featureFilter(expression as FilterSpecification, "filter"));
  } catch {
    // A global state of the wrong type, which the map reports itself.
    return undefined;
  }
  const propertiesAt = propertiesFor(table, json);
  const [globals, { places }] = [{ zoom }, unwarped(table)];
  return new Uint8Array(table.length).map((_, id) => {
    const properties = propertiesAt(id);
    const feature = { type: type === "mixed" ? ("Unknown" as const) : type, id, properties };
    const shape = terms.length > 0 && geometryAt(places, id);
    if (!shape) return Number(filter(globals, feature));
    const values = terms.map(({ valuesFor }) => valuesFor(shape));
    const passes = (guess: number) => {
      for (const [at, { key }] of terms.entries()) properties[key] = values[at]?.[guess] ?? null;
      return filter(globals, feature);
    };
    return Number(GUESSES.some(passes));
  });
}
