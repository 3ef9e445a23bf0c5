/** Makes effects of the timers and listeners that run code adds. */

import { isRunCode } from "../execution/instrument.ts";
import { interceptCalls, observeCalls, type Stop, together } from "./intercept.ts";
import { type Effects, ownerOfCall, SCRIPT } from "./side-effects.ts";

const CANCELS = {
  setTimeout: "clearTimeout",
  setInterval: "clearTimeout",
  requestAnimationFrame: "cancelAnimationFrame",
  requestIdleCallback: "cancelIdleCallback",
} as const;

/** By the name of the function that cancels it, and its id. */
const pending = new Set<string>();
const wrappers = new WeakSet<object>();

/**
 * The app adds callbacks during a run too. One is run code's if that wrote it, or made the call:
 * that is the frame after this one, the interceptor's and the intercepted method's.
 */
function isByRunCode(callback: unknown): boolean {
  if (isRunCode(callback)) return true;
  const frames = new Error().stack?.replace(/^Error\n/, "").split("\n");
  return frames?.[3]?.includes(SCRIPT) ?? false;
}

/** While its step is undone a timer is held and not cleared, so the id that code has kept stays good. */
function follow(name: keyof typeof CANCELS, run: Effects): Stop {
  return interceptCalls(globalThis, name, (start, [given, ...rest]) => {
    if (wrappers.has(Object(given)) || !isByRunCode(given)) return start(given, ...rest);
    const callback = typeof given === "function" ? given : new Function(String(given));
    const effects = ownerOfCall() ?? run;
    const repeats = name === "setInterval";
    const fire = (...args: unknown[]): void => {
      if (effects.state !== "on") return void (repeats || effects.held.push(() => fire(...args)));
      if (!repeats) pending.delete(key);
      const stop = watchTimers(effects);
      try {
        callback(...args);
      } finally {
        stop();
      }
    };
    wrappers.add(fire);
    const id = start(fire, ...rest) as number;
    const key = `${CANCELS[name]} ${id}`;
    pending.add(key);
    const remove = () =>
      effects.state === "over" && pending.delete(key) && globalThis[CANCELS[name]](id);
    effects.effect("a timer", remove, { restore() {}, isPresent: () => pending.has(key) });
    return id;
  });
}

export function watchTimers(run: Effects): Stop {
  const cancelled = (name: string, kind = name): Stop =>
    observeCalls(globalThis, name, (_, [id]) => pending.delete(`${kind} ${id}`));
  return together(
    ...Object.keys(CANCELS).map((name) => follow(name as keyof typeof CANCELS, run)),
    ...[...new Set(Object.values(CANCELS))].map((name) => cancelled(name)),
    cancelled("clearInterval", "clearTimeout"),
  );
}

/** These come once, from something that the code has asked for and waits on. */
const ANSWERS = /^(load|loadend|error|abort|success)$/;

export function watchListeners(run: Effects): Stop {
  const live = new Set<unknown[]>();
  return together(
    interceptCalls("EventTarget", "addEventListener", (add, args, self) => {
      add(...args);
      const [type, callback, options] = args as Parameters<EventTarget["addEventListener"]>;
      if (!isByRunCode(callback)) return;
      const target = (self ?? globalThis) as EventTarget;
      const listener = [target, type, callback];
      if (!ANSWERS.test(type)) live.add(listener);
      if (Object(options).once) add(type, () => live.delete(listener), options);
      const remove = () => target.removeEventListener(type, callback, options);
      (ownerOfCall() ?? run).effect("an event listener", remove, {
        restore: () => add(...args),
        isPresent: () => live.has(listener) && !Object(options).signal?.aborted,
      });
    }),
    observeCalls("EventTarget", "removeEventListener", (self, args) => {
      const removed = [self ?? globalThis, ...args];
      for (const listener of live)
        if (listener.every((part, at) => part === removed[at])) live.delete(listener);
    }),
  );
}
