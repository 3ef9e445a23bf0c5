/** Takes a table's columns and captions out of its sheet. */

import { range, uniq } from "es-toolkit";
import { namedError } from "../../../library/runtime/errors.ts";
import type { Message } from "../../../library/runtime/facts.ts";
import { fact } from "../../codes.ts";
import { packTexts, type Texts, textAt } from "../../columns/column.ts";
import { says } from "../../headers.ts";
import { listed } from "../../wording.ts";
import { checkNames } from "../limits.ts";
import { note } from "../notes.ts";
import { type Extent, LAYOUT_ERROR, type ReadOptions } from "../options.ts";
import type { RawColumn } from "../source.ts";
import { columnNames, namesOf, tidied } from "./column-names.ts";
import { unpacked } from "./eurostat.ts";
import { isFence } from "./extent.ts";
import { filled } from "./heading.ts";
import type { Sheet } from "./sheet.ts";

const MOST_CAPTIONS = 200;

/** The rows that repeat a line of the header, as at the top of each printed page. */
function repeatsOf(sheet: Sheet, extent: Extent, from: number, to: number): number[] {
  const { left = 0, right } = extent;
  return extent.header.flatMap((line) => {
    const model = sheet.rowAt(line);
    const { cells } = sheet.lineAt(model, left, right);
    if (cells.filter(Boolean).length < 2) return [];
    const buffers = sheet.buffers.slice(left, right);
    const repeats: number[] = [];
    const [first] = buffers;
    const isRepeat = (row: number) => buffers.every((buffer) => buffer.isSame(row, model));
    for (let row = from; row < to; row++) {
      // The first cell rules out nearly every row, at a fraction of the cost.
      if (first?.isSame(row, model) && isRepeat(row)) repeats.push(row);
    }
    return repeats;
  });
}

/** Gives each row under a merged cell the text that the sheet shows beside it. */
function unmerged(sheet: Sheet, field: number, from: number, cells: Texts): Texts {
  const tops = new Map<number, number>();
  for (const { first, last } of sheet.merges.filter((merge) => merge.field === field)) {
    const top = sheet.rowAt(first);
    if (sheet.lines[top] !== first || top < from) continue;
    for (let row = top + 1; (sheet.lines[row] ?? Infinity) <= last; row++) {
      tops.set(row - from, top - from);
    }
  }
  if (tops.size === 0) return cells;
  return packTexts(cells.ends.length, (row) => textAt(cells, tops.get(row) ?? row));
}

function noteRaggedRows(sheet: Sheet, header: number, from: number, to: number, notes: Message[]) {
  const named = sheet.counts[header] ?? Infinity;
  if (named === Infinity) return;
  // A separator at the end of the header alone makes no row short.
  const least = sheet.lineAt(header).cells.findLastIndex(Boolean) + 1;
  const beyond = sheet.buffers.slice(named);
  let [short, long] = [0, 0];
  for (let row = from; row < to; row++) {
    const count = sheet.counts[row] ?? 0;
    if (count < least) short++;
    else if (count > named && beyond.some((buffer) => buffer.sizeOf(row, row + 1) > 0)) long++;
  }
  if (
    sheet.endsAbruptly &&
    to === sheet.rows &&
    short === 1 &&
    (sheet.counts.at(-1) ?? 0) < least
  ) {
    notes.push(note("last-row-cut"));
  } else if (short > 0) notes.push(note("rows-short", { count: short }));
  if (long > 0) notes.push(note("rows-long", { count: long }));
}

/** R numbers its rows in a first column that the header leaves out, so each name stands one too far left. */
function hasRowNumbers(sheet: Sheet, header: number, from: number, to: number): boolean {
  const { cells } = sheet.lineAt(header);
  const named = sheet.counts[header] ?? 0;
  const numberOf = (row: number) => sheet.lineAt(row, 0, 1).cells[0];
  return (
    !says({ name: cells[0] ?? "" }, "identifier") &&
    numberOf(from) === "1" &&
    numberOf(to - 1) === String(to - from) &&
    sheet.counts.slice(from, to).every((count) => count === named + 1) &&
    (sheet.buffers[named]?.sizeOf(from, to) ?? 0) > 0
  );
}

