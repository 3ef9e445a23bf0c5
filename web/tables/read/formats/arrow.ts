/** Arrow, in which tables come from Python. Its columns have their types, so nothing is guessed. */

import { DataType, type Field, Precision, tableFromIPC, type Vector } from "apache-arrow";
import { memoize } from "es-toolkit";
import { factError } from "../../codes.ts";
import { type Column, freeColumnName, textColumn } from "../../columns/column.ts";
import { asGeometry } from "../../columns/geometry.ts";
import { columnFrom, valueText } from "../../columns/objects.ts";
import { ShapeWriter } from "../../columns/shape-list.ts";
import { rowsWhere } from "../../columns/table.ts";
import { checkNames, checkShape } from "../limits.ts";
import { bytesOf, parsing, type Request, type Source } from "../source.ts";
import { DAY } from "../values/column.ts";
import { notesOf, type Remark } from "../values/remarks.ts";
import { offsetAt } from "../values/zones.ts";
import { decimalOf, type Geo, nestedShape, systemOf, timeOf } from "./columnar.ts";
import { plainValue } from "./layer.ts";
import { fromWkb } from "./wkb.ts";

const SHAPE_NAME = /^(geom(etry)?|wkb(_geometry)?)$/i;

/** From the buffers themselves: the library's getters are slow, and round long integers. */
function numbersOf(vector: Vector, convert: (stored: never) => number): Float64Array {
  const numbers = new Float64Array(vector.length);
  let row = 0;
  for (const part of vector.data) {
    const { length, values, nullCount } = part;
    for (let at = 0; at < length; at++) {
      numbers[row++] = nullCount > 0 && !part.getValid(at) ? NaN : convert(values[at] as never);
    }
  }
  return numbers;
}

/** Arrow's units count from seconds. Beyond 2⁵³ of them, the quotient must be taken exactly. */
function milliseconds(unit: number): (count: bigint) => number {
  if (unit === 0) return (count) => Number(count) * 1000;
  const per = 1000n ** BigInt(unit - 1);
  return (count) => Number(count / per) + Number(count % per) / Number(per);
}

/** Asking for a zone's offset is slow, so it is asked for each time only on a day when it changes. */
function zoned(name: string, moments: Float64Array, zone: string): Column {
  const at = (time: number) => offsetAt(time, zone) ?? 0;
  const atStartOf = memoize((day: number) => at(day * DAY));
  const offsets = moments.map((time) => {
    if (Number.isNaN(time) || /^(UTC|\+00:?00)$/.test(zone)) return 0;
    const day = Math.floor(time / DAY);
    return atStartOf(day) === atStartOf(day + 1) ? atStartOf(day) : at(time);
  });
  const values = moments.map((time, row) => time + (offsets[row] ?? 0));
  return { name, type: "date", values, offsets };
}

function columnOf(name: string, vector: Vector): Column {
  const { type, length } = vector;
  const numeric = (type: "number" | "date", convert: (stored: never) => number = Number) => ({
    ...{ name, type },
    values: numbersOf(vector, convert),
  });
  const cells = (convert: (cell: never) => unknown) =>
    Array.from(vector, (cell) => (cell === null ? null : convert(cell as never)));

  if (DataType.isInt(type) || (DataType.isFloat(type) && type.precision !== Precision.HALF)) {
    const column = numeric("number");
    const isRounded = (value: number) => Math.abs(value) > Number.MAX_SAFE_INTEGER;
    if (DataType.isFloat(type) || !column.values.some(isRounded)) return column;
  }
  if (DataType.isTimestamp(type)) {
    const column = numeric("date", milliseconds(type.unit));
    return type.timezone ? zoned(name, column.values, type.timezone) : column;
  }
  if (DataType.isDuration(type)) {
    return numeric("number", (count: bigint) => Number(count) / 1000 ** type.unit);
  }
  if (DataType.isDate(type)) {
    return { name, type: "date", values: Float64Array.from(vector, (time) => time ?? NaN) };
  }
  if (DataType.isBool(type)) {
    return { name, type: "boolean", values: Float64Array.from(vector, (it) => Number(it ?? NaN)) };
  }
  if (DataType.isUtf8(type) || DataType.isLargeUtf8(type)) {
    return textColumn(name, length, textsOf(vector));
  }
  const convert = DataType.isDecimal(type)
    ? ({ buffer, byteOffset, byteLength }: Uint32Array) =>
        decimalOf(new Uint8Array(buffer, byteOffset, byteLength).toReversed(), type.scale)
    : DataType.isTime(type)
      ? (cell: bigint) => timeOf(cell, 3 * type.unit)
      : plainValue;
  return columnFrom(name, cells(convert));
}

