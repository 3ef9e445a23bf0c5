/**
 * A table's shapes. A long list is packed into flat buffers, which take a fifth of the memory of
 * nested arrays, and cross from the reader's thread without being copied. Projects store them so.
 */

import { chunk } from "es-toolkit";
import type { Geometry } from "geojson";

type Flat = Exclude<Geometry["type"], "GeometryCollection">;

/** How many lists lie around a position. */
export const DEPTHS = new Map<unknown, number>([
  ["Point", 0],
  ["MultiPoint", 1],
  ["LineString", 1],
  ["MultiLineString", 2],
  ["Polygon", 2],
  ["MultiPolygon", 3],
] satisfies [Flat, number][]);

const TYPES = [...DEPTHS.keys()] as Flat[];
const BLOCK = 4096;

interface Block {
  /** Where each row starts in `numbers`, or -1. */
  starts: Int32Array;
  /** A shape is its type's index, then its lists, each as its length and its items. */
  numbers: Float64Array;
  /** Collections and shapes with heights stay as they are. */
  unpacked: Record<number, Geometry>;
}

interface Packed {
  readonly length: number;
  readonly blocks: readonly Block[];
}

export type ShapeList = readonly (Geometry | null)[] | Packed;

export const isPacked = (list: ShapeList): list is Packed => !Array.isArray(list);

function write(value: unknown[], depth: number, numbers: number[]): boolean {
  if (depth === 0) {
    numbers.push(value[0] as number, value[1] as number);
    return value.length === 2;
  }
  numbers.push(value.length);
  return value.every((inner) => write(inner as unknown[], depth - 1, numbers));
}

function pack(shapes: (Geometry | null)[]): Block {
  const numbers: number[] = [];
  const unpacked: Block["unpacked"] = {};
  const starts = Int32Array.from(shapes, (shape, at) => {
    if (!shape) return -1;
    const start = numbers.length;
    if (shape.type !== "GeometryCollection") {
      numbers.push(TYPES.indexOf(shape.type));
      if (write(shape.coordinates, DEPTHS.get(shape.type) ?? 0, numbers)) return start;
    }
    numbers.length = start;
    unpacked[at] = shape;
    return -1;
  });
  return { starts, numbers: new Float64Array(numbers), unpacked };
}

export const packShapes = (shapes: (Geometry | null)[]): Packed => ({
  length: shapes.length,
  blocks: chunk(shapes, BLOCK).map(pack),
});

export class ShapeWriter {
  readonly #blocks: Block[] = [];
  #pending: (Geometry | null)[] = [];

  add(shape: Geometry | null): void {
    if (this.#pending.push(shape) < BLOCK) return;
    this.#blocks.push(pack(this.#pending));
    this.#pending = [];
  }

  finish(): ShapeList {
    const [blocks, pending] = [this.#blocks, this.#pending];
    if (blocks.length === 0) return pending;
    return { length: blocks.length * BLOCK + pending.length, blocks: [...blocks, pack(pending)] };
  }
}

function unpack(numbers: Float64Array, start: number): Geometry {
  const type = TYPES[numbers[start] ?? 0];
  let at = start + 1;
  const read = (depth: number): unknown[] => {
    if (depth === 0) return [numbers[at++], numbers[at++]];
    const items = new Array(numbers[at++]);
    for (let item = 0; item < items.length; item++) items[item] = read(depth - 1);
    return items;
  };
  return { type, coordinates: read(DEPTHS.get(type) ?? 0) } as Geometry;
}

const blockOf = ({ blocks }: Packed, row: number) => blocks[Math.floor(row / BLOCK)];

export function shapeAt(list: ShapeList, row: number): Geometry | null {
  if (!isPacked(list)) return list[row] ?? null;
  const block = blockOf(list, row);
  const start = block?.starts[row % BLOCK] ?? -1;
  if (block && start >= 0) return unpack(block.numbers, start);
  return block?.unpacked[row % BLOCK] ?? null;
}

/** Without the cost of unpacking the shape. */
export function typeAt(list: ShapeList, row: number): Geometry["type"] | undefined {
  if (!isPacked(list)) return list[row]?.type;
  const block = blockOf(list, row);
  const start = block?.starts[row % BLOCK] ?? -1;
  if (block && start >= 0) return TYPES[block.numbers[start] ?? 0];
  return block?.unpacked[row % BLOCK]?.type;
}

/** The same for the rows to which a join gave one shape. */
export const identityAt = (list: ShapeList, row: number): unknown =>
  isPacked(list) ? row : list[row];

export function* eachShape(list: ShapeList): Generator<Geometry | null> {
  for (let row = 0; row < list.length; row++) yield shapeAt(list, row);
}
