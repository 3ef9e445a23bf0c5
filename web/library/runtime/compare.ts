/** Equality of structured-cloneable values. */

import { findCopies, isAsset, sameBlob } from "./blobs.ts";

export type Fields = Record<string, unknown>;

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
export function equal(a: unknown, b: unknown): boolean {
  return a === b || same(a, b, new Map(), 0);
}

/** An asset's Blob is left out, since its id already says what it holds. */
const blobsIn = (root: unknown): Blob[] =>
  [...partsOf(root, (part) => !isAsset(part))].filter((part) => part instanceof Blob);

/** The opposite of `equal`, but a Blob that was only copied makes no difference. */
export async function differ(a: unknown, b: unknown): Promise<boolean> {
  if (equal(a, b)) return false;
  const known = blobsIn(a);
  if (known.length === 0) return true;
  await findCopies(new Set(known), blobsIn(b));
  return !equal(a, b);
}

/** Pairs are noted only from this depth on, which a cycle soon reaches and most data never does. */
const DEEP = 16;

function same(a: unknown, b: unknown, met: Map<unknown, Set<unknown>>, depth: number): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (a instanceof Blob) return sameBlob(a, b);
  if (a instanceof EventTarget) return false;
  if (++depth > DEEP || met.size > 0) {
    const others = met.get(a) ?? new Set();
    if (others.has(b)) return true;
    met.set(a, others.add(b));
  }
  const [left, right] = [contents(a), contents(b)];
  if (left || right) {
    if (!left || left.length !== right?.length) return false;
    for (let i = 0; i < left.length; i++) if (!same(left[i], right[i], met, depth)) return false;
    return true;
  }
  // An asset's id says what its Blob holds, also after both have crossed a frame.
  const settled = isAsset(a) && isAsset(b) ? "blob" : undefined;
  for (const key in a) {
    if (key !== settled && !same((a as Fields)[key], (b as Fields)[key], met, depth)) return false;
  }
  for (const key in b) if (!(key in a) && (b as Fields)[key] !== undefined) return false;
  return true;
}

/** Each object in a value, once. It looks only into those that `opens` takes. */
export function partsOf(root: unknown, opens: (part: object) => unknown): Set<object> {
  const parts = new Set(Object(root) === root ? [root as object] : []);
  for (const part of parts) {
    if (ArrayBuffer.isView(part) || !opens(part)) continue;
    const isCollection = part instanceof Map || part instanceof Set;
    const hidden = part instanceof Error ? [part.cause] : [];
    for (const inner of isCollection ? part : Object.values(part).concat(hidden))
      if (typeof inner === "object" && inner) parts.add(inner);
  }
  return parts;
}

export function keysOf(a: object | undefined, b: object | undefined): string[] {
  return [...new Set([...Object.keys(a ?? {}), ...Object.keys(b ?? {})])];
}
