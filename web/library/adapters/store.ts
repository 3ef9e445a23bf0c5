/** Ready adapters for stores of immutable state, in the style of Zustand and of Redux. */

import { type Adapted, type Adapter, adapt } from "../runtime/adapter.ts";
import { equal, isRecord } from "../runtime/compare.ts";
import { describe } from "../runtime/describe/describe.ts";
import { snapshotsOf } from "./copy.ts";
import { revived } from "./restore-in-place.ts";

const RESTORE = "tabwire/restore";

export interface Store {
  getState(): unknown;
  setState?(state: never, replace: true): void;
  dispatch?(action: never): unknown;
}

/**
 * Wraps a Redux root reducer, so that `adaptStore` can put back an earlier state.
 * @example const store = configureStore({ reducer: restorable(reducer) });
 */
export function restorable<S, A extends { type: string }>(
  reducer: (state: S | undefined, action: A) => S,
): typeof reducer {
  return (state, action) =>
    action.type === RESTORE ? (action as A & { state: S }).state : reducer(state, action);
}

/**
 * Gives rollback, undo and changes to a store. The functions in its state are left alone.
 * @example connect({ expose: { cart: adaptStore(useCart) } });
 */
export function adaptStore<T extends Store>(store: T, more: Adapter = {}): Adapted<T> {
  if (typeof store?.getState !== "function") {
    throw new TypeError(
      "adaptStore() takes a store with getState(). For an object of data, use adaptData().",
    );
  }
  // A copy, because code may change the state in place although it should not.
  const present = snapshotsOf(() => store.getState());
  const how = store.setState ? "its functions, or setState(changes)" : "dispatch(action)";
  return adapt(store, {
    get docs() {
      return `A store. Read it with getState(), and change it only through ${how}. Its state:\n${describe(store.getState(), 1500)}`;
    },
    snapshot: present,
    observe: present.observe,
    restore(wanted) {
      if (wanted === present()) return;
      const [now, data] = [store.getState(), revived(wanted)];
      const functions = isRecord(now)
        ? Object.entries(now).filter(([, value]) => typeof value === "function")
        : [];
      const state = isRecord(data) ? { ...Object.fromEntries(functions), ...data } : data;
      if (store.setState) store.setState(state as never, true);
      else store.dispatch?.({ type: RESTORE, state } as never);
      if (!equal(wanted, present())) {
        throw new Error(
          "The store did not take its earlier state back. Wrap its root reducer: restorable(reducer)",
        );
      }
    },
    ...more,
  });
}
