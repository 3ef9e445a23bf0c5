/** The server's functions, as an object for the code's scope. */

import type { ServerFunction } from "../protocol.generated.ts";
import { type Adapted, adapt, type Watcher } from "./adapter.ts";

export const SERVER = "server";

export type CallServer = (name: string, args: unknown[]) => Promise<unknown>;

export const callEffect = (name: string): string => `the call of ${SERVER}.${name}()`;

export function serverFunctions(functions: ServerFunction[], callServer: CallServer): Adapted {
  let running: Watcher | undefined;
  const caller =
    (name: string) =>
    async (...args: unknown[]) => {
      if (!running) throw new Error(`${SERVER}.${name}() can be called only during a run.`);
      running.effect(callEffect(name));
      return callServer(name, args);
    };
  const about =
    "Functions of the app's server. Await each. A failed run does not undo their calls.";
  return adapt(
    Object.freeze(Object.fromEntries(functions.map(({ name }) => [name, caller(name)]))),
    {
      docs: [about, ...functions.map(({ docs }) => docs)].join("\n\n"),
      stateless: true,
      watch(run) {
        running = run;
        return () => {
          running = undefined;
        };
      },
    },
  );
}
