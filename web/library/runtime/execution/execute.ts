/** Runs one piece of code to its end, its deadline or its Stop. It restores nothing. */

import { serialize } from "../describe/serialize.ts";
import { after } from "../timers.ts";
import type { Transaction } from "../transaction.ts";
import { builtins } from "./builtins.ts";
import { Budget, type Clock, Guard } from "./guard.ts";
import { type Instrumented, isRunCode } from "./instrument.ts";
import { Logs } from "./logs.ts";

/** Gives the result whole, and writes it or the failure into the run's report. */
export async function execute(
  run: Transaction,
  code: Instrumented,
  { seconds, clock, scratch }: { seconds: number; clock: Clock; scratch: object },
): Promise<unknown> {
  const { report, stop, effects } = run;
  const [budget, logs] = [new Budget(seconds), new Logs()];
  const guard = new Guard(clock, run.witness.attribution, effects);

  async function evaluate(): Promise<unknown> {
    const unawaited: Promise<unknown>[] = [];
    const tabwire = { scratch, ...builtins(run, unawaited) };
    const objects = run.scope.objects();
    let value = await guard.run(code, { console: logs.console, ...tabwire, ...objects, tabwire });
    if (code.implicit === "function" && isRunCode(value)) value = await (value as () => unknown)();
    // A lone call of a chainable method, such as `map.moveLayer(a, b)`, has no result to speak of.
    if (code.implicit === "call" && Object.values(objects).includes(value)) value = undefined;
    await Promise.all(unawaited);
    await Promise.allSettled(budget.answers);
    return value;
  }

  let cancel = (): void => {};
  const interrupted = new Promise<void>((interrupt) => {
    // The deadline moves while the run waits for the person.
    const look = (): void => {
      if (budget.isSpent()) interrupt();
      else cancel = after(budget.msLeft(), look);
    };
    cancel = after(seconds * 1000, look);
    stop.onabort = () => {
      budget.interruption ??= stop.reason;
      interrupt();
    };
  });
  try {
    stop.throwIfAborted();
    clock.run = budget;
    const value = await Promise.race([interrupted, evaluate()]);
    clock.run = undefined;
    if (budget.interruption) throw budget.interruption;
    ({ value: report.value, cut: report.truncated } = serialize(value));
    return value;
  } catch (error) {
    return run.fail(budget.interruption ?? error);
  } finally {
    [clock.run, stop.onabort, report.logs] = [undefined, null, logs.lines()];
    cancel();
    if (!report.ok) effects.halt("halted");
  }
}
