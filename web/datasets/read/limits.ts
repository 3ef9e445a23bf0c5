import { counted } from "../wording.ts";

const MB = 2 ** 20;

export const LIMITS = {
  textBytes: 1024 * MB,
  /** JSON and workbooks are parsed whole, which takes several times their size in memory. */
  jsonBytes: 256 * MB,
  unpackedWorkbookBytes: 400 * MB,
  /** What an archive unpacks to, and a GIS file, which is parsed whole as well. */
  archiveBytes: 1024 * MB,
  gisBytes: 512 * MB,
  /** How many datasets one file, archive or folder opens as. */
  tables: 200,
  rows: 10_000_000,
  columns: 5_000,
  cells: 120_000_000,
  /** Of one row, and so of one cell. A detailed border as WKT takes a few megabytes. */
  rowBytes: 16 * MB,
  /** A column's text is held as one string, and engines end those at 512 MB. */
  columnBytes: 500 * MB,
};

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MB).toLocaleString("en")} MB`;
}

export function checkSize(bytes: number, limit: number, what: string): void {
  if (bytes <= limit) return;
  throw new Error(
    `It holds ${megabytes(bytes)}, and the limit for ${what} is ${megabytes(limit)}. ` +
      "Split it, or leave out columns that the map does not need.",
  );
}

export function checkShape(rows: number, columns: number): void {
  let excess: string;
  if (rows > LIMITS.rows) excess = counted(LIMITS.rows, "row");
  else if (columns > LIMITS.columns) excess = counted(LIMITS.columns, "column");
  else if (rows * columns > LIMITS.cells) excess = counted(LIMITS.cells, "cell");
  else return;
  throw new Error(`The table has more than ${excess}, which is the limit. Split it into parts.`);
}
