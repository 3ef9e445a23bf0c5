/** Stands in for a method of the page or of the app, for a while. */

type Method = (this: unknown, ...args: unknown[]) => unknown;
export type Call = (...args: unknown[]) => unknown;
export type Around = (call: Call, args: unknown[], self: unknown) => unknown;

/** What each replacement that is no longer wanted had replaced. */
const retired = new WeakMap<Method, { original: Method; wasOwn: boolean }>();

/** Replacements may be taken away in any order: one that another has wrapped goes with that. */
function replace(owner: object | undefined, name: string, wrap: (original: Method) => Method) {
  const methods = owner as Record<string, Method | undefined> | undefined;
  const original = methods?.[name];
  if (!methods || !original) return () => {};
  const wasOwn = Object.hasOwn(methods, name);
  const replacement = wrap(original);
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

/** Calls `after` on each call of a method, until the returned function is called. */
export function observeCalls(
  owner: object | undefined,
  name: string,
  after: (self: unknown, args: unknown[], result: unknown) => void,
): () => void {
  // Whoever has kept the replacement, or wrapped it in turn, goes on calling it.
  let stopped = false;
  const putBack = replace(
    owner,
    name,
    (original) =>
      function (...args) {
        const result = original.apply(this, args);
        if (!stopped) after(this, args, result);
        return result;
      },
  );
  return () => {
    stopped = true;
    putBack();
  };
}

/** Lets `around` make the calls of a method for which `when` holds. */
export function interceptCalls(
  owner: object | undefined,
  name: string,
  when: () => boolean,
  around: Around,
): () => void {
  return replace(
    owner,
    name,
    (original) =>
      function (...args) {
        return when() ? around(original.bind(this), args, this) : original.apply(this, args);
      },
  );
}

/** Nothing where the class is missing, as in an older browser. */
export const prototypeOf = (kind: string): object | undefined =>
  Reflect.get(globalThis, kind)?.prototype;

type Listener = (self: unknown, value: unknown) => void;
const accessors = new Map<string, Set<Listener>>();

/** Calls `before` ahead of each get or set. The hook stays, since changing an accessor is slow. */
export function observeAccess(kind: string, name: string, way: "get" | "set", before: Listener) {
  const listeners = accessors.get(kind + name) ?? new Set();
  const owner = accessors.has(kind + name) ? {} : (prototypeOf(kind) ?? {});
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
