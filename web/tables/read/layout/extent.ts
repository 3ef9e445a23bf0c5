/** Finds, in a block, the lines of the header and the first and last row. */

import { range } from "es-toolkit";
import type { Message } from "../../../library/runtime/facts.ts";
import { factError } from "../../codes.ts";
import { note } from "../notes.ts";
import type { Extent, ReadOptions } from "../options.ts";
import { isMissingWord } from "../values/missing-words.ts";
import {
  type Block,
  FOOTNOTE,
  HEADER_LINES,
  namesValues,
  plainLines,
  stretchesOf,
} from "./blocks.ts";
import { isRepeated, namesOf } from "./column-names.ts";
import { isYears, lacksNames, resemblesRows } from "./first-line.ts";
import {
  extent,
  filled,
  headingOf,
  isUnits,
  isValue,
  type Line,
  mode,
  SAMPLED_LINES,
  TOTAL,
  valueColumnsOf,
} from "./heading.ts";
import type { Sheet } from "./sheet.ts";

const LONGEST_FOOTER = 40;
/** "Mean Creek" and "All Saints" are places. */
const SUMMARY =
  /^((sub|grand )?total|number of|(average|median|minimum|maximum)\b|(sum|mean|count|all)($|:| \(| of | per | [$%€£]))/i;
/** The labels of a foot of statistics. The short ones are people's names too. */
const STATISTIC =
  /^(mean|average|avg|median|minimum|maximum|range|count|st(an)?d(ard)?\.? ?dev(iation)?|mittel(wert)?|durchschnitt|moyenne|promedio|média|среднее|平均值?|(?<short>min|max|sd|std))[.:]?$/i;

export const isFence = ({ cells }: Line): boolean => /^```\w*$/.test(cells.join(""));

/** The header's guess goes by empty lines too, so they are put back. */
function withGaps(sheet: Sheet, block: Block, lines: Line[]): Line[] {
  return lines.flatMap((line, at) =>
    sheet.followsGap(block.from + at) ? [{ line: line.line - 1, cells: [] }, line] : [line],
  );
}

function guessHeading(sheet: Sheet, block: Block, { headerRow: chosen, wholeSheet }: ReadOptions) {
  const plain = plainLines(sheet, block, SAMPLED_LINES);
  const written = plain.map((_, at) => sheet.lineAt(block.from + at, block.left, block.right));
  const headingIn = (lines: Line[], row = chosen) =>
    headingOf(withGaps(sheet, block, lines), row, !wholeSheet);
  if (wholeSheet) return headingIn(written);
  if (chosen !== undefined) return headingIn(plain);
  let { headerRow } = headingIn(plain);
  // Names can look like values with a unit, as "5 km" and "10 km" do over plain numbers.
  const isPlain = (at: number) => String(plain[at]?.cells) === String(written[at]?.cells);
  if (headerRow === 0 && !isPlain(0) && isPlain(1)) ({ headerRow } = headingIn(written));
  const wide = written.filter((line) => filled(line) > 1);
  if (headerRow === 0 && wide[0] && wide.findLastIndex(isYears) === 0) headerRow = wide[0].line;
  let at = plain.findIndex(({ line }) => line === headerRow);
  if (at >= 0 && isComment(plain.slice(at, at + 20))) headerRow = plain[++at]?.line ?? 0;
  while (at >= 0 && tellsApart(plain.slice(at, at + 5))) headerRow = plain[++at]?.line ?? 0;
  const [upper, lower] = [plain[at], plain[at + 1]];
  if (upper && lower && plain.length > at + 2 && isLowerHeader(upper, lower))
    headerRow = lower.line;
  // Its last line can follow an empty one, and have nothing under the labels' name.
  const last = plain.findIndex(({ cells }, row) => row > at && cells.some(isValue)) - 1;
  const [end, ...body] = plain.slice(Math.max(0, last), last + 20);
  const isParted = last > at && last < at + HEADER_LINES && sheet.followsGap(block.from + last);
  if (upper && end && isParted && !end.cells[0] && namesValues(end, body)) headerRow = end.line;
  // A first line that looks like the rest is a row.
  if (headerRow === written[0]?.line && resemblesRows(written)) headerRow = 0;
  return headingIn(plain, headerRow);
}

/** A lone "#" names a column of numbers. Over words, or before an address, it starts a comment. */
function isComment([line, head, ...body]: Line[]): boolean {
  const isMarked =
    /^(#|\/\/).*https?:/.test(String(line?.cells)) ||
    (line?.cells[0] === "#" && valueColumnsOf(body, 1).length === 0);
  return isMarked && head !== undefined && namesValues(head, body);
}

const YEAR = /^(1[89]|20)\d\d$/;

/** The second line has names where the first repeats one, as when merged cells were filled in. */
function tellsApart([upper, lower, ...rest]: Line[]): boolean {
  const names = upper?.cells ?? [];
  const repeats = range(names.length).filter((at) => isRepeated(names[at] ?? "", names));
  const mostly = (line: Line | undefined, test: (cell: string) => boolean) =>
    repeats.filter((at) => test(line?.cells[at] ?? "")).length > repeats.length / 2;
  const differ = new Set(repeats.map((at) => lower?.cells[at])).size > 1;
  // Years are names in a line that has no label.
  const isName = (cell: string) =>
    YEAR.test(cell) ? !lower?.cells[0] : !isValue(cell) && !isMissingWord(cell);
  return differ && mostly(lower, isName) && rest.some((line) => mostly(line, isValue));
}

/** Under merged cells: it is empty below the labels' name, and has names where the upper has none. */
function isLowerHeader(upper: Line, lower: Line): boolean {
  const isName = (cell: string) => !isValue(cell) || YEAR.test(cell);
  const fillsGap = lower.cells.some((cell, at) => cell && !upper.cells[at]);
  const start = upper.cells.findIndex(Boolean);
  return fillsGap && !lower.cells[start] && filled(lower) > 1 && lower.cells.every(isName);
}

/** The header's line, and those right above it that name groups of its columns. */
function headerLines(sheet: Sheet, block: Block, headerRow: number): number[] {
  if (headerRow === 0) return [];
  let row = sheet.rowAt(headerRow);
  const header = [sheet.lineAt(row, block.left, block.right)];
  const [firstRow] = plainLines(sheet, { ...block, from: row + 1 }, 1);
  let [isParted, needed] = [false, 1];
  for (; row > block.from && header.length < HEADER_LINES; row--) {
    const above = sheet.lineAt(row - 1, block.left, block.right);
    const names = above.cells.map((_, at) => header.map(({ cells }) => cells[at]).join(""));
    const isNeeded = names.some((name, at) =>
      name ? names.indexOf(name) !== at : above.cells[at],
    );
    const isNameless = names.some((name, at) => !name && firstRow?.cells[at]);
    if (sheet.followsGap(row)) {
      // Past one gap, only words that reach the last columns are taken, for a column with no name.
      const isWide = extent(above) >= Math.max(3, names.findLastIndex(Boolean));
      if (isParted || !isNameless || !isWide || above.cells.some(isValue)) break;
      isParted = true;
    }
    if (extent(above) < 2 || !(isNeeded || (isParted && isNameless))) break;
    header.unshift(above);
    if (isNeeded) needed = header.length;
  }
  return header.slice(-needed).map(({ line }) => line);
}

/** The header's line, with the one above it only if that tells all repeated names apart. */
function plainHeaderLines(sheet: Sheet, headerRow: number): number[] {
  if (headerRow === 0) return [];
  const [above, own] = [
    sheet.lineAt(sheet.rowAt(headerRow - 1)),
    sheet.lineAt(sheet.rowAt(headerRow)),
  ];
  const hasRepeats = (...lines: Line[]) =>
    namesOf(lines.map(({ cells }) => cells)).some((name, _, names) => isRepeated(name, names));
  return hasRepeats(own) && !hasRepeats(above, own) ? [above.line, own.line] : [own.line];
}

/** The row after the last one: without a few lone first cells after an empty line. */
function plainEndOf(sheet: Sheet, { from, to }: Block): number {
  const end = to - Number(isFence(sheet.lineAt(to - 1)));
  let lone = end;
  while (lone > from && extent(sheet.lineAt(lone - 1)) === 1) lone--;
  const gap = sheet.gaps.find((row) => row >= lone && row > from) ?? end;
  return end - gap <= 20 && sheet.buffers.length > 1 ? gap : end;
}

/** The row after the last one: without footnotes, and summaries after an empty line. */
function endOf(sheet: Sheet, body: Block, named: number): number {
  const linesOf = (block: Block, most: number) => plainLines(sheet, block, most);
  const stretches = stretchesOf(sheet, body);
  const first = stretches[0] ?? body;
  const start = linesOf(first.to - first.from > 2 ? first : body, 20);
  // Under one or two rows, the footnotes would outvote them.
  const wide = start.filter((line) => filled(line) > 1);
  const sample = named > 1 && wide[0] && first.to - first.from <= 2 ? wide : start;
  const width = mode(sample.map(extent));
  const columns = valueColumnsOf(sample, width);
  const isOdd = (line: Line) =>
    (width > 1 && filled(line) <= 1) ||
    // A footnote can have its mark in a cell of its own.
    (width > 3 && extent(line) === 2 && /(\S+ ){5}/.test(line.cells[1] ?? "")) ||
    columns.some((at) => !isValue(line.cells[at] ?? "") && /\S \S/.test(line.cells[at] ?? ""));
  const isSummary = (line: Line) => SUMMARY.test(line.cells.find(Boolean) ?? "");
  const isFootnote = (line: Line) => {
    const text = line.cells.find(Boolean) ?? "";
    const hasValues = columns.some((at) => isValue(line.cells[at] ?? ""));
    const isSentence = width > 1 && filled(line) === 1 && /^(\S+ ){7}|:$/.test(text);
    const isCutShort =
      filled(line) < width || columns.some((at) => !isMissingWord(line.cells[at] ?? ""));
    return (
      filled(line) === 0 ||
      isFence(line) ||
      isSentence ||
      (FOOTNOTE.test(text) && /\s/.test(text) && !hasValues && isCutShort)
    );
  };

  let end = body.to;
  for (const stretch of stretches.slice(1).reverse()) {
    const lines = linesOf(stretch, LONGEST_FOOTER + 1);
    const isApart = (line: Line) => isOdd(line) || isFootnote(line) || isSummary(line);
    if (lines.length > LONGEST_FOOTER || !lines.every(isApart)) break;
    end = stretch.from;
  }
  const lineAt = (row: number) => linesOf({ ...body, from: row }, 1)[0] as Line;
  // A lone cell may be a row whose values are missing, unless a footnote has come before it.
  for (let row = end - 1; row > Math.max(body.from, end - LONGEST_FOOTER); row--) {
    const line = lineAt(row);
    if (isFootnote(line)) end = row;
    else if (width < 2 || filled(line) > 1) break;
  }
  return end;
}

/** Where "Total" is a category, as beside "Men" and "Women" year after year, it stays. */
function withoutTotal(sheet: Sheet, { from, left, right }: Block, end: number): number {
  const labels = sheet.buffers[left];
  const label = labels?.text(end - 1, end) ?? "";
  const isTotal = right - left > 1 && end - from > 2 && TOTAL.test(label);
  return isTotal && !labels?.text(from, end - 1).includes(label) ? end - 1 : end;
}

/** Without the last rows that give a mean, a maximum and the like of the rows above. */
function withoutStatistics(sheet: Sheet, { from, left, right }: Block, end: number): number {
  const labelAt = (row: number) => sheet.buffers[left]?.text(row, row + 1).trim() ?? "";
  let start = end;
  while (start > from && (STATISTIC.test(labelAt(start - 1)) || TOTAL.test(labelAt(start - 1))))
    start--;
  const [foot, above] = [range(start, end), range(Math.max(from, start - 200), start)].map((rows) =>
    rows.map(labelAt),
  ) as [string[], string[]];
  const isClear =
    foot.some(
      (label) => STATISTIC.exec(label)?.groups?.short === undefined && !TOTAL.test(label),
    ) ||
    (foot.some((label) => STATISTIC.test(label)) && above.every(isValue));
  const areRows = above.some((label) => STATISTIC.test(label) || foot.includes(label));
  return isClear && !areRows && above.length > 1 && right - left > 1 ? start : end;
}

export function extentOf(
  sheet: Sheet,
  block: Block,
  options: ReadOptions,
  notes: Message[],
): Extent {
  for (const line of [options.headerRow ?? 0, options.lastRow ?? 0]) {
    if (Number.isInteger(line) && line >= 0) continue;
    throw factError("bad-header-row");
  }
  const { left, right } = block;
  const { headerRow, secondRow } = guessHeading(sheet, block, options);
  const header = options.wholeSheet
    ? plainHeaderLines(sheet, headerRow)
    : headerLines(sheet, block, headerRow);
  let from = headerRow > 0 ? sheet.rowAt(headerRow) + 1 : block.from;
  if (headerRow > 0 && from < block.to && isUnits(sheet.lineAt(from, left, right).cells)) from++;
  else if (secondRow) {
    from = sheet.rowAt(secondRow) + 1;
    notes.push(note("second-header", { line: String(secondRow) }));
  }
  const body = { ...block, from };
  const width = extent(sheet.lineAt(Math.max(0, from - 1), left, right));
  let to = from;
  if (options.lastRow) to = sheet.rowAt(options.lastRow + 1);
  else if (from < block.to) {
    const end = options.wholeSheet
      ? plainEndOf(sheet, body)
      : withoutStatistics(sheet, body, endOf(sheet, body, width));
    to = withoutTotal(sheet, body, end);
  }

  const above = range(block.from, Math.max(block.from, sheet.rowAt(header[0] ?? 0)));
  if (headerRow === 0) notes.push(note("no-header"));
  else if (options.headerRow === undefined) {
    const line = String(headerRow);
    if (width > 1 && above.some((row) => extent(sheet.lineAt(row, left, right)) >= width)) {
      notes.push(note("header-lower", { line }));
    } else if (
      headerRow === sheet.lines[block.from] &&
      lacksNames(plainLines(sheet, { ...block, to }, 50))
    ) {
      notes.push(note("header-doubted", { line }));
    }
  }
  const below = plainLines(sheet, { ...block, from: to }, LONGEST_FOOTER * 5);
  const mayBeRow = ({ cells }: Line) =>
    cells.some(isValue) ||
    cells.filter(Boolean).length > 1 ||
    (cells.some(Boolean) && !/\S+ \S+ \S|^```|:$/.test(cells.join(" ").trim()));
  const lastRow = sheet.lines[to - 1] ?? 0;
  if (
    !options.lastRow &&
    below.some((line) => mayBeRow(line) && !FOOTNOTE.test(line.cells[0] ?? ""))
  ) {
    notes.push(note("footer", { line: String(lastRow) }));
  }
  const isBeside = left > 0 || right < sheet.buffers.length;
  return {
    top: sheet.lines[block.from] ?? 0,
    bottom: sheet.lines[Math.max(block.to, to) - 1] ?? 0,
    ...(isBeside && { left, right }),
    header,
    ...(header.length > 1 && !options.wholeSheet && { wholeGroups: true }),
    firstRow: sheet.lines[from] ?? lastRow + 1,
    lastRow,
  };
}
