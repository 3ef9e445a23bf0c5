import { type Cell, cellAt } from "./table/column.ts";
import { columnOf, copyGeometryAt, type Table } from "./table/table.ts";

export type Row = Record<string | number, Cell>;

const ROW = Symbol("row");

interface View {
  [ROW]: number;
}

/**
 * Makes rows that read a cell only when asked, by name or by position, so that filtering a wide
 * table costs no more than a narrow one. A name that is no column throws, with the nearest one.
 */
export function rowViews(table: Table): (row: number) => Row {
  const misspelt = new Proxy(Object.prototype, {
    get: (base, key) =>
      typeof key === "symbol" || key in base || key === "then" || key === "toJSON"
        ? Reflect.get(base, key)
        : columnOf(table, key),
  });
  const prototype = Object.create(misspelt);
  const define = (name: string | symbol, read: (row: number, view: View) => unknown) =>
    Object.defineProperty(prototype, name, {
      configurable: true,
      get(this: View) {
        return read(this[ROW], this);
      },
    });
  define("geometry", (row) => copyGeometryAt(table.places, row));
  define("properties", (_, view) => view);
  define(Symbol.iterator, (row) => () => table.columns.map((one) => cellAt(one, row)).values());
  for (const [at, column] of table.columns.entries()) define(`${at}`, (row) => cellAt(column, row));
  for (const column of table.columns) define(column.name, (row) => cellAt(column, row));
  Object.defineProperty(prototype, ROW, { value: 0, writable: true });
  return (row) => {
    const view = Object.create(prototype);
    view[ROW] = row;
    return view;
  };
}
