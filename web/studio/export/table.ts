/** Writes rows as CSV or GeoJSON, in pieces, since a large table is longer than a string can be. */

import { geoJSONToWkt } from "betterknown";
import type { Geometry } from "geojson";
import type { Cell, ColumnType } from "tabwire/datasets";

export type TableFormat = "csv" | "xlsx" | "geojson";

export interface Rows {
  length: number;
  columns: { name: string; type: ColumnType; cells: Cell[] }[];
  /** By row. Left out when the table has no locations, or its columns already say them. */
  geometries?: (Geometry | undefined)[] | undefined;
}

const BLOCK = 5000;

function joined(length: number, lineAt: (row: number) => string | undefined, joint: string) {
  const blocks: BlobPart[] = [];
  for (let start = 0; start < length; start += BLOCK) {
    const rows = Array.from({ length: Math.min(BLOCK, length - start) }, (_, at) => start + at);
    const lines = rows.flatMap((row) => lineAt(row) ?? []);
    if (lines.length > 0)
      blocks.push(new Blob([blocks.length > 0 ? joint : "", lines.join(joint)]));
  }
  return blocks;
}

function forPeople(cell: Cell | undefined, type: ColumnType): Cell {
  if (type !== "date" || typeof cell !== "number") return cell ?? null;
  return new Date(cell).toISOString().replace("T00:00:00.000Z", "");
}

/** A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. */
function csvField(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(cell) ? `'${cell}` : cell;
  // Some spreadsheets split at semicolons and tabs as well.
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function headerOf({ columns, geometries }: Rows): string[] {
  const names = columns.map(({ name }) => name);
  if (geometries) names.push(names.includes("geometry") ? "geometry_wkt" : "geometry");
  return names;
}

export function toCsv(rows: Rows): Blob {
  const { length, columns, geometries } = rows;
  const names = headerOf(rows);
  const lineAt = (row: number): string => {
    const cells = columns.map(({ cells, type }) => forPeople(cells[row], type));
    const geometry = geometries?.[row];
    if (geometries) cells.push(geometry ? geoJSONToWkt(geometry) : null);
    return cells.map(csvField).join(",") || '""';
  };
  // Without the byte order mark, Excel reads UTF-8 as something else.
  const head = `\ufeff${names.map(csvField).join(",")}\r\n`;
  return new Blob([head, ...joined(length, lineAt, "\r\n"), length > 0 ? "\r\n" : ""]);
}

function collection(length: number, featureAt: (row: number) => string | undefined): Blob {
  const features = joined(length, featureAt, ",\n");
  return new Blob(['{"type":"FeatureCollection","features":[\n', ...features, "\n]}\n"]);
}

export function toGeoJson({ length, columns, geometries }: Rows): Blob {
  return collection(length, (row) => {
    const cells = columns.map(({ name, cells, type }) => [name, forPeople(cells[row], type)]);
    const properties = Object.fromEntries(cells);
    return JSON.stringify({ type: "Feature", geometry: geometries?.[row] ?? null, properties });
  });
}

/** As expressions see the rows in the studio: dates are numbers, and a missing cell is absent. */
export function toSourceData({ length, columns, geometries }: Rows): Blob {
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === "number" ? Math.round(value * 1e7) / 1e7 : value;
  return collection(length, (row) => {
    if (!geometries?.[row]) return undefined;
    const cells = columns.flatMap(({ name, cells }) =>
      cells[row] === null ? [] : [[name, cells[row]]],
    );
    const geometry = JSON.stringify(geometries[row], rounded);
    const properties = JSON.stringify(Object.fromEntries(cells));
    return `{"type":"Feature","id":${row},"geometry":${geometry},"properties":${properties}}`;
  });
}