/** The line of text right above a table's header, or above its first row. */
export function titleOf(sheet: Sheet, { top, header, firstRow, left, right }: Extent) {
  const rows = range(sheet.rowAt(top), sheet.rowAt(header[0] ?? firstRow)).slice(-8);
  const lines = rows.map((row) => sheet.lineAt(row, left, right));
  const titles = lines.filter((line) => filled(line) === 1).map(({ cells }) => cells.join(""));
  return tidied(titles)
    .findLast((title) => !/^[([]/.test(title))
    ?.slice(0, 80);
}

function captionsOf(sheet: Sheet, extent: Extent, from: number, to: number): string[] {
  const { top, bottom, header, left, right } = extent;
  const some = (first: number, end: number) =>
    range(first, Math.max(first, Math.min(end, first + MOST_CAPTIONS)));
  const lines = [...some(sheet.rowAt(top), from), ...some(to, sheet.rowAt(bottom + 1))]
    .map((row) => sheet.lineAt(row, left, right))
    .filter((line) => line.line !== header.at(-1) && !isFence(line));
  const texts = lines.map(({ cells }) => tidied(cells).filter(Boolean).join(" | "));
  return uniq(texts.filter((text) => /[\p{L}\p{N}%]/u.test(text)));
}

/** If it is the `last` table to be taken, its columns free the sheet's memory as they go. */
export function cutOut(
  sheet: Sheet,
  extent: Extent,
  last: boolean,
  options: ReadOptions,
  notes: Message[],
) {
  const { left = 0, right } = extent;
  const [from, to] = [sheet.rowAt(extent.firstRow), sheet.rowAt(extent.lastRow + 1)];
  const buffers = sheet.buffers.slice(left, right);
  const repeats = repeatsOf(sheet, extent, from, to);
  const dropped = new Set(repeats);
  // Beside a longer table, or in one with empty lines, a row can have no cell in these columns.
  for (let row = from; right !== undefined && row < to; row++) {
    if (buffers.every((buffer) => buffer.sizeOf(row, row + 1) === 0)) dropped.add(row);
  }
  const length = to - from - dropped.size;
  if (length <= 0) throw namedError(LAYOUT_ERROR, fact("header-only"));
  if (repeats.length > 0) notes.push(note("header-repeated", { count: repeats.length }));
  const rows = extent.header.map((line) => sheet.rowAt(line));
  const [only, second] = rows;
  const isShifted =
    only !== undefined &&
    second === undefined &&
    left === 0 &&
    !options.wholeSheet &&
    hasRowNumbers(sheet, only, from, to);
  if (rows.length > 0 && !isShifted) noteRaggedRows(sheet, rows.at(-1) ?? 0, from, to, notes);

  const header = rows.map((row) => sheet.lineAt(row, left, right).cells);
  if (isShifted) header[0]?.unshift("");
  checkNames(header.flat());
  const isFilled = buffers.map((buffer) => buffer.sizeOf(from, to) > 0);
  for (const { line, first, last } of extent.wholeGroups ? sheet.spans : []) {
    const groups = header.slice(0, -1)[extent.header.indexOf(line)];
    for (let at = first - left; groups && at <= last - left && at < groups.length; at++) {
      if (isFilled[at] || header.at(-1)?.[at]) groups[at] = groups[first - left] ?? "";
    }
  }
  const given = header.length > 0 ? namesOf(header, extent.wholeGroups) : [];
  const names = columnNames(given, isFilled, notes);
  const uncomputed = names.filter((name, at) => name && sheet.stored?.uncomputed.has(left + at));
  if (uncomputed[0])
    notes.push(note("formulas-uncomputed", { columns: listed(uncomputed as string[]) }));
  const kept = dropped.size > 0 && range(to - from).filter((row) => !dropped.has(from + row));
  const raw = buffers.flatMap((buffer, at): RawColumn | [] => {
    const name = names[at];
    if (!name) return [];
    const take = () => {
      const stored = buffer.take(from, to, last);
      const cells = options.plainCells ? stored : unmerged(sheet, left + at, from, stored);
      return kept ? packTexts(length, (row) => textAt(cells, kept[row] ?? 0)) : cells;
    };
    return { name, take, exact: sheet.stored?.typedIn.has(left + at) === false };
  });
  // A separator at the end of the header opens one more column, which is empty and has no name.
  const written = sheet.counts[rows.at(-1) ?? -1] ?? Infinity;
  if (options.wholeSheet && written > buffers.length && written < Infinity)
    raw.push({ name: "", take: () => packTexts(length, () => "") });
  const columns = options.plainCells ? raw : unpacked(raw, length);
  return { raw: columns, length, captions: captionsOf(sheet, extent, from, to) };
}
