/** DuckDB in a worker, with the tables that queries have needed so far. A query sees a number for each shape. */

import { type Remote, wrap } from "comlink";
import { rethrow } from "../../library/runtime/errors.ts";
import { placesFrom } from "../columns/geometry.ts";
import { identityAt } from "../columns/shape-list.ts";
import { geometryAt, isLocated, type Places, type Table, takePlaces } from "../columns/table.ts";
import { locate } from "../read/place/location.ts";
import type { Extended } from "./companions.ts";
import type { Work } from "./sql.worker.ts";
import source from "./sql.worker.ts?script";

const ROWS_PER_TABLE = 2 ** 32;

/** The type that a query gave a column, or the places that it selected. A table keeps only its kind. */
export const sqlTypes = new WeakMap<object, string | undefined>();

/** Rows that a join gave the same shape get the same number, so that GROUP BY gathers them. */
function handlesOf(places: Places, length: number, table: number): Float64Array {
  const firstRows = new Map<unknown, number>();
  return new Float64Array(length).map((_, row) => {
    if (!isLocated(places, row)) return NaN;
    const shape = places.kind === "shapes" ? identityAt(places.shapes, row) : undefined;
    if (shape !== undefined && !firstRows.has(shape)) firstRows.set(shape, row);
    return table * ROWS_PER_TABLE + (firstRows.get(shape) ?? row);
  });
}

function placesOf(handles: Float64Array, tables: Map<number, Table>): Places {
  const placesAt = (handle: number) =>
    tables.get(Math.floor(handle / ROWS_PER_TABLE))?.places ?? null;
  const first = placesAt(handles.find((handle) => !Number.isNaN(handle)) ?? NaN);
  if (first && handles.every((handle) => Number.isNaN(handle) || placesAt(handle) === first)) {
    // A row beyond the table's end has no location.
    const rows = Uint32Array.from(handles, (handle) =>
      Number.isNaN(handle) ? ROWS_PER_TABLE - 1 : handle % ROWS_PER_TABLE,
    );
    return takePlaces(first, rows) ?? first;
  }
  return placesFrom(
    Array.from(handles, (handle) => geometryAt(placesAt(handle), handle % ROWS_PER_TABLE)),
  );
}

export class Database {
  /** By name in lower case, as DuckDB has it. The number tells a result's shapes where they are from. */
  readonly #loaded = new Map<string, { table: WeakRef<Table>; number: number }>();
  #count = 0;

  private constructor(private readonly work: Remote<Work>) {}

  static async open(loadAsset: (path: string) => Promise<ArrayBuffer>, end: AbortSignal) {
    const module = new Blob([await loadAsset("sql/duckdb-eh.wasm")], { type: "application/wasm" });
    end.throwIfAborted();
    const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    const worker = new Worker(script);
    end.addEventListener("abort", () => worker.terminate());
    const work = wrap<Work>(worker);
    try {
      await work.open(module);
    } catch (error) {
      worker.terminate();
      throw error;
    } finally {
      URL.revokeObjectURL(script);
    }
    return new Database(work);
  }

  /** `tables` are all that the query can see. */
  async query(text: string, tables: Map<string, Extended>): Promise<Table> {
    const numbered = new Map<number, Table>();
    for (const [name, table] of tables) numbered.set(await this.#load(name, table), table);
    const wanted = new Set([...tables.keys()].map((name) => name.toLowerCase()));
    for (const [name, { table }] of this.#loaded) if (!table.deref()) await this.#drop(name);
    const hidden = [...this.#loaded.keys()].filter((name) => !wanted.has(name));
    const { length, columns, types, shapes } = await this.work.query(text, hidden).catch(rethrow);
    const [handles = shapes.values().next().value] = [shapes.get("geometry")];
    const places = handles ? placesOf(handles, numbered) : locate(columns, length, []);
    for (const column of columns) sqlTypes.set(column, types.get(column.name));
    if (handles && places) sqlTypes.set(places, "GEOMETRY");
    return { length, columns, places };
  }

  async #drop(name: string): Promise<void> {
    this.#loaded.delete(name);
    await this.work.drop(name);
  }

  async #load(name: string, table: Extended): Promise<number> {
    const key = name.toLowerCase();
    const known = this.#loaded.get(key);
    if (known?.table.deref() === table) return known.number;
    await this.#drop(key);
    const number = ++this.#count;
    const { columns, places, length, moments = [] } = table;
    await this.work.load(name, columns, places && handlesOf(places, length, number), moments);
    this.#loaded.set(key, { table: new WeakRef(table), number });
    return number;
  }
}
