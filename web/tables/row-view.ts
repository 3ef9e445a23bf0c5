import { type Cell, type Column, cellAt } from "./columns/column.ts";
import { columnOf, copyGeometryAt, inUtc, type Table } from "./columns/table.ts";

export type Row = Record<string | number, Cell>;

/**
 * Makes rows that read a cell only when asked, by name or by position, so that filtering a wide
 * table costs no more than a narrow one. A name that is no column throws, with the nearest one.
 * `read` collects the names of the columns that were asked for.
 */
export function rowViews(table: Table, read: Set<string>): (row: number) => Row {
  const [columns, { places }] = [table.columns.map(inUtc), table];
  const named = new Map<string | symbol, Column>(columns.map((column) => [column.name, column]));
  const reachable = new Map([...columns.map((one, at) => [`${at}`, one] as const), ...named]);
  const cellOf = (column: Column, row: number): Cell => {
    read.add(column.name);
    return cellAt(column, row);
  };
  const handler: ProxyHandler<{ row: number }> = {
    get({ row }, key, view) {
      const column = reachable.get(key);
      if (column) return cellOf(column, row);
      if (key === "geometry") {
        read.add(key);
        return copyGeometryAt(places, row);
      }
      if (key === "properties") return view;
      if (key === Symbol.iterator) return () => columns.map((one) => cellOf(one, row)).values();
      const isProbe = typeof key === "symbol" || key === "then" || key === "toJSON";
      return isProbe || key in {} ? Reflect.get({}, key) : columnOf(table, key);
    },
    has: (_, key) => named.has(key),
    ownKeys: () => [...named.keys()],
    getOwnPropertyDescriptor({ row }, key) {
      const column = named.get(key);
      return column && { value: cellOf(column, row), enumerable: true, configurable: true };
    },
  };
  return (row) => new Proxy({ row }, handler) as unknown as Row;
}
