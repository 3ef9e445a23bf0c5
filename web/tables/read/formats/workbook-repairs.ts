/** Mends the zipped workbooks that spreadsheets open, and the library refuses or misreads. */

import { entriesOf, unzipped, type ZipEntry, type ZipInput, zipOf } from "../../zip.ts";
import { bytesOf } from "../source.ts";

const CONTENT_TYPES = "[Content_Types].xml";
const ODS_CELLS = "content.xml";
const BARE_CELL =
  /<table:table-cell( [^>]*office:value-type="(?!string)[^>]*?)(?:\/>|>\s*<\/table:table-cell>)/g;

type Parts = Map<string, ZipEntry>;

async function textIn(parts: Parts, path: string): Promise<string> {
  const entry = parts.get(path);
  return entry ? (await unzipped(entry)).text() : "";
}

async function replaced(parts: Parts, texts: Record<string, string>): Promise<Uint8Array> {
  const files = Object.entries(texts).map(([path, text]): ZipInput => [path, new Blob([text])]);
  for (const [path, entry] of parts)
    if (!Object.hasOwn(texts, path)) files.push([path, await unzipped(entry)]);
  return bytesOf(await zipOf(files, { level: 0, dataDescriptor: false }));
}

/** Small exporters leave out the list of parts and the namespace, which the library cannot do without. */
async function withContentTypes(parts: Parts): Promise<Uint8Array> {
  const kinds = { workbook: "sheet.main", styles: "styles", sharedStrings: "sharedStrings" };
  const listed = Object.entries(kinds)
    .filter(([part]) => parts.has(`xl/${part}.xml`))
    .map(
      ([part, kind]) =>
        `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`,
    );
  const types = `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${listed.join("")}</Types>`;
  const book = (await textIn(parts, "xl/workbook.xml")).replace(
    /<workbook(?![^>]* xmlns=)/,
    '$& xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"',
  );
  return replaced(parts, { [CONTENT_TYPES]: types, "xl/workbook.xml": book });
}

export async function repaired(bytes: Uint8Array): Promise<{ file: Uint8Array; isExcel: boolean }> {
  if (bytes[0] !== 0x50) return { file: bytes, isExcel: false };
  const parts = await entriesOf(bytes);
  if (!parts.has(ODS_CELLS))
    return {
      file: parts.has(CONTENT_TYPES) ? bytes : await withContentTypes(parts),
      isExcel: true,
    };
  // The library skips a cell that has a value but no text to show, as GDAL writes them.
  const cells = await textIn(parts, ODS_CELLS);
  const shown = cells.replace(
    BARE_CELL,
    "<table:table-cell$1><text:p>0</text:p></table:table-cell>",
  );
  const file = shown === cells ? bytes : await replaced(parts, { [ODS_CELLS]: shown });
  return { file, isExcel: false };
}
