/**
 * The everyday functions of DuckDB's extensions for time zones and JSON. Its build for browsers
 * would download those, and a query may reach no host. The session's time zone is UTC.
 */

import type { DuckDBConnection, DuckDBRuntime } from "@duckdb/duckdb-wasm/blocking";
import { Utf8 } from "apache-arrow";
import { DAY } from "../read/values/column.ts";
import { offsetAt } from "../read/values/zones.ts";
import { JSON_FUNCTIONS } from "./json.ts";

/**
 * Without the extension, next to nothing can be done with a TIMESTAMPTZ. This type stands in for
 * it: it does all that a TIMESTAMP does, and AT TIME ZONE can tell the two apart.
 */
export const MOMENT = "TIMESTAMP_MS";

/** `~if type` can give one type or another. Overloads cannot, where an argument is an aggregate. */
const MACROS = `
  CREATE MACRO get_current_timestamp() AS system.main.now()::TIMESTAMP::${MOMENT};
  CREATE MACRO now() AS get_current_timestamp();
  CREATE MACRO transaction_timestamp() AS now();
  CREATE MACRO current_localtimestamp() AS now()::TIMESTAMP;
  CREATE MACRO current_localtime() AS now()::TIMESTAMP::TIME;
  CREATE MACRO get_current_time() AS current_localtime();
  CREATE MACRO current_date() AS now()::DATE;
  CREATE MACRO today() AS now()::DATE;
  CREATE MACRO age
    (later, earlier) AS system.main.age(later::TIMESTAMP, earlier::TIMESTAMP),
    (t) AS system.main.age(today()::TIMESTAMP, t::TIMESTAMP);
  CREATE MACRO to_timestamp(seconds) AS system.main.to_timestamp(seconds)::TIMESTAMP::${MOMENT};
  CREATE MACRO "~if type"(t, types, yes, no) AS
    struct_extract({'true': yes, 'false': no}, list_contains(types, typeof(cast_to_type(NULL, t)))::TEXT);
  CREATE MACRO "~if moment"(t, yes, no) AS "~if type"(t, ['${MOMENT}', 'TIMESTAMP WITH TIME ZONE'], yes, no);
  CREATE MACRO "~like"(t, made) AS
    "~if type"(made, ['TIMESTAMP', 'DATE'], "~if moment"(t, TRY_CAST(made AS ${MOMENT}), made), made);
  CREATE MACRO timezone(zone, t) AS cast_to_type(
    t::TIMESTAMP + to_milliseconds("~shift"(epoch_ms(t::TIMESTAMP)::TEXT, typeof(t), zone::TEXT)::BIGINT),
    "~if moment"(t, NULL::TIMESTAMP, NULL::${MOMENT}));

  CREATE TYPE JSON AS TEXT;
  CREATE MACRO "~list"(texts) AS regexp_extract_all(texts, '\x1f([^\x1f]*)', 1);
  CREATE MACRO json_extract_path
    (j, path TEXT[]) AS "~list"("~all"(j, path[1])),
    (j, path) AS json_extract(j, path);
  CREATE MACRO json_extract_string
    (j, path TEXT[]) AS list_transform(json_extract_path(j, path), lambda one: "~text"(one, '$')),
    (j, path) AS "~text"(j::TEXT, path);
  CREATE MACRO json_extract_path_text(j, path) AS json_extract_string(j, path);
  CREATE MACRO "->>"(j, path) AS json_extract_string(j, path);
  CREATE MACRO json(j) AS json_extract(j, '$');
  CREATE MACRO json_valid(j) AS "~valid"(j::TEXT)::BOOLEAN;
  CREATE MACRO json_exists(j, path) AS
    CASE WHEN j IS NOT NULL THEN json_extract(j, path) IS NOT NULL END;
  CREATE MACRO json_array_length(j, path := '$') AS "~length"(j, path)::UBIGINT;
  CREATE MACRO json_keys(j, path := '$') AS "~list"("~keys"(j, path));
  CREATE MACRO json_each(j, path := '$') AS TABLE
    SELECT key, json_extract(json_extract(j, path), '/' || replace(replace(key, '~', '~0'), '/', '~1')) AS value
    FROM (SELECT unnest("~list"("~keys"(j, path, 'or indexes'))) AS key);`;

/** The lambda names each side once, or a long sum would grow at every step. */
const keeping = (sign: string): string => `CREATE TEMP MACRO "${sign}"
  (a) AS system.main."${sign}"(a),
  (a, b) AS list_transform([{'l': a, 'r': b}], lambda "~": "~like"("~".l, system.main."${sign}"("~".l, "~".r)))[1];`;

