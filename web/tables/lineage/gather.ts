/** Makes one row of the rows that share a place. */

import { countBy, maxBy, sumBy } from "es-toolkit";
import { boundAt, type Column, cellAt, shownAt, takeCells, withBounds } from "../columns/column.ts";
import { combined, groupsByPlace, groupsOf, rowsOfGroups } from "../columns/groups.ts";
import {
  columnOf,
  isLocated,
  numbersOf,
  type Table,
  tableOfGroups,
  takePlaces,
} from "../columns/table.ts";
import { OPERATIONS } from "../geometry/bin.ts";
import type { Gather } from "./lineage.ts";

/** A total is never put with its parts: a sum is the total itself, and all else is of the parts. */
function withoutDoubles(table: Table, { totals = {}, op }: Gather) {
  const labels = Object.entries(totals).map(([name, label]) => ({
    column: columnOf(table, name),
    label,
  }));
  const depthOf = (row: number): number =>
    labels.filter(({ column, label }) => cellAt(column, row) === label).length;
  return (rows: number[]): number[] => {
    if (labels.length === 0) return rows;
    const wanted = rows
      .map(depthOf)
      .reduce((a, b) => (op === "sum" ? Math.max(a, b) : Math.min(a, b)));
    return rows.filter((row) => depthOf(row) === wanted);
  };
}

function computed(
  table: Table,
  name: string,
  groups: number[][],
  step: Required<Pick<Gather, "op">> & Gather,
): Float64Array {
  const [values, weights] = [
    numbersOf(table, name),
    step.weight ? numbersOf(table, step.weight) : undefined,
  ];
  const [valueAt, weightAt] = [
    (row: number) => values[row] ?? NaN,
    (row: number) => weights?.[row] ?? 1,
  ];
  const counting = withoutDoubles(table, step);
  return Float64Array.from(groups, (all) => {
    const known = all.filter((row) => !Number.isNaN(valueAt(row) + weightAt(row)));
    if (known.length === 0) return NaN;
    const rows = counting(known);
    if (!weights) return OPERATIONS[step.op](rows.map(valueAt));
    return sumBy(rows, (row) => valueAt(row) * weightAt(row)) / sumBy(rows, weightAt);
  });
}

/**
 * With `op`, the named numbers are put together by it, the named texts give their commonest, and other
 * numbers stay only if all rows of each place share them. Any other cell is missing where the rows differ.
 */
export function gathered(table: Table, step: Gather): Table {
  const { places, length } = table;
  const { op, by = [] } = step;
  if (!places) return table;
  const spots = combined(
    groupsByPlace(places),
    ...by.map((name) => groupsOf(columnOf(table, name))),
  );
  const groups = rowsOfGroups(spots).filter(([row = 0]) => isLocated(places, row));
  const columns = table.columns.flatMap((column): Column[] => {
    const { name, type } = column;
    const isNamed = step.columns.includes(name);
    if (op && isNamed && type === "number") {
      const values = computed(table, name, groups, { ...step, op });
      // A place with one row keeps its bound. Among several, a bound is in no sum.
      const lone = (at: number) =>
        op !== "count" && groups[at]?.length === 1
          ? boundAt(column, groups[at][0] ?? 0)
          : undefined;
      return [withBounds({ name, type, values, ...(column.unit && { unit: column.unit }) }, lone)];
    }
    const { ids } = groupsOf(column);
    const chosen = groups.map((rows) => {
      if (op && isNamed) {
        const counts = countBy(rows, (row) => ids[row] ?? 0);
        return maxBy(rows, (row) => counts[ids[row] ?? 0] ?? 0) ?? 0;
      }
      const filled =
        op && type !== "text" ? rows : rows.filter((row) => shownAt(column, row) !== null);
      const [first = length] = filled;
      // The row after the last has no cells.
      return filled.every((row) => ids[row] === ids[first]) ? first : length;
    });
    return op && type !== "text" && chosen.includes(length)
      ? []
      : [takeCells(column, Uint32Array.from(chosen))];
  });
  const firsts = Uint32Array.from(groups, ([row = 0]) => row);
  const counted = groups.map(withoutDoubles(table, { ...step, op: "count" }));
  return tableOfGroups(counted, columns, takePlaces(places, firsts));
}
