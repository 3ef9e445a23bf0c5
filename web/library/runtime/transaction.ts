/** Take snapshots, do the work, wait for quiet, then keep all that it did or none. */

import { uniqBy } from "es-toolkit";
import type { Watcher } from "./adapter.ts";
import { fact } from "./codes.ts";
import { differ } from "./compare.ts";
import { printed } from "./describe/serialize.ts";
import { watchListeners, watchTimers } from "./effects/callbacks.ts";
import { observeCalls, type Stop, together } from "./effects/intercept.ts";
import { Effects, ownerOfCall } from "./effects/side-effects.ts";
import { isThrownIn, messageOf, toRunError } from "./errors.ts";
import type { Exposed } from "./exposed.ts";
import { type Message, toFact } from "./facts.ts";
import { emptyReport, LONGEST_SHOWN, linesOf, MOST_SHOWN, type Report } from "./report.ts";
import type { Scope, State } from "./scope.ts";
import { inTime, nextTask, PATIENCE_SECONDS } from "./timers.ts";
import { ObjectChanges } from "./undo/object-changes.ts";
import type { AppStep, Memory } from "./undo/undo-redo.ts";
import { isShown, isStored, Witness } from "./witness/witness.ts";

/** The app before and after work that changed it. What others changed meanwhile is in both. */
export interface Transition {
  before: State;
  after: State;
  /** The objects that hold this step in a history of their own. */
  ownHistories?: string[];
  /** What it left beside the snapshots. That comes and goes with the step, but is not saved. */
  effects?: string[];
}

export class Transaction implements Watcher {
  readonly report: Report = emptyReport();
  readonly effects = new Effects();
  readonly scope: Scope;
  readonly witness: Witness;
  /** The objects that it changed, each with its changes. */
  readonly changed = new Map<Exposed, Message[]>();
  /** Whether an object that only a new frame can mend could not be read, or not be restored. */
  spoiled = false;
  private readonly mentioned: Exposed[];
  private readonly objects: ObjectChanges[];
  private readonly problems: Message[] = [];
  /** The problems that are still worth knowing after a rollback. */
  private readonly faults: Message[] = [];
  private readonly leftovers: Message[] = [];

  /** `reach` is the text by which it is judged what code may have used. An action has none. */
  constructor(
    scope: Scope,
    readonly stop: AbortSignal,
    private readonly reach?: string,
  ) {
    this.scope = scope.frozen(this.blame);
    this.mentioned = scope.exposed.filter((it) => reach === undefined || it.isNamedIn(reach));
    this.witness = new Witness(this.scope, this.mentioned);
    const { attribution } = this.witness;
    this.objects = scope.exposed.map((exposed) => new ObjectChanges(exposed, this, attribution));
  }

  // Arrow functions, because adapters may take them off the watcher.
  readonly fail = (error: unknown): void => {
    const { report } = this;
    Object.assign(report, { ok: false, value: null, truncated: false });
    if (report.error) return;
    report.error = toRunError(error, this.effects.script, new Error().stack);
    const { message } = report.error;
    const own = !toFact(error).code && isThrownIn(this.effects.script, error);
    const cause = toFact(own ? fact("code-threw", { error: message }) : error);
    if (cause.code) report.facts?.push({ ...cause, message });
  };

  readonly problem = (message: Message): void => {
    this.problems.push(toFact(message));
  };

  readonly show = (json: string): void => {
    const shown = [...(this.report.shown ?? []), json];
    if (shown.length > MOST_SHOWN || json.length > LONGEST_SHOWN) {
      throw new RangeError(`A run can show ${MOST_SHOWN} things, of up to 4 MB each. Show less.`);
    }
    this.report.shown = shown;
  };

  readonly effect = this.effects.effect;

  readonly isActing = (): boolean => {
    const { isExecuting, hasDoubt } = this.witness.attribution;
    return isExecuting || (!hasDoubt && (ownerOfCall() ?? this.effects) === this.effects);
  };

  /** A broken adapter fails only the work that has to do with its object. */
  private readonly blame = (exposed: Exposed, error: unknown): void => {
    if (this.mentioned.includes(exposed) || exposed.isExclusive) throw error;
    this.faults.push(messageOf(error));
  };

