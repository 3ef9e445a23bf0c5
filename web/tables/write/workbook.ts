/** Writes rows as an .xlsx workbook. Every cell has its type, so no text is taken for a formula. */

import { type CellObject, utils, type WorkSheet, writeXLSX } from "@e965/xlsx";
import { geoJSONToWkt } from "betterknown";
import { factError } from "../codes.ts";
import type { Cell, ColumnType } from "../columns/column.ts";
import { headerOf, type Rows } from "./table.ts";

const DAY = 86_400_000;

/** The first two are Excel's. The workbook is built in memory, which sets the third. */
const MOST = { rows: 1_048_575, characters: 32_767, cells: 3_000_000 };
/** A spreadsheet's numbers for 1 January 1970, and for 1 March 1900, before which it miscounts. */
const [EPOCH, FIRST_DAY] = [25_569, 61];

function cellOf(value: Cell | undefined, type: ColumnType): CellObject | undefined {
  if (value === null || value === undefined) return undefined;
  if (typeof value === "boolean") return { t: "b", v: value };
  if (typeof value === "string") {
    if (value.length <= MOST.characters) return { t: "s", v: value };
    throw factError("cell-too-long");
  }
  if (type !== "date") return { t: "n", v: value };
  const days = value / DAY + EPOCH;
  if (days < FIRST_DAY) return { t: "s", v: new Date(value).toISOString() };
  return { t: "n", v: days, z: value % DAY === 0 ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss" };
}

export function toWorkbook(rows: Rows): Blob {
  const { length, columns, geometries } = rows;
  const names = headerOf(rows);
  if (length > MOST.rows || length * names.length > MOST.cells)
    throw factError("workbook-too-large");
  const lines = Array.from({ length }, (_, row) => {
    const geometry = geometries?.at(row);
    const cells = columns.map(({ cells, type }) => cellOf(cells.at(row), type));
    return geometry ? [...cells, cellOf(geoJSONToWkt(geometry), "text")] : cells;
  });
  const sheet = {
    "!data": [names.map((name) => cellOf(name, "text")), ...lines],
    "!ref": utils.encode_range({ r: 0, c: 0 }, { r: length, c: Math.max(0, names.length - 1) }),
    "!cols": columns.map(({ name, type }) => ({
      wch: Math.max(type === "date" ? 19 : 12, name.length + 2),
    })),
  } as WorkSheet;
  const book = { SheetNames: ["Data"], Sheets: { Data: sheet } };
  return new Blob([writeXLSX(book, { type: "array", compression: true })]);
}
