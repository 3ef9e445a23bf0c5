/** Finds the tables in a sheet: one under another, or side by side. */

import { range } from "es-toolkit";
import { LIMITS } from "../limits.ts";
import { withoutMarks } from "../values/marks.ts";
import { isMissingWord } from "../values/missing-words.ts";
import { withoutZone } from "../values/zones.ts";
import { extent, filled, isSeries, isValue, type Line, mode, valueColumnsOf } from "./heading.ts";
import type { Sheet } from "./sheet.ts";

/** Rows `from` up to `to` and columns `left` up to `right`: a table, with the words around it. */
export interface Block {
  from: number;
  to: number;
  left: number;
  right: number;
}

export const FOOTNOTE =
  /^([*†‡¹²³]|\(?[a-z\d]\) |\[\w\]|(sources?|notes?|footnotes?|quellen?|fuente|fonte|источник)\b.{0,12}:|(注|资料来源|出典)[:：]|©)/i;
/** Between two tables it speaks of the first, since a title has no full stop. */
const SENTENCE = /^(?!table\b|tab\.)(\S+ ){3}.*[.!]$|。$/i;
const REMARK = /^(withheld|suppressed|confidential|secret|pending|redacted|closed|tb[acd])$/i;
export const HEADER_LINES = 4;
const SAMPLED_ROWS = 24;
/** With more empty lines than this, they are the file's spacing and set nothing apart. */
const MOST_GAPS = 2000;

/** The lines of some rows, without the flags, units and zones that would make values look like words. */
export function plainLines(sheet: Sheet, { from, to, left, right }: Block, most: number): Line[] {
  return range(from, Math.max(from, Math.min(to, from + most))).map((row) => {
    const { line, cells } = sheet.lineAt(row, left, right);
    // pandas makes a header of a sheet's title, with a name of its own for each empty cell.
    if (cells.length > 2 && cells.slice(1).every((cell) => /^Unnamed: \d+$/.test(cell)))
      cells.fill("", 1);
    const starts = cells.map((cell) => cell.slice(0, LIMITS.name));
    return { line, cells: withoutMarks(starts).map(withoutZone) };
  });
}

/** The stretches of rows between empty lines. */
export function stretchesOf(sheet: Sheet, block: Block): Block[] {
  const gaps = sheet.gaps.filter((row) => row > block.from && row < block.to);
  const isSpaced =
    gaps.length === block.to - block.from - 1 && (block.from === 0 || sheet.followsGap(block.from));
  if (gaps.length > MOST_GAPS || isSpaced) return [block];
  return [block.from, ...gaps].map((from, at) => ({ ...block, from, to: gaps[at] ?? block.to }));
}

/** Whether a line has names over the numbers and dates of the lines below it. */
export function namesValues(head: Line, body: Line[]): boolean {
  const columns = valueColumnsOf(body, head.cells.length).filter((at) => head.cells[at]);
  const cellsOf = (line?: Line) => columns.map((at) => line?.cells[at] ?? "");
  const names = cellsOf(head).filter((cell) => !isValue(cell));
  if (columns.length === 0 || names.some((cell) => isMissingWord(cell) || REMARK.test(cell))) {
    return false;
  }
  if (names.length === columns.length) return new Set(head.cells.filter(Boolean)).size > 1;
  const values = cellsOf(head).filter(isValue);
  return columns.length > 1 && isSeries(values, cellsOf(body[0]).filter(isValue));
}

/** What a stretch starts with: titles, then a line that may be a header, then rows. */
function outlineOf(sheet: Sheet, stretch: Block) {
  const lines = plainLines(sheet, stretch, SAMPLED_ROWS);
  const [head, ...body] = lines.filter((line) => filled(line) > 1);
  const titles = lines.slice(0, head && lines.indexOf(head)).map(({ cells }) => cells.join(""));
  return { ...stretch, head, body, titles, width: mode(body.map(extent)) };
}

type Outline = ReturnType<typeof outlineOf>;

function startsAnother(next: Outline, present: Outline): boolean {
  const { head, body, titles } = next;
  if (!head || body.length === 0) return false;
  if (String(head.cells) === String(present.head?.cells)) {
    // The same header under no new title is the top of a printed page.
    return titles.some(
      (title) => !present.titles.includes(title) && !/page|continued/i.test(title),
    );
  }
  if (namesValues(head, body)) return true;
  const isWords = [head, ...body].every(({ cells }) => !cells.some(isValue));
  return isWords && titles.length > 0 && body.length > 1 && next.width !== present.width;
}

