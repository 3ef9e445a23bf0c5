/** Turns a copy back into the app's data. */

import { equal } from "../runtime/compare.ts";
import { isReference, originOf } from "../runtime/undo/identity.ts";
import {
  CLASS,
  copyOf,
  type Fields,
  fieldsOf,
  hasFields,
  identical,
  prototypeOf,
  put,
  rootFieldsOf,
} from "./copy.ts";
import { referentOf } from "./references.ts";

function blankFor(copy: object): object | undefined {
  if (Array.isArray(copy)) return [];
  if (copy instanceof Map) return new Map();
  if (copy instanceof Set) return new Set();
  return hasFields(copy) ? Object.create(prototypeOf(copy)) : undefined;
}

/** Others may hold the very Date or typed array, so it gets its old contents where it can. */
function refillBuiltIn(origin: unknown, copy: object): unknown {
  if (origin instanceof Date && copy instanceof Date) origin.setTime(copy.getTime());
  else if (ArrayBuffer.isView(origin) && origin.byteLength === (copy as Uint8Array).byteLength) {
    const bytes = (view: ArrayBufferView) =>
      new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    bytes(origin).set(bytes(copy as Uint8Array));
  } else return structuredClone(copy);
  return origin;
}

class Refill {
  private readonly made = new Map<unknown, object>();
  private readonly taken = new Set<unknown>();

  /** In `immutable` state, only an instance is ever written to. */
  constructor(private readonly immutable: boolean) {}

  /** The object that `copy` came from; failing that the one now in its place; or a new one. */
  value(copy: unknown, present?: unknown): unknown {
    if (typeof copy !== "object" || copy === null || copy instanceof Blob) return copy;
    if (this.made.has(copy)) return this.made.get(copy);
    if (isReference(copy)) return referentOf(copy) ?? present;
    let origin = originOf(copy);
    const blank = blankFor(copy);
    if (!blank) {
      const same = [origin, present].find((it) => equal(copy, it));
      return same ?? refillBuiltIn(this.immutable ? undefined : origin, copy);
    }
    if (origin && (this.immutable || Object.isFrozen(origin))) {
      if (equal([copy], copyOf([origin]))) return origin;
      if (!(CLASS in copy) || Object.isFrozen(origin)) origin = undefined;
    }
    const fits =
      !this.immutable &&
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
    if (copy instanceof Map) {
      const map = target as Map<unknown, unknown>;
      const pairs = [...copy].map(([key, item]) => [
        this.value(key),
        this.value(item, map.get(key)),
      ]);
      if (identical(pairs.flat(), [...map].flat())) return;
      map.clear();
      for (const [key, item] of pairs) map.set(key, item);
    } else if (copy instanceof Set) {
      const [set, items] = [target as Set<unknown>, [...copy].map((item) => this.value(item))];
      if (identical(items, [...set])) return;
      set.clear();
      for (const item of items) set.add(item);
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
    // An accessor is only assigned to, since the field that came back would not be observed.
    const stays = (key: string) => key in copy && Object.getOwnPropertyDescriptor(target, key)?.set;
    for (const key of stray < 0 ? [] : had.slice(stray))
      if (!stays(key)) Reflect.deleteProperty(target, key);
    for (const key of keys) {
      const value = this.value(copy[key], present.get(key));
      if (!Object.is(target[key], value) || !(key in target)) put(target, key, value);
    }
  }
}

/** Makes `target` equal `copy` in place, since the app holds references to it and to its parts. */
export function refill(target: object, copy: object): void {
  new Refill(false).fill(target, copy, rootFieldsOf);
}

/** The copy's data, with new objects in the place of those that have changed since. */
export const revived = (copy: unknown): unknown => new Refill(true).value(copy);
