/** Workbooks. Each cell becomes the text that a CSV of its sheet would have, with all its digits. */

import { type CellObject, read as parse, SSF, utils, type WorkSheet } from "@e965/xlsx";
import { maxBy, sumBy } from "es-toolkit";
import { factError } from "../../codes.ts";
import { quoted } from "../../wording.ts";
import { Sheet } from "../layout/sheet.ts";
import { LIMITS } from "../limits.ts";
import { note } from "../notes.ts";
import type { Format } from "../options.ts";
import { bytesOf, damaged, type Request, type Source } from "../source.ts";
import { DAY, SERIAL_EPOCH } from "../values/column.ts";
import { parseMarked } from "../values/marks.ts";
import { repaired } from "./workbook-repairs.ts";

const DAYS_1900_TO_1904 = 1462;
/** A wider run of empty columns is closed up to this, so that a stray cell costs nothing. */
const WIDEST_GAP = 32;
const COVER =
  /cover|contents?|index|notes?|read ?me|about|info|intro|meta|legend|inhalt|说明|目录/i;

function dateText(days: number, format: string, epoch: number): string {
  const parts = format.replace(/"[^"]*"|\[(?![hms]+\])[^\]]*\]|\\./gi, "");
  if (/\[[hms]/i.test(parts)) return SSF.format(format, days);
  const isClock = !/[dy]/i.test(parts) && /[hs]/i.test(parts);
  // Times are kept as fractions of a day, which miss the second by a hair.
  const time = Math.round(((days + epoch - SERIAL_EPOCH) * DAY) / 100) * 100;
  const iso = new Date(time).toJSON() ?? String(days);
  if (isClock && days < 1) return iso.slice(11, /s/i.test(parts) ? 19 : 16);
  return iso.replace(/T00:00:00\.000Z|\.000Z|Z/, "");
}

function numberText(value: number, format: string, epoch: number): string {
  if (format === "General") return String(value);
  if (SSF.is_date(format)) return dateText(value, format, epoch);
  const [bare = ""] = format.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, "").split(";");
  if (bare.includes("%")) return `${Number((value * 100).toPrecision(15))}%`;
  if (/^00[-0 ]*$/.test(bare) && Number.isInteger(value)) return SSF.format(format, value);
  return (/\p{Sc}/u.exec(format.replace(/\[\$(?=[^\]]*\])/g, "["))?.[0] ?? "") + value;
}

function cellText({ t, v, z = "General", w }: CellObject, epoch: number, isPlain = false): string {
  if (t === "e") return isPlain ? "" : (w ?? "#N/A");
  if (t === "z" || v === undefined || Number.isNaN(v)) return "";
  if (v instanceof Date) return v.toISOString();
  if (typeof v !== "number") return String(v);
  if (isPlain) return SSF.is_date(z) ? dateText(v, "d", epoch) : String(v);
  return numberText(v, String(z), epoch);
}

/** A footnote's raised number would otherwise become one more digit of its cell. */
function withSuperscripts({ r, v }: CellObject): string {
  const runs = [...String(r).matchAll(/<r>.*?<\/r>/gs)].map(([run]) => ({
    isRaised: run.includes('"superscript"'),
    length: run.replace(/<[^>]*>/g, "").replace(/&#?\w+;|_x[\dA-F]{4}_|\r\n/g, "_").length,
  }));
  let rest = String(v);
  if (sumBy(runs, ({ length }) => length) !== rest.length) return rest;
  return runs
    .map(({ isRaised, length }) => {
      const text = rest.slice(0, length);
      rest = rest.slice(length);
      return isRaised ? text.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit))) : text;
    })
    .join("");
}

function isTypedNumber(text: string): boolean {
  return /\d[.,]\d/.test(text) && Boolean(parseMarked(text, ".") ?? parseMarked(text, ","));
}

