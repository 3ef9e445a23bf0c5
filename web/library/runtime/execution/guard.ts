/** What instrumented code calls to learn whether it may go on. */

import { fact } from "../codes.ts";
import type { Effects } from "../effects/side-effects.ts";
import { namedError } from "../errors.ts";
import { nextTask } from "../timers.ts";
import type { Attribution } from "../undo/attribution.ts";
import { GUARD, type Instrumented } from "./instrument.ts";

/** A loop that turns slow overruns by at most this many rounds. Slow loops are asked each round. */
const MOST_TICKS = 31;
const HANDLER_SECONDS = 2;
const NO_EVAL =
  "This page's Content-Security-Policy forbids running code. The developer must add " +
  "'unsafe-eval' to its script-src, or use Tabwire's isolated mode.";

export function timeoutError(seconds: number): Error {
  return namedError("TimeoutError", fact("timed-out", { seconds: String(seconds) }));
}

/** The time allowed to a run, or to one call of a handler between runs. */
export class Budget {
  /** Stays set, because `catch` and `finally` can swallow the throw. */
  interruption: Error | undefined;
  /** What the run waits for from the person. That time does not count. */
  readonly answers = new Set<Promise<unknown>>();
  private until: number;
  private pausedAt: number | undefined;

  constructor(private readonly seconds: number) {
    this.until = Date.now() + seconds * 1000;
  }

  msLeft(now = Date.now()): number {
    return this.until - (this.pausedAt ?? now);
  }

  async pauseFor<T>(answer: Promise<T>): Promise<T> {
    this.pausedAt ??= Date.now();
    this.answers.add(answer);
    try {
      return await answer;
    } finally {
      this.answers.delete(answer);
      if (this.answers.size === 0) {
        this.until = Date.now() + this.msLeft();
        this.pausedAt = undefined;
      }
    }
  }

  isSpent(now = Date.now()): boolean {
    if (this.msLeft(now) <= 0) this.interruption ??= timeoutError(this.seconds);
    return this.interruption !== undefined;
  }
}

/** Shared by all runs: a function kept from an earlier run spends the present run's time. */
export class Clock {
  run: Budget | undefined;
  attribution: Attribution | undefined;
  private handler: Budget | undefined;

  budget(): Budget {
    if (this.run) return this.run;
    if (!this.handler) {
      this.handler = new Budget(HANDLER_SECONDS);
      void nextTask().then(() => {
        this.handler = undefined;
      });
    }
    return this.handler;
  }
}

/** The guard of one run's code, for as long as any of that code can still be called. */
export class Guard {
  /** For each loop and function: when it last asked, and how many ticks it was then given. */
  private readonly paces: { asked: number; ticks: number }[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly attribution: Attribution,
    private readonly effects: Effects,
  ) {}

  /** The body is a function of its own inside the scope, so it may declare any name again. */
  run({ body, counters }: Instrumented, scope: Record<string, unknown>): Promise<unknown> {
    const declared = counters.map((name) => `let ${name}=0;`).join("");
    const askNext = `${GUARD}.effects.onHalt=()=>{${[...counters, 0].join("=")}};`;
    const source = `${declared}${askNext}return async function(){${body}\n}\n//# sourceURL=${this.effects.script}`;
    try {
      const make = new Function(GUARD, ...Object.keys(scope), source);
      return this.attribution.during(make(this, ...Object.values(scope)));
    } catch (error) {
      throw error instanceof EvalError ? namedError("CspError", NO_EVAL) : error;
    }
  }

  private get isHalted(): boolean {
    return this.effects.state !== "on";
  }

  /** Throws if the time is up; otherwise says how many ticks may pass before the next call. */
  tick(place: number): number {
    if (this.isHalted && !this.clock.run) {
      throw namedError("RevokedError", "This callback belongs to a run that failed or was undone.");
    }
    const [now, budget] = [Date.now(), this.clock.budget()];
    if (budget.isSpent(now)) throw budget.interruption;
    this.paces[place] ??= { asked: 0, ticks: 0 };
    const pace = this.paces[place];
    pace.ticks = now - pace.asked > 4 ? 0 : Math.min(MOST_TICKS, pace.ticks * 2 + 1);
    pace.asked = now;
    return this.isHalted ? 0 : pace.ticks;
  }

  gate(awaited: unknown): Promise<unknown> {
    const wasHalted = this.isHalted;
    // A function kept from an earlier run works for the run that calls it.
    const caller = this.clock.attribution?.isExecuting ? this.clock.attribution : this.attribution;
    const resumed = Promise.resolve(awaited).finally(
      () =>
        this.isHalted &&
        !wasHalted &&
        new Promise<void>((resume) => this.effects.held.push(resume)),
    );
    // Reactions come in the order in which they were added, so these two enclose the code's own.
    resumed.then(caller.resume, caller.resume);
    queueMicrotask(() => resumed.then(caller.pause, caller.pause));
    return resumed;
  }

  pusher(target: { push(...items: unknown[]): unknown }): { push(items: unknown[]): unknown } {
    return {
      push(items) {
        if (!Array.isArray(target)) return target.push(...items);
        for (const item of items) target.push(item);
        return target.length;
      },
    };
  }

  fold(which: "max" | "min", values: ArrayLike<number> | null | undefined): number[] {
    const pick = Math[which];
    let best = pick();
    for (let i = 0; values && i < values.length; i++) best = pick(best, values[i] as number);
    return [best];
  }
}
