/** Runs one piece of code to its end, its deadline or its Stop. It restores nothing. */

import { namedError } from "../errors.ts";
import { after } from "../timers.ts";
import { builtins, type RunHooks } from "./builtins.ts";
import { Budget, type Clock, type Guard, timeoutError } from "./guard.ts";
import { type Instrumented, isRunCode } from "./instrument.ts";
import { Logs } from "./logs.ts";
import { type Stop, stoppedError } from "./stop.ts";

export interface Execution extends RunHooks {
  code: Instrumented;
  /** The name of the code in stack traces. */
  script: string;
  seconds: number;
  clock: Clock;
  guard: Guard;
  stop: Stop;
}

function compile(run: Execution, names: Record<string, unknown>): () => Promise<unknown> {
  try {
    return run.guard.compile(run.code, names, run.script);
  } catch (error) {
    if (!(error instanceof EvalError)) throw error;
    throw namedError(
      "CspError",
      "This page's Content-Security-Policy forbids running code. The developer must add " +
        "'unsafe-eval' to its script-src, or use Tabwire's isolated mode.",
    );
  }
}

async function evaluate(run: Execution, logs: Logs, { answers }: Budget): Promise<unknown> {
  const pending: Promise<unknown>[] = [];
  const track = <T>(work: Promise<T>): Promise<T> => {
    pending.push(work.catch(() => {}));
    return work;
  };
  const tabwire = builtins(run, track);
  const objects = run.scope.objects();
  const names = { console: logs.console, ...tabwire, ...objects, tabwire };

  let value = await compile(run, names)();
  if (run.code.implicit === "function" && isRunCode(value))
    value = await (value as () => unknown)();
  // A lone call of a chainable method, such as `map.moveLayer(a, b)`, has no result to speak of.
  if (run.code.implicit === "call" && Object.values(objects).includes(value)) value = undefined;
  if (pending.length > 0) await Promise.all(pending);
  if (answers.size > 0) await Promise.allSettled(answers);
  return value;
}

export async function execute(run: Execution): Promise<unknown> {
  if (run.stop.requested) throw stoppedError();
  const budget = new Budget(run.seconds);
  const logs = new Logs();
  let interrupt = (_: Error): void => {};
  const interrupted = new Promise<never>((_, reject) => {
    interrupt = (error) => {
      budget.interruption ??= error;
      reject(budget.interruption);
    };
  });
  const look = (): void => {
    if (budget.msLeft() <= 0) interrupt(timeoutError(run.seconds));
    else cancel = after(budget.msLeft(), look);
  };
  let cancel = after(run.seconds * 1000, look);
  run.stop.interrupt = () => interrupt(stoppedError());
  run.clock.run = budget;
  try {
    const value = await Promise.race([interrupted, evaluate(run, logs, budget)]);
    if (budget.interruption) throw budget.interruption;
    return value;
  } catch (error) {
    throw budget.interruption ?? error;
  } finally {
    run.clock.run = undefined;
    cancel();
    run.stop.interrupt = undefined;
    run.report.logs = logs.lines();
  }
}
