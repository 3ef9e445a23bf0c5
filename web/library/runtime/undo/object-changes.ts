/** What one run did to one object, kept apart from what others did meanwhile, and the way back. */

import { pick } from "es-toolkit";
import type { Watcher } from "../adapter.ts";
import { fact } from "../codes.ts";
import { differ, equal, type Fields } from "../compare.ts";
import { messageOf } from "../errors.ts";
import type { Exposed } from "../exposed.ts";
import { type Fact, type Message, toFact } from "../facts.ts";
import { nextTask } from "../timers.ts";
import type { Attribution } from "./attribution.ts";
import { originOf } from "./identity.ts";

type Change = { from: unknown; to: unknown };

export class ObjectChanges {
  /** Why the object cannot be rolled back in this run, though its adapter should see to that. */
  fault: unknown;
  /** Why the last snapshot could not be taken, though an earlier one could. */
  snapshotError: unknown;
  /** What the adapter's `begin` gave, from then until the step is closed. */
  step: { given: unknown; isCommitted?: boolean } | undefined;
  /** The snapshots from the run's start and from the last look, if there are any. */
  span: { start: unknown; now: unknown } | undefined;
  /** Whether it changed while somebody else may have been editing. */
  isShared = false;
  isRestored = false;
  hadNoEffect = false;
  private failed: unknown;
  private own: Change[] = [];
  /** The parts of those that somebody has edited again, which therefore stay. */
  private readonly overlaps = new Map<Change, Change>();
  /** A copy of the first snapshot, which shows whether that changes along with the app. */
  private copy: unknown;
  private marks: Promise<void> = Promise.resolve();

  constructor(
    readonly exposed: Exposed,
    private readonly run: Watcher,
    private readonly attribution: Attribution,
  ) {}

  async open(mayBeLive: boolean): Promise<void> {
    const { exposed } = this;
    try {
      if (exposed.adapter.snapshot) {
        const start = await exposed.snapshot();
        this.span = { start, now: start };
        if (mayBeLive && !exposed.isLive && !originOf(start)) this.copy = exposed.copyOf(start);
      }
    } catch (error) {
      if (exposed.hasOwnHistory) this.run.problem(messageOf(error));
      else this.fault = error;
    }
    try {
      if (exposed.hasOwnHistory) this.step = { given: await exposed.call("begin", this.run) };
    } catch (error) {
      this.fault = error;
    }
  }

  /** Takes a snapshot. All that changed since the last one is the run's, or none of it. */
  mark(byRun = !this.attribution.hasDoubt): Promise<void> {
    const { span, exposed, attribution } = this;
    if (!span) return this.marks;
    if (this.copy !== undefined && !equal(this.copy, span.start)) {
      if (span.now === span.start) span.now = this.copy;
      [span.start, this.copy, exposed.isLive] = [this.copy, undefined, true];
      this.run.problem(fact("snapshot-live", { name: exposed.name }));
    }
    // A snapshot that takes its time may hold an edit that was made meanwhile.
    let isLate = false;
    const hadDoubt = attribution.hasDoubt;
    const isAlone = exposed.isExclusive || (exposed.adapter.loads && !attribution.hasOthers);
    if (hadDoubt) void nextTask().then(() => (isLate = true));
    const taking = (async () => {
      const now = await exposed.snapshot();
      return { now, isSure: byRun && !isLate && attribution.hasDoubt === hadDoubt };
    })();
    taking.catch(() => {});
    this.marks = this.marks.then(async () => {
      try {
        const { now, isSure } = await taking;
        const isOwn = isAlone || (isSure && !(this.snapshotError && hadDoubt));
        if (await differ(span.now, now)) {
          if (isOwn) this.own.push({ from: span.now, to: now });
          else this.isShared = true;
        }
        [span.now, this.snapshotError] = [now, undefined];
      } catch (error) {
        this.snapshotError = error;
      }
    });
    return this.marks;
  }