/** Arithmetic turns a moment into a plain TIMESTAMP. For a query that can tell, this keeps its type. */
export function preludeOf(query: string): string {
  if (!/time\s*zone/i.test(query)) return "";
  const truncating = `
    CREATE TEMP MACRO date_trunc(part, t) AS "~like"(t, system.main.date_trunc(part, t));
    CREATE TEMP MACRO time_bucket
      (width, t) AS "~like"(t, system.main.time_bucket(width, t)),
      (width, t, origin) AS "~like"(t, system.main.time_bucket(width, t, origin));`;
  return (
    truncating + (/interval|\bto_[a-z]+s\s*\(/i.test(query) ? keeping("+") + keeping("-") : "")
  );
}

const ZONED = String.raw`(?:timestamptz|timestamp\s+with\s+time\s+zone)`;
const QUOTED = "'(?:[^']|'')*'";
const CAST = String.raw`::\s*${ZONED}\b|\bas\s+${ZONED}\s*\)|\b${ZONED}\s*${QUOTED}`;
const WILD_PATH = String.raw`'\$[.[][^']*(?<=[.[])\*[^']*'`;
const WILD_CALL = String.raw`\bjson_extract(?=\s*\([^()]*${WILD_PATH})`;
const PASSED_OVER = String.raw`${QUOTED}|"[^"]*"|--.*|/\*[^]*?\*/`;
const NAME = String.raw`(?:\w+|"[^"]*")`;
const ARROWS = String.raw`(?<![\w.:>]|>\s+)${NAME}(?:(?:\.|::)${NAME})*(?:\s*->\s*(?:${QUOTED}|\d+))*\s*->>\s*(?:${QUOTED}|\d+)`;
const BRACKETED = new RegExp(`(${ARROWS})|${PASSED_OVER}`, "g");
const PARTS = new RegExp(`(${CAST})|(${WILD_PATH})|(${WILD_CALL})|${PASSED_OVER}`, "gi");

/**
 * Says by types what the macros cannot see otherwise: a cast to TIMESTAMPTZ goes on to a moment,
 * and a JSON path with a `*`, which gives a list, is put in one. Brackets go around `a->>'b'`,
 * since this version of DuckDB would take all of `x AND a` for its left side.
 */
export const adapted = (query: string): string =>
  query
    .replace(BRACKETED, (all, arrows) => (arrows ? `(${all})` : all))
    .replace(PARTS, (all, cast, path, call) => {
      if (cast) return `${all}::TIMESTAMP::${MOMENT}`;
      return path ? `[${all}]` : call ? "json_extract_path" : all;
    });

/** A zone's offset at a time on its clock. Of an hour that repeats, DuckDB takes the second pass. */
function offsetOfClock(clock: number, zone: string): number | undefined {
  const [before, after] = [offsetAt(clock - DAY, zone), offsetAt(clock + DAY, zone)];
  if (after === undefined || after === before) return after;
  return offsetAt(clock - after, zone) === after ? after : before;
}

function shift(time: string, type: string, zone: string): string {
  const isMoment = type === MOMENT || type.endsWith("ZONE");
  const offset = (isMoment ? offsetAt : offsetOfClock)(Number(time), zone);
  if (offset === undefined) throw new Error(`Unknown time zone. Give one such as 'Europe/Paris'.`);
  return String(isMoment ? offset : -offset);
}

export function addFunctions(connection: DuckDBConnection): void {
  for (const [name, compute] of Object.entries({ "~shift": shift, ...JSON_FUNCTIONS })) {
    connection.createScalarFunction(name, new Utf8(), (...given) =>
      given.includes(null) ? null : (compute as (...given: unknown[]) => unknown)(...given),
    );
  }
  connection.query(MACROS);
}

interface Heap {
  HEAPU8: Uint8Array;
  HEAPF64: Float64Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
}

/**
 * The library hands DuckDB each text that a function returns by its place in a buffer, where
 * DuckDB wants its address. That buffer is the last but one that the library allocates.
 */
export function withTextResults(runtime: DuckDBRuntime): DuckDBRuntime {
  let buffer = 0;
  return {
    ...runtime,
    callScalarUDF(given, response, id, described, size, ...rest) {
      const module = given as typeof given & Heap;
      const { _malloc } = module;
      const addresses: number[] = [];
      // DuckDB has copied the texts of the call before.
      module._free(buffer);
      module._malloc = (bytes) => addresses[addresses.push(_malloc(bytes)) - 1] ?? 0;
      runtime.callScalarUDF(module, response, id, described, size, ...rest);
      module._malloc = _malloc;
      const { HEAPF64: doubles, HEAPU8: bytes } = module;
      const [failed, result = 0] = doubles.subarray(response / 8);
      buffer = failed ? 0 : (addresses.at(-2) ?? 0);
      if (failed) return;
      const [starts = 0, , lengths = 0] = doubles.subarray(result / 8);
      const { rows } = JSON.parse(
        new TextDecoder().decode(bytes.slice(described, described + size)),
      );
      for (let row = 0, address = buffer; row < rows; row++) {
        doubles[starts / 8 + row] = address;
        address += doubles[lengths / 8 + row] ?? 0;
      }
    },
  };
}
