/** The JavaScript parser. It is nearly as large as the rest of the library, so it loads apart. */

import type * as Acorn from "./acorn.ts";

let loaded: typeof Acorn | undefined;

export async function loadParser(): Promise<void> {
  loaded ??= await import("./acorn.ts").catch((cause) => {
    throw new Error("A part of Tabwire could not be loaded. Reload the page.", { cause });
  });
}

/** The runtime has awaited `loadParser` before it runs or describes anything. */
export function parser(): typeof Acorn {
  if (!loaded) throw new Error("Await loadParser() first.");
  return loaded;
}
