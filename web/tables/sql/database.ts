/** DuckDB in a worker, with the tables that queries have needed so far. It can reach no file or host. */

import { AsyncDuckDB, type AsyncDuckDBConnection, VoidLogger } from "@duckdb/duckdb-wasm";
import { freeColumnName } from "../columns/column.ts";
import type { Table } from "../columns/table.ts";
import { LIMITS } from "../read/limits.ts";
import { fromArrow, type ResultColumn, SHAPE, selectionOf, toArrow } from "./arrow.ts";

const SETTINGS = `
  SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
  SET enable_external_access = false; SET memory_limit = '2GB'; SET lock_configuration = true;`;

const named = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export class Database {
  /** By name in lower case, as DuckDB has it. The number tells a result's shapes where they are from. */
  readonly #loaded = new Map<string, { table: WeakRef<Table>; number: number }>();
  #count = 0;

  private constructor(private readonly connection: AsyncDuckDBConnection) {}

  static async open(loadAsset: (path: string) => Promise<ArrayBuffer>, end: AbortSignal) {
    const urlOf = async (name: string, type: string) =>
      URL.createObjectURL(new Blob([await loadAsset(`sql/${name}`)], { type }));
    const [script, module] = await Promise.all([
      urlOf("duckdb-browser-eh.worker.js", "text/javascript"),
      urlOf("duckdb-eh.wasm", "application/wasm"),
    ]);
    try {
      end.throwIfAborted();
      const worker = new Worker(script);
      end.addEventListener("abort", () => worker.terminate());
      const duckdb = new AsyncDuckDB(new VoidLogger(), worker);
      await duckdb.instantiate(module);
      const connection = await duckdb.connect();
      await connection.query(SETTINGS);
      return new Database(connection);
    } finally {
      for (const url of [script, module]) URL.revokeObjectURL(url);
    }
  }

  /** `tables` are all that the query can see. */
  async query(text: string, tables: Map<string, Table>): Promise<Table> {
    const { connection } = this;
    const numbered = new Map<number, Table>();
    for (const [name, table] of tables) numbered.set(await this.#load(name, table), table);
    const wanted = new Set([...tables.keys()].map((name) => name.toLowerCase()));
    for (const [name, { table }] of this.#loaded) if (!table.deref()) await this.#drop(name);
    const hidden = [...this.#loaded.keys()].filter((name) => !wanted.has(name));

    // Only a SELECT can stand there, and the rollback takes back whatever else the text has done.
    await connection.query(
      ["BEGIN", ...hidden.map((name) => `DROP TABLE ${named(name)}`)].join(";"),
    );
    try {
      const made = `CREATE TEMP TABLE "~result" AS FROM (${text}\n) LIMIT ${LIMITS.rows + 1}`;
      const described = await connection.query(`${made}; DESCRIBE "~result"`);
      const columns: ResultColumn[] = described
        .toArray()
        .map(({ column_name, column_type }) => ({ name: column_name, type: column_type }));
      const selected = columns.map(
        ({ name, type }, at) => `${selectionOf(named(name), type)} AS c${at}`,
      );
      return fromArrow(
        await connection.query(`SELECT ${selected} FROM "~result"`),
        columns,
        numbered,
      );
    } finally {
      await connection.query("ROLLBACK").catch(() => {});
    }
  }

  async #drop(name: string): Promise<void> {
    this.#loaded.delete(name);
    await this.connection.query(`DROP TABLE IF EXISTS ${named(name)}`);
  }

  async #load(name: string, table: Table): Promise<number> {
    const key = name.toLowerCase();
    const known = this.#loaded.get(key);
    if (known?.table.deref() === table) return known.number;
    await this.#drop(key);
    const number = ++this.#count;
    const { bytes, expressions } = toArrow(table, number);
    // DuckDB takes two names that differ only in case for one.
    const taken = new Set(table.places ? ["geometry"] : []);
    const selected = table.columns.map((column, at) => {
      const suffix = freeColumnName(column.name.toLowerCase(), taken).slice(
        column.name.toLowerCase().length,
      );
      taken.add(column.name.toLowerCase() + suffix);
      return `${expressions[at]} AS ${named(column.name + suffix)}`;
    });
    if (table.places)
      selected.push(`CASE WHEN shape IS NOT NULL THEN {${SHAPE}: shape} END AS geometry`);
    await this.connection.insertArrowFromIPCStream(bytes, { name: "~arriving" });
    try {
      await this.connection.query(
        `CREATE TABLE ${named(name)} AS SELECT ${selected} FROM "~arriving"`,
      );
    } finally {
      await this.connection.query('DROP TABLE "~arriving"');
    }
    this.#loaded.set(key, { table: new WeakRef(table), number });
    return number;
  }
}
