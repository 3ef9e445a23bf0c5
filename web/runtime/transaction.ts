/** Snapshot, do the work, settle, then keep all of it or none. */

import type { Watcher } from "./adapter.ts";
import { watchBody, watchEffects, watchUncaught } from "./effects.ts";
import { messageOf, toRunError } from "./errors.ts";
import { bounded, emptyReport, type Report } from "./report.ts";
import type { Scope, State } from "./scope.ts";
import { type Stop, stoppedError } from "./stop.ts";
import { after } from "./timers.ts";

/** No adapter may hold a run for longer, whatever it waits for. */
const SETTLE_SECONDS = 30;

/** The app before and after work that changed it. */
export interface Transition {
  before: State;
  after: State;
}

export class Transaction implements Watcher {
  readonly report: Report = emptyReport();
  /** Whether a snapshot could not be taken, or not be restored. */
  spoiled = false;
  private readonly effects: { name: string; remove?: () => void }[] = [];
  private readonly problems = new Set<string>();

  constructor(
    private readonly scope: Scope,
    private readonly script: string,
    private readonly stop: Stop,
  ) {}

  // Arrow functions, because adapters may take them off the watcher.
  readonly fail = (error: unknown): void => {
    this.report.ok = false;
    this.report.error ??= toRunError(error, this.script, new Error().stack);
  };

  readonly problem = (message: string): void => {
    this.problems.add(String(message));
  };

  readonly effect = (name: string, remove?: () => void): void => {
    this.effects.push({ name, remove });
  };

  /** Gives the step that `work` made, if it succeeded and changed anything. */
  async perform(work: () => Promise<void>): Promise<Transition | undefined> {
    const stops: (() => void)[] = [];
    let before: State | undefined;
    let step: Transition | undefined;
    try {
      before = await this.scope.snapshot();
      await this.scope.watch(this, stops);
      stops.push(
        watchBody(this),
        watchUncaught((thrown) => this.noteUncaught(thrown)),
        ...watchEffects(this),
      );
      await work();
      if (this.report.ok) await this.settle();
      if (this.stop.requested) throw stoppedError();
      if (this.report.ok) step = await this.review(before);
    } catch (error) {
      this.fail(error);
    }
    for (const stop of stops.reverse()) this.attempt("a watcher", stop);
    if (this.report.ok) {
      this.report.problems = bounded([...this.problems], 12, 500);
      return step;
    }
    this.report.changes = [];
    this.removeEffects();
    if (before) await this.rollBack(before);
    else this.spoiled = true;
    return undefined;
  }

  removeEffects(): void {
    for (const { name, remove } of this.effects.splice(0).reverse()) {
      if (remove) this.attempt(name, remove);
      else this.leaveOver(name);
    }
  }

  leaveOver(name: string): void {
    const { leftovers } = this.report;
    if (!leftovers.includes(name) && leftovers.length < 20) leftovers.push(name);
  }

  private attempt(name: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      this.leaveOver(`${name}, which could not be removed: ${messageOf(error)}`);
    }
  }

  private noteUncaught(thrown: unknown): void {
    const { name, message, line } = toRunError(thrown, this.script);
    if (line !== null) this.problem(`Uncaught in a callback at line ${line}: ${name}: ${message}`);
  }

  private async settle(stoppable = true): Promise<void> {
    let cancel = (): void => {};
    try {
      await new Promise<void>((resolve, reject) => {
        cancel = after(SETTLE_SECONDS * 1000, () => {
          this.problem(`The app was still busy ${SETTLE_SECONDS} s after the code ended.`);
          resolve();
        });
        this.stop.interrupt = stoppable ? resolve : undefined;
        this.scope.settle().then(resolve, reject);
      });
    } finally {
      cancel();
    }
  }

  private async review(before: State): Promise<Transition | undefined> {
    const now = await this.scope.snapshot();
    const changed = await this.scope.changed(before, now);
    if (changed.length === 0) return undefined;
    this.report.changes = bounded(await this.scope.review(changed, before, now, this), 30, 240);
    return { before, after: now };
  }

  private async rollBack(before: State): Promise<void> {
    if (!this.scope.canRestore()) return;
    try {
      await this.scope.restore(before);
      await this.settle(false);
      this.report.rolledBack = true;
    } catch (error) {
      this.spoiled = true;
      this.leaveOver(`The rollback failed. ${messageOf(error)}`);
    }
  }
}
