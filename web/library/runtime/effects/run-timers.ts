/**
 * The timers that run code starts, and those that their callbacks start in turn. While their step
 * is undone they are held and not cleared, so that the ids that the code has kept stay good.
 */

import { isRunCode, SCRIPT } from "../execution/instrument.ts";
import { interceptCalls, observeCalls } from "./intercept.ts";
import { type Effects, ownerOfCall } from "./side-effects.ts";

const CANCELS = {
  setTimeout: "clearTimeout",
  setInterval: "clearTimeout",
  requestAnimationFrame: "cancelAnimationFrame",
  requestIdleCallback: "cancelIdleCallback",
} as const;

type Starter = keyof typeof CANCELS;

interface Timers {
  /** By the name of the function that cancels it, and its id. */
  pending: Map<string, () => void>;
  /** What came due while the step was undone. */
  held: (() => void)[];
}

const timersOf = new WeakMap<Effects, Timers>();
const wrappers = new WeakSet<object>();

/**
 * The app starts timers during a run too. One is run code's if that wrote its callback, or made the
 * call: that is the frame after this one, the observer's and the observed method's.
 */
export function isByRunCode(callback: unknown): boolean {
  if (isRunCode(callback)) return true;
  const frames = new Error().stack?.replace(/^Error\n/, "").split("\n");
  return frames?.[3]?.includes(SCRIPT) ?? false;
}

function timersFor(effects: Effects): Timers {
  const known = timersOf.get(effects);
  if (known) return known;
  const timers: Timers = { pending: new Map(), held: [] };
  timersOf.set(effects, timers);
  const remove = (): void => {
    if (effects.state === "over") for (const cancel of timers.pending.values()) cancel();
  };
  effects.effect("a timer", remove, {
    restore() {
      for (const fire of timers.held.splice(0)) queueMicrotask(fire);
    },
    isPresent: () => timers.pending.size > 0,
  });
  return timers;
}

function follow(name: Starter, run: Effects): () => void {
  const always = () => true;
  return interceptCalls(globalThis, name, always, (start, [given, ...rest]) => {
    if (wrappers.has(Object(given)) || !isByRunCode(given)) return start(given, ...rest);
    const callback = typeof given === "function" ? given : new Function(String(given));
    const effects = ownerOfCall() ?? run;
    const { pending, held } = timersFor(effects);
    const repeats = name === "setInterval";
    const fire = (...args: unknown[]): void => {
      if (effects.state !== "on") return void (repeats || held.push(() => fire(...args)));
      if (!repeats) pending.delete(key);
      const stops = watchTimers(effects);
      try {
        callback(...args);
      } finally {
        for (const stop of stops.reverse()) stop();
      }
    };
    wrappers.add(fire);
    const id = start(fire, ...rest) as number;
    const key = `${CANCELS[name]} ${id}`;
    pending.set(key, () => globalThis[CANCELS[name]](id));
    return id;
  });
}

export function watchTimers(run: Effects): (() => void)[] {
  const cancelled = (name: string, kind = name): (() => void) =>
    observeCalls(globalThis, name, (_, [id]) => timersOf.get(run)?.pending.delete(`${kind} ${id}`));
  return [
    ...(Object.keys(CANCELS) as Starter[]).map((name) => follow(name, run)),
    ...[...new Set(Object.values(CANCELS))].map((name) => cancelled(name)),
    cancelled("clearInterval", "clearTimeout"),
  ];
}
