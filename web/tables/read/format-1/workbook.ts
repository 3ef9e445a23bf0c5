import { unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { textOf } from "../../columns/objects.ts";
import { counted, listed, quoted } from "../../wording.ts";
import { checkSize, LIMITS } from "../limits.ts";
import type { ReadOptions } from "../options.ts";
import { readRows } from "./rows.ts";

const DAMAGED = "The workbook is cut off or damaged. Download it again, or save it anew in Excel.";

/**
 * The workbook's XML, stored without compression. Unpacking it here checks the size first, and
 * keeps the parser from starting workers of its own, which a sandboxed worker cannot.
 */
function unpacked(zip: Uint8Array): ArrayBuffer {
  const sizes = new Map<string, number>();
  const unzip = (filter: (name: string, size: number) => boolean) => {
    try {
      return unzipSync(zip, { filter: ({ name, originalSize }) => filter(name, originalSize) });
    } catch (cause) {
      throw new Error(DAMAGED, { cause });
    }
  };
  unzip((name, size) => /\.(xml|rels)$/.test(name) && !sizes.set(name, size));
  if (!sizes.has("xl/workbook.xml")) {
    throw new Error(
      "It is a ZIP archive or a document, not an .xlsx workbook. Unpack it or export it as CSV.",
    );
  }
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  checkSize(total, LIMITS.unpackedWorkbookBytes, "an unpacked workbook");
  const parts = unzip((name) => sizes.has(name));
  return zipSync(parts, { level: 0 }).slice().buffer;
}

function cellText(value: unknown): string {
  // Excel keeps times as fractions of a day, which miss the second by a hair.
  if (value instanceof Date) return textOf(new Date(Math.round(value.getTime() / 100) * 100));
  return textOf(value);
}

export async function readSheet(blob: Blob, options: ReadOptions, notes: string[]) {
  checkSize(blob.size, LIMITS.unpackedWorkbookBytes, "a workbook");
  const all = await readWorkbook(unpacked(new Uint8Array(await blob.arrayBuffer()))).catch(
    (cause: unknown) => {
      throw new Error(DAMAGED, { cause });
    },
  );
  const sheets = all.map(({ sheet }) => sheet);
  const isTable = (rows: unknown[][]) =>
    rows.filter((row) => row.filter((cell) => cell !== null).length > 1).length > 1;
  const chosen =
    options.sheet === undefined
      ? (all.find(({ data }) => isTable(data)) ?? all.find(({ data }) => data.length > 0) ?? all[0])
      : all.find(({ sheet }) => sheet === options.sheet);
  if (!chosen) throw new Error(`The workbook has no such sheet. Choose from ${listed(sheets)}.`);
  if (options.sheet === undefined && sheets.length > 1) {
    notes.push(`Of ${counted(sheets.length, "sheet")}, ${quoted(chosen.sheet)} was read.`);
  }
  return { ...readRows(chosen.data, cellText, options, notes), sheet: chosen.sheet, sheets };
}
