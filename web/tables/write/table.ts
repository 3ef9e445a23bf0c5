/** Writes rows as CSV or GeoJSON, in pieces, since a large table is longer than a string can be. */

import { geoJSONToWkt } from "betterknown";
import type { Geometry } from "geojson";
import type { Cell, ColumnType } from "../columns/column.ts";
import { breathe, type Pace } from "./pace.ts";

export type TableFormat = "csv" | "xlsx" | "geojson";

interface ByRow<Item> {
  at(row: number): Item | undefined;
}

export interface Rows {
  length: number;
  columns: {
    name: string;
    type: ColumnType;
    cells: ByRow<Cell>;
    /** Of times: how many milliseconds each clock is ahead of UTC. */
    offsets?: ByRow<number> | undefined;
  }[];
  /** Left out when the table has no locations, or its columns already say them. */
  geometries?: ByRow<Geometry | null> | undefined;
  /** Of a map's features, where they are not the rows' numbers. */
  ids?: ByRow<number> | undefined;
}

const BLOCK = 5000;

type LineAt = (row: number) => string | undefined;

async function* joined(length: number, lineAt: LineAt, joint: string, pace: Pace) {
  let before = "";
  for (let start = 0; start < length; start += BLOCK) {
    const lines: string[] = [];
    for (let row = start; row < Math.min(length, start + BLOCK); row++) {
      const line = lineAt(row);
      if (line !== undefined) lines.push(line);
    }
    if (lines.length > 0) {
      yield before + lines.join(joint);
      before = joint;
    }
    await breathe(pace, start / length);
  }
}

type Text = ReadableStream<Uint8Array<ArrayBuffer>>;

/** Each block is written only when the one before has been taken. */
function streamOf(head: string, blocks: AsyncIterator<string>, tail: string): Text {
  const encoder = new TextEncoder();
  return new ReadableStream({
    start: (stream) => stream.enqueue(encoder.encode(head)),
    async pull(stream) {
      const { done, value } = await blocks.next();
      stream.enqueue(encoder.encode(done ? tail : value));
      if (done) stream.close();
    },
  });
}

export const blobOf = (text: Text): Promise<Blob> => new Response(text).blob();
export const gzipped = (text: Text) => blobOf(text.pipeThrough(new CompressionStream("gzip")));

function forPeople({ cells, type, offsets }: Rows["columns"][number], row: number): Cell {
  const [cell = null, offset] = [cells.at(row), offsets?.at(row)];
  if (type !== "date" || typeof cell !== "number") return cell;
  const iso = new Date(cell).toISOString();
  if (!offset) return iso.replace("T00:00:00.000Z", "");
  const zone = new Date(Math.abs(offset)).toISOString().slice(11, 16);
  return iso.replace(/(\.000)?Z$/, `${offset < 0 ? "-" : "+"}${zone}`);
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

export function toCsv(rows: Rows, pace: Pace = {}): Promise<Blob> {
  const { length, columns, geometries } = rows;
  const names = headerOf(rows);
  const lineAt = (row: number): string => {
    const cells = columns.map((column) => forPeople(column, row));
    const geometry = geometries?.at(row);
    if (geometries) cells.push(geometry ? geoJSONToWkt(geometry) : null);
    return cells.map(csvField).join(",") || '""';
  };
  // Without the byte order mark, Excel reads UTF-8 as something else.
  const head = `\ufeff${names.map(csvField).join(",")}\r\n`;
  return blobOf(streamOf(head, joined(length, lineAt, "\r\n", pace), length > 0 ? "\r\n" : ""));
}

function collection(length: number, featureAt: LineAt, pace: Pace): Text {
  const features = joined(length, featureAt, ",\n", pace);
  return streamOf('{"type":"FeatureCollection","features":[\n', features, "\n]}\n");
}

export function toGeoJson({ length, columns, geometries }: Rows, pace: Pace = {}): Promise<Blob> {
  const featureAt = (row: number): string => {
    const cells = columns.map((column) => [column.name, forPeople(column, row)]);
    const properties = Object.fromEntries(cells);
    return JSON.stringify({ type: "Feature", geometry: geometries?.at(row) ?? null, properties });
  };
  return blobOf(collection(length, featureAt, pace));
}

const rounded = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(rounded) : Math.round(Number(value) * 1e7) / 1e7;

function roundedText(geometry: Geometry): string {
  const contents =
    geometry.type === "GeometryCollection"
      ? `"geometries":[${geometry.geometries.map(roundedText)}]`
      : `"coordinates":${JSON.stringify(rounded(geometry.coordinates))}`;
  return `{"type":"${geometry.type}",${contents}}`;
}

/** As expressions see the rows in the studio: dates are numbers, and a missing cell is absent. */
export function toSourceData({ length, columns, geometries, ids }: Rows, pace: Pace = {}) {
  const keyed = columns.map(({ name, cells }) => ({ key: `${JSON.stringify(name)}:`, cells }));
  const featureAt = (row: number): string | undefined => {
    const geometry = geometries?.at(row);
    if (!geometry) return undefined;
    let properties = "";
    for (const { key, cells } of keyed) {
      const cell = cells.at(row) ?? null;
      if (cell !== null) properties += (properties && ",") + key + JSON.stringify(cell);
    }
    return `{"type":"Feature","id":${ids?.at(row) ?? row},"geometry":${roundedText(geometry)},"properties":{${properties}}}`;
  };
  return collection(length, featureAt, pace);
}

/** The rows of `toSourceData`, as `PageRows`. */
export function toPageRows({ length, columns, geometries, ids }: Rows, pace: Pace = {}): Text {
  const lineAt = (row: number): string | undefined => {
    const geometry = geometries?.at(row);
    if (!geometry) return undefined;
    const place =
      geometry.type === "Point" ? `[${rounded(geometry.coordinates)}]` : roundedText(geometry);
    let line = `[${ids?.at(row) ?? row},${place}`;
    for (const { cells } of columns) line += `,${JSON.stringify(cells.at(row) ?? null)}`;
    return `${line}]`;
  };
  const head = `{"columns":${JSON.stringify(columns.map(({ name }) => name))},"rows":[`;
  return streamOf(head, joined(length, lineAt, ",", pace), "]}");
}
