/** Guesses the separator and the header's line from the first records of a file. */

import { DELIMITERS } from "../options.ts";
import { parseTime } from "../values/dates.ts";
import { isMissingWord } from "../values/missing-words.ts";
import { parseNumber } from "../values/numbers.ts";
import { type RawRecord, RecordSplitter } from "./records.ts";

export interface Line {
  line: number;
  cells: string[];
}

export const SAMPLED_LINES = 300;
const MOST_NOTES = 8;

export const TOTAL =
  /^((grand )?total(e|t)?|sum|summe|(ins)?gesamt|totaal|итого|всего|合计|总计|合計|總計|합계):?$/i;

/** Units in brackets under the names, or the rule under a Markdown table's. */
export function isUnits(cells: string[]): boolean {
  const filled = cells.filter(Boolean);
  return (
    filled.length > (cells[0] ? 1 : 0) &&
    filled.every((cell) => /^(:?-+:?|[([](?![-\d$])[^,]*[)\]])$/.test(cell))
  );
}

export function sampleLines(head: Uint8Array, whole: boolean, delimiter: string, quotes = true) {
  const lines: Line[] = [];
  const keep = (record: RawRecord) =>
    lines.length < SAMPLED_LINES && lines.push({ line: record.line, cells: record.texts() });
  const splitter = new RecordSplitter(delimiter, keep, quotes);
  const step = 2 ** 16;
  for (let at = 0; at < head.length && lines.length < SAMPLED_LINES; at += step) {
    splitter.push(head.subarray(at, at + step), whole && at + step >= head.length);
  }
  return lines;
}

export function filled({ cells }: Line): number {
  return cells.filter((cell) => cell.trim()).length;
}

export function extent({ cells }: Line): number {
  return cells.findLastIndex((cell) => cell.trim()) + 1;
}