function sheetOf(cells: WorkSheet, epoch: number, { options, pinned }: Request): Sheet {
  const isPlain = options.plainCells;
  const raises = !isPlain && (!pinned || pinned.some(({ asWritten }) => asWritten));
  const found = Object.keys(cells)
    .filter((address) => address[0] !== "!")
    .map((address) => {
      const cell: CellObject = cells[address];
      const isRaised = raises && cell.r?.includes("superscript");
      const text = isRaised ? withSuperscripts(cell) : cellText(cell, epoch, isPlain);
      return { ...utils.decode_cell(address), cell, text };
    })
    .filter(({ cell, text }) => text !== "" || cell.f !== undefined)
    .sort((a, b) => a.r - b.r);
  const fields = new Map<number, number>();
  let [column, field] = [-1, -1];
  for (const next of [...new Set(found.map(({ c }) => c))].sort((a, b) => a - b)) {
    field += Math.min(next - column, WIDEST_GAP);
    column = next;
    fields.set(column, field);
  }

  const sheet = new Sheet();
  const typedIn = new Set<number>();
  const [formulas, computed, blank] = [
    new Map<number, number>(),
    new Set<number>(),
    new Set<number>(),
  ];
  let row: string[] = [];
  for (const [at, { r, c, cell, text }] of found.entries()) {
    const field = fields.get(c) ?? 0;
    row[field] = text;
    if (cell.t === "s" && isTypedNumber(text)) typedIn.add(field);
    if (cell.f !== undefined) {
      formulas.set(field, (formulas.get(field) ?? 0) + 1);
      if (cell.t === "z" || (cell.t === "n" && text === "")) blank.add(field);
      else if (cell.v !== 0) computed.add(field);
    }
    if (found[at + 1]?.r === r) continue;
    sheet.addCells(row, r + 1);
    row = [];
  }
  // Some programs store 0 as the result of every formula, and others nothing.
  const zeros = computed.size === 0 ? formulas.keys() : [];
  sheet.stored = { typedIn, uncomputed: new Set([...blank, ...zeros]) };
  for (const { s, e } of cells["!merges"] ?? []) {
    const field = fields.get(s.c);
    if (field === undefined) continue;
    if (e.r > s.r) sheet.merges.push({ field, first: s.r + 1, last: e.r + 1 });
    let end = Math.min(e.c, s.c + LIMITS.columns);
    while (end > s.c && !fields.has(end)) end--;
    if (end > s.c)
      sheet.spans.push({ line: s.r + 1, first: field, last: fields.get(end) ?? field });
  }
  return sheet;
}

/** Higher for a sheet that is shown, is a table, has numbers, and is not named like a cover. */
function rankOf(name: string, sheet: Sheet, isHidden: boolean, takesAny?: boolean): number {
  const lines = sheet.lines.slice(0, 100).map((_, row) => sheet.lineAt(row).cells.filter(Boolean));
  const wide = lines.filter((cells) => cells.length > 1);
  const numeric = wide.filter((cells) => cells.some((cell) => /^\W?[\d.,]+%?$/.test(cell)));
  if (takesAny) return wide.length > 1 ? 2 : Number(sheet.rows > 0);
  const tests = [
    sheet.rows > 1,
    !isHidden,
    wide.length > 1,
    !COVER.test(name),
    numeric.length >= wide.length / 3,
  ];
  return tests.reduce((rank, passes) => rank * 2 + Number(passes), 0);
}

async function workbookIn(bytes: Uint8Array, only: string | undefined) {
  try {
    const { file, isExcel } = await repaired(bytes);
    // Stubs show the formulas that have no result. Other formats would make one for each empty cell.
    const wanted = { cellNF: true, cellText: false, cellHTML: false, sheetStubs: isExcel };
    return parse(file, {
      ...wanted,
      ...(only !== undefined && { sheets: only }),
    });
  } catch (cause) {
    if (!/password|encrypt/i.test(String(cause))) throw damaged("workbook", cause);
    throw factError("workbook-locked");
  }
}

export async function read(request: Request): Promise<Source> {
  const { blob, options, notes, onProgress } = request;
  const bytes = await bytesOf(blob);
  const book = await workbookIn(bytes, options.sheet);
  onProgress(0.7);
  const epoch = book.Workbook?.WBProps?.date1904 ? DAYS_1900_TO_1904 : 0;
  const all = book.SheetNames.flatMap((name, at) => {
    if (name !== (options.sheet ?? name)) return [];
    // The library leaves out a sheet that it cannot parse.
    const cells = book.Sheets[name];
    if (!cells) throw damaged(`sheet ${quoted(name)}`);
    return {
      name,
      sheet: sheetOf(cells, epoch, request),
      isHidden: Boolean(book.Workbook?.Sheets?.[at]?.Hidden),
    };
  });
  const best = maxBy(all, ({ name, sheet, isHidden }) =>
    rankOf(name, sheet, isHidden, options.wholeSheet),
  );
  if (best && all.filter(({ sheet }) => sheet.rows > 0).length > 1) {
    notes.push(note("sheet-chosen", { count: all.length, name: quoted(best.name) }));
  }
  const format: Format = book.bookType === "ods" ? "ods" : bytes[0] === 0x50 ? "xlsx" : "xls";
  return { format, parts: best ? [best] : [], sheets: book.SheetNames };
}
