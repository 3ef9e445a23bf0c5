/** Put into every frame of a driven app before its own scripts. It does nothing until called. */

import { contents, echo, expectInput, listenForEcho, look, readsEcho, showEcho } from "./echo.ts";
import { docs, evaluate, HOOK, stop } from "./evaluate.ts";
import { asksToSignIn, fields } from "./fields.ts";
import { timings } from "./timings.ts";
import { edits, noteEdit, watched } from "./watch.ts";

// Taken now, since `page.clock` may replace them with ones that stand still.
const { requestAnimationFrame: nextFrame, setTimeout: later } = globalThis;

/** After two frames. A hidden tab draws none. */
const drawn = (): Promise<unknown> =>
  new Promise((done) => {
    nextFrame(() => nextFrame(done));
    later(done, 100);
  });

if (!Object.hasOwn(globalThis, Symbol.for(HOOK))) {
  const value = Object.freeze({
    evaluate,
    stop,
    drawn,
    watched,
    edits,
    noteEdit,
    docs,
    timings,
    fields,
    asksToSignIn,
    expectInput,
    echo,
    showEcho,
    readsEcho,
    look,
    contents,
  });
  listenForEcho();
  Object.defineProperty(globalThis, Symbol.for(HOOK), { value });
}
