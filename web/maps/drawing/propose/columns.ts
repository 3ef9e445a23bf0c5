/** Which of a table's columns a map should show, judged by their names and values. */

import { maxBy, upperFirst } from "es-toolkit";
import {
  type Column,
  cellAt,
  lengthOf,
  type NumericColumn,
  type TextColumn,
} from "../../../tables/columns/column.ts";
import { groupsOf } from "../../../tables/columns/groups.ts";
import {
  frequencies,
  hasWholeNumbers,
  quantileOf,
  rangeOf,
  sortedValues,
} from "../../../tables/columns/stats.ts";
import type { Table } from "../../../tables/columns/table.ts";
import { isTerm, PLACE_TOPICS, says, type Topic } from "../../../tables/headers.ts";
import { isTwin } from "../../../tables/join/witnesses.ts";
import { isSkewed, isWhole } from "../../colors/breaks.ts";
import { filledIn, lastFilled, mayBeTimes, periodsOf, seriesOf, timeOf } from "./periods.ts";

const MOST_CATEGORIES = 8;
/** Numbers with fractions stand for kinds only if they are this few, as time zones are. */
const MOST_FRACTIONS = 12;

/** A column that is called by nothing but its period. */
const isBarePeriod = (column: Column): boolean =>
  /^\P{L}*(\p{L}|yr)?\P{L}*$/iu.test(seriesOf(column) ?? "no");

export const isNamedMeasure = (column: Column): boolean => says(column, "count", "rate", "value");

/** Whether its values add up, as people do and temperatures do not. */
export function isAmount(column: Column, name = column.name): boolean {
  if (column.type !== "number" || (rangeOf(column).min ?? -1) < 0) return false;
  if (says({ name }, "rate") || column.unit === "%") return false;
  const sorted = sortedValues(column.values);
  return says({ name }, "count") || (isWhole(sorted) && isSkewed(sorted));
}

export const isCount = (column: Column, name: string): boolean =>
  isAmount(column, name) && hasWholeNumbers(column);

/** By its name, it says which row this is, or where or when, and not how much. */
function isLabel(column: Column): boolean {
  if (isBarePeriod(column)) return false;
  if (says(column, "position") || /^(.?id|[xy])$/i.test(column.name)) return true;
  if (column.type === "number" && !hasWholeNumbers(column)) return false;
  // A data frame writes its index first, under no name.
  if (column.name === "column_1") return true;
  const topics: Topic[] = mayBeTimes(column) ? ["identifier", "period"] : ["identifier"];
  return (
    isTerm(column.name, ...topics, ...PLACE_TOPICS) ||
    (says(column, ...topics) && !says(column, "count", "value") && !/\bindex/i.test(column.name))
  );
}

/** Worth a line of a tooltip. */
export const isTelling = (column: Column): boolean =>
  !isBarePeriod(column) && !says(column, "identifier", "position", "indicator");

/** Whole numbers that only number the rows, or that another cell of the row spells out, as "NY-12" does 12. */
function isSerial(column: NumericColumn, others: readonly Column[]): boolean {
  const values = [...column.values.subarray(0, 200)];
  if (!values.every(Number.isInteger)) return false;
  const { min, max } = rangeOf(column);
  const isFromOne = min === 1 && max === filledIn(column) && values.length > 10;
  if (!isFromOne && isNamedMeasure(column)) return false;
  const isDense = Number(max) - Number(min) < column.values.length * (values.length > 30 ? 2 : 1);
  if (values.length > 5 && isDense && new Set(values).size === values.length) return true;
  const spells = (text: Column) =>
    values.every((value, row) =>
      String(cellAt(text, row)).match(/\d+/g)?.map(Number).includes(value),
    );
  return others.some((it) => it.type === "text" && spells(it));
}

/** Numbers that stand for kinds, as those of sexes or districts. A measure thins out towards an end, and they do not. */
function isKinds(column: NumericColumn, all: readonly Column[] = []): boolean {
  if (isNamedMeasure(column) || seriesOf(column) !== undefined) return false;
  // Most measures show in their first rows that they are no kinds, which spares sorting them.
  const firsts = column.values.subarray(0, 200).filter((value) => !Number.isNaN(value));
  if (new Set(firsts).size > MOST_FRACTIONS && !hasWholeNumbers(column)) return false;
  const sorted = sortedValues(column.values);
  const kinds = [...new Set(sorted)];
  if (
    sorted.length < kinds.length * 4 ||
    (kinds.length > MOST_FRACTIONS && !hasWholeNumbers(column))
  )
    return false;
  const end = Math.ceil(kinds.length / 5);
  const [low = 0, high = 0] = [kinds.at(end - 1), kinds.at(-end)];
  const isFlat = quantileOf(sorted, 0.07) <= low && quantileOf(sorted, 0.93) >= high;
  const spells = (it: Column) =>
    it.type === "text" &&
    groupsOf(it).firsts.length <= kinds.length + 1 &&
    isTwin(groupsOf(column), it);
  return kinds.length <= 2 || isFlat || (kinds.length <= 100 && all.some(spells));
}

/**
 * Without the whole numbers whose names say nothing, if the likeliest of them are few, as hours or
 * districts would be.
 */
