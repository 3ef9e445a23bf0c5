import type { ColumnType } from "../table/column.ts";
import type { Table } from "../table/table.ts";

/** In order of preference: commas and bars also turn up inside cells. */
export const DELIMITERS = ["\t", ";", ",", "|"];
/** The separator of a table with one column: a control character that text does not hold. */
export const NO_DELIMITER = "\x1f";

/** Names a refusal that rests on a guess. Reading with no header line gets past it. */
export const LAYOUT_ERROR = "LayoutError";

export type Decimal = "." | ",";
export type DateOrder = "day-first" | "month-first";

export interface ColumnPair {
  lon: string;
  lat: string;
}

export type Location =
  | { kind: "none" }
  | ({ kind: "point" } & ColumnPair)
  | { kind: "flow"; from: ColumnPair; to: ColumnPair }
  /** WKT, GeoJSON or both coordinates in one column. `order` matters to the last only. */
  | { kind: "cell"; column: string; order?: "lat-lon" | "lon-lat" }
  /** The geometries of a GeoJSON file. */
  | { kind: "features" };

/** What the person chose. Whatever is left out is guessed. */
export interface ReadOptions {
  /** A WHATWG label. */
  encoding?: string;
  /** "\x1f" reads each line as one cell. */
  delimiter?: string;
  /** The header's line, from 1, or 0 if there is none. */
  headerRow?: number;
  sheet?: string;
  decimal?: Decimal;
  dateOrder?: DateOrder;
  types?: Record<string, ColumnType>;
  location?: Location;
}

/** How a file was read in the end, whether chosen or guessed. */
export interface Guesses extends Omit<ReadOptions, "types"> {
  format: "delimited" | "xlsx" | "json";
  sheets?: string[];
}

export interface Reading {
  table: Table;
  guesses: Guesses;
  /** Doubtful guesses, and what was left out. They go to the model, so they quote no cell. */
  notes: string[];
}

/** Takes the share of the work that is done, from 0 to 1. */
export type Progress = (share: number) => void;
