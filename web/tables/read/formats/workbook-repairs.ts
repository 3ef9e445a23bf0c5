/** Mends the zipped workbooks that spreadsheets open, and the library refuses or misreads. */

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

const CONTENT_TYPES = "[Content_Types].xml";
const ODS_CELLS = "content.xml";
const BARE_CELL =
  /<table:table-cell( [^>]*office:value-type="(?!string)[^>]*?)(?:\/>|>\s*<\/table:table-cell>)/g;

/** Small exporters leave out the list of parts and the namespace, which the library cannot do without. */
function withContentTypes(zip: Uint8Array): Uint8Array {
  const parts = unzipSync(zip);
  const kinds = { workbook: "sheet.main", styles: "styles", sharedStrings: "sharedStrings" };
  const listed = Object.entries(kinds)
    .filter(([part]) => parts[`xl/${part}.xml`])
    .map(
      ([part, kind]) =>
        `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`,
    );
  const types = `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${listed.join("")}</Types>`;
  const book = strFromU8(parts["xl/workbook.xml"] ?? new Uint8Array()).replace(
    /<workbook(?![^>]* xmlns=)/,
    '$& xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"',
  );
  const added = { [CONTENT_TYPES]: strToU8(types), "xl/workbook.xml": strToU8(book) };
  return zipSync({ ...parts, ...added }, { level: 0 });
}

/** The library skips a cell that has a value but no text to show, as GDAL writes them. */
function withTexts(zip: Uint8Array, cells: string): Uint8Array {
  const shown = cells.replace(
    BARE_CELL,
    "<table:table-cell$1><text:p>0</text:p></table:table-cell>",
  );
  if (shown.length === cells.length) return zip;
  return zipSync({ ...unzipSync(zip), [ODS_CELLS]: strToU8(shown) }, { level: 0 });
}

export function repaired(bytes: Uint8Array): { file: Uint8Array; isExcel: boolean } {
  if (bytes[0] !== 0x50) return { file: bytes, isExcel: false };
  const parts = unzipSync(bytes, {
    filter: ({ name }) => [CONTENT_TYPES, ODS_CELLS].includes(name),
  });
  const cells = parts[ODS_CELLS];
  if (cells) return { file: withTexts(bytes, strFromU8(cells)), isExcel: false };
  return { file: parts[CONTENT_TYPES] ? bytes : withContentTypes(bytes), isExcel: true };
}
