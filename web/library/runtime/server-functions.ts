/** The server's functions, as an object for the code's scope. */

import type { ServerFunction } from "../protocol.generated.ts";
import { type Adapted, adapt, type Watcher } from "./adapter.ts";
import { fact } from "./codes.ts";
import type { Fact } from "./facts.ts";

export const SERVER = "server";

/** Resolves, once the call may be made, to the function that makes it. Throws if it may not. */
export type PrepareCall = (
  name: string,
  args: unknown[],
  signal?: AbortSignal,
) => Promise<() => Promise<unknown>>;

export const callEffect = (name: string): Fact => fact("server-called", { name });

export function serverFunctions(functions: ServerFunction[], prepare: PrepareCall): Adapted {
  let running: Watcher | undefined;
  const caller =
    ({ name, readOnly }: ServerFunction) =>
    async (...args: unknown[]) => {
      const run = running;
      if (!run) throw new Error(`${SERVER}.${name}() can be called only during a run.`);
      const call = await prepare(name, args).catch((error: Error) => {
        // The code may catch this, or not have awaited the call.
        if (error.name === "NotAllowedError") run.problem(error.message);
        throw error;
      });
      if (run !== running) throw new Error(`The run ended, so ${SERVER}.${name}() was not called.`);
      if (!readOnly) run.effect(callEffect(name));
      return call();
    };
  const about =
    "Functions of the app's server. Await each. A failed run does not undo their calls.";
  return adapt(Object.freeze(Object.fromEntries(functions.map((it) => [it.name, caller(it)]))), {
    docs: [about, ...functions.map(({ docs }) => docs)].join("\n\n"),
    stateless: true,
    watch(run) {
      running = run;
      return () => {
        running = undefined;
      };
    },
  });
}
