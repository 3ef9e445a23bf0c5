/** Cloneable copies of an app's data, which remember the objects and classes that they came from. */

import { equal } from "../runtime/compare.ts";
import { origins } from "../runtime/undo/identity.ts";
import { referenceTo } from "./references.ts";

export type Fields = Record<string, unknown>;

/** The key under which an instance's copy names its class, since a clone has no prototype. */
export const CLASS = "[class]";

const prototypes = new Map<unknown, object>();
const classNames = new Map<object, string>();
const secretive = new Set<unknown>();

export const prototypeOf = (copy: Fields): object =>
  prototypes.get(copy[CLASS]) ?? Object.prototype;

/** Plain objects, instances and proxies of them, but no built-in with hidden contents. */
export const hasFields = (value: unknown): value is Fields =>
  Object.prototype.toString.call(value) === "[object Object]";

/** An object's own fields. One with only a getter is derived from others, and is not state. */
export function fieldsOf(object: object): string[] {
  return Object.keys(object).filter((key) => {
    const member = Object.getOwnPropertyDescriptor(object, key);
    return !member?.get || member.set;
  });
}

/** Only the exposed object may have methods of its own: it is never made anew, as its parts may be. */
export function rootFieldsOf(object: object): string[] {
  return fieldsOf(object).filter((key) => typeof (object as Fields)[key] !== "function");
}

/** Assigns, so that a reactive object notices, yet never to the prototype. */
export function put(target: Fields, key: string, value: unknown): void {
  const member = { value, enumerable: true, writable: true, configurable: true };
  if (key === "__proto__") Object.defineProperty(target, key, member);
  else target[key] = value;
}

function classOf(object: object): string | undefined {
  const prototype = Object.getPrototypeOf(object);
  if (!prototype || prototype === Object.prototype) return undefined;
  let name = classNames.get(prototype);
  if (name === undefined) {
    name = String(prototype.constructor?.name);
    while (prototypes.has(name)) name += "'";
    prototypes.set(name, prototype);
    classNames.set(prototype, name);
    if (/\.#[\w$]/.test(String(prototype.constructor))) secretive.add(name);
  }
  return name;
}

export function identical(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => Object.is(item, b[index]));
}

/** A clone, unless that would be of another kind than the value, or is not to be had. */
function cloneOf(value: object): object | undefined {
  try {
    const clone = structuredClone(value);
    return Object.getPrototypeOf(clone) === Object.getPrototypeOf(value) ? clone : undefined;
  } catch {
    return undefined;
  }
}

/** `copies` is filled with the copy of each part. */
export function copyOf(root: unknown, copies = new Map<object, object>()): unknown {
  const note = <T extends object>(value: object, copy: T): T => {
    copies.set(value, copy);
    return copy;
  };

  function take(part: unknown): unknown {
    if (Object(part) !== part || part instanceof Blob) return part;
    const value = part as object;
    if (typeof value === "function") return referenceTo(value);
    if (copies.has(value)) return copies.get(value);
    if (Array.isArray(value)) {
      const copy = note(value, [] as unknown[]);
      for (const item of value) copy.push(take(item));
      return copy;
    }
    if (value instanceof Map) {
      const copy = note(value, new Map());
      for (const [key, item] of value) copy.set(take(key), take(item));
      return copy;
    }
    if (value instanceof Set) {
      const copy = note(value, new Set());
      for (const item of value) copy.add(take(item));
      return copy;
    }
    if (!hasFields(value)) return note(value, cloneOf(value) ?? referenceTo(value));
    const name = classOf(value);
    const keys = value === root ? rootFieldsOf(value) : fieldsOf(value);
    // With only private fields, any two would pass for equal.
    if (keys.length === 0 && value !== root && secretive.has(name)) return referenceTo(value);
    const copy = note(value, {} as Fields);
    if (name !== undefined) copy[CLASS] = name;
    for (const key of keys) put(copy, key, take(value[key]));
    return copy;
  }

  return take(root);
}

/** Steps share their snapshots, unless something has changed or a part was swapped for an equal one. */
export function snapshotsOf(read: () => unknown): () => unknown {
  let last: { copy: unknown; parts: object[] } | undefined;
  return () => {
    const copies = new Map<object, object>();
    const copy = copyOf(read(), copies);
    const parts = [...copies.keys()];
    if (last && identical(last.parts, parts) && equal(last.copy, copy)) return last.copy;
    for (const [part, itsCopy] of copies) origins.set(itsCopy, part);
    last = { copy, parts };
    return copy;
  };
}
