/** Small GIS files, each of two points named Oslo and Tromsø. */

import { serialize } from "flatgeobuf/lib/mjs/geojson/featurecollection.js";
import { parquetWriteBuffer } from "hyparquet-writer";
import { encode } from "iconv-lite";
import initSqlite from "sql.js/dist/sql-wasm-inline.js";

export type Points = [[number, number], [number, number]];

export const NAMES = ["Oslo", "Tromsø"];

function wkb([x, y]: number[]): Buffer {
  const bytes = Buffer.alloc(21, Uint8Array.of(1, 1, 0, 0, 0));
  bytes.writeDoubleLE(x, 5);
  bytes.writeDoubleLE(y, 13);
  return bytes;
}

const words = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer);
const doubles = (values: number[]) => Buffer.from(Float64Array.from(values).buffer);

/** Of positions, or of the WKB of its parts. */
export function wkbOf(type: number, items: (number[] | Buffer)[]): Buffer {
  const parts = items.map((item) => (Array.isArray(item) ? doubles(item) : item));
  return Buffer.concat([Buffer.of(1), words(type, items.length), ...parts]);
}

export function geoJson(points: Points) {
  const features = points.map((coordinates, at) => ({
    type: "Feature" as const,
    properties: { name: NAMES[at] },
    geometry: { type: "Point" as const, coordinates },
  }));
  return { type: "FeatureCollection" as const, features };
}

function shpFrom(type: number, records: Buffer[]): Buffer {
  const framed = records.flatMap((one, at) => [words(at + 1, one.length / 2).swap32(), one]);
  const bytes = Buffer.concat([Buffer.alloc(100), ...framed]);
  bytes.writeInt32BE(9994, 0);
  bytes.writeInt32BE(bytes.length / 2, 24);
  words(1000, type).copy(bytes, 28);
  return bytes;
}

export const shp = (points: Points): Buffer =>
  shpFrom(
    1,
    points.map((point) => wkb(point).subarray(1)),
  );

/** Polygons (5), or sets of points with heights (18). Each row is a list of paths. */
export function shpOf(type: 5 | 18, rows: number[][][][]): Buffer {
  const records = rows.map((paths) => {
    const all = paths.flat();
    const starts = paths.map((_, at) => paths.slice(0, at).flat().length);
    const counts = type === 5 ? words(paths.length, all.length, ...starts) : words(all.length);
    const heights = type === 5 ? [] : [0, 0, ...all.map(([, , z]) => z)];
    const numbers = doubles([...all.flatMap((one) => one.slice(0, 2)), ...heights]);
    return Buffer.concat([words(type), Buffer.alloc(32), counts, numbers]);
  });
  return shpFrom(type, records);
}

/** A row is its mark of deletion, and 8 characters each of a name, a code and a day. */
export function dbf(rows = [" Oslo    47      20240314", " Tromsø  55              "]): Buffer {
  const head = Buffer.alloc(32 * 4 + 1);
  head[0] = 3;
  head.writeUInt32LE(rows.length, 4);
  head.writeUInt16LE(head.length, 8);
  head.writeUInt16LE(25, 10);
  ["name", "code", "day"].forEach((name, at) => {
    head.write(name, 32 + 32 * at);
    head.write("CCD"[at], 43 + 32 * at);
    head[48 + 32 * at] = 8;
  });
  head[128] = 13;
  return Buffer.concat([head, encode(rows.join(""), "windows-1252")]);
}

export async function geoPackage(
  points: Points | Buffer[],
  code: number,
  layers = ["towns"],
  definition = "undefined",
) {
  const database = new (await initSqlite()).Database();
  database.run(`CREATE TABLE gpkg_contents (table_name, data_type);
    CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id);
    CREATE TABLE gpkg_spatial_ref_sys (srs_id, organization, organization_coordsys_id, definition);
    INSERT INTO gpkg_spatial_ref_sys VALUES (1, 'epsg', ${code}, '${definition}')`);
  for (const layer of layers) {
    database.run(`CREATE TABLE ${layer} (geom, name TEXT);
      INSERT INTO gpkg_contents VALUES ('${layer}', 'features');
      INSERT INTO gpkg_geometry_columns VALUES ('${layer}', 'geom', 1)`);
    points.forEach((point, at) => {
      const shape = Array.isArray(point) ? wkb(point) : point;
      const geometry = Buffer.concat([Buffer.from("GP\0\x01\0\0\0\0"), shape]);
      database.run(`INSERT INTO ${layer} VALUES (?, ?)`, [geometry, NAMES[at]]);
    });
  }
  return database.export();
}

export const flatGeobuf = (points: Points, code: number) => serialize(geoJson(points), code);

export function geoParquet(points: Points, code: number): Uint8Array {
  const columns = { geometry: { encoding: "WKB", crs: { id: { authority: "EPSG", code } } } };
  const file = parquetWriteBuffer({
    columnData: [
      { name: "name", data: NAMES, type: "STRING" },
      { name: "geometry", data: points.map(wkb), type: "BYTE_ARRAY" },
    ],
    kvMetadata: [{ key: "geo", value: JSON.stringify({ primary_column: "geometry", columns }) }],
  });
  return new Uint8Array(file);
}

export function kml(points: Points): string {
  const marks = points.map(
    (point, at) =>
      `<Placemark><name>${NAMES[at]}</name><Point><coordinates>${point}</coordinates></Point></Placemark>`,
  );
  return `<?xml version="1.0"?><kml><Document><Folder><name>Norway</name>${marks.join("")}</Folder></Document></kml>`;
}

export function gpx(points: Points, withTrack = false): string {
  const all = (tag: string) =>
    points
      .map(([x, y], at) => `<${tag} lon="${x}" lat="${y}"><name>${NAMES[at]}</name></${tag}>`)
      .join("");
  return `<gpx>${all("wpt")}${withTrack ? `<trk><trkseg>${all("trkpt")}</trkseg></trk>` : ""}</gpx>`;
}
