/** Turns a copy back into the app's data. */

import { equal } from "../runtime/compare.ts";
import {
  CLASS,
  type Fields,
  fieldsOf,
  hasFields,
  originsOf,
  prototypeOf,
  put,
  rootFieldsOf,
} from "./copy.ts";

function blankFor(copy: object): object | undefined {
  if (Array.isArray(copy)) return [];
  if (copy instanceof Map) return new Map();
  if (copy instanceof Set) return new Set();
  return hasFields(copy) ? Object.create(prototypeOf(copy)) : undefined;
}

export function identical(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => Object.is(item, b[index]));
}

class Refill {
  private readonly made = new Map<unknown, object>();
  private readonly taken = new Set<unknown>();

  constructor(private readonly origins?: Map<object, object>) {}

  /** The object that `copy` came from; failing that the one now in its place; or a new one. */
  value(copy: unknown, present?: unknown): unknown {
    if (typeof copy !== "object" || copy === null || copy instanceof Blob) return copy;
    if (this.made.has(copy)) return this.made.get(copy);
    const origin = this.origins?.get(copy);
    const blank = blankFor(copy);
    if (!blank) return [origin, present].find((it) => equal(copy, it)) ?? structuredClone(copy);
    const fits =
      !Object.isFrozen(present) &&
      !this.taken.has(present) &&
      Object.getPrototypeOf(present) === Object.getPrototypeOf(blank);
    const target = origin ?? (fits ? (present as object) : blank);
    this.fill(target, copy, fieldsOf);
    return target;
  }

  fill(target: object, copy: object, keysOf: (object: object) => string[]): void {
    this.made.set(copy, target);
    this.taken.add(target);
    if (target instanceof Map && copy instanceof Map) {
      const pairs = [...copy].map(([key, item]) => [
        this.value(key),
        this.value(item, target.get(key)),
      ]);
      if (identical(pairs.flat(), [...target].flat())) return;
      target.clear();
      for (const [key, item] of pairs) target.set(key, item);
    } else if (target instanceof Set && copy instanceof Set) {
      const items = [...copy].map((item) => this.value(item));
      if (identical(items, [...target])) return;
      target.clear();
      for (const item of items) target.add(item);
    } else {
      if (Array.isArray(target) && Array.isArray(copy) && target.length !== copy.length)
        target.length = copy.length;
      this.fillFields(target as Fields, copy as Fields, keysOf(target));
    }
  }

  private fillFields(target: Fields, copy: Fields, had: string[]): void {
    const present = new Map(had.map((key) => [key, target[key]]));
    const keys = Object.keys(copy).filter((key) => key !== CLASS);
    // From the first key that is out of place, all are set again, which brings back their order.
    const stray = had.findIndex((key, index) => key !== keys[index]);
    for (const key of stray < 0 ? [] : had.slice(stray)) Reflect.deleteProperty(target, key);
    for (const key of keys) {
      const value = this.value(copy[key], present.get(key));
      if (!Object.hasOwn(target, key) || !Object.is(target[key], value)) put(target, key, value);
    }
  }
}

/** Makes `target` equal `copy` in place, since the app holds references to it and to its parts. */
export function refill(target: object, copy: object): void {
  new Refill(originsOf(copy)).fill(target, copy, rootFieldsOf);
}

/** The copy's data in new objects of the old classes. */
export const revived = (copy: unknown): unknown => new Refill().value(copy);
