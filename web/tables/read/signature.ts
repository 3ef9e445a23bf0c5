/** Tells what a file is by its first bytes, whatever its name says. */

import { namedError } from "../../library/runtime/errors.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import { fact, factError } from "../codes.ts";
import { TEXT_ERROR } from "./options.ts";

const REFUSED: [start: string, cause: Fact][] = [
  ["\x89PNG", fact("is-picture", { format: "PNG" })],
  ["\xff\xd8\xff", fact("is-picture", { format: "JPEG" })],
  ["GIF8", fact("is-picture", { format: "GIF" })],
  ["II*\x00", fact("is-tiff")],
  ["MM\x00*", fact("is-tiff")],
  ["%PDF-", fact("is-pdf")],
  ["7z\xbc\xaf", fact("is-other-archive", { format: "7z" })],
  ["Rar!\x1a", fact("is-other-archive", { format: "RAR" })],
  ["\xff\xfe\x00\x00", fact("is-utf-32")],
  ["\x00\x00\xfe\xff", fact("is-utf-32")],
];

const BINARY = {
  "PK\x03\x04": "zip",
  "PK\x05\x06": "zip",
  "\x1f\x8b": "gzip",
  "\xd0\xcf\x11\xe0": "workbook",
  "PAR1\x15": "parquet",
  ARROW1: "arrow",
  "SQLite format 3\x00": "geopackage",
  "fgb\x03": "flatgeobuf",
  "\x00\x00\x27\x0a": "shp",
} as const;

function startsWith(bytes: Uint8Array, start: string): boolean {
  return [...start].every((character, at) => bytes[at] === character.charCodeAt(0));
}

/** Undefined for what may be text. Throws for what is known to hold no table. */
export function binaryKindOf(head: Uint8Array) {
  const refused = REFUSED.find(([start]) => startsWith(head, start));
  if (refused) throw namedError("Error", refused[1]);
  return Object.entries(BINARY).find(([start]) => startsWith(head, start))?.[1];
}

/** Looks at the decoded start of a file. Undefined for what is no markup. */
export function markupKindOf(text: string): "xml" | "workbook" | "html" | undefined {
  const controls = text.match(/[^\P{Cc}\t\n\r\f\v\x80-\x9f]|\p{Co}/gu)?.length ?? 0;
  if (controls > 2 && controls > text.length / 50) throw namedError(TEXT_ERROR, fact("is-binary"));
  const bare = text.replace(/<\?.*?\?>|<!--.*?-->/gs, "");
  const root = /^\s*<(?:\w+:)?(!?\w+)[\s>/]/.exec(bare)?.[1]?.toLowerCase() ?? "";
  if (/^(kml|gpx)$/.test(root)) return "xml";
  if (root === "workbook" || bare.includes("<office:document")) return "workbook";
  if (/^(!doctype|html|head|body|meta|style|div|table)$/.test(root)) return "html";
  if (root !== "svg" && !/^\s*<\?xml/.test(text)) return undefined;
  throw factError("is-other-xml");
}