/** `tabwire.Map` sends ordered categories as plain text, with their order beside it. */
function withOrder(column: Column, { metadata }: Field): Column {
  const order: unknown = JSON.parse(metadata.get("tabwire:order") ?? "null");
  if (column.type !== "text" || !Array.isArray(order)) return column;
  return { ...column, order: [...new Set(order.map(String))] };
}

/** Decoding cell by cell takes ten times as long, so only text beyond ASCII is. */
function textsOf(vector: Vector): (row: number) => string | null {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const cells = vector.data.flatMap((part) => {
    const { length, values, valueOffsets } = part;
    const whole = decoder.decode(values);
    return Array.from({ length }, (_, at) => {
      if (!part.getValid(at)) return null;
      const [start, end] = [Number(valueOffsets[at]), Number(valueOffsets[at + 1])];
      return whole.length === values.length
        ? whole.slice(start, end)
        : decoder.decode(values.subarray(start, end));
    });
  });
  return (row) => cells[row] ?? null;
}

/** As GeoArrow marks a column, or GeoParquet a table. Bytes named like shapes are taken for WKB. */
function shapesIn(fields: Field[], metadata: Map<string, string>) {
  const geo: Geo = JSON.parse(metadata.get("geo") ?? "{}");
  for (const [at, { name, type, metadata }] of fields.entries()) {
    const encoding = /^geoarrow\.(.+)/.exec(metadata.get("ARROW:extension:name") ?? "")?.[1];
    const { crs = null } = JSON.parse(
      (encoding && metadata.get("ARROW:extension:metadata")) || "{}",
    );
    if (encoding && encoding !== "wkt") return { at, encoding, crs };
    if (name === geo.primary_column) return { at, ...geo.columns?.[name] };
    const isBytes = DataType.isBinary(type) || DataType.isLargeBinary(type);
    if (isBytes && SHAPE_NAME.test(name)) return { at, crs };
  }
  return undefined;
}

function shapesOf(vector: Vector, encoding = "wkb") {
  const shapes = new ShapeWriter();
  for (const cell of vector) {
    const isWkb = cell instanceof Uint8Array;
    const shape = isWkb
      ? fromWkb(cell)
      : cell && nestedShape(encoding, JSON.parse(valueText(cell)));
    shapes.add(asGeometry(shape));
  }
  return shapes.finish();
}

/** In place. No scale or sum could hold one. */
function dropInfinities(column: Column): Remark[] {
  if (column.type !== "number") return [];
  const rows = rowsWhere(
    column.values.length,
    (row) => Math.abs(column.values[row] ?? 0) === Infinity,
  );
  for (const row of rows) column.values[row] = NaN;
  const [count, row] = [rows.length, (rows[0] ?? 0) + 1];
  return count > 0 ? [{ code: "misfits", column: column.name, count, row }] : [];
}

function tableIn(bytes: Uint8Array) {
  try {
    return tableFromIPC(bytes);
  } catch (cause) {
    throw Object.assign(factError("arrow-unreadable"), { cause });
  }
}

export async function read({ blob, notes }: Request): Promise<Source> {
  const table = tableIn(await bytesOf(blob));
  const { fields, metadata } = table.schema;
  checkShape(table.numRows, fields.length);
  checkNames(fields.map(({ name }) => name));
  const layer = await parsing("Arrow file", () => {
    const [shapes, taken] = [shapesIn(fields, metadata), new Set<string>()];
    // By position, since the library mixes up the columns of one name.
    const vectorAt = (at: number) => table.getChildAt(at) as Vector;
    const columns = fields.flatMap((field, at) => {
      if (at === shapes?.at) return [];
      const name = freeColumnName(field.name, taken);
      taken.add(name);
      return withOrder(columnOf(name, vectorAt(at)), field);
    });
    const geometries = shapes ? shapesOf(vectorAt(shapes.at), shapes.encoding) : null;
    return { columns, geometries, ...systemOf(shapes?.crs) };
  });
  notes.push(...notesOf(layer.columns.flatMap(dropInfinities)));
  return { format: "arrow", parts: [{ length: table.numRows, values: new Map(), ...layer }] };
}
