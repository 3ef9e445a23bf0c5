/** FlatGeobuf. The library finds the fields; its own conversion knows no curve, null or long integer. */

import { ByteBuffer } from "flatbuffers";
import { ColumnType } from "flatgeobuf/lib/mjs/flat-geobuf/column-type.js";
import { Feature } from "flatgeobuf/lib/mjs/flat-geobuf/feature.js";
import type { Geometry as Stored } from "flatgeobuf/lib/mjs/flat-geobuf/geometry.js";
import { fromByteBuffer } from "flatgeobuf/lib/mjs/header-meta.js";
import { calcTreeSize } from "flatgeobuf/lib/mjs/packedrtree.js";
import type { Geometry } from "geojson";
import { ShapeWriter } from "../../columns/shape-list.ts";
import { checkShape } from "../limits.ts";
import { bytesOf, damaged, parsing, type Request, type Source } from "../source.ts";
import { byName, plainValue } from "./layer.ts";
import { shapeFrom, shapeOfParts, TYPES } from "./simple-features.ts";

const WHAT = "FlatGeobuf file";
/** By `ColumnType`, of which the later ones state their length. */
const NUMBERS = [
  ...([
    ["Int8", 1],
    ["Uint8", 1],
    ["Uint8", 1],
    ["Int16", 2],
    ["Uint16", 2],
    ["Int32", 4],
  ] as const),
  ...([
    ["Uint32", 4],
    ["BigInt64", 8],
    ["BigUint64", 8],
    ["Float32", 4],
    ["Float64", 8],
  ] as const),
];
const decoder = new TextDecoder();

function shapeOf(stored: Stored | null, usual: number): Geometry | null {
  if (!stored) return null;
  const type = stored.type() || usual;
  const parts = Array.from({ length: stored.partsLength() }, (_, at) =>
    shapeOf(stored.parts(at), TYPES.polygon),
  );
  if (parts.length > 0) return shapeOfParts(type, parts);
  const [xy, z] = [stored.xyArray() ?? [], stored.zArray()];
  const positions = Array.from({ length: xy.length / 2 }, (_, at) =>
    z ? [xy[2 * at], xy[2 * at + 1], z[at]] : [xy[2 * at], xy[2 * at + 1]],
  ) as number[][];
  const ends = stored.endsLength() ? [...(stored.endsArray() ?? [])] : [positions.length];
  const paths = ends.map((end, at) => positions.slice(ends[at - 1] ?? 0, end));
  return shapeFrom(type, paths);
}

function* cellsIn(bytes: Uint8Array, types: ColumnType[]): Generator<[number, unknown]> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 2; at < bytes.length; at += 2) {
    const column = view.getUint16(at - 2, true);
    const type = types[column];
    if (type === undefined) throw new RangeError("There is no such column.");
    const [kind, size = 4 + view.getUint32(at, true)] = NUMBERS[type] ?? [];
    const value = kind ? view[`get${kind}`](at, true) : bytes.subarray(at + 4, at + size);
    if (type === ColumnType.Bool) yield [column, Boolean(value)];
    else if (kind || type === ColumnType.Binary) yield [column, plainValue(value)];
    else yield [column, decoder.decode(value as Uint8Array)];
    at += size;
  }
}

export async function read({ blob, onProgress }: Request): Promise<Source> {
  const bytes = await bytesOf(blob);
  const buffer = new ByteBuffer(bytes);
  const after = (at: number) => at + 4 + buffer.readUint32(at);
  if (after(8) > bytes.length) throw damaged(WHAT);
  buffer.setPosition(8);
  const header = await parsing(WHAT, () => fromByteBuffer(buffer));
  const { featuresCount, indexNodeSize, geometryType } = header;
  const hasIndex = indexNodeSize > 0 && featuresCount > 0;
  const starts: number[] = [];
  let end = after(8) + (hasIndex ? calcTreeSize(featuresCount, indexNodeSize) : 0);
  const columns = header.columns ?? [];
  for (; end < bytes.length; end = after(end)) checkShape(starts.push(end), columns.length);
  if (end > bytes.length || starts.length < featuresCount) throw damaged(WHAT);

  const { length } = starts;
  const lists = columns.map(() => new Array<unknown>(length));
  const types = columns.map(({ type }) => type);
  const shapes = new ShapeWriter();
  await parsing(WHAT, () => {
    for (const [row, start] of starts.entries()) {
      buffer.setPosition(start);
      const feature = Feature.getSizePrefixedRootAsFeature(buffer);
      shapes.add(shapeOf(feature.geometry(), geometryType));
      for (const [column, value] of cellsIn(feature.propertiesArray() ?? new Uint8Array(), types))
        (lists[column] as unknown[])[row] = value;
      onProgress(row / length);
    }
  });
  const { org, code, wkt } = header.crs ?? {};
  const crs = code && /^(EPSG|ESRI)?$/i.test(org ?? "") ? `${org || "EPSG"}:${code}` : wkt || null;
  const values = byName(columns, lists);
  const layer = { length, values, geometries: shapes.finish(), crs, definition: wkt ?? undefined };
  return { format: "flatgeobuf", parts: [{ ...layer, declaresTypes: true }] };
}
