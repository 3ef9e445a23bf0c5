/** Notices what run code does to the page: timers, listeners, elements and errors. */

import type { Watcher } from "./adapter.ts";
import { isRunCode, SCRIPT } from "./instrument.ts";
import { observeCalls } from "./intercept.ts";
import { preview } from "./serialize.ts";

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

/** Many libraries log a mistake and go on. Run code has a console of its own. */
export function watchConsole(hear: (text: string) => void): () => void {
  return observeCalls(console, "error", (_, values) =>
    hear(values.map((value) => preview(value, 400)).join(" ")),
  );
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
