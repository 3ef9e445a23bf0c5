/** Finds the rows that are totals of others, by their label or their arithmetic. */

import { maxBy, sortBy, sumBy } from "es-toolkit";
import { type Cell, type Column, cellAt } from "../../../tables/columns/column.ts";
import { combined, type Groups, groupsOf, rowsOfGroups } from "../../../tables/columns/groups.ts";
import { hasWholeNumbers, rangeOf } from "../../../tables/columns/stats.ts";
import { isTerm, PLACE_TOPICS, says } from "../../../tables/headers.ts";
import { isPeriod } from "./periods.ts";

const SAMPLED = 2000;

/** Sets of rows that differ in nothing but one column, and the measure of a row. */
interface Evidence {
  sets: number[][];
  valueAt(row: number): number;
}

/** The cell whose value is the sum of the others', nearly wherever there are two others. */
function byArithmetic(column: Column, { sets, valueAt }: Evidence): Cell[] {
  const judged = sets.filter((rows) => rows.length > 2 && sumBy(rows, valueAt) > 0);
  const totals = judged.flatMap((rows) => {
    const top = maxBy(rows, valueAt) ?? 0;
    const isSum = Math.abs(sumBy(rows, valueAt) - 2 * valueAt(top)) <= valueAt(top) * 0.005;
    return isSum ? [cellAt(column, top)] : [];
  });
  const agreeing = totals.filter((cell) => cell === totals[0]);
  return agreeing.length >= judged.length * 0.8 ? agreeing.slice(0, 1) : [];
}

/** Whether one row with this cell is the largest, nearly wherever it stands beside others. */
function isLargest(column: Column, cell: Cell, { sets, valueAt }: Evidence): boolean {
  const isIt = (row: number): boolean => cellAt(column, row) === cell;
  const judged = sets.filter((rows) => rows.some(isIt) && !rows.every(isIt));
  const holds = (rows: number[]): boolean => {
    const [own = 0, ...more] = rows.filter(isIt);
    return more.length === 0 && !rows.some((row) => valueAt(row) > valueAt(own));
  };
  return judged.length > 0 && judged.filter(holds).length >= judged.length * 0.8;
}

/** The cells that call themselves a total, the plainest first. An empty province is the whole country. */
function labelsIn(column: Column): Cell[] {
  const rows = column.type === "text" ? groupsOf(column).firsts.slice(0, SAMPLED) : [];
  const labels = rows
    .map((row) => ({ cell: cellAt(column, row) }))
    .filter(({ cell }) => (cell ? isTerm(String(cell), "total") : says(column, ...PLACE_TOPICS)));
  return sortBy(labels, [({ cell }) => String(cell).length]).map(({ cell }) => cell);
}

/** For each column that has one, the cell that marks a total of its other cells. */
export function totalsOf(
  places: Groups,
  columns: Column[],
  dimensions: Column[],
  measure: Column | undefined,
): Map<Column, Cell> {
  const values = measure?.type === "number" ? measure.values : undefined;
  // The total of a rate lies between its parts, so there the label is all that there is.
  const addsUp =
    measure &&
    !says(measure, "rate") &&
    hasWholeNumbers(measure) &&
    Number(rangeOf(measure).min) >= 0;
  const totals = columns.flatMap((column) => {
    const [labels, isDimension] = [labelsIn(column), dimensions.includes(column)];
    if (isPeriod(column) || (!isDimension && labels.length === 0)) return [];
    const others = dimensions.length > 0 ? dimensions : columns.filter(isPeriod);
    const sets = rowsOfGroups(
      combined(places, ...others.filter((it) => it !== column).map(groupsOf)),
    );
    const evidence = {
      sets: sets.slice(0, SAMPLED),
      valueAt: (row: number) => values?.[row] ?? NaN,
    };
    const isTotal = (cell: Cell) =>
      (isDimension && !addsUp) || (values && isLargest(column, cell, evidence));
    const found = [
      ...labels.filter(isTotal),
      ...(isDimension ? byArithmetic(column, evidence) : []),
    ];
    return found.slice(0, 1).map((cell) => [column, cell] as const);
  });
  return new Map(totals);
}
