/**
 * A table as it is stored. Its first part is the length of a JSON outline, the outline, and the
 * small buffers that it points into. Each large buffer is a part of its own. A part is named by a
 * hash of its bytes, so a column that a correction or a join leaves as it was is stored only once.
 */

import { uniqBy } from "es-toolkit";
import type { Asset } from "../../library/runtime/adapter.ts";
import { factError } from "../codes.ts";
import { lengthOf } from "./column.ts";
import { eachShape, isPacked, packShapes } from "./shape-list.ts";
import type { Table } from "./table.ts";

/** Version 1 was one part with no hashes, and had its texts and shapes in the outline. */
const VERSION = 2;
const LARGE_BYTES = 2 ** 18;
const ARRAYS = { f64: Float64Array, u32: Uint32Array, i32: Int32Array };

interface Pointer {
  $buffer: keyof typeof ARRAYS | "utf8";
  hash?: string;
  /** Where it lies after the outline, unless it is a part of its own. */
  start?: number;
  end?: number;
}

/** 64 bits, against accidents and not against forgery. A change needs a new version. */
function hashOf({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  const words = new Int32Array(buffer, byteOffset, byteLength >> 2);
  const rest = new Uint8Array(buffer, byteOffset + words.byteLength, byteLength & 3);
  let [low, high] = [0x1eadbeef ^ byteLength, 0x41c6ce57];
  for (const list of [words, Int32Array.from(rest)]) {
    for (let at = 0; at < list.length; at++) {
      low = Math.imul(low ^ (list[at] ?? 0), 2654435761);
      low ^= low >>> 15;
      high = Math.imul(high ^ low, 1597334677);
      high ^= high >>> 13;
    }
  }
  return `table-${(high >>> 0).toString(36)}-${(low >>> 0).toString(36)}`;
}

/** So that equal parts are held in memory only once, too. */
const blobs = new Map<string, WeakRef<Blob>>();

/** Rows that a join gave one shape must still share it when they come back. */
function withSharedShapes(table: Table): object {
  const { places } = table;
  if (places?.kind !== "shapes" || isPacked(places.shapes)) return table;
  const distinct = [...new Set(places.shapes)];
  const indexes = new Map(distinct.map((shape, at) => [shape, at]));
  const rows = Uint32Array.from(places.shapes, (shape) => indexes.get(shape) ?? 0);
  return { ...table, places: { ...places, shapes: { $distinct: packShapes(distinct), rows } } };
}

/**
 * The parts that `unpackTable` makes the same table of.
 *
 * @example
 * const copy = await unpackTable(packTable(table));
 */
export function packTable(table: Table): Asset[] {
  const small: BlobPart[] = [];
  const large: Asset[] = [];
  const spans = new Map<string, { start: number; end: number }>();
  let size = 0;
  const pointerTo = ($buffer: string, view: ArrayBufferView) => {
    const hash = hashOf(view);
    if (view.byteLength >= LARGE_BYTES) {
      const blob = blobs.get(hash)?.deref() ?? new Blob([view as BlobPart]);
      blobs.set(hash, new WeakRef(blob));
      large.push({ asset: hash, blob });
    } else if (!spans.has(hash)) {
      small.push(view as BlobPart);
      spans.set(hash, { start: size, end: size + view.byteLength });
      size += view.byteLength;
    }
    return { $buffer, hash, ...spans.get(hash) };
  };
  const encoder = new TextEncoder();
  const json = JSON.stringify(
    { version: VERSION, table: withSharedShapes(table) },
    (key, value) => {
      // UTF-8 cannot hold half of a surrogate pair, and JSON can.
      if (key === "text" && value.isWellFormed()) return pointerTo("utf8", encoder.encode(value));
      if (!ArrayBuffer.isView(value)) return value;
      const [kind = ""] = Object.entries(ARRAYS).find(([, type]) => value instanceof type) ?? [];
      return pointerTo(kind, value);
    },
  );
  const outline = encoder.encode(json);
  const blob = new Blob([Uint32Array.of(outline.length), outline, ...small]);
  return [{ asset: hashOf(outline), blob }, ...uniqBy(large, ({ asset }) => asset)];
}

function expect(holds: unknown, what: string): asserts holds {
  if (!holds) throw new RangeError(`${what} is cut off or changed.`);
}

/** Undefined for a version that is not known here. */
async function tableIn([first, ...others]: readonly Asset[]): Promise<Table | undefined> {
  expect(first, "The outline");
  const bytes = await first.blob.arrayBuffer();
  const [length = 0] = new Uint32Array(bytes, 0, 1);
  const outline = new Uint8Array(bytes, 4, length);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const json = decoder.decode(outline);
  const version = Number(/^\{"version":(\d+)/.exec(json)?.[1]);
  if (version > VERSION) return undefined;
  expect(version === 1 || hashOf(outline) === first.asset, "The outline");
  const large = new Map<unknown, ArrayBuffer>();
  for (const { asset, blob } of others) large.set(asset, await blob.arrayBuffer());

  const bufferAt = ({ $buffer, hash, start = 0, end = 0 }: Pointer) => {
    const buffer = large.get(hash) ?? bytes.slice(4 + length + start, 4 + length + end);
    const isWhole = hash
      ? hashOf(new Uint8Array(buffer)) === hash
      : buffer.byteLength === end - start;
    expect(isWhole, "A column");
    return $buffer === "utf8" ? decoder.decode(buffer) : new ARRAYS[$buffer](buffer);
  };
  const { table } = JSON.parse(json, (_, value) => {
    if (!value?.$distinct) return value?.$buffer ? bufferAt(value) : value;
    const shapes = [...eachShape(value.$distinct)];
    return Array.from(value.rows, (at: number) => shapes[at] ?? null);
  }) as { table: Table };
  const isFull = table.columns.every((column) => lengthOf(column) === table.length);
  expect(isFull, "A column");
  return table;
}

/** Throws if the table is damaged or from a newer version. See `packTable` for an example. */
export async function unpackTable(parts: readonly Asset[]): Promise<Table> {
  const table = await tableIn(parts).catch((cause) => {
    throw Object.assign(factError("dataset-damaged"), { cause });
  });
  if (table) return table;
  throw factError("dataset-newer");
}