/** Notes above a table can look like a small one, but they have no column of values under a name. */
function isTable({ head, body, width }: Outline, next: Outline): boolean {
  if (!head || body.length === 0) return false;
  if (body.length > 8 || (body.length > 1 && width > 2)) return true;
  const columns = valueColumnsOf(body, width);
  const isPure = (at: number) => body.every(({ cells }) => isValue(cells[at] ?? ""));
  return (
    (body.length > 1 || next.titles.length > 0) && columns.some(isPure) && namesValues(head, body)
  );
}

/** A header can have an empty line inside it: words alone, over columns that have no names. */
function isHeaderOf(upper: Outline, { head, body, titles, width }: Outline): boolean {
  const lines = upper.head ? [upper.head, ...upper.body] : [];
  const isNameless = (at: number) => !head?.cells[at] && body.some(({ cells }) => cells[at]);
  return (
    titles.length === 0 &&
    lines.length < HEADER_LINES &&
    !lines.some(({ cells }) => cells.some(isValue)) &&
    Math.max(...lines.map(extent)) >= width - 1 &&
    range(width).some((at) => isNameless(at) && upper.head?.cells[at]) &&
    lines.some(({ cells }) => cells.slice(0, width).includes(""))
  );
}

function stacked(sheet: Sheet, whole: Block): Block[] {
  const starts = [whole.from];
  let present: Outline | undefined;
  let previous: Outline | undefined;
  for (const stretch of stretchesOf(sheet, whole)) {
    let next = outlineOf(sheet, stretch);
    // A title may stand apart from its table.
    if (previous && !previous.head && next.head && next.titles.length === 0) {
      const notes =
        previous.titles.findLastIndex(
          (text) => FOOTNOTE.test(text) || (present && SENTENCE.test(text)),
        ) + 1;
      next = { ...next, from: previous.from + notes, titles: previous.titles.slice(notes) };
    }
    previous = next;
    if (!next.head) continue;
    if (!present) present = next;
    else if (startsAnother(next, present)) {
      const isApart = starts.length > 1 || isTable(present, next);
      if (isApart && !isHeaderOf(present, next)) starts.push(next.from);
      present = next;
    } else if (present.body.length < SAMPLED_ROWS) {
      present = { ...present, body: [...present.body, next.head, ...next.body] };
    }
  }
  if (starts.length > LIMITS.tables) return [whole];
  return starts.map((from, at) => ({ ...whole, from, to: starts[at + 1] ?? whole.to }));
}

/** An empty column may be mere spacing. It parts two tables if each has labels and its own length. */
function sideBySide(sheet: Sheet, block: Block): Block[] {
  const { from, to, left, right } = block;
  const isEmpty = (field: number) => sheet.buffers[field]?.sizeOf(from, to) === 0;
  for (let field = left + 2; field < right - 1; field++) {
    if (isEmpty(field) || !isEmpty(field - 1)) continue;
    const sides = [
      { ...block, right: field - 1 },
      { ...block, left: field },
    ] as const;
    const [ours, theirs] = sides.map((side) => {
      const outline = outlineOf(sheet, side);
      let end = to;
      while (end > from && filled(sheet.lineAt(end - 1, side.left, side.right)) < 2) {
        if (--end < to - 10_000) break;
      }
      return { ...outline, end };
    }) as [Outline & { end: number }, Outline & { end: number }];
    const isWhole = ({ head, body }: Outline) => head && namesValues(head, body);
    const hasLabels = theirs.body.every(({ cells: [label = ""] }) => label && !isValue(label));
    const isApart = ours.end !== theirs.end || ours.head?.cells[0] === theirs.head?.cells[0];
    const isTitled = ours.titles.length > 0 && theirs.titles.length > 0;
    if (isWhole(ours) && isWhole(theirs) && (isTitled || (hasLabels && isApart))) {
      return [sides[0], ...sideBySide(sheet, sides[1])];
    }
  }
  return [block];
}

export function blocksOf(sheet: Sheet): Block[] {
  const whole = { from: 0, to: sheet.rows, left: 0, right: sheet.buffers.length };
  return stacked(sheet, whole).flatMap((block) => sideBySide(sheet, block));
}
