/** The adapter for a Pinia store. It imports nothing of Pinia or of Vue. */

import { type Adapted, type Adapter, adapt } from "../runtime/adapter.ts";
import { fact } from "../runtime/codes.ts";
import { equal } from "../runtime/compare.ts";
import { describe } from "../runtime/describe/describe.ts";
import { copyOf, snapshotsOf } from "./copy.ts";
import { refill } from "./restore-in-place.ts";

export interface PiniaStore {
  $id: string;
  $state: object;
  $patch(change: (state: object) => void): void;
}

/** Each store's state by its id, which a store knows only through a private member. */
const statesBeside = (store: PiniaStore): Record<string, object> =>
  (store as { _p?: { state: { value: Record<string, object> } } })._p?.state.value ?? {};

const adaptedStates = new WeakSet<object>();

/**
 * Gives rollback, undo and changes to the `$state` of a Pinia store.
 * @example connect({ expose: { cart: adaptPinia(useCart()) } });
 */
export function adaptPinia<T extends PiniaStore>(store: T, more: Adapter = {}): Adapted<T> {
  if (typeof store?.$patch !== "function") {
    throw new TypeError(
      "adaptPinia() takes a store: call its function, as in adaptPinia(useCart()).",
    );
  }
  adaptedStates.add(store.$state);
  return adapt(store, {
    get docs() {
      return `A Pinia store. Call its actions, or assign to its state.\n${describe(store, 1500)}`;
    },
    snapshot: snapshotsOf(() => store.$state),
    // One patch, so that subscribers hear of it once.
    restore: (wanted) => store.$patch((state) => refill(state, wanted as object)),
    ...more,
    // An action often changes other stores.
    watch(run) {
      const stop = more.watch?.(run);
      const others = Object.entries(statesBeside(store))
        .filter(([, state]) => !adaptedStates.has(state))
        .map(([id, state]) => ({ id, state, before: copyOf(state) }));
      return () => {
        stop?.();
        for (const { id, state, before } of others)
          if (!equal(before, copyOf(state))) run.effect(fact("store-changed", { name: id }));
      };
    },
  });
}
