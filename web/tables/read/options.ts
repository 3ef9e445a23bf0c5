import * as v from "valibot";
import type { Message } from "../../library/runtime/facts.ts";
import { flag, type Options, oneOf, rule, text } from "../../library/runtime/options.ts";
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

export type Decimal = NonNullable<ReadOptions["decimal"]>;
export type DateOrder = NonNullable<ReadOptions["dateOrder"]>;

export interface ColumnPair {
  lon: string;
  lat: string;
}

const pair = { lon: v.string(), lat: v.string() };
const line = rule("a whole number", v.pipe(v.number(), v.integer()));
const name = v.pipe(v.union([v.string(), v.number()]), v.toString());

export const READ_RULES = {
  /** A WHATWG label. */
  encoding: text,
  /** "\x1f" reads each line as one cell. */
  delimiter: text,
  /** False reads quotation marks as plain text. */
  quotes: flag,
  /** A workbook's sheet, or a layer of a GIS file. */
  sheet: rule("a sheet's name", name),
  /** Which of several tables in a sheet, from 1. */
  table: line,
  /** The header's line, from 1, or 0 if there is none. */
  headerRow: line,
  /** The line of the last row. */
  lastRow: line,
  decimal: oneOf([".", ","]),
  dateOrder: oneOf(["day-first", "month-first"]),
  /** Takes -999 for a number, not a code for "no data", and 1939- for a negative one. */
  literal: flag,
  types: rule<Record<string, ColumnType>>(
    'an object such as {zip: "text"}, of "number", "date", "boolean" or "text" by column',
    v.record(v.string(), v.picklist(["number", "date", "boolean", "text"])),
  ),
  location: rule(
    '{kind: "point", lon, lat}, {kind: "flow", from: {lon, lat}, to: {lon, lat}} or ' +
      '{kind: "cell", column}, with names of columns, or {kind: "features"} or {kind: "none"}',
    v.union([
      // "features" are the geometries of a GIS file.
      v.object({ kind: v.literal("features") }),
      v.object({ kind: v.literal("none") }),
      v.object({ kind: v.literal("point"), ...pair }),
      v.object({ kind: v.literal("flow"), from: v.object(pair), to: v.object(pair) }),
      // WKT, GeoJSON or both coordinates in one column. `order` matters to the last only.
      v.object({
        kind: v.literal("cell"),
        column: v.string(),
        order: v.optional(v.picklist(["lat-lon", "lon-lat"])),
      }),
    ]),
  ),
  /** Of the coordinates. */
  crs: rule('a code such as "EPSG:27700", its name, a PROJ string or WKT', name),
};

export type Location = NonNullable<ReadOptions["location"]>;

/** What the person chose. Whatever is left out is guessed. */
export interface ReadOptions extends Options<typeof READ_RULES> {
  /**
   * Takes cells as they are stored: a workbook's formats and merges do not apply, and a number with
   * a flag, a unit or a leading zero is text.
   */
  plainCells?: boolean;
  /** Takes all of the first sheet that holds rows for one table, under a header of one line. */
  wholeSheet?: boolean;
  /** Without `encoding`: guesses it as format 1 did. */
  format1Encoding?: boolean;
  /** More names for columns, as a recipe needs them: the file's own name by each new one. */
  aliases?: Record<string, string>;
}

/** Projects and recipes of format 1 stored no guesses. With these, a file is read as it was then. */
export const FORMAT_1_OPTIONS = {
  literal: true,
  plainCells: true,
  wholeSheet: true,
  format1Encoding: true,
};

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
  /** A merged heading names all its columns, and no more. Format 2 stored extents without it. */
  wholeGroups?: boolean;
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
  /** It was read with `plainCells`. */
  plain?: boolean;
  /** Bounds, local times and raised digits stay what they are. Format 2 stored readings without it. */
  asWritten?: boolean;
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
  | "parquet"
  | "arrow";

/**
 * How a file was read in the end, whether chosen or guessed. Projects and recipes store this, and
 * the same file read with it gives the same table.
 */
export interface Guesses extends Omit<ReadOptions, "types"> {
  /** The version of these. 1 stands for `FORMAT_1_OPTIONS`, and is found only in what was stored. */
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
export type PriorGuesses = Partial<Guesses>;

export interface Reading {
  table: Table;
  guesses: Guesses;
  /** Doubtful guesses, and what was left out. They go to the model, so they quote no cell. */
  notes: Message[];
  /** The file's own words around the table: titles, units, footnotes and flags. */
  captions: Message[];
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
