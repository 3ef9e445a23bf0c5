/** What one run did to one object, kept apart from what others did meanwhile, and the way back. */

import { pick } from "es-toolkit";
import type { Watcher } from "../adapter.ts";
import { differ, equal, type Fields } from "../compare.ts";
import { messageOf } from "../errors.ts";
import { type Exposed, isPending } from "../exposed.ts";
import type { Message } from "../facts.ts";
import { bounded } from "../report.ts";
import { originOf } from "./identity.ts";
import { merge } from "./merge.ts";

export class Account {
  /** Why the object cannot be rolled back in this run, though its adapter should see to that. */
  fault: unknown;
  /** Why the last snapshot could not be taken, though an earlier one could. */
  snapshotError: unknown;
  /** Whether somebody else could edit while no snapshot could be taken. */
  mayHideOthersEdits = false;
  /** Whether its snapshots have to be waited for. */
  isSlow = false;
  /** What the adapter's `begin` gave, from then until the step is closed. */
  step: { given: unknown; isCommitted?: boolean } | undefined;
  /** The snapshots from the run's start and from the last look, if there are any. */
  span: { start: unknown; now: unknown } | undefined;
  private readonly own: { from: unknown; to: unknown }[] = [];
  private isShared = false;
  private isLastOwn = false;
  /** Whether the run put equal objects in the place of the app's own. */
  private hasSwapped = false;
  private marks: Promise<void> = Promise.resolve();

  constructor(
    readonly exposed: Exposed,
    private readonly run: Watcher,
  ) {}

  get isExclusive(): boolean {
    return this.exposed.adapter.exclusive === true;
  }

  async open(): Promise<void> {
    const { exposed } = this;
    try {
      if (exposed.adapter.snapshot) {
        let start = exposed.snapshot();
        this.isSlow = isPending(start);
        if (this.isSlow) start = await start;
        this.span = { start, now: start };
      }
    } catch (error) {
      if (exposed.hasOwnHistory) this.run.problem(messageOf(error));
      else this.fault = error;
    }
    try {
      if (exposed.hasOwnHistory)
        this.step = { given: await exposed.call("begin", (it) => it.begin?.(this.run)) };
    } catch (error) {
      this.fault = error;
    }
  }

  /** Ends a stretch: all that changed since the last one is the run's, or none of it. */
  mark(byRun: boolean): Promise<void> {
    return this.isExclusive ? this.marks : this.close(byRun);
  }

  close(byRun: boolean): Promise<void> {
    const { span } = this;
    if (!span) return this.marks;
    const taking = (async () => this.exposed.snapshot())();
    taking.catch(() => {});
    this.marks = this.marks.then(async () => {
      try {
        await this.enter(span, await taking, byRun || this.isExclusive);
        [this.snapshotError, this.mayHideOthersEdits] = [undefined, false];
      } catch (error) {
        this.mayHideOthersEdits ||= !this.isExclusive && !byRun && this.snapshotError === undefined;
        this.snapshotError = error;
      }
    });
    return this.marks;
  }

  /** A snapshot that was failing before the code's end has been failing through a wait. */
  endCode(): void {
    this.marks = this.marks.then(() => {
      this.mayHideOthersEdits ||= this.snapshotError !== undefined;
    });
  }

  /** The object as it would be now without the run. */
  withoutRun(hadInput: boolean): unknown {
    const { start, now } = this.span ?? {};
    if (!this.isShared) return this.own.length > 0 || this.snapshotError ? start : now;
    const { name, viewKeys } = this.exposed;
    const undone = this.own.reduceRight(
      (present, { from, to }) => merge(name, [to, from, present]).value,
      now,
    );
    // An animation that the run started goes on while it waits.
    const isTheRuns = (key: string): boolean =>
      !hadInput || this.own.some(({ from, to }) => !equal(Object(from)[key], Object(to)[key]));
    const keys = viewKeys.filter(isTheRuns);
    return keys.length > 0 ? { ...(undone as Fields), ...pick(start as Fields, keys) } : undone;
  }

  changes(before: unknown, after: unknown): Message[] {
    return equal(before, after) ? [] : this.exposed.changes(before, after, this.run.problem);
  }

  /** Whether there was anything to take back. Throws if that failed. */
  async takeBack(hadInput: boolean): Promise<boolean> {
    const { exposed, step, span } = this;
    if (step) {
      const member = step.isCommitted ? "undo" : "abort";
      if (step.isCommitted && !exposed.adapter.undo)
        throw new Error(`"${exposed.name}" had already taken the run into its own history.`);
      // An adapter that cannot abort must still close its step.
      await exposed.call(member, (it) => (it[member] ?? it.commit)?.call(it, step.given));
      return exposed.canRollBack;
    }
    if (!span || !exposed.isRestorable) return false;
    if (this.mayHideOthersEdits || (this.snapshotError && hadInput && !this.isExclusive))
      throw this.snapshotError;
    const wanted = this.hasSwapped && !this.isShared ? span.start : this.withoutRun(hadInput);
    if (!this.snapshotError && !this.hasSwapped && equal(wanted, span.now)) return false;
    await exposed.call("restore", (adapter) => adapter.restore?.(wanted));
    return true;
  }

  /** Looks whether the object is as it was before the run, and words what is not. */
  async remainder(
    wasRestored: boolean,
  ): Promise<{ line: string; hadNoEffect: boolean } | undefined> {
    const { exposed, span } = this;
    if (!span || !exposed.canRollBack || this.isExclusive) return undefined;
    const now = wasRestored ? await exposed.snapshot() : span.now;
    if (!(await differ(span.start, now))) return undefined;
    const what = bounded(this.changes(span.start, now).map(messageOf), 3, 120).join("; ");
    const hadNoEffect = !this.isShared && !(await differ(span.now, now));
    const line = this.isShared
      ? `"${exposed.name}" also changed while the run waited. That may be the person's work, so it stays`
      : `"${exposed.name}" is not as it was before the run`;
    return { line: what ? `${line}: ${what}` : line, hadNoEffect };
  }

  private async enter(span: { now: unknown }, now: unknown, byRun: boolean): Promise<void> {
    const from = span.now;
    // Without a snapshot at the last border, two stretches have run together.
    const isMixed = this.snapshotError !== undefined && !this.isExclusive;
    if (await differ(from, now)) {
      const last = this.isLastOwn ? this.own.at(-1) : undefined;
      this.isLastOwn = byRun && !isMixed;
      if (!this.isLastOwn) this.isShared = true;
      else if (last) last.to = now;
      else this.own.push({ from, to: now });
    } else this.hasSwapped ||= byRun && from !== now && originOf(now) !== undefined;
    span.now = now;
  }
}
