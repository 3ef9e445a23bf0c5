/** Stands in for a method of the page or of the app, for a while. */

type Method = (this: unknown, ...args: unknown[]) => unknown;
export type Call = (...args: unknown[]) => unknown;
export type Around = (call: Call, args: unknown[], self: unknown) => unknown;
export type Stop = () => void;

/** An object, or the name of one of the page's classes, which an older browser may lack. */
type Owner = object | string | undefined;

const membersOf = (owner: Owner): Record<string, Method | undefined> =>
  (typeof owner === "string" ? Reflect.get(globalThis, owner)?.prototype : owner) ?? {};

export function together(...stops: Stop[]): Stop {
  return () => {
    for (const stop of stops.toReversed()) stop();
  };
}

/** What each stopped replacement had replaced. Whoever has kept or wrapped one goes on calling it. */
const retired = new WeakMap<Method, { original: Method; wasOwn: boolean }>();

/** Lets `around` make the calls of these methods. The stops of several may come in any order. */
export function interceptCalls(owner: Owner, name: string | string[], around: Around): Stop {
  if (Array.isArray(name)) return together(...name.map((it) => interceptCalls(owner, it, around)));
  const methods = membersOf(owner);
  const [original, wasOwn] = [methods[name], Object.hasOwn(methods, name)];
  if (!original) return () => {};
  const replacement: Method = function (...args) {
    const call = original.bind(this);
    return retired.has(replacement) ? call(...args) : around(call, args, this);
  };
  methods[name] = replacement;
  return () => {
    retired.set(replacement, { original, wasOwn });
    let top = retired.get(methods[name] as Method);
    while (top?.wasOwn) {
      methods[name] = top.original;
      top = retired.get(top.original);
    }
    if (top) delete methods[name];
  };
}

type Observer = (self: unknown, args: unknown[], result: unknown) => void;

export const observeCalls = (owner: Owner, name: string | string[], after: Observer): Stop =>
  interceptCalls(owner, name, (call, args, self) => {
    const result = call(...args);
    after(self, args, result);
    return result;
  });

type Listener = (self: unknown, value: unknown) => void;
const accessors = new Map<string, Set<Listener>>();

/** Calls `before` ahead of each get or set. The hook stays, since changing an accessor is slow. */
export function observeAccess(kind: string, name: string, way: "get" | "set", before: Listener) {
  const listeners = accessors.get(kind + name) ?? new Set();
  const owner = accessors.has(kind + name) ? {} : membersOf(kind);
  const original = Object.getOwnPropertyDescriptor(owner, name)?.[way];
  function hook(this: unknown, value: unknown) {
    for (const listener of listeners) listener(this, value);
    return original?.call(this, value);
  }
  if (original) Reflect.defineProperty(owner, name, { [way]: hook });
  accessors.set(kind + name, listeners.add(before));
  return () => void listeners.delete(before);
}

/** Tabwire's own sockets and ports. What passes through them is neither the run's nor a peer's. */
export const ownSockets = new WeakSet<object>();
