/** Put into every frame of a driven app before its own scripts. It does nothing until called. */

import { cssRules, styles } from "./css.ts";
import { docs, evaluate, HOOK } from "./evaluate.ts";
import { timings } from "./timings.ts";
import { watched } from "./watch.ts";

if (!Object.hasOwn(globalThis, Symbol.for(HOOK))) {
  const value = Object.freeze({ evaluate, watched, docs, styles, cssRules, timings });
  Object.defineProperty(globalThis, Symbol.for(HOOK), { value });
}
