/** Cloneable copies of an app's data, which remember the objects and classes that they came from. */

import { namedError } from "../runtime/errors.ts";

export type Fields = Record<string, unknown>;

/** The key under which an instance's copy names its class, since a clone has no prototype. */
export const CLASS = "[class]";

const prototypes = new Map<unknown, object>();
const classNames = new Map<object, string>();
const originsByCopy = new WeakMap<object, Map<object, object>>();

export const prototypeOf = (copy: Fields): object =>
  prototypes.get(copy[CLASS]) ?? Object.prototype;

/** The app's object for each part of a copy. A copy that has crossed a frame has none. */
export const originsOf = (copy: unknown): Map<object, object> | undefined =>
  originsByCopy.get(copy as object);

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
  }
  return name;
}

export function copyOf(root: unknown): unknown {
  const copies = new Map<unknown, object>();
  const origins = new Map<object, object>();
  const note = <T extends object>(value: unknown, copy: T): T => {
    copies.set(value, copy);
    origins.set(copy, value as object);
    return copy;
  };

  function take(value: unknown, field: string): unknown {
    if (Object(value) !== value || value instanceof Blob) return value;
    if (copies.has(value)) return copies.get(value);
    if (Array.isArray(value)) {
      const copy = note(value, [] as unknown[]);
      for (const item of value) copy.push(take(item, field));
      return copy;
    }
    if (value instanceof Map) {
      const copy = note(value, new Map());
      for (const [key, item] of value) copy.set(take(key, field), take(item, field));
      return copy;
    }
    if (value instanceof Set) {
      const copy = note(value, new Set());
      for (const item of value) copy.add(take(item, field));
      return copy;
    }
    if (hasFields(value)) {
      const copy = note(value, {} as Fields);
      const name = classOf(value);
      if (name !== undefined) copy[CLASS] = name;
      for (const key of value === root ? rootFieldsOf(value) : fieldsOf(value))
        put(copy, key, take(value[key], key));
      return copy;
    }
    try {
      return note(value, structuredClone(value) as object);
    } catch {
      const kind = Object.prototype.toString.call(value).slice(8, -1);
      throw namedError("DataCloneError", `The ${kind} in "${field}" cannot be copied`);
    }
  }

  const copy = take(root, "the state");
  if (origins.size > 0) originsByCopy.set(copy as object, origins);
  return copy;
}
