/** Which of a table's columns a map should show, judged by their names and values. */

import { upperFirst } from "es-toolkit";
import type { Column, NumericColumn } from "../../tables/columns/column.ts";
import { frequencies, rangeOf, sortedValues } from "../../tables/columns/stats.ts";
import type { Table } from "../../tables/columns/table.ts";
import { isSkewed, isWhole } from "../colors/breaks.ts";

/** "startLat" and "EVA_NR" as "start lat" and "eva nr". */
const wordsOf = ({ name }: Column): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_.-]+/g, " ")
    .toLowerCase();

const NO_MEASURE =
  /^.?id$|\b(id|geoid|objectid|nr|no|num|number|index|code|fips|zip|year|month|lat|latitude|lon|lng|long|longitude|shape|phone)\b(?! of)|^[xy]$/;
const RATE =
  /%|率|\b(rate|per|pct|percent\w*|share|ratio|index|score|mean|avg|average|median|density|price|income|rent|wage|elevation|altitude|depth|mag|magnitude|temp\w*|age|change|growth|capita)\b/;
const COUNT =
  /\b(count|cnt|n|total|sum|amount|pop|population|people|persons|residents|inhabitants|households|jobs|visitors|revenue|cases|deaths|votes|sales|gdp|number of)\b|人口|数/;
const VALUE = /\b(value|mag|magnitude|rate)\b/;
const NAME = /name|title|label|place|city|country|名/;
const MOST_CATEGORIES = 8;

const isYear = ({ name }: Column): boolean => /^(19|20)\d\d$/.test(name);

/** Whether its values add up, as people do and temperatures do not. */
export function isAmount(column: Column, title = column.name): boolean {
  if (column.type !== "number" || (rangeOf(column).min ?? -1) < 0) return false;
  const words = wordsOf({ ...column, name: title });
  if (RATE.test(words)) return false;
  const sorted = sortedValues(column.values);
  return COUNT.test(words) || (isWhole(sorted) && isSkewed(sorted));
}

/** Worth a line of a tooltip. */
export const isTelling = (column: Column): boolean =>
  !isYear(column) && !NO_MEASURE.test(wordsOf(column)) && !/^indicator/.test(wordsOf(column));

function countsRows({ values }: NumericColumn): boolean {
  return values.length > 5 && values.every((value, row) => value - row === values[0]);
}

export function measureAmong(columns: Column[], rows: number): Column | undefined {
  const measures = columns.filter((column) => {
    const { min, max, missing } = rangeOf(column);
    if (column.type !== "number" || min === max || missing > rows / 2) return false;
    return !NO_MEASURE.test(wordsOf(column)) && !countsRows(column);
  });
  const named = (words: RegExp) => measures.find((column) => words.test(wordsOf(column)));
  return measures.findLast(isYear) ?? named(VALUE) ?? named(RATE) ?? named(COUNT) ?? measures[0];
}

/** A few kinds, of which none is nearly all. */
export function categoryAmong(columns: Column[], rows: number): Column | undefined {
  return columns.find((column) => {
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
  const texts = columns.filter(({ type }) => type === "text");
  return (
    texts.find(({ name }) => /^name$/i.test(name)) ??
    texts.find((it) => NAME.test(wordsOf(it))) ??
    texts[0]
  );
}

/** The column that tells the years or days of a table in long form apart. */
export function periodAmong(columns: readonly Column[]): Column | undefined {
  const isPeriod = (it: Column) =>
    it.type === "date" ||
    (it.type === "number" && /\b(year|jahr|année|año)\b|年/.test(wordsOf(it)));
  return columns.find((column) => isPeriod(column) && rangeOf(column).min !== rangeOf(column).max);
}

/** A column called "2016" says little, but such tables name their indicator in every row. */
export function titleOf(column: Column, { columns }: Table): string {
  const indicator =
    isYear(column) &&
    columns.find((it) => /^(indicator|series|variable|measure)( name)?$/.test(wordsOf(it)));
  const [first, second] = indicator && indicator.type === "text" ? frequencies(indicator) : [];
  if (first && !second) return `${first[0]}, ${column.name}`;
  return upperFirst(column.name.replaceAll("_", " "));
}
