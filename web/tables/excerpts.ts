/** The first rows of a table, for a report. The latest tables are also held whole, to be saved. */

import { sumBy } from "es-toolkit";
import { nanoid } from "nanoid";
import { type Cell, shownAt } from "./columns/column.ts";
import { orderBy, type Sort } from "./columns/order.ts";
import { columnOf, type Table, takeRows } from "./columns/table.ts";
import { tableOf } from "./dataset.ts";

const MOST_CELLS = 100_000;
const MOST_ROWS = 10_000;
const LONGEST_TEXT = 1000;
/** The latest table is held whatever its size. */
const MOST_HELD_CELLS = 10_000_000;

export const shortened = (cell: Cell, most: number): Cell =>
  typeof cell === "string" && cell.length > most ? `${cell.slice(0, most)}…` : cell;

/** Reads one cell at a time, and copies nothing. */
export const cellsOf = ({ columns }: Table) =>
  columns.map((column) => ({
    name: column.name,
    type: column.type,
    offsets: column.type === "date" ? column.offsets : undefined,
    cells: { at: (row: number) => shownAt(column, row) },
  }));

export function createExcerpts() {
  const held = new Map<string, Table>();
  return {
    /** @experimental Of any dataset, also one that is not listed. `key` is for `wholeCsv`. */
    excerpt(ds: unknown) {
      const [table, key] = [tableOf(ds), nanoid()];
      held.set(key, { ...table, places: null });
      for (const other of held.keys()) {
        const cells = sumBy([...held.values()], ({ length, columns }) => length * columns.length);
        if (other !== key && cells > MOST_HELD_CELLS) held.delete(other);
      }
      const length = Math.min(
        table.length,
        MOST_ROWS,
        Math.floor(MOST_CELLS / table.columns.length),
      );
      const columns = cellsOf(table).map(({ name, type, cells }) => ({
        ...{ name, type },
        cells: Array.from({ length }, (_, row) => shortened(cells.at(row), LONGEST_TEXT)),
      }));
      return { key, columns, rows: table.length };
    },

    /** @experimental The result of a query, as Arrow. */
    arrow: async (ds: unknown): Promise<Blob> =>
      (await import("./write/arrow.ts")).arrowOf(tableOf(ds)),

    /** @experimental All the rows behind an excerpt. Undefined once they are no longer held. */
    async wholeCsv(key: string, sort?: Sort): Promise<Blob | undefined> {
      const table = held.get(key);
      if (!table) return undefined;
      const sorted = sort
        ? takeRows(table, orderBy(columnOf(table, sort.column), sort.descending))
        : table;
      const { toCsv } = await import("./write/table.ts");
      return toCsv({ length: table.length, columns: cellsOf(sorted) });
    },
  };
}