  /** The object as it would be now without the run. */
  withoutRun(): unknown {
    const { start, now } = this.span ?? {};
    if (!this.isShared) return start;
    const { exposed } = this;
    let value = now;
    for (const change of this.own.toReversed()) {
      const { from, to } = change;
      const kept = exposed.merge([to, from, value]);
      if (kept.conflicts.length > 0 && exposed.isRestorable) {
        // Only at the places of the conflicts does it matter who wins.
        const erased = exposed.merge([to, from, value], true).value;
        const without = exposed.merge([kept.value, erased, to], true).value;
        this.overlaps.set(change, { from: without, to });
      }
      value = kept.value;
    }
    // An animation that the run started goes on while it waits.
    const keys = this.attribution.hasInput ? [] : exposed.viewKeys;
    return keys.length > 0 ? { ...(value as Fields), ...pick(start as Fields, keys) } : value;
  }

  /** Words the run's changes that `withoutRun` had to leave. */
  overlapping(): Fact[] {
    return [...this.overlaps.values()]
      .flatMap(({ from, to }) => this.exposed.changes(from, to).slice(0, 3))
      .map((change) => fact("edited-again", { change }));
  }

  /** The first snapshot with those changes. What differs from it is not known to be the run's. */
  baseline(): unknown {
    return [...this.overlaps.values()].reduceRight(
      (value, { from, to }) => this.exposed.merge([from, to, value], true).value,
      this.span?.start,
    );
  }

  /** Closes the app's own step, and gives its changes if it has any. `seen` are those found so far. */
  async commit(seen: Message[] | undefined): Promise<Message[] | undefined> {
    if (!this.step) return seen;
    const said = await this.exposed.call("commit", this.step.given);
    this.step.isCommitted = true;
    if (Array.isArray(said) && said.length > 0) return said.map(String);
    if (said === true || (seen && said !== false && !Array.isArray(said))) return seen ?? [];
    this.step = undefined;
    return undefined;
  }

  /** What no rollback or undo takes back, or what `code` may have changed where nothing sees it. */
  unknowns(code = ""): Fact[] {
    const { exposed } = this;
    if (exposed.adapter.stateless) return [];
    if (exposed.canRollBack && !this.fault)
      return [...this.overlapping(), ...exposed.unseenIn(code)];
    return exposed.isNamedIn(code) ? [fact("no-rollback", { name: exposed.name })] : [];
  }

  /** It may be called again, for what has landed since. Throws if it fails. */
  async takeBack(): Promise<void> {
    const { exposed, step, span } = this;
    await this.mark();
    if (!equal(span?.now, span?.start)) this.failed = span?.now;
    if (step) {
      const member = step.isCommitted ? "undo" : "abort";
      if (step.isCommitted && !exposed.adapter.undo)
        throw new Error(`"${exposed.name}" had already taken the run into its own history.`);
      [this.step, this.isRestored] = [undefined, exposed.canRollBack];
      // An adapter that cannot abort must still close its step.
      await exposed.call(exposed.adapter[member] ? member : "commit", step.given);
      return this.mark(true);
    }
    if (!span || !exposed.isRestorable) return;
    if (this.snapshotError && this.attribution.hasDoubt && !exposed.isExclusive)
      throw this.snapshotError;
    const wanted = this.withoutRun();
    // The run may have put equal objects in the place of the app's own.
    const hasSwapped = !this.isRestored && !this.isShared && wanted !== span.now;
    if (!this.snapshotError && !(hasSwapped && originOf(wanted)) && equal(wanted, span.now)) return;
    [span.now, this.own, this.copy, this.isRestored] = [wanted, [], undefined, true];
    await exposed.restore(wanted);
    this.snapshotError = undefined;
  }

  /** Looks again, and words what is not as it was before the run. */
  async remains(): Promise<Fact[]> {
    const { exposed, span } = this;
    if (!span || !exposed.canRollBack) return [];
    await this.mark();
    if (this.snapshotError) return [fact("rollback-failed", { cause: toFact(this.snapshotError) })];
    const remains = exposed.differences(this.baseline(), span.now, this.isShared);
    this.hadNoEffect = remains.length > 0 && !this.isShared && equal(this.failed, span.now);
    return remains;
  }
}
