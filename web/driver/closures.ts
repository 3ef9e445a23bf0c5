/** Which of the run's variables a function uses. `rewrite.ts` has the code itself say so. */

interface Closure {
  getters: Record<string, () => unknown>;
  /** Whether any of them can hold something that was read from the page. */
  derived: boolean;
}

/** These are the realm's own, but have no meaning in the app unless they are sent along. */
export const ALWAYS_SENT = ["scratch", "context", "browser", "request"];

const closures = new WeakMap<object, Closure>();

export function keep<F extends object>(fn: F, getters: Closure["getters"], derived: boolean): F {
  closures.set(fn, { getters, derived });
  return fn;
}

export function closureOf(fn: unknown): { values: [string, unknown][]; derived: boolean } {
  const { getters = {}, derived = false } = closures.get(Object(fn)) ?? {};
  const values = Object.entries(getters).flatMap(([name, get]): [string, unknown][] => {
    try {
      const value = get();
      if (name === "scratch") return [[name, named(Object(value), String(fn))]];
      // The variable of that name is another function's, so this one means a global.
      const isGlobal = name in globalThis && value === Reflect.get(globalThis, name);
      return isGlobal && !ALWAYS_SENT.includes(name) ? [] : [[name, value]];
    } catch {
      return [];
    }
  });
  return { values, derived };
}

const named = (object: object, source: string): object =>
  Object.fromEntries(Object.entries(object).filter(([key]) => source.includes(key)));
