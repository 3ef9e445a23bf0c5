/** Tells what a file is by its first bytes, whatever its name says. */

import { namedError } from "../../library/runtime/errors.ts";
import { TEXT_ERROR } from "./options.ts";

const UNPACK = "Unpack it, and open the table inside.";
const UTF_32 = "It is encoded as UTF-32, which browsers cannot read. Save it as UTF-8.";

const REFUSED: [start: string, message: string][] = [
  ["\x89PNG", "It is a PNG picture, not a table."],
  ["\xff\xd8\xff", "It is a JPEG picture, not a table."],
  ["GIF8", "It is a GIF picture, not a table."],
  ["II*\x00", "It is a TIFF picture or raster. Only tables and vector data can be opened."],
  ["MM\x00*", "It is a TIFF picture or raster. Only tables and vector data can be opened."],
  ["%PDF-", "It is a PDF document, not a table. Copy the table from it, and paste that."],
  ["7z\xbc\xaf", `It is a 7z archive. ${UNPACK}`],
  ["Rar!\x1a", `It is a RAR archive. ${UNPACK}`],
  ["\xff\xfe\x00\x00", UTF_32],
  ["\x00\x00\xfe\xff", UTF_32],
];

const BINARY = {
  "PK\x03\x04": "zip",
  "PK\x05\x06": "zip",
  "\x1f\x8b": "gzip",
  "\xd0\xcf\x11\xe0": "workbook",
  "PAR1\x15": "parquet",
  "SQLite format 3\x00": "geopackage",
  "fgb\x03": "flatgeobuf",
  "\x00\x00\x27\x0a": "shp",
} as const;

function startsWith(bytes: Uint8Array, start: string): boolean {
  return [...start].every((character, at) => bytes[at] === character.charCodeAt(0));
}

export function isZip(head: Uint8Array): boolean {
  return startsWith(head, "PK\x03\x04");
}

/** Undefined for what may be text. Throws for what is known to hold no table. */
export function binaryKindOf(head: Uint8Array) {
  const refused = REFUSED.find(([start]) => startsWith(head, start));
  if (refused) throw new Error(refused[1]);
  return Object.entries(BINARY).find(([start]) => startsWith(head, start))?.[1];
}

/** Looks at the decoded start of a file. Undefined for what is no markup. */
export function markupKindOf(text: string): "xml" | "workbook" | "html" | undefined {
  const controls = text.match(/[^\P{Cc}\t\n\r\f\v\x80-\x9f]|\p{Co}/gu)?.length ?? 0;
  if (controls > 2 && controls > text.length / 50) {
    throw namedError(TEXT_ERROR, "It holds binary data, not a table, or its encoding is unusual.");
  }
  const bare = text.replace(/<\?.*?\?>|<!--.*?-->/gs, "");
  const root = /^\s*<(?:\w+:)?(!?\w+)[\s>/]/.exec(bare)?.[1]?.toLowerCase() ?? "";
  if (/^(kml|gpx)$/.test(root)) return "xml";
  if (root === "workbook" || bare.includes("<office:document")) return "workbook";
  if (/^(!doctype|html|head|body|meta|style|div|table)$/.test(root)) return "html";
  if (root !== "svg" && !/^\s*<\?xml/.test(text)) return undefined;
  throw new Error("It is XML, but neither KML nor GPX. Export it as CSV, GeoJSON or GeoPackage.");
}
