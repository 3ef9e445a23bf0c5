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

const hasMethods = (value: object, ...names: PropertyKey[]): boolean =>
  names.every((name) => typeof Reflect.get(value, name) === "function");

/** Which collection it is, or behaves like, as the observable ones of MobX do. */
export function kindOf(value: object): typeof Array | typeof Map | typeof Set | undefined {
  if (Array.isArray(value)) return Array;
  if (
    !(Symbol.iterator in value && hasMethods(value, "has", "delete", "clear", "entries", "forEach"))
  )
    return undefined;
  if (hasMethods(value, "get", "set")) return Map;
  return hasMethods(value, "add") ? Set : undefined;
}

const withGetters = new WeakSet<object>();
const accessors = new WeakMap<object, [key: string, hasSetter: boolean][]>();

/** Those of a prototype and of the classes that it extends. */
function accessorsIn(prototype: object | null): [string, boolean][] {
  if (!prototype || prototype === Object.prototype) return [];
  const known = accessors.get(prototype) ?? [
    ...Object.entries(Object.getOwnPropertyDescriptors(prototype))
      .filter(([, { get }]) => get)
      .map(([key, { set }]): [string, boolean] => [key, Boolean(set)]),
    ...accessorsIn(Object.getPrototypeOf(prototype)),
  ];
  accessors.set(prototype, known);
  return known;
}

/** Whether it gives something that it keeps, and does not throw or make it anew each time. */
function isKept(object: object, key: string): boolean {
  try {
    return Object.is(Reflect.get(object, key), Reflect.get(object, key));
  } catch {
    return false;
  }
}

/**
 * An object's own fields, then its class's accessors that stand for no such field, as for a private
 * one. What has only a getter cannot be restored.
 */
export function fieldsOf(object: object): string[] {
  const keys = Object.keys(object);
  const own = keys.filter((key) => {
    const member = Object.getOwnPropertyDescriptor(object, key);
    return !member?.get || member.set;
  });
  const all = accessorsIn(Object.getPrototypeOf(object));
  if (all.length > 0 || own.length < keys.length) withGetters.add(object);
  const inherited = all.filter(
    ([key, hasSetter]) => hasSetter && !Object.hasOwn(object, `_${key}`) && isKept(object, key),
  );
  return inherited.length > 0 ? [...new Set([...own, ...inherited.map(([key]) => key)])] : own;
}

/** Copies of what the other getters give, which is all that shows of a closure or a private field. */
function readGetters(parts: object[]): unknown[] {
  const values: unknown[] = [];
  for (const part of parts.filter((it) => withGetters.has(it))) {
    const fields = fieldsOf(part);
    const inherited = accessorsIn(Object.getPrototypeOf(part)).map(([key]) => key);
    for (const key of [...Object.keys(part), ...inherited]) {
      if (fields.includes(key)) continue;
      try {
        const [value, again] = [0, 1].map(() => copyOf([Reflect.get(part, key)]));
        if (equal(value, again)) values.push(value);
      } catch {}
    }
  }
  return values;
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
    const kind = kindOf(value);
    if (Array.isArray(value)) {
      const copy = note(value, [] as unknown[]);
      for (const item of value) copy.push(take(item));
      return copy;
    }
    if (kind === Map) {
      const copy = note(value, new Map());
      for (const [key, item] of value as Map<unknown, unknown>) copy.set(take(key), take(item));
      return copy;
    }
    if (kind === Set) {
      const copy = note(value, new Set());
      for (const item of value as Set<unknown>) copy.add(take(item));
      return copy;
    }
    if (!hasFields(value)) return note(value, cloneOf(value) ?? referenceTo(value));
    const name = classOf(value);
    const keys = value === root ? rootFieldsOf(value) : fieldsOf(value);
    // With only private fields, any two would pass for equal.
    if (keys.length === 0 && value !== root && secretive.has(name))
      return note(value, referenceTo(value));
    const copy = note(value, {} as Fields);
    if (name !== undefined) copy[CLASS] = name;
    for (const key of keys) put(copy, key, take(value[key]));
    return copy;
  }

  return take(root);
}

/** Steps share their snapshots, unless something has changed or a part was swapped for an equal one. */
export function snapshotsOf(read: () => unknown) {
  let last: { copy: unknown; parts: object[] } | undefined;
  const snapshot = (): unknown => {
    const copies = new Map<object, object>();
    const copy = copyOf(read(), copies);
    const parts = [...copies.keys()];
    if (last && identical(last.parts, parts) && equal(last.copy, copy)) return last.copy;
    for (const [part, itsCopy] of copies) origins.set(itsCopy, part);
    last = { copy, parts };
    return copy;
  };
  return Object.assign(snapshot, { observe: () => readGetters(last?.parts ?? []) });
}
