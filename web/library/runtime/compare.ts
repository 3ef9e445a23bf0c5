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
  return a === b || same(a, b, { path: [] });
}

/** The opposite of `equal`, but a Blob that was only copied makes no difference. */
export async function differ(a: unknown, b: unknown): Promise<boolean> {
  if (equal(a, b)) return false;
  await findCopies(a, b);
  return !equal(a, b);
}

interface Walk {
  path: unknown[];
  /** The pairs met so far. Kept only once a cycle shows, since a web of them has countless paths. */
  met?: Map<unknown, Set<unknown>>;
}

function same(a: unknown, b: unknown, walk: Walk): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (a instanceof Blob) return sameBlob(a, b);
  if (a instanceof EventTarget) return false;
  if (!walk.met && walk.path.includes(a)) walk.met = new Map();
  if (walk.met) {
    const others = walk.met.get(a) ?? new Set();
    if (others.has(b)) return true;
    walk.met.set(a, others.add(b));
  }
  walk.path.push(a);
  const result = sameContents(a, b, walk);
  walk.path.pop();
  return result;
}

function sameContents(a: object, b: object, walk: Walk): boolean {
  const [left, right] = [contents(a), contents(b)];
  if (left || right) {
    if (!left || left.length !== right?.length) return false;
    for (let i = 0; i < left.length; i++) if (!same(left[i], right[i], walk)) return false;
    return true;
  }
  // An asset's id says what its Blob holds, also after both have crossed a frame.
  const settled = isAsset(a) && isAsset(b) ? "blob" : undefined;
  for (const key in a) {
    if (key !== settled && !same((a as Fields)[key], (b as Fields)[key], walk)) return false;
  }
  for (const key in b) if (!(key in a) && (b as Fields)[key] !== undefined) return false;
  return true;
}

export function keysOf(a: object | undefined, b: object | undefined): string[] {
  return [...new Set([...Object.keys(a ?? {}), ...Object.keys(b ?? {})])];
}
