/** Finds what one row is, where several share a place: a period, or a category. */

import { maxBy, median, sortBy } from "es-toolkit";
import { type Cell, type Column, cellAt } from "../../../tables/columns/column.ts";
import {
  combined,
  type Groups,
  groupsOf,
  groupsOfAll,
  sizesOf,
} from "../../../tables/columns/groups.ts";
import { rowsWhere } from "../../../tables/columns/table.ts";
import { isTerm, says } from "../../../tables/headers.ts";
import { DAY } from "../../locale/numbers.ts";

import { isAmount, isNamedMeasure } from "./columns.ts";
import { cycleOf, isPeriod, lastFilled, timeOf } from "./periods.ts";

const MOST_DIMENSIONS = 8;

const pairsIn = (groups: Groups): number =>
  sizesOf(groups).reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);

/** How many rows lie under another. */
export const repeatsIn = ({ ids, firsts }: Groups): number => ids.length - firsts.length;

/** The share of the places whose rows have several cells in this column. */
export function differing(places: Groups, column: Column): number {
  const seen = new Set<number>();
  const again = new Set<number>();
  for (const row of combined(places, groupsOf(column)).firsts) {
    const place = places.ids[row] ?? 0;
    if (cellAt(column, row) !== null) (seen.has(place) ? again : seen).add(place);
  }
  return again.size / places.firsts.length;
}

/** Whether most places have just as many rows as each other, as they never have of events. */
export function isRegular(places: Groups): boolean {
  const sizes = [...sizesOf(places)];
  const usual = median(sizes);
  return (
    sizes.length >= 5 &&
    usual > 1 &&
    sizes.filter((size) => size === usual).length >= sizes.length * 0.6
  );
}

/** Whether its cells come again from place to place, as years do, and unlike the names of districts. */
function recurs(places: Groups, column: Column): boolean {
  const own = groupsOf(column);
  return places.firsts.length === 1
    ? isPeriod(column)
    : combined(places, own).firsts.length >= own.firsts.length * 1.3;
}

/** Numbers tell rows apart where they are periods or codes, or very few, as the rounds of an election are. */
function mayBeDimension(column: Column, isMeasure: boolean): boolean {
  // Events come at any time of day.
  if (column.type === "date")
    return new Set(column.values.subarray(0, 2000).map((time) => time % DAY)).size <= 48;
  if (column.type !== "number" || !isMeasure || isPeriod(column)) return true;
  const sizes = sizesOf(groupsOf(column));
  const isFew = sizes.length <= 4 && column.values.length >= 40 && !isNamedMeasure(column);
  return isFew || (says(column, "category") && sizes.length * 2 <= column.values.length);
}

/** Whether so many rows are told apart by design. Enough columns tell any events apart by chance. */
function isGrid(places: Groups, dimensions: Column[]): boolean {
  const kinds = groupsOfAll(dimensions);
  const [rows, cells] = [places.ids.length, combined(places, kinds)];
  const isFull = cells.firsts.length >= places.firsts.length * kinds.firsts.length * 0.7;
  if (repeatsIn(cells) > rows * (isFull ? 0.15 : 0.02)) return false;
  const byChance = (pairsIn(places) * pairsIn(kinds)) / ((rows * (rows - 1)) / 2);
  // A slice of a thin grid would leave most places out.
  const fullest = sizesOf(kinds).reduce((most, size) => Math.max(most, size));
  if (fullest < places.firsts.length * (dimensions.every(isPeriod) ? 0.1 : 0.3)) return false;

  return isFull || (byChance >= 5 && pairsIn(cells) <= byChance / 5);
}

