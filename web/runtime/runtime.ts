/** Runs code against the exposed objects. It knows no map, socket or UI. */

import { execute } from "./execute.ts";
import { Clock, Guard } from "./guard.ts";
import { hintFor } from "./hints.ts";
import { type Instrumented, instrument, SCRIPT } from "./instrument.ts";
import type { Report } from "./report.ts";
import { Scope, type State } from "./scope.ts";
import { serialize } from "./serialize.ts";
import { Stop } from "./stop.ts";
import { Transaction, type Transition } from "./transaction.ts";

/** How many runs back undo still removes markers, timers and handlers. */
const REMEMBERED_RUNS = 200;

/** One of the app's own functions, called by its UI. Run code does not see these. */
export type Action = (...args: never[]) => unknown;

export type Work = { code: string; seconds: number } | { action: string; args: unknown[] };
export type Job = Work & { id: string };

export interface Outcome {
  report: Report;
  step?: Transition;
  /** What an action returned, whole. */
  result?: unknown;
  /** The adapters could not put the app back, as when code has broken a built-in that they use. */
  spoiled?: boolean;
}

export interface Restoration {
  state: State;
  leaving?: State;
  /** The jobs that this undoes. */
  undone?: string[];
}

/** What the model is told about the app: `docs` stay the same, `context` is the present state. */
export interface Overview {
  docs: string;
  context: string;
}

/** All that a client needs of a runtime, whether or not a frame lies between them. */
export interface RuntimeLink {
  /** The caller sends one job or restoration at a time. */
  run(job: Job): Promise<Outcome>;
  stop(): void;
  restore(restoration: Restoration): Promise<void>;
  snapshot(): Promise<State>;
  overview(): Promise<Overview>;
  /** Calls an action outside any transaction, to read something. */
  call(action: string, args: unknown[]): Promise<unknown>;
}

export class Runtime implements RuntimeLink {
  readonly scope = new Scope();
  /** Whether a job's code has yet to end. After it, only the app's own work is left. */
  executing = false;
  private readonly clock = new Clock();
  private readonly scratch: Record<string, unknown> = {};
  private readonly withdrawals = new Map<string, () => void>();
  private running: Stop | undefined;
  private count = 0;

  constructor(private readonly actions: Record<string, Action> = {}) {
    // The default of 10 frames loses the code's line when an error arises deep in a library.
    Object.assign(Error, { stackTraceLimit: 60 });
  }

  async run(job: Job): Promise<Outcome> {
    const started = performance.now();
    const stop = new Stop();
    this.running = stop;
    const scope = this.scope.frozen();
    const script = `${SCRIPT}${++this.count}.js`;
    const transaction = new Transaction(scope, script, stop);
    const { report, fail } = transaction;
    const guard = new Guard(this.clock);

    let result: unknown;
    let step: Transition | undefined;
    if ("action" in job) {
      step = await transaction.perform(async () => {
        result = await this.call(job.action, job.args);
      });
    } else {
      let code: Instrumented;
      try {
        code = instrument(job.code);
      } catch (error) {
        fail(error);
        return { report };
      }
      const { clock, scratch } = this;
      const { seconds } = job;
      const run = { code, script, seconds, scope, clock, guard, stop, scratch, report, fail };
      let value: unknown;
      this.executing = true;
      step = await transaction.perform(async () => {
        try {
          await scope.prepare(job.code);
          value = await execute(run);
          ({ value: report.value, cut: report.truncated } = serialize(value));
        } catch (error) {
          fail(error);
        }
        if (!report.ok) guard.revoke();
        this.executing = false;
      });
      if (report.ok) scratch.last = value;
      else {
        guard.revoke();
        Object.assign(report, { value: null, truncated: false });
        const { error } = report;
        if (error) error.message += hintFor(error.message, job.code, scope.objects());
        for (const name of scope.uncovered(job.code)) {
          transaction.leaveOver(`Any change to "${name}" stays: the app cannot roll it back.`);
        }
      }
    }

    if (step) {
      this.remember(job.id, () => {
        guard.revoke();
        transaction.removeEffects();
      });
    }
    report.ms = Math.round(performance.now() - started);
    return { report, step, result, spoiled: transaction.spoiled };
  }

  stop(): void {
    this.running?.request();
  }

  async restore({ state, leaving, undone = [] }: Restoration): Promise<void> {
    for (const id of undone) {
      this.withdrawals.get(id)?.();
      this.withdrawals.delete(id);
    }
    await this.scope.restore(state, leaving);
    await this.scope.settle();
  }

  snapshot(): Promise<State> {
    return this.scope.snapshot();
  }

  async overview(): Promise<Overview> {
    return { docs: this.scope.docs(), context: await this.scope.context() };
  }

  async call(action: string, args: unknown[]): Promise<unknown> {
    const found = Object.hasOwn(this.actions, action) ? this.actions[action] : undefined;
    if (!found) throw new Error(`The app has no action named ${JSON.stringify(action)}.`);
    return found(...(args as never[]));
  }

  private remember(id: string, withdraw: () => void): void {
    this.withdrawals.set(id, withdraw);
    const [oldest] = this.withdrawals.keys();
    if (oldest && this.withdrawals.size > REMEMBERED_RUNS) this.withdrawals.delete(oldest);
  }
}
