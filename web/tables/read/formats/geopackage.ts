/** A GeoPackage's layers, or the tables of any other SQLite database. */

import initSqlite, { type Database } from "sql.js/dist/sql-wasm-inline.js";
import { factError } from "../../codes.ts";
import { checkShape } from "../limits.ts";
import { note } from "../notes.ts";
import { bytesOf, damaged, type Layer, parsing, type Request, type Source } from "../source.ts";
import { plainValue } from "./layer.ts";
import { fromWkb } from "./wkb.ts";

/** By the kind of envelope, which lies between a geometry's first 8 bytes and its WKB. */
const ENVELOPE_BYTES = [0, 32, 48, 48, 64];
const WKT = /^\s*(PROJ|GEO[GD]|COMP|BOUND)\w*\s*\[/;

const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;

function geometryOf(cell: unknown) {
  if (!(cell instanceof Uint8Array)) return null;
  return fromWkb(cell.subarray(8 + (ENVELOPE_BYTES[((cell[3] ?? 0) >> 1) & 7] ?? 0)));
}

function layerIn(database: Database, name: string, isGeoPackage: boolean): Layer {
  const rowsOf = (sql: string) => database.exec(sql, [name])[0]?.values ?? [];
  const types = new Map(
    rowsOf("SELECT name, upper(type) FROM pragma_table_xinfo(?) WHERE hidden != 1") as [
      string,
      string,
    ][],
  );
  const values = new Map([...types.keys()].map((column) => [column, [] as unknown[]]));
  const lists = [...values.values()];
  const statement = database.prepare(
    `SELECT ${[...types.keys()].map(identifier)} FROM ${identifier(name)}`,
  );
  let length = 0;
  while (statement.step()) {
    checkShape(++length, lists.length);
    for (const [at, cell] of statement.get(null, { useBigInt: true }).entries())
      lists[at]?.push(cell);
  }
  // A system that old WKT cannot express is in a further column, which not every file has.
  const [[column, authority, code, ...rest] = []] = isGeoPackage
    ? rowsOf(`SELECT column_name, upper(organization), organization_coordsys_id, gpkg_spatial_ref_sys.*
        FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id) WHERE table_name = ?`)
    : [];
  const shapes = [...values.keys()].find(
    (one) => one.toLowerCase() === String(column).toLowerCase(),
  );
  const geometries = shapes === undefined ? null : (values.get(shapes)?.map(geometryOf) ?? null);
  if (shapes !== undefined) values.delete(shapes);
  for (const [key, list] of values) {
    const isTruth = types.get(key) === "BOOLEAN";
    values.set(
      key,
      list.map((cell) => (isTruth && cell !== null ? Boolean(cell) : plainValue(cell))),
    );
  }
  const definition = rest.map(String).find((text) => Number(code) > 0 && WKT.test(text));
  const crs = /^(EPSG|ESRI)$/.test(String(authority))
    ? `${authority}:${code}`
    : (definition ?? null);
  return { name, length, values, geometries, crs, definition, declaresTypes: true };
}

export async function read({ blob, options, notes, onProgress }: Request): Promise<Source> {
  const bytes = await bytesOf(blob);
  const view = new DataView(bytes.buffer);
  if (bytes.length < 100 || view.getUint16(16) * view.getUint32(28) > bytes.length)
    throw damaged("database");
  const database = new (await initSqlite()).Database(bytes);
  const namesFrom = (sql: string) =>
    parsing("database", () => database.exec(sql)[0]?.values.flat().map(String) ?? []);
  const tables = await namesFrom(
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
  );
  const isGeoPackage = tables.includes("gpkg_contents");
  const contents =
    "SELECT table_name FROM gpkg_contents WHERE table_name != 'layer_styles' AND data_type";
  const sheets = isGeoPackage
    ? await namesFrom(`${contents} IN ('features', 'attributes')`)
    : tables;
  if (
    isGeoPackage &&
    (await namesFrom(`${contents} NOT IN ('features', 'attributes')`)).length > 0
  ) {
    if (sheets.length === 0) throw factError("is-raster");
    notes.push(note("rasters-left-out"));
  }
  const parts: Layer[] = [];
  for (const name of sheets.filter((one) => one === (options.sheet ?? one))) {
    parts.push(
      await parsing("database", () =>
        layerIn(database, name, tables.includes("gpkg_geometry_columns")),
      ),
    );
    onProgress(parts.length / sheets.length);
  }
  database.close();
  return { format: "geopackage", parts, sheets };
}