/** The fewest columns that, with the place, tell every row apart. None for a list of events or things. */
export function dimensionsOf(places: Groups, columns: Column[], measures: Column[]): Column[] {
  // Where each row has a name of its own, a number that recurs only counts them off within their place.
  const isNamed = columns.some(
    (it) =>
      it.type === "text" &&
      says(it, "name") &&
      groupsOf(it).firsts.length >= places.ids.length * 0.9,
  );
  const possible = columns.filter(
    (it) =>
      (!isNamed || isPeriod(it)) && mayBeDimension(it, measures.includes(it)) && recurs(places, it),
  );
  // Of a code and its label, the label reads better.
  const ordered = sortBy(possible, [
    (it) => Number(!isPeriod(it)),
    (it) =>
      -(
        String(cellAt(it, 0))
          .replace(/\S*[._/]\S+/g, "")
          .match(/\p{L}/gu)?.length ?? 0
      ),
  ]);
  let [cells, found] = [places, [] as Column[]];
  while (repeatsIn(cells) > 0 && found.length < MOST_DIMENSIONS) {
    const tried = ordered.map((column) => ({ column, cells: combined(cells, groupsOf(column)) }));
    const gainOf = (it: { cells: Groups }): number => it.cells.firsts.length / cells.firsts.length;
    // A true dimension splits each cell into about as many as it has cells. A text of figures splits more, but has far more.
    const worth = (it: (typeof tried)[number]): number =>
      Math.log(gainOf(it)) / Math.log(groupsOf(it.column).firsts.length);
    const next = maxBy(
      tried.filter((it) => gainOf(it) > 1.02),
      (it) => Math.round(worth(it) * 10) + gainOf(it) / 1e6,
    );
    if (!next) break;
    [cells, found] = [next.cells, [...found, next.column]];
  }
  const without = (column: Column) =>
    combined(places, ...found.filter((it) => it !== column).map(groupsOf));
  for (const column of found.toReversed())
    if (without(column).firsts.length === cells.firsts.length)
      found = found.filter((it) => it !== column);
  if (found.length === 0 || !isGrid(places, found)) return [];
  // Months and days may tell the rows apart, but only their year says which is the latest.
  const year =
    found.some((it) => isPeriod(it) && cycleOf(it)) &&
    ordered.find((it) => isPeriod(it) && !cycleOf(it));
  return year ? [...new Set([year, ...found])] : found;
}

/** One cell of each dimension: its total, or the latest period that has values, or the largest of the fullest categories. */
export function sliceOf(
  dimensions: Column[],
  totals: Map<Column, Cell>,
  shown: Column | undefined,
  places: Groups,
): Map<Column, Cell> {
  let rows = rowsWhere(places.ids.length, (row) => !shown || cellAt(shown, row) !== null);
  const slice = new Map<Column, Cell>();
  const amount = shown && isAmount(shown) && shown;
  const turn = (column: Column): number => (totals.has(column) ? 0 : isPeriod(column) ? 1 : 2);
  // A year comes before its months.
  const era = (column: Column): number => (isPeriod(column) ? cycleOf(column) : 0);
  for (const column of sortBy(dimensions, [turn, era])) {
    const { ids, firsts } = groupsOf(column);
    const [counts, sums] = [new Uint32Array(firsts.length), new Float64Array(firsts.length)];
    const [pairs, seen] = [combined(places, groupsOf(column)).ids, new Set<number>()];
    for (const row of rows) {
      const [id = 0, pair = 0] = [ids[row], pairs[row]];
      if (!seen.has(pair)) counts[id] = (counts[id] ?? 0) + 1;
      seen.add(pair);
      if (amount) sums[id] = (sums[id] ?? 0) + Number(cellAt(amount, row));
    }
    const cells = firsts.map((row, id) => ({
      id,
      cell: cellAt(column, row),
      count: counts[id] ?? 0,
    }));
    const most = counts.reduce((most, count) => Math.max(most, count), 0);
    const total = totals.has(column)
      ? cells.find(({ cell, count }) => count > 0 && cell === totals.get(column))
      : undefined;
    const chosen =
      total ??
      (isPeriod(column)
        ? lastFilled(cells, ({ cell, count }) => ({ time: timeOf(cell), filled: count }))
        : maxBy(
            cells.filter(({ count }) => count >= most * 0.95),
            ({ id, cell }) => (isTerm(String(cell), "total") ? Infinity : (sums[id] ?? 0)),
          ));
    slice.set(column, chosen?.cell ?? null);
    rows = rows.filter((row) => ids[row] === chosen?.id);
  }
  return slice;
}
