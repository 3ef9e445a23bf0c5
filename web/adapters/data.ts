/** A ready adapter for an object that keeps its state in its own fields. */

import { type Adapted, type Adapter, adapt } from "../runtime/adapter.ts";
import { equal } from "../runtime/compare.ts";
import { copyOf, type Fields, hasFields, originsOf } from "./copy.ts";
import { identical, refill } from "./refill.ts";

const partsOf = (copy: unknown): object[] => [...(originsOf(copy)?.values() ?? [])];

/**
 * Gives rollback, undo and changes to an object, array, Map or Set that holds data and instances.
 * Pass `settle` to redraw: it is called after each run, rollback and undo.
 */
export function adaptData<T extends object>(object: T, more: Adapter<Fields> = {}): Adapted<T> {
  if (!hasFields(object) && ![Array, Map, Set].some((kind) => object instanceof kind)) {
    throw new TypeError(
      "adaptData() takes an object, an array, a Map or a Set. For anything else, use adapt().",
    );
  }
  let last: Fields | undefined;
  function snapshot(): Fields {
    const copy = copyOf(object) as Fields;
    // Steps then share their snapshots, unless the app has swapped a part for an equal one.
    if (!last || !equal(last, copy) || !identical(partsOf(last), partsOf(copy))) last = copy;
    return last;
  }
  return adapt(object, {
    snapshot,
    restore(wanted) {
      // A rebuilt frame is restored before any snapshot has shown it the classes.
      if (!last) snapshot();
      refill(object, wanted);
    },
    ...more,
  });
}
