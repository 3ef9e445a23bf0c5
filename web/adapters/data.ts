/** A ready adapter for an object of plain data. */

import { type Adapted, type Adapter, adapt } from "../runtime/adapter.ts";
import { equal, isRecord } from "../runtime/compare.ts";

type Fields = Record<string, unknown>;

/** The object's own data. Methods are not state, and cannot be cloned. */
export function dataOf(object: object): Fields {
  const own = Object.entries(Object.getOwnPropertyDescriptors(object));
  const data = own.filter(
    ([, member]) => member.enumerable && "value" in member && typeof member.value !== "function",
  );
  return Object.fromEntries(data.map(([key, { value }]) => [key, value]));
}

/** Makes `target` equal `wanted` in place, since the app holds references to it and its parts. */
function fill(target: Fields, wanted: Fields, seen = new Set<unknown>()): void {
  if (seen.has(target)) return;
  seen.add(target);
  if (Array.isArray(target) && Array.isArray(wanted)) target.length = wanted.length;
  for (const key of Object.keys(dataOf(target))) if (!(key in wanted)) delete target[key];
  for (const [key, value] of Object.entries(wanted)) {
    const present = target[key];
    if (key in target && equal(present, value)) continue;
    const isAlike = Array.isArray(value)
      ? Array.isArray(present)
      : isRecord(value) && isRecord(present);
    if (isAlike && !seen.has(present) && !Object.isFrozen(present))
      fill(present as Fields, value as Fields, seen);
    else target[key] = structuredClone(value);
  }
}

/**
 * Gives rollback, undo and changes to an object whose own fields are structured-cloneable.
 * Pass `settle` to redraw: it is called after each run, rollback and undo.
 */
export function adaptData<T extends object>(object: T, more: Adapter<Fields> = {}): Adapted<T> {
  let last: Fields | undefined;
  return adapt(object, {
    snapshot() {
      const data = Array.isArray(object) ? (object as unknown as Fields) : dataOf(object);
      if (!last || !equal(last, data)) last = structuredClone(data);
      return last;
    },
    restore: (wanted) => fill(object as Fields, wanted),
    ...more,
  });
}
