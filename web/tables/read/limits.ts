import { factError } from "../codes.ts";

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
  /** In JSON, where each position of a shape is a list; in XML, KML or a web page. */
  containers: 25_000_000,
  depth: 500,
  elements: 5_000_000,
  /** The characters of a column's name. A survey's may be a whole question. */
  name: 10_000,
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
  throw factError("file-too-large", { size: megabytes(bytes), what, most: megabytes(limit) });
}

export function checkShape(rows: number, columns: number): void {
  if (rows > LIMITS.rows) throw factError("too-many-rows", { most: LIMITS.rows });
  if (columns > LIMITS.columns) throw factError("too-many-columns", { most: LIMITS.columns });
  if (rows * columns > LIMITS.cells) throw factError("too-many-cells", { most: LIMITS.cells });
}

export function checkNames(names: Iterable<string>): void {
  for (const name of names) {
    if (name.length <= LIMITS.name) continue;
    throw factError("name-too-long", { start: name.slice(0, 20), most: LIMITS.name });
  }
}

/** Markup is parsed into a tree, whose elements take a hundred times the bytes of `<a/>`. */
export function checkElements(markup: string): void {
  let count = 0;
  for (let at = markup.indexOf("<"); at >= 0; at = markup.indexOf("<", at + 1)) {
    if (markup[at + 1] === "/" || ++count <= LIMITS.elements) continue;
    throw factError("too-many-elements", { most: LIMITS.elements });
  }
}