  /** Gives the step that `work` made, if it succeeded and changed anything. */
  async perform(work: () => Promise<void>): Promise<Transition | undefined> {
    const { report, witness } = this;
    const stopWitness = witness.watch((byRun) => void this.mark(byRun));
    const stops: Stop[] = [];
    let step: Transition | undefined;
    try {
      await this.open();
      await this.scope.watch(this, stops);
      stops.push(this.watchPage(), watchTimers(this.effects), watchListeners(this.effects));
      await work();
      if (report.ok) await this.settle();
      this.stop.throwIfAborted();
      if (report.ok) step = await this.review();
    } catch (error) {
      this.fail(error);
    }
    for (const stop of stops.reverse()) {
      try {
        stop();
      } catch (cause) {
        this.leftovers.push(fact("rollback-failed", { cause: toFact(cause) }));
      }
    }
    try {
      if (report.ok && step) step = this.complete(step);
      else await this.rollBack();
    } finally {
      stopWitness();
    }
    report.problems = linesOf(report, [...(report.ok ? this.problems : []), ...this.faults], 12);
    report.leftovers = linesOf(report, this.leftovers, 20);
    return report.ok ? step : undefined;
  }

  /** What an undo has to know of the work. */
  memory(): Memory {
    const { effects, witness } = this;
    // With somebody else's edit in it, the page is not to look as it did before the run.
    const traces = witness.traces(this.isShared ? isStored : undefined);
    return {
      appSteps: this.appSteps(),
      effects,
      traces,
      sent: witness.sent,
      unknowns: this.unknowns(),
    };
  }

  /** What would stay of the work if it were undone now. */
  lasting(): Message[] {
    const isUnseen = this.leftovers.length > 0 && !this.isShared;
    const isSaved = [...this.changed.keys()].some(({ adapter }) => adapter.persist);
    const seen = this.witness.evidence((part) => isUnseen || (isStored(part) && !isSaved));
    return uniqBy([...this.unknowns(), ...this.effects.irreversible(), ...seen], messageOf);
  }

  private async open(): Promise<void> {
    const { objects, scope } = this;
    const mayBeLive = ({ exposed }: ObjectChanges) =>
      scope.isChecked && this.mentioned.includes(exposed);
    await Promise.all(objects.map((object) => object.open(mayBeLive(object))));
    this.witness.look();
    for (const { fault, exposed } of objects) {
      if (!fault) continue;
      this.spoiled ||= exposed.isExclusive && scope.framed;
      if (this.spoiled) throw fault;
      this.faults.push(`${messageOf(fault)} Until then, that object has no rollback or undo.`);
    }
  }

  private get isShared(): boolean {
    return this.objects.some(({ isShared }) => isShared);
  }

  private mark(byRun?: boolean): Promise<unknown> {
    return Promise.all(this.objects.map((object) => object.mark(byRun)));
  }

  /** Hears what callbacks throw, and what libraries log. Run code has a console of its own. */
  private watchPage(): Stop {
    const { attribution, activity } = this.witness;
    const hear = (thrown: unknown): void => {
      const { name, message, line } = toRunError(thrown, this.effects.script);
      if (line !== null)
        this.problem(`Uncaught in a callback at line ${line}: ${name}: ${message}`);
      else if (attribution.isExecuting || activity?.cause)
        this.faults.push(`Uncaught in the app: ${name}: ${message}`);
    };
    const listening = new AbortController();
    globalThis.addEventListener?.("error", ({ error }) => hear(error), listening);
    globalThis.addEventListener?.("unhandledrejection", ({ reason }) => hear(reason), listening);
    // Where no witness sees the page, new elements are named. The app may have added them itself.
    const count = () => (activity ? 0 : (globalThis.document?.body?.childElementCount ?? 0));
    const before = count();
    return together(
      () => listening.abort(),
      () => count() > before && this.effect(fact("element-added")),
      observeCalls(console, "error", (_, values) => {
        this.faults.push(`The app logged an error: ${printed(values, 400)}`);
      }),
    );
  }

  /** An adapter's `settle` may save, so it is never shown the state of a run that has failed. */
  private async settle(): Promise<void> {
    const { report, stop } = this;
    const isKept = report.ok;
    const settling = this.witness.settle(() => isKept && (stop.aborted || !report.ok));
    const stopped = new Promise((resolve) => {
      stop.onabort = isKept ? resolve : null;
    });
    if (!(await inTime(Promise.race([settling, stopped]))))
      this.problem(fact("still-busy", { seconds: PATIENCE_SECONDS }));
  }

  private async review(): Promise<Transition> {
    await this.mark();
    const step: Transition = { before: {}, after: {} };
    const meanwhile: Message[] = [];
    for (const object of this.objects) {
      const { exposed, span, snapshotError } = object;
      const { name, lastGood } = exposed;
      if (snapshotError && !this.witness.attribution.hasDoubt) throw snapshotError;
      if (snapshotError) this.blame(exposed, snapshotError);
      if (lastGood) step.before[name] = step.after[name] = lastGood.snapshot;
      if (!span) continue;
      const before = object.withoutRun();
      meanwhile.push(...exposed.changes(object.baseline(), before, this.problem));
      step.before[name] = step.after[name] = span.now;
      if (!(await differ(before, span.now))) continue;
      step.before[name] = before;
      this.changed.set(exposed, exposed.changes(before, span.now, this.problem));
      await exposed.call("inspect", before, span.now, this);
    }
    if (!this.report.ok) return step;
    for (const object of this.objects) {
      const { exposed, span } = object;
      // With no snapshot to look at, a step of the app's own is taken to hold a change.
      const isAssumed = object.step && !span && this.mentioned.includes(exposed);
      const changes = await object.commit(isAssumed ? [] : this.changed.get(exposed));
      if (changes) this.changed.set(exposed, changes);
    }
    const others = meanwhile.map((change) => fact("meanwhile", { change }));
    this.report.changes = linesOf(this.report, [...this.changed.values(), others].flat(), 30, 240);
    return step;
  }

