/** DuckDB itself, on the thread that calls it. It can reach no file or host. */

import type { DuckDBBindings, DuckDBConnection } from "@duckdb/duckdb-wasm/blocking";
import { type Column, freeColumnName } from "../columns/column.ts";
import { checkShape, LIMITS } from "../read/limits.ts";
import { SHAPE, toArrow } from "./arrow.ts";
import { adapted, addFunctions, preludeOf } from "./functions.ts";
import { ColumnReader, type Result, resultOf } from "./result.ts";

const SETTINGS = `
  SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
  SET enable_external_access = false; SET memory_limit = '2GB'; SET lock_configuration = true;`;
/** It changes no count, and DuckDB would sort all the rows for it. */
const LAST_ORDER = /\border\s+by\s(?!.*\b(limit|offset|fetch)\b)[\w\s,.]*$/is;

const named = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export class Session {
  readonly #connection: DuckDBConnection;

  constructor(duckdb: DuckDBBindings) {
    this.#connection = duckdb.connect();
    this.#connection.query(SETTINGS);
    addFunctions(this.#connection);
  }

  drop(name: string): void {
    this.#connection.query(`DROP TABLE IF EXISTS ${named(name)}`);
  }

  /** `shapes` has the number that stands for each row's. `moments` names the dates that are in UTC. */
  load(
    name: string,
    columns: readonly Column[],
    shapes: Float64Array | null,
    moments: string[],
  ): void {
    const { bytes, expressions } = toArrow(columns, shapes, moments);
    // DuckDB takes two names that differ only in case for one.
    const taken = new Set(shapes ? ["geometry"] : []);
    const selected = columns.map((column, at) => {
      const lower = column.name.toLowerCase();
      const suffix = freeColumnName(lower, taken).slice(lower.length);
      taken.add(lower + suffix);
      return `${expressions[at]} AS ${named(column.name + suffix)}`;
    });
    if (shapes) selected.push(`CASE WHEN shape IS NOT NULL THEN {${SHAPE}: shape} END AS geometry`);
    this.#connection.insertArrowFromIPCStream(bytes, { name: "~arriving" });
    try {
      this.#connection.query(`CREATE TABLE ${named(name)} AS SELECT ${selected} FROM "~arriving"`);
    } finally {
      this.drop("~arriving");
    }
  }

  /** The query cannot see the `hidden` tables. */
  async query(given: string, hidden: string[]): Promise<Result> {
    const connection = this.#connection;
    const text = adapted(given);
    // Only a SELECT can stand in brackets, and the rollback takes back whatever else the text has done.
    connection.query(`BEGIN; ${preludeOf(text)}`);
    try {
      for (const name of hidden) this.drop(name);
      const described = connection
        .query(`CREATE TEMP TABLE "~result" AS FROM (${text}\n) LIMIT 0; DESCRIBE "~result"`)
        .toArray();
      // Counting is far cheaper than making the rows, so too many are refused before they take memory.
      const most = Math.min(LIMITS.rows, Math.floor(LIMITS.cells / described.length)) + 1;
      const counted = `SELECT count(*) FROM (FROM (${text.replace(LAST_ORDER, "")}\n) LIMIT ${most})`;
      const rows = Number(connection.query(counted).getChildAt(0)?.get(0));
      checkShape(rows, described.length);
      const readers = described.map(
        ({ column_name, column_type }, at) =>
          new ColumnReader(column_name, column_type, `c${at}`, rows),
      );
      const selected = readers
        .flatMap(({ selections }) => selections)
        .map((one, at) => `${one} AS s${at}`);
      const names = readers.map((_, at) => `c${at}`);
      return resultOf(
        readers,
        await connection.send(`SELECT ${selected} FROM (${text}\n) AS result(${names})`, true),
      );
    } finally {
      connection.query("ROLLBACK");
    }
  }
}
