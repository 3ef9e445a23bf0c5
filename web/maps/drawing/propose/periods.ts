/** Periods, whether a table has them in a column or as its columns. */

import { sortBy } from "es-toolkit";
import { type Cell, type Column, cellAt, lengthOf } from "../../../tables/columns/column.ts";
import { groupsOf } from "../../../tables/columns/groups.ts";
import { rangeOf } from "../../../tables/columns/stats.ts";
import { says } from "../../../tables/headers.ts";

const YEAR = /(?<!\d)(1[89]|2[01])\d\d(?!\d)/;
/** The year before the first of each. */
const ERAS: Record<string, number> = { 昭和: 1925, 平成: 1988, 令和: 2018, 民國: 1911 };
const US_DAY = /^(\d\d?)\/(\d\d?)\/(\d\d|\d{4})$/;

/** A period's numbers with the year first, by which to order "Q1 2021" after "Q4 2020". */
function partsOf(text: string): number[] | undefined {
  const [, month, day, short] = US_DAY.exec(text) ?? [];
  if (short) return [Number(short.padStart(4, "20")), Number(month), Number(day)];
  const [, era = "", count] = /(昭和|平成|令和|民國)\s*(\d+|元)/.exec(text) ?? [];
  if (count) return [(ERAS[era] ?? 0) + (Number(count) || 1)];
  const [year] = YEAR.exec(text) ?? [];
  return year ? [year, ...(text.replace(year, " ").match(/\d+/g) ?? [])].map(Number) : undefined;
}

/** Larger for a later period. Words such as "March" are all alike. */
export const timeOf = (cell: Cell): number =>
  typeof cell === "string"
    ? (partsOf(cell) ?? []).reduce((sum, part, at) => sum + part / 100 ** at, 0)
    : Number(cell ?? -Infinity);

/** The period in a column's name: "2020-Q1" of "sales 2020-Q1". */
export const periodIn = (name: string): string =>
  /(?<!\p{L})[QHSTM]?\d.*\d/iu.exec(name)?.[0] ?? name;

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/** The earliest first. Nothing unless each has a year, and no two could be the same moment. */
export function periodsInOrder(texts: string[]): string[] | undefined {
  const numbered = (text: string) =>
    text.replace(
      /\p{L}{3,}/gu,
      (word) => `${MONTHS.indexOf(word.slice(0, 3).toLowerCase()) + 1 || ""} `,
    );
  // Of two numbers beside a year that does not lead, either may be the month.
  const isPlain = (text: string) =>
    /^\d{4}/.test(text) || US_DAY.test(text) || Number(partsOf(text)?.length) < 3;
  const read = texts.map((text) => (/\p{L}{3}/u.test(text) ? numbered(text) : text));
  const times = new Map(texts.map((text, at) => [text, timeOf(read[at] ?? "")]));
  const isTold = new Set([0, ...times.values()]).size === texts.length + 1 && read.every(isPlain);
  return isTold ? sortBy([...times], [([, time]) => time]).map(([text]) => text) : undefined;
}

/** A column that is named after a period may hold that period's figures, and not years, months or days. */
export function mayBeTimes(column: Column): boolean {
  if (column.type !== "number") return true;
  const ends = [rangeOf(column).min, rangeOf(column).max].map(String);
  return (
    Number(ends[1]) <= 2200 || ends.every((end) => /^((19|20)\d{3,6}|1\d{9}|1\d{12})$/.test(end))
  );
}

export function isPeriod(column: Column): boolean {
  if (column.type === "date") return true;
  const cells = groupsOf(column)
    .firsts.slice(0, 50)
    .map((row) => cellAt(column, row))
    .filter((cell) => cell !== null);
  if (column.type === "number" && !cells.every(Number.isInteger)) return false;
  const isDated =
    cells.length > 1 && cells.every((cell) => YEAR.test(String(cell)) && String(cell).length < 30);
  return (
    isDated || (says(column, "period") && !says(column, "count", "rate") && mayBeTimes(column))
  );
}

/** How many there are of it in a year, as 12 for months. Nothing for a period that has its year in it. */
export function cycleOf(column: Column): number {
  const times = groupsOf(column).firsts.map((row) => timeOf(cellAt(column, row)));
  const last = times.reduce((last, time) => Math.max(last, time), 0);
  return last > 1000 ? 0 : last || 12;
}

/** For a column whose name has a period, the rest of that name: "pop_" for "pop_2020". */
export const seriesOf = ({ name, type }: Column): string | undefined =>
  type === "number" && partsOf(name)
    ? name.replace(/\d+|昭和|平成|令和|民國|元(?=年)/g, "")
    : undefined;

/** The columns that hold the same thing as this one for other periods, the earliest first. */
export function periodsOf(column: Column, columns: readonly Column[]): Column[] {
  const series = seriesOf(column);
  const same = columns.filter((it) => series !== undefined && seriesOf(it) === series);
  return sortBy(same, [({ name }) => timeOf(name)]);
}

/** The last period that has values, at least half as many as the fullest, and is no forecast. */
export function lastFilled<Item>(
  items: Item[],
  about: (item: Item) => { time: number; filled: number },
): Item | undefined {
  const isAhead = (time: number): boolean => time >= new Date().getFullYear() + 1 && time < 2200;
  const past = items.filter((item) => !isAhead(about(item).time));
  const some = sortBy(
    (past.length > 0 ? past : items).map((item) => ({ item, ...about(item) })),
    ["time"],
  );
  const most = some.reduce((most, { filled }) => Math.max(most, filled), 0);
  return some.findLast(({ filled }) => filled >= most / 2)?.item;
}

export const filledIn = (column: Column): number => lengthOf(column) - rangeOf(column).missing;
