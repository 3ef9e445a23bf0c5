/** Notices what run code does to the page: timers, listeners, elements and uncaught errors. */

import type { Watcher } from "./adapter.ts";
import { isRunCode, SCRIPT } from "./instrument.ts";

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Calls `after` on each call of a method, until the returned function is called. */
export function observeCalls(
  owner: object,
  name: string,
  after: (self: unknown, args: unknown[], result: unknown) => void,
): () => void {
  const methods = owner as Record<string, Method | undefined>;
  const original = methods[name];
  if (!original) return () => {};
  const wasOwn = Object.hasOwn(owner, name);
  const observed: Method = function (...args) {
    const result = original.apply(this, args);
    after(this, args, result);
    return result;
  };
  methods[name] = observed;
  return () => {
    if (methods[name] !== observed) return;
    if (wasOwn) methods[name] = original;
    else delete methods[name];
  };
}

/** The app may have added these itself, so they are named and not removed. */
export function watchBody(run: Watcher): () => void {
  const count = (): number => globalThis.document?.body?.childElementCount ?? 0;
  const before = count();
  return () => void (count() > before && run.effect("an element that was added to the page"));
}

/** Passes on what callbacks throw. */
export function watchUncaught(hear: (thrown: unknown) => void): () => void {
  const listening = new AbortController();
  globalThis.addEventListener?.("error", ({ error }) => hear(error), listening);
  globalThis.addEventListener?.("unhandledrejection", ({ reason }) => hear(reason), listening);
  return () => listening.abort();
}

/**
 * The app starts timers during a run too. One is the run's if run code wrote its callback, or
 * made the call: that is the frame after this one, the observer's and the observed method's.
 */
function isTheRuns(callback: unknown): boolean {
  if (isRunCode(callback)) return true;
  const frames = new Error().stack?.replace(/^Error\n/, "").split("\n");
  return frames?.[3]?.includes(SCRIPT) ?? false;
}

export function watchEffects(run: Watcher): (() => void)[] {
  const timer = (name: string, cancel: (id: number) => void): (() => void) =>
    observeCalls(globalThis, name, (_, [callback], id) => {
      if (isTheRuns(callback)) run.effect("a timer", () => cancel(id as number));
    });
  return [
    timer("setTimeout", (id) => clearTimeout(id)),
    timer("setInterval", (id) => clearInterval(id)),
    timer("requestAnimationFrame", (id) => cancelAnimationFrame(id)),
    timer("requestIdleCallback", (id) => cancelIdleCallback(id)),
    observeCalls(EventTarget.prototype, "addEventListener", (self, args) => {
      if (!isTheRuns(args[1])) return;
      const added = args as Parameters<EventTarget["addEventListener"]>;
      const target = (self ?? globalThis) as EventTarget;
      run.effect("an event listener", () => target.removeEventListener(...added));
    }),
  ];
}
