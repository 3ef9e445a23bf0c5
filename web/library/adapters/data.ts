/** A ready adapter for an object that keeps its state in its own fields. */

import { type Adapted, type Adapter, adapt, type Watcher } from "../runtime/adapter.ts";
import { type Fields, fieldsOf, hasFields, kindOf, snapshotsOf } from "./copy.ts";
import { refill } from "./restore-in-place.ts";

/** The object's own methods are in no snapshot, so a run that replaces one is watched for. */
function watchMethods(object: Fields, run: Watcher): () => void {
  const methods = (): Map<string, unknown> => {
    const keys = hasFields(object) ? fieldsOf(object) : [];
    return new Map(
      keys.flatMap((key) => (typeof object[key] === "function" ? [[key, object[key]]] : [])),
    );
  };
  const before = methods();
  return () => {
    const now = methods();
    for (const key of new Set([...before.keys(), ...now.keys()])) {
      if (before.get(key) === now.get(key)) continue;
      run.effect(`the method ${key}`, () => {
        if (before.has(key)) object[key] = before.get(key);
        else delete object[key];
      });
    }
  };
}

/**
 * Gives rollback, undo and changes to an object, array, Map or Set that holds data and instances.
 * Pass `settle` to redraw, and `persist` to save.
 * @example connect({ expose: { sheet: adaptData(sheet, { settle: redraw }) } });
 */
export function adaptData<T extends object>(object: T, more: Adapter<Fields> = {}): Adapted<T> {
  if (!hasFields(object) && !kindOf(object)) {
    throw new TypeError(
      "adaptData() takes an object, an array, a Map or a Set. For anything else, use adapt().",
    );
  }
  const snapshot = snapshotsOf(() => object);
  let hasMetClasses = false;
  return adapt(object, {
    snapshot: () => snapshot() as Fields,
    restore(wanted) {
      // A rebuilt frame is restored before any snapshot has shown it the classes.
      if (!hasMetClasses) snapshot();
      hasMetClasses = true;
      refill(object, wanted);
    },
    observe: snapshot.observe,
    ...more,
    watch(run) {
      const stops = [watchMethods(object as Fields, run), more.watch?.(run)];
      return () => {
        for (const stop of stops) if (typeof stop === "function") stop();
      };
    },
  });
}
