/** Notices what run code does to the page: listeners, elements and errors. */

import type { Watcher } from "../adapter.ts";
import { fact } from "../codes.ts";
import { preview } from "../describe/serialize.ts";
import { observeCalls } from "./intercept.ts";
import { isByRunCode } from "./run-timers.ts";
import { type Effects, ownerOfCall } from "./side-effects.ts";

/** The app may have added these itself, so they are named and not removed. */
export function watchBody(run: Watcher): () => void {
  const count = (): number => globalThis.document?.body?.childElementCount ?? 0;
  const before = count();
  return () => void (count() > before && run.effect(fact("element-added")));
}

/** Passes on what callbacks throw. */
export function watchUncaught(hear: (thrown: unknown) => void): () => void {
  const listening = new AbortController();
  globalThis.addEventListener?.("error", ({ error }) => hear(error), listening);
  globalThis.addEventListener?.("unhandledrejection", ({ reason }) => hear(reason), listening);
  return () => listening.abort();
}

/** Many libraries log a mistake and go on. Run code has a console of its own. */
export function watchConsole(hear: (text: string) => void): () => void {
  return observeCalls(console, "error", (_, values) =>
    hear(values.map((value) => preview(value, 400)).join(" ")),
  );
}

/** These come once, from something that the code has asked for and waits on. */
const ANSWERS = /^(load|loadend|error|abort|success)$/;

export function watchListeners(run: Effects): (() => void)[] {
  const live = new Set<{ target: unknown; args: unknown[] }>();
  const { prototype } = EventTarget;
  const { addEventListener } = prototype;
  return [
    observeCalls(prototype, "addEventListener", (self, args) => {
      if (!isByRunCode(args[1])) return;
      const added = args as Parameters<EventTarget["addEventListener"]>;
      const [type, , options] = added;
      const target = (self ?? globalThis) as EventTarget;
      const listener = { target, args };
      const { once, signal } = Object(options) as AddEventListenerOptions;
      if (!ANSWERS.test(type)) live.add(listener);
      if (once) addEventListener.call(target, type, () => live.delete(listener), options);
      (ownerOfCall() ?? run).effect(
        "an event listener",
        () => target.removeEventListener(...added),
        {
          restore: () => addEventListener.apply(target, added),
          isPresent: () => live.has(listener) && !signal?.aborted,
        },
      );
    }),
    observeCalls(prototype, "removeEventListener", (self, [type, callback]) => {
      for (const listener of live) {
        const { target, args } = listener;
        if (target === (self ?? globalThis) && args[0] === type && args[1] === callback)
          live.delete(listener);
      }
    }),
  ];
}
