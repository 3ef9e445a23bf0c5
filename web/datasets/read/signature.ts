/** Tells files that are no text table by their first bytes, whatever their name says. */

const AS_CSV = "Export the table as CSV.";

const REFUSED: [start: string, message: string][] = [
  ["\x89PNG", "It is a PNG picture, not a table."],
  ["\xff\xd8\xff", "It is a JPEG picture, not a table."],
  ["GIF8", "It is a GIF picture, not a table."],
  ["%PDF-", `It is a PDF document, not a table. ${AS_CSV}`],
  ["\x1f\x8b", "It is compressed with gzip. Unpack it, and open the table inside."],
  ["7z\xbc\xaf", "It is a 7z archive. Unpack it, and open the table inside."],
  ["Rar!\x1a", "It is a RAR archive. Unpack it, and open the table inside."],
  [
    "\xd0\xcf\x11\xe0",
    "It is an old Excel file (.xls), or one with a password. Save it as a plain .xlsx or as CSV.",
  ],
  ["PAR1\x15", `It is a Parquet file, which is not supported. ${AS_CSV}`],
  ["SQLite format 3", `It is an SQLite database or a GeoPackage. ${AS_CSV}`],
  ["\x00\x00\x27\x0a", "It is a shapefile, which is not supported. Convert it to GeoJSON."],
  ["\xff\xfe\x00\x00", "It is encoded as UTF-32, which browsers cannot read. Save it as UTF-8."],
  ["\x00\x00\xfe\xff", "It is encoded as UTF-32, which browsers cannot read. Save it as UTF-8."],
];

function startsWith(bytes: Uint8Array, start: string): boolean {
  return [...start].every((character, at) => bytes[at] === character.charCodeAt(0));
}

export function isZip(head: Uint8Array): boolean {
  return startsWith(head, "PK\x03\x04");
}

export function refuseKnownBinary(head: Uint8Array): void {
  const known = REFUSED.find(([start]) => startsWith(head, start));
  if (known) throw new Error(known[1]);
}

/** Looks at the decoded start of a file. */
export function refuseOtherText(text: string): void {
  const controls = text.match(/[^\P{Cc}\t\n\r\f\v\x80-\x9f]|\p{Co}/gu)?.length ?? 0;
  if (controls > 2 && controls > text.length / 50) {
    throw new Error("It holds binary data, not a table. Open a CSV, Excel or GeoJSON file.");
  }
  if (/^\s*<(!doctype|\?xml|html|head|body|table|svg|kml|gpx)\b/i.test(text)) {
    throw new Error(
      "It is a web page or XML, not a table. If it is a download, fetch the raw CSV instead.",
    );
  }
}
