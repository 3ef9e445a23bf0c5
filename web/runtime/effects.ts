/** Notices what run code does to the page: timers, listeners, elements and uncaught errors. */

import type { Watcher } from "./adapter.ts";
import { isRunCode } from "./instrument.ts";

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

const hearers = new Set<(thrown: unknown) => void>();
let isListening = false;

function tell(thrown: unknown): void {
  for (const hear of hearers) hear(thrown);
}

/** Passes on what callbacks throw. The listeners stay, since adding them costs each run time. */
export function watchUncaught(hear: (thrown: unknown) => void): () => void {
  if (!isListening) {
    globalThis.addEventListener?.("error", ({ error }) => tell(error));
    globalThis.addEventListener?.("unhandledrejection", ({ reason }) => tell(reason));
    isListening = true;
  }
  hearers.add(hear);
  return () => void hearers.delete(hear);
}

/** Run code can start timers or listeners only if some of it has spelt out one of these. */
export const startsEffects = (code: string): boolean =>
  /setTimeout|setInterval|requestAnimationFrame|addEventListener/.test(code);

/**
 * The app starts timers during a run too; only callbacks written in run code are the run's.
 * Replacing these built-ins slows the page for a moment, so it is skipped where it can be.
 */
export function watchEffects(run: Watcher): (() => void)[] {
  const timer = (name: string, cancel: (id: number) => void): (() => void) =>
    observeCalls(globalThis, name, (_, [callback], id) => {
      if (isRunCode(callback)) run.effect("a timer", () => cancel(id as number));
    });
  return [
    timer("setTimeout", (id) => clearTimeout(id)),
    timer("setInterval", (id) => clearInterval(id)),
    timer("requestAnimationFrame", (id) => cancelAnimationFrame(id)),
    observeCalls(EventTarget.prototype, "addEventListener", (self, args) => {
      if (!isRunCode(args[1])) return;
      const added = args as Parameters<EventTarget["addEventListener"]>;
      const target = (self ?? globalThis) as EventTarget;
      run.effect("an event listener", () => target.removeEventListener(...added));
    }),
  ];
}
