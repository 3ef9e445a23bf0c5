/** Lets a run read its own writes, although React gives a component new values only as it renders. */

import { flushSync } from "react-dom";
import type { Adapted } from "../index.ts";

type Fields = Record<PropertyKey, unknown>;
type Method = (...args: unknown[]) => unknown;

const isPlain = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

const isAdapted = (value: unknown): value is Adapted =>
  isPlain(value) && Symbol.for("tabwire.adapted") in value;

const isMethod = ({ value }: PropertyDescriptor): boolean => typeof value === "function";

/** Calls the function of the latest render, and has React render before it returns. */
function rendering(method: Method, latest: () => unknown): Method {
  return new Proxy(method, {
    get: (_, key) => (key === Symbol.for("tabwire.wrapped") ? method : Reflect.get(method, key)),
    apply: (_, self, args) => flushSync(() => Reflect.apply(latest() as Method, self, args)),
  });
}

/** Stands for the plain object of the latest render. The functions that `renders` names render. */
function following(latest: () => unknown, renders: (key: PropertyKey) => boolean): unknown {
  const first = latest();
  // Mere data is left as it is: code may clone it, or hand it back to React.
  if (!isPlain(first) || !Object.values(Object.getOwnPropertyDescriptors(first)).some(isMethod))
    return first;
  const now = (): Fields => {
    const value = latest();
    return isPlain(value) ? value : first;
  };
  return new Proxy({} as Fields, {
    get(_, key) {
      const value = now()[key];
      const isOwnMethod = typeof value === "function" && Object.hasOwn(now(), key) && renders(key);
      return isOwnMethod ? rendering(value as Method, () => now()[key]) : value;
    },
    set: (_, key, value) => Reflect.set(now(), key, value),
    has: (_, key) => key in now(),
    deleteProperty: (_, key) => Reflect.deleteProperty(now(), key),
    ownKeys: () => Reflect.ownKeys(now()),
    getOwnPropertyDescriptor(_, key) {
      const member = Object.getOwnPropertyDescriptor(now(), key);
      return member && { ...member, configurable: true };
    },
  });
}

function live(latest: () => unknown): unknown {
  const value = latest();
  if (typeof value !== "function" || /^class\b/.test(String(value)))
    return following(latest, () => true);
  return rendering(value as Method, latest);
}

/** What to expose in the place of `latest()`, which may be bare or adapted. */
export function liveView(latest: () => unknown): unknown {
  const first = latest();
  if (!isAdapted(first)) return live(latest);
  const now = (): Adapted => {
    const value = latest();
    return isAdapted(value) ? value : first;
  };
  const writes = (key: PropertyKey): boolean => /^(restore|abort|undo|redo)$/.test(String(key));
  return {
    ...first,
    object: live(() => now().object),
    adapter: following(() => now().adapter, writes),
  };
}