  private appSteps(): AppStep[] {
    return this.objects.flatMap(({ exposed, step }) =>
      step && exposed.adapter.undo ? { exposed, given: step.given, way: "redo" } : [],
    );
  }

  /** Adapters name some effects only as their watch ends, so this comes after the review. */
  private complete(step: Transition): Transition | undefined {
    const { report, witness, changed } = this;
    const effects = this.effects.reversible();
    const added = effects.slice(0, 6).map((name) => fact("effect-added", { name }));
    if (this.scope.isChecked && changed.size + report.changes.length + added.length === 0) {
      const unseen = [...this.effects.irreversible(), ...witness.evidence()];
      this.leftovers.push(...unseen.map((what) => fact("lasting", { what })));
      const isEdited = !witness.attribution.hasDoubt && witness.traces(isShown).length > 0;
      const mentioned = isEdited ? this.mentioned : [];
      for (const exposed of mentioned) changed.set(exposed, []);
      if (witness.activity?.isUnanswered) this.problem(fact("unanswered"));
      return undefined;
    }
    this.leftovers.push(...this.objects.flatMap((object) => object.overlapping()));
    report.changes.push(...linesOf(report, added, 6));
    if (effects.length > 0) step.effects = effects;
    const ownHistories = this.appSteps().map(({ exposed }) => exposed.name);
    if (ownHistories.length > 0) step.ownHistories = ownHistories;
    const isOurs = [...changed.keys()].some((exposed) => !exposed.hasOwnHistory);
    return isOurs || step.effects || step.ownHistories ? step : undefined;
  }

  private unknowns(): Message[] {
    return this.objects.flatMap((object) => object.unknowns(this.reach));
  }

  private async rollBack(): Promise<void> {
    const { report, witness, objects, leftovers } = this;
    const { isChecked } = this.scope;
    const failed = new Set<ObjectChanges | undefined>();
    const trying = (object: ObjectChanges | undefined, work: Promise<void>) =>
      work.catch((cause) => {
        failed.add(object);
        this.spoiled ||= (object ? [object] : objects).some(({ exposed }) => exposed.isExclusive);
        leftovers.push(fact("rollback-failed", { cause: toFact(cause) }));
      });
    const takeBack = async (some: ObjectChanges[]): Promise<void> => {
      for (const one of some) if (!failed.has(one)) await trying(one, one.takeBack());
    };
    report.changes = [];
    const effects = this.effects.remove("over");
    if (isChecked) await nextTask();
    // At once, so that the app does not go on to save the failed state; then again for late edits.
    await witness.restoring(() => takeBack(objects.filter(({ step }) => !step)));
    await witness.quiet();
    await witness.restoring(async () => {
      await takeBack(objects.filter(({ step }) => isChecked || step));
      if (objects.some(({ isRestored }) => isRestored)) await trying(undefined, this.settle());
    });

    const back: Exposed[] = [];
    for (const object of objects.filter((one) => isChecked && !failed.has(one))) {
      const remains = await object.remains();
      leftovers.push(...remains);
      if (object.hadNoEffect) failed.add(object);
      if (object.isRestored && (object.isShared || remains.length === 0)) back.push(object.exposed);
    }
    const isExplained = this.isShared || leftovers.length > 0;
    const onScreen = isExplained ? [] : witness.traces(isShown);
    // A part of the failed run may be left outside the snapshots. That is saved only if it already was.
    if (onScreen.length === 0 || witness.evidence(isStored).length > 0)
      await witness.restoring(async () => leftovers.push(...(await witness.persist(back))));

    const unknowns = this.unknowns();
    const isCovered = ({ exposed, fault }: ObjectChanges) => exposed.canRollBack && !fault;
    const isAllLeft = unknowns.length + onScreen.length > 0 && !objects.some((it) => it.isRestored);
    report.rolledBack = failed.size === 0 && objects.some(isCovered) && !isAllLeft;
    const seen = witness.evidence(isExplained ? isStored : undefined);
    leftovers.push(...unknowns, ...effects, ...seen);
    if (witness.activity?.isUnanswered) leftovers.push(fact("unanswered"));
  }
}
