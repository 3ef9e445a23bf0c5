/** A query's result as Arrow, for Python. */

import * as arrow from "apache-arrow";
import type { Geometry, Position } from "geojson";
import type { Column } from "../columns/column.ts";
import { geometryAt, type Places, type Table } from "../columns/table.ts";
import { TYPES } from "../read/formats/simple-features.ts";
import { numbers, texts, validity } from "../sql/arrow.ts";
import { sqlTypes } from "../sql/database.ts";
import { MOMENT } from "../sql/functions.ts";

const DAY_MS = 86_400_000;
const WKB_TYPES = {
  ...{ Point: TYPES.point, LineString: TYPES.line, Polygon: TYPES.polygon },
  ...{ MultiPoint: TYPES.points, MultiLineString: TYPES.lines, MultiPolygon: TYPES.polygons },
  GeometryCollection: TYPES.collection,
};

/** In two dimensions, as the map has it. */
function toWkb(geometry: Geometry): Uint8Array {
  const [bytes, view] = [[] as number[], new DataView(new ArrayBuffer(8))];
  const put = (size: 4 | 8, value = NaN) => {
    view[size === 4 ? "setUint32" : "setFloat64"](0, value, true);
    for (let at = 0; at < size; at++) bytes.push(view.getUint8(at));
  };
  const list = <Item>(items: Item[], write: (item: Item) => void) => {
    put(4, items.length);
    for (const item of items) write(item);
  };
  const nested = (value: unknown[]): void => {
    if (typeof value[0] !== "number") list(value as unknown[][], nested);
    else for (const axis of [0, 1]) put(8, (value as Position)[axis]);
  };
  const shape = (one: Geometry): void => {
    bytes.push(1);
    put(4, WKB_TYPES[one.type]);
    const type = one.type.replace("Multi", "");
    if (one.type === "GeometryCollection") list(one.geometries, shape);
    else if (type === one.type) nested(one.coordinates);
    else list<unknown>(one.coordinates, (coordinates) => shape({ type, coordinates } as Geometry));
  };
  shape(geometry);
  return Uint8Array.from(bytes);
}

function shapesOf(places: Places, length: number): arrow.Vector {
  const builder = arrow.makeBuilder({ type: new arrow.Binary(), nullValues: [null] });
  for (let row = 0; row < length; row++) {
    const geometry = geometryAt(places, row);
    builder.append(geometry && toWkb(geometry));
  }
  return builder.finish().toVector();
}

function vectorOf(column: Column): arrow.Vector {
  if (column.type === "text") return texts(column);
  const { values, offsets } = column;
  const sqlType = sqlTypes.get(column) ?? "";
  const valid = validity(values.length, (row) => !Number.isNaN(values[row]));
  const filled = values.map((value) => value || 0);
  const vector = (type: arrow.DataType, data: ArrayBufferView) =>
    arrow.makeVector(arrow.makeData({ type, ...valid, data } as never) as arrow.Data);

  // The library writes a Bool that is all null wrongly, so a byte stands for one.
  if (column.type === "boolean") return vector(new arrow.Int8(), Int8Array.from(filled));
  if (column.type === "number") {
    const isWhole = /INT(EGER)?$/.test(sqlType) && filled.every(Number.isSafeInteger);
    return isWhole
      ? vector(new arrow.Int64(), BigInt64Array.from(filled, BigInt))
      : numbers(values);
  }
  if (sqlType === "DATE") {
    const days = Int32Array.from(filled, (time) => time / DAY_MS);
    return vector(new arrow.DateDay(), days);
  }
  const microseconds = BigInt64Array.from(filled, (clock, row) => {
    // A query keeps a moment only to the millisecond, and no zone is off by part of a second.
    const whole = Math.floor(clock) - Math.round((offsets?.[row] ?? 0) / 1000) * 1000;
    return BigInt(whole) * 1000n + BigInt(Math.round((clock - Math.floor(clock)) * 1000));
  });
  const isMoment = offsets || sqlType === MOMENT || sqlType.endsWith("ZONE");
  return vector(new arrow.TimestampMicrosecond(isMoment ? "UTC" : null), microseconds);
}

/** Its shapes come last, as WKB in degrees, if the query selected them. */
export function arrowOf({ length, columns, places }: Table): Blob {
  const vectors = columns.map((column) => [column.name, vectorOf(column)] as const);
  if (places && sqlTypes.has(places)) vectors.push(["geometry", shapesOf(places, length)]);
  // An object would put the names that are numbers first.
  const fields = vectors.map(([name, { type }]) => new arrow.Field(name, type, true));
  const children = vectors.map(([, { data }]) => data[0] as arrow.Data);
  const data = arrow.makeData({ type: new arrow.Struct(fields), length, children });
  const table = new arrow.Table(new arrow.RecordBatch(new arrow.Schema(fields), data));
  return new Blob([arrow.tableToIPC(table, "stream") as BlobPart]);
}