/** The commonest value; of equals, the greatest. */
export function mode(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

function isDate(cell: string): boolean {
  return (parseTime(cell, "day-first") ?? parseTime(cell, "month-first")) !== undefined;
}

export function isValue(cell: string): boolean {
  const number = parseNumber(cell, ".") ?? parseNumber(cell, ",");
  return number !== undefined || isDate(cell);
}

function splitScore(lines: Line[]): number {
  const used = lines.filter((line) => filled(line) > 0);
  const split = used.filter(({ cells }) => cells.length > 1);
  const [first, second] = used;
  if (!first || split.length === 0 || split.length < used.length / 10) return 0;
  // One column of decimal commas or of "lat,lon" pairs, under its name.
  if (first.cells.length === 1 && second?.line === first.line + 1 && second.cells.every(isValue)) {
    return 0;
  }
  // One column of names, a few of which hold a comma.
  const from = used.findIndex(({ cells }) => cells.length > 1);
  if (from > 0 && split.length < (used.length - from) / 2) return 0;
  const width = mode(split.map(({ cells }) => cells.length));
  const regular = split.filter(({ cells }) => cells.length === width).length;
  const leftovers = split.filter(({ cells }) => cells.some((cell) => /\t|;\S|"[,|]/.test(cell)));
  const headed = first.cells.length >= width ? 0.2 : 0;
  const score = (split.length + regular / 2 - leftovers.length / 10) / used.length + headed;
  return score + Math.min(width, 20) / 1000;
}

/** Spaces stand inside cells too, so they count only between decimals, as many on every line. */
function isSpaced(head: Uint8Array, whole: boolean): boolean {
  // A quotation mark after a space would open a cell that need never close.
  if (head.includes(34)) return false;
  const lines = sampleLines(head.subarray(0, 8192), whole && head.length <= 8192, " ");
  const used = lines.filter((line) => filled(line) > 0 && !line.cells[0]?.startsWith("#"));
  const decimals = ({ cells }: Line) => cells.filter((cell) => /^[-+]?\d+\.\d+$/.test(cell));
  return (
    used.length > 1 &&
    new Set(used.map(extent)).size === 1 &&
    used.filter((line) => decimals(line).length > 1).length >= used.length / 2
  );
}

/** Undefined if the file has a single column. */
export function guessDelimiter(
  head: Uint8Array,
  whole: boolean,
  quotes = true,
): string | undefined {
  let best: string | undefined;
  let highest = 0;
  let failure: unknown;
  for (const delimiter of DELIMITERS) {
    try {
      const score = splitScore(sampleLines(head, whole, delimiter, quotes));
      if (score > highest) [best, highest] = [delimiter, score];
    } catch (error) {
      failure = error;
    }
  }
  if (best === undefined && failure) throw failure;
  return best ?? (isSpaced(head, whole) ? " " : undefined);
}

/** Sentences that split unevenly, if at all, and hold next to no numbers of their own. */
export function isProse(lines: Line[]): boolean {
  const used = lines.filter((line) => filled(line) > 0);
  const share = (test: (cells: string[]) => boolean) =>
    used.filter(({ cells }) => test(cells)).length / used.length;
  const width = mode(used.map(({ cells }) => cells.length));
  return (
    (width === 1 || share(({ length }) => length === width) < 0.7) &&
    share((cells) => cells.some(isValue)) < 0.1 &&
    share((cells) => /(\S+ ){3}.*\p{Ll}{3}[.!?]( |$)|。/u.test(cells.join(" "))) >= 0.25
  );
}

/** Years, dates or a count from left to right name columns, though they look like values. */
export function isSeries(cells: string[], below: string[]): boolean {
  const isYear = (cell: string) => /^(1[89]|2[01])\d\d$/.test(cell);
  if (cells.every(isYear)) return !below.every(isYear);

  if (cells.every(isDate)) return !below.some(isDate);
  const counts = (row: string[]) => row.every((cell, at) => +cell === Number(row[0]) + at);
  return cells.length > 2 && counts(cells) && !counts(below);
}

/** The columns in which most cells of these lines are numbers or dates. */
export function valueColumnsOf(lines: Line[], width: number): number[] {
  return Array.from({ length: width }, (_, column) => column).filter((column) => {
    const cells = lines.slice(0, 20).map(({ cells }) => cells[column]?.trim() ?? "");
    const present = cells.filter((cell) => !isMissingWord(cell));
    return present.filter(isValue).length > present.length / 2;
  });
}

/** The header's line, or 0 if the table starts with data. */
function guessHeaderRow(lines: Line[], skipsBlanks: boolean): number {
  const used = lines.filter((line) => filled(line) > 0 && !/^sep=.?$/i.test(line.cells.join(";")));
  const wide = used.filter((line) => filled(line) > 1);
  if (wide.length === 0) return used[0]?.line ?? 1;
  const body = wide.slice(wide.length >> 1);
  const width = mode(body.map(extent));
  const valueColumns = valueColumnsOf(body, width);
  const valuesIn = (line?: Line) =>
    valueColumns.map((column) => line?.cells[column]?.trim() ?? "").filter(isValue);
  const below = (line: Line) =>
    wide.slice(wide.indexOf(line) + 1).find((it) => !skipsBlanks || valuesIn(it).length > 0);
  const isHeading = (line: Line) => isSeries(valuesIn(line), valuesIn(below(line)));
  const isData = (line: Line) => {
    const values = valuesIn(line);
    const words = valueColumns.filter((column) => !isMissingWord(line.cells[column] ?? "")).length;
    if (values.length === 0 || values.length <= words / 2) return false;
    return !isHeading(line);
  };
  const isFull = (line: Line) =>
    extent(line) >= width && filled(line) > width / 2 && !/^(#|\/\/) \S/.test(line.cells[0] ?? "");

  const firstData = wide.findIndex(isData);
  if (firstData < 0) return (wide.find(isFull) ?? wide[0])?.line ?? 1;
  const above = wide.slice(0, firstData);
  const first = above.find(isFull);
  // Notes can be as wide as the table and hold numbers. Then the header is the line that has a
  // word over every column of values, after an empty line or after what looked like data.
  const namesValues = (line: Line) =>
    valueColumns.every((at) => !isMissingWord(line.cells[at] ?? "")) &&
    (valuesIn(line).length === 0 || isHeading(line));
  const previous = (line: Line) => lines[lines.indexOf(line) - 1];
  const afterGap = (line: Line) => filled(previous(line) ?? line) === 0;
  // A line of group names, with gaps between them, can stand above the names themselves.
  const underGroups = (line: Line) =>
    previous(line) === first && first?.cells.slice(1, width).includes("") && filled(line) >= width;
  // Past a header and its first rows, one word in one column is too little to go by.
  const farthest = first && valueColumns.length < 2 ? 0 : MOST_NOTES;
  const reach = Math.max(firstData, Math.min(farthest, wide.length >> 1));
  const later = wide
    .slice(0, reach + 1)
    .filter(
      (line) => isFull(line) && namesValues(line) && String(line.cells) !== String(first?.cells),
    )
    .findLast(
      (line) => afterGap(line) || underGroups(line) || (!first && valuesIn(line).length === 0),
    );
  return (later ?? first ?? above.at(-1))?.line ?? 0;
}

const LABEL = /^[#([%°]?\p{L}|^%$/u;
const KEY_NAME = /^(name|country|state|county|region|city|place|code|iso\d?|fips|id)?$/i;

/**
 * The line under the header, if it has words where every other row has values: the descriptions
 * of a census table, or the units of a scientific one.
 */
function secondHeaderRow(lines: Line[], headerRow: number): number | undefined {
  const [header, next, ...body] = lines.filter((one) => one.line >= headerRow && filled(one) > 0);
  if (!header || !next || body.length < 2) return undefined;
  if (String(next.cells) === String(header.cells)) return undefined;
  const cells = next.cells.map((cell) => cell.trim());
  const columns = valueColumnsOf(body, header.cells.length).filter((at) => cells[at]);
  const isLabel = (at: number) => {
    const cell = cells[at] ?? "";
    // A hashtag, as humanitarian tables have them, passes for one of Excel's errors.
    const isWord = LABEL.test(cell) && (!isMissingWord(cell) || /^#[a-z]{4}/.test(cell));
    return isWord && !isValue(cell) && body.every((line) => line.cells[at]?.trim() !== cell);
  };
  if (columns.length === 0 || !columns.every(isLabel)) return undefined;
  // One word may be a row's own remark, such as "withheld", and so may flags such as "(D)".
  const words = new Set(columns.map((at) => cells[at] ?? "").filter((cell) => cell.length > 3));
  const isNameless = cells.every((cell, at) => columns.includes(at) || KEY_NAME.test(cell));
  return words.size > 1 || (isNameless && cells.length > columns.length) ? next.line : undefined;
}

/**
 * The header's line, or 0 if there is none, and a line under it that is no row either. With
 * `skipsBlanks`, a line of years is held against the next row that has values.
 */
export function headingOf(lines: Line[], chosen: number | undefined, skipsBlanks: boolean) {
  const headerRow = chosen ?? guessHeaderRow(lines, skipsBlanks);
  return { headerRow, secondRow: headerRow > 0 ? secondHeaderRow(lines, headerRow) : undefined };
}
