import type { ColumnType } from "../columns/column.ts";
import type { Table } from "../columns/table.ts";

/** In order of preference: commas and bars also turn up inside cells. */
export const DELIMITERS = ["\t", ";", ",", "|"];
/** The separator of a table with one column: a control character that text does not hold. */
export const NO_DELIMITER = "\x1f";

/** Names a refusal that rests on a guess. Reading with no header line gets past it. */
export const LAYOUT_ERROR = "LayoutError";

/** Names a refusal of text that another encoding, separator or way of quoting may get past. */
export const TEXT_ERROR = "TextError";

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
  /** The geometries of a GIS file. */
  | { kind: "features" };

/** What the person chose. Whatever is left out is guessed. */
export interface ReadOptions {
  /** A WHATWG label. */
  encoding?: string;
  /** "\x1f" reads each line as one cell. */
  delimiter?: string;
  /** False reads quotation marks as plain text. */
  quotes?: boolean;
  /** A workbook's sheet, or a layer of a GIS file. */
  sheet?: string;
  /** Which of several tables in a sheet, from 1. */
  table?: number;
  /** The header's line, from 1, or 0 if there is none. */
  headerRow?: number;
  /** The line of the last row. */
  lastRow?: number;
  decimal?: Decimal;
  dateOrder?: DateOrder;
  /** Takes -999 for a number, not a code for "no data", and 1939- for a negative one. */
  literal?: boolean;
  types?: Record<string, ColumnType>;
  location?: Location;
  /** Of the coordinates: a code such as "EPSG:27700", its name, a PROJ string or WKT. */
  crs?: string;
  /** More names for columns, as a recipe needs them: the file's own name by each new one. */
  aliases?: Record<string, string>;
}

/** Where a table lies in its sheet, by lines from 1. */
export interface Extent {
  /** The first and last line that belong to it, with its titles and footnotes. */
  top: number;
  bottom: number;
  /** Its columns, from 0 and up to `right`, if another table stands beside it. */
  left?: number;
  right?: number;
  /** The lines that name its columns, from the upper to the lower. None if it has no header. */
  header: number[];
  firstRow: number;
  lastRow: number;
}

/** All that decides how a column's cells become values. */
export interface ColumnReading {
  name: string;
  type: ColumnType;
  decimal?: Decimal;
  dateOrder?: DateOrder;
  /** How the cells are written, if not in the usual way of their type. */
  form?:
    | "degrees"
    | "bottom-coded"
    | "compact"
    | "serial"
    | "seconds"
    | "milliseconds"
    | "indented";
  /** Values that stand for "no data". */
  noData?: number[];
}

export type Format =
  | "delimited"
  | "json"
  | "html"
  | "xlsx"
  | "xls"
  | "ods"
  | "topojson"
  | "shapefile"
  | "geopackage"
  | "kml"
  | "gpx"
  | "flatgeobuf"
  | "parquet";

/**
 * How a file was read in the end, whether chosen or guessed. Projects and recipes store this, and
 * the same file read with it gives the same table.
 */
export interface Guesses extends Omit<ReadOptions, "types"> {
  /** 1 is the reader of `format-1`, which takes nothing from here. */
  rules: 1 | 2;
  /** Tells the file from others. */
  file?: string;
  format: Format;
  /** The sheets or layers to choose from, and the titles of the sheet's tables if it has several. */
  sheets?: string[];
  tables?: string[];
  extent?: Extent;
  columns?: ColumnReading[];
  /** The name of the coordinate system that the places were converted from. */
  crsName?: string;
}

/** An earlier reading. Of the same file it is obeyed; of another it settles what is in doubt. */
export type Precedent = Partial<Guesses>;

export interface Reading {
  table: Table;
  guesses: Guesses;
  /** Doubtful guesses, and what was left out. They go to the model, so they quote no cell. */
  notes: string[];
  /** The file's own words around the table: titles, units, footnotes and flags. */
  captions: string[];
  /** What tells it from the file's other tables. */
  title?: string | undefined;
}

export interface NamedBlob {
  /** With its folders, if it came in one. */
  name: string;
  blob: Blob;
}

/** Takes the share of the work that is done, from 0 to 1. */
export type Progress = (share: number) => void;