export function withoutGuesses(measures: Column[]): Column[] {
  const isGuess = (it: Column) => hasWholeNumbers(it) && !isNamedMeasure(it);
  const [first] = measures;
  const isFew =
    first && isGuess(first) && groupsOf(first).firsts.length <= Math.min(100, filledIn(first) / 20);
  return isFew ? measures.filter((it) => !isGuess(it)) : measures;
}

/** Columns that may be grades, or only codes. */
export const gradesAmong = (columns: Column[]): Column[] =>
  columns.filter((it) => it.type === "number" && varies(it) && !isLabel(it) && isKinds(it));

/** A second column of one name, such as "2020_2". What tells it from the first is not in its name. */
const isRepeat = ({ name }: Column, all: readonly Column[]): boolean =>
  /\d_\d+$/.test(name) && all.some((it) => it.name === name.replace(/_\d+$/, ""));

/** Whether it has more than a few values, unlike a flag or the year of a census. */
export const varies = (column: Column): boolean =>
  column.type === "number" &&
  new Set(column.values.subarray(0, 5000)).size > Math.min(3, lengthOf(column) / 2);

/** The columns that measure something, the likeliest first. An identifier is never among them. */
export function measuresAmong(columns: Column[], all: readonly Column[]): Column[] {
  const firstText = all.findIndex(({ type }) => type === "text");
  const firstKey = all.findIndex((it) => it.type === "text" && !columns.includes(it));
  const measures = columns.filter((column) => {
    if (
      column.type !== "number" ||
      filledIn(column) === 0 ||
      isLabel(column) ||
      isRepeat(column, all)
    )
      return false;
    const { min, max } = rangeOf(column);
    return (
      (min !== max || filledIn(column) < 3) &&
      (isBarePeriod(column) || !(isSerial(column, all) || isKinds(column, all)))
    );
  });
  const fullest = Math.max(...measures.map(filledIn));
  const series = measures.filter(isBarePeriod);
  const rank = (column: Column): number =>
    [
      filledIn(column) >= fullest / 2,
      !says(column, "incomparable"),
      varies(column),
      isBarePeriod(column) && series.length > 2,
      says(column, "value"),
      says(column, "rate"),
      says(column, "count") || /^number$/i.test(column.name),
      // Codes mostly stand before the names, and measures after them.
      all.indexOf(column) > firstText,
      all.indexOf(column) > firstKey,
    ].reduce((sum, holds) => sum * 2 + Number(holds), 0);
  const best = maxBy(measures, rank);
  const latest =
    best &&
    (lastFilled(periodsOf(best, measures), (it) => ({
      time: timeOf(it.name),
      filled: filledIn(it),
    })) ??
      best);
  return latest ? [latest, ...measures.filter((it) => it !== latest)] : [];
}

/** A few kinds, of which none is nearly all. */
export function categoryAmong(columns: Column[]): Column | undefined {
  return columns.find((column) => {
    const rows = lengthOf(column);
    if (column.type === "boolean") return rangeOf(column).min !== rangeOf(column).max;
    if (column.type !== "text" || rangeOf(column).missing > rows / 4) return false;
    const counts = frequencies(column, Math.floor(rows / 20_000) | 1).map(([, count]) => count);
    const all = counts.reduce((sum, count) => sum + count, 0);
    return (
      counts.length <= Math.min(MOST_CATEGORIES, all * 0.75) && (counts[0] ?? all) < all * 0.97
    );
  });
}

export function nameAmong(columns: readonly Column[]): Column | undefined {
  const texts = columns.filter((it) => it.type === "text");
  const named = texts.filter(
    (it) => says(it, "name", ...PLACE_TOPICS) && /\p{L}/u.test(String(cellAt(it, 0))),
  );
  const variety = (it: TextColumn): number =>
    frequencies(it, Math.floor(lengthOf(it) / 500) | 1).length;
  const most = Math.max(...named.map(variety));
  return (
    texts.find(({ name }) => /^name$/i.test(name)) ??
    named.find((it) => variety(it) >= most * 0.7) ??
    texts[0]
  );
}

/** A column called "2016" or "Value" says little. Such tables name their indicator in every row, or in `fileTitle`. */
export function titleOf(column: Column, { columns }: Table, fileTitle?: string): string {
  const own = upperFirst(column.name.replaceAll("_", " "));
  const isBare = isBarePeriod(column);
  if (!isBare && !says(column, "value") && !/^(column_\d+|total)$/i.test(column.name)) return own;
  const indicators = columns.flatMap((it) => {
    const [first, second] =
      it.type === "text" && isTerm(it.name, "indicator") ? frequencies(it) : [];
    // "PC_LF" is a code, and no better than "Value".
    return first && !second && /\p{Ll}|\p{Lo}/u.test(first[0]) ? [first[0]] : [];
  });
  const isVague = isBare || /^(column_\d+|val\p{L}*|wert)$/iu.test(column.name);
  const subject = indicators.at(-1) ?? (isVague ? fileTitle : undefined);
  return subject === undefined ? own : isBare ? `${subject}, ${column.name}` : subject;
}
