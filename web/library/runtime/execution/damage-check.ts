/** Notices that code has destroyed one of the language's own functions, which all apps rely on. */

const OWNERS: Record<string, object> = {
  JSON,
  Math,
  Object,
  "Array.prototype": Array.prototype,
  "String.prototype": String.prototype,
};

/** Returns a check that names the first function to have gone since. A polyfill may replace one. */
export function watchBuiltIns(): () => string | undefined {
  const functions = Object.entries(OWNERS).flatMap(([path, owner]) =>
    Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(([, { value }]) => typeof value === "function")
      .map(([name]) => ({ path, name, owner: owner as Record<string, unknown> })),
  );
  return () => {
    for (const { path, name, owner } of functions)
      if (typeof owner[name] !== "function") return `${path}.${name}`;
    return undefined;
  };
}
