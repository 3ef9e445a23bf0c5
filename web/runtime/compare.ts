/** Equality and differences of structured-cloneable values. */

import { isAsset, sameBlob } from "./blobs.ts";
import { preview } from "./serialize.ts";

type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** An object as a list that can be compared, where it is one of the cloneable built-ins. */
function contents(value: object): ArrayLike<unknown> | undefined {
  if (Array.isArray(value)) return value;
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof Date) return [value.getTime()];
  if (value instanceof RegExp) return [String(value)];
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  return undefined;
}

/** Deep equality, in which a missing key equals `undefined`. */
export function equal(a: unknown, b: unknown, path: unknown[] = []): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (a instanceof Blob) return sameBlob(a, b);
  if (path.includes(a)) return true;
  path.push(a);
  const same = sameContents(a, b, path);
  path.pop();
  return same;
}

function sameContents(a: object, b: object, path: unknown[]): boolean {
  const [left, right] = [contents(a), contents(b)];
  if (left || right) {
    if (!left || left.length !== right?.length) return false;
    for (let i = 0; i < left.length; i++) if (!equal(left[i], right[i], path)) return false;
    return true;
  }
  // An asset's id says what its Blob holds, also after both have crossed a frame.
  const settled = isAsset(a) && isAsset(b) ? "blob" : undefined;
  for (const key in a) {
    if (key !== settled && !equal((a as Fields)[key], (b as Fields)[key], path)) return false;
  }
  for (const key in b) if (!(key in a) && (b as Fields)[key] !== undefined) return false;
  return true;
}

export function keysOf(a: object | undefined, b: object | undefined): string[] {
  return [...new Set([...Object.keys(a ?? {}), ...Object.keys(b ?? {})])];
}

/** Words one value's change as `from → to`. */
export function fromTo(before: unknown, after: unknown): string {
  const show = (value: unknown): string => (value === undefined ? "unset" : preview(value, 90));
  const [from, to] = [show(before), show(after)];
  return before instanceof Blob && from === to ? `${from} → other contents` : `${from} → ${to}`;
}

function listDifferences(path: string, a: unknown[], b: unknown[], depth: number): string[] {
  let [start, endA, endB] = [0, a.length, b.length];
  while (start < endA && start < endB && equal(a[start], b[start])) start++;
  while (endA > start && endB > start && equal(a[endA - 1], b[endB - 1]))
    [endA, endB] = [endA - 1, endB - 1];
  const [gone, come] = [endA - start, endB - start];
  if (gone === come) {
    return a
      .slice(start, endA)
      .flatMap((item, i) => differences(`${path}[${start + i}]`, item, b[start + i], depth + 1));
  }
  const count = (n: number): string => (n === 1 ? "1 item" : `${n} items`);
  if (gone === 0) return [`${path}: added ${count(come)} at ${start}`];
  if (come === 0) return [`${path}: removed ${count(gone)} at ${start}`];
  return [`${path}: ${count(a.length)} → ${count(b.length)}`];
}

/** One line for each place where two values differ. */
export function differences(path: string, before: unknown, after: unknown, depth = 0): string[] {
  if (equal(before, after)) return [];
  const [a, b] = [before, after].map((value) =>
    value instanceof Map ? Object.fromEntries(value) : value,
  );
  if (depth < 8 && Array.isArray(a) && Array.isArray(b)) return listDifferences(path, a, b, depth);
  if (depth < 8 && isRecord(a) && isRecord(b)) {
    return keysOf(a, b).flatMap((key) => differences(`${path}.${key}`, a[key], b[key], depth + 1));
  }
  return [`${path}: ${fromTo(before, after)}`];
}
