/** Open an account for each object, do the work, settle, then keep all that it did or none. */

import { uniqBy } from "es-toolkit";
import type { Watcher } from "./adapter.ts";
import { fact } from "./codes.ts";
import { differ } from "./compare.ts";
import type { Reach } from "./effects/mentioned-objects.ts";
import { watchOutside, watchStorage } from "./effects/requests-and-storage.ts";
import { watchTimers } from "./effects/run-timers.ts";
import { Effects } from "./effects/side-effects.ts";
import { watchBody, watchConsole, watchListeners, watchUncaught } from "./effects/watch-page.ts";
import { isThrownIn, messageOf, toRunError } from "./errors.ts";
import { type Stop, stoppedError } from "./execution/stop.ts";
import type { Exposed } from "./exposed.ts";
import { type Fact, type Message, toFact } from "./facts.ts";
import { bounded, clip, emptyReport, LONGEST_SHOWN, MOST_SHOWN, type Report } from "./report.ts";
import type { Scope, State } from "./scope.ts";
import { after } from "./timers.ts";
import { Attribution } from "./undo/attribution.ts";
import { Account } from "./undo/object-changes.ts";
import type { AppStep } from "./undo/undo-redo.ts";

/** No adapter may hold a run for longer, whatever it waits for. */
const SETTLE_SECONDS = 30;
/** How long a failed run's changes get to show in the snapshots, before they are taken back. */
const SHOW_SECONDS = 1;

/** The app before and after work that changed it. What others changed meanwhile is in both. */
export interface Transition {
  before: State;
  after: State;
  /** The objects that hold this step in a history of their own. */
  ownHistories?: string[];
  /** What it left beside the snapshots. That comes and goes with the step, but is not saved. */
  effects?: string[];
}

interface Review {
  step: Transition;
  hasChanged: boolean;
}

export class Transaction implements Watcher {
  readonly report: Report = emptyReport();
  readonly effects = new Effects();
  readonly scope: Scope;
  readonly attribution: Attribution;
  /** The steps that it made in the app's own histories, where those can be undone from here. */
  readonly appSteps: AppStep[] = [];
  /** Whether an object that only a new frame can mend could not be read, or not be restored. */
  spoiled = false;
  private readonly accounts: Account[];
  private readonly problems: Message[] = [];
  /** The problems that are still worth knowing after a rollback. */
  private readonly faults: Message[] = [];
  private readonly storageWrites = watchStorage();

  /** An action of the app's has no `reach`. */
  constructor(
    scope: Scope,
    private readonly script: string,
    private readonly stop: Stop,
    private readonly reach?: Reach,
  ) {
    this.scope = scope.frozen(this.blame);
    this.accounts = scope.exposed.map((exposed) => new Account(exposed, this));
    this.attribution = new Attribution(this.accounts);
  }

  // Arrow functions, because adapters may take them off the watcher.
  readonly fail = (error: unknown): void => {
    this.report.ok = false;
    if (this.report.error) return;
    this.report.error = toRunError(error, this.script, new Error().stack);
    const { message } = this.report.error;
    const own = !toFact(error).code && isThrownIn(this.script, error);
    this.keep({ ...toFact(own ? fact("code-threw", { error: message }) : error), message });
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

  readonly isActing = (): boolean => this.attribution.isActing;

  /** A broken adapter fails only the work that has to do with its object. */
  private readonly blame = (exposed: Exposed, error: unknown): void => {
    if (this.reach?.includes(exposed) !== false || exposed.adapter.exclusive === true) throw error;
    this.faults.push(messageOf(error));
  };

  /** Gives the step that `work` made, if it succeeded and changed anything. */
  async perform(work: () => Promise<void>): Promise<Transition | undefined> {
    const stops: (() => void)[] = [];
    let review: Review | undefined;
    try {
      await this.open();
      await this.scope.watch(this, stops);
      stops.push(
        watchBody(this),
        watchUncaught((thrown) => this.noteUncaught(thrown)),
        watchConsole((text) => this.faults.push(`The app logged an error: ${text}`)),
        ...watchTimers(this.effects),
        ...watchListeners(this.effects),
        ...watchOutside(this),
      );
      await work();
      for (const account of this.accounts) account.endCode();
      if (this.report.ok) await this.settle();
      if (this.stop.requested) throw stoppedError();
      if (this.report.ok) review = await this.review();
    } catch (error) {
      this.fail(error);
    }
    for (const stop of stops.reverse()) this.attempt("a watcher", stop);
    const { report } = this;
    if (!report.ok) await this.rollBack();
    const problems = [...(report.ok ? this.problems : []), ...this.faults];
    report.problems = this.linesOf(uniqBy(problems, messageOf), 12, 500);
    return report.ok && review ? this.withEffects(review) : undefined;
  }

  /** What would stay of the work if it were undone now. */
  lasting(): string[] {
    return tidy([...this.unknowns(), ...this.effects.irreversible(), ...this.storageWrites()]);
  }

  /** Adapters name some effects only as their watch ends, so this comes after the review. */
  private withEffects({ step, hasChanged }: Review): Transition | undefined {
    const effects = this.effects.reversible();
    const added = effects.slice(0, 6).map((name) => fact("effect-added", { name }));
    this.report.changes.push(...added.map((one) => this.keep(one)));
    if (effects.length > 0) return { ...step, effects };
    return hasChanged ? step : undefined;
  }

  /** Gives a fact's line for the report, and keeps its code and parameters beside it. */
  private keep(said: Fact): string {
    if (said.code) this.report.facts?.push(said);
    return said.message;
  }

  /** The first that fit, then a count of the others. */
  private linesOf(all: Message[], most: number, length: number): string[] {
    const more = all.length > most ? [fact("more", { count: String(all.length - most) })] : [];
    return [...all.slice(0, most), ...more].map((one) =>
      this.keep({ ...toFact(one), message: clip(messageOf(one), length) }),
    );
  }

  private async open(): Promise<void> {
    const { accounts } = this;
    await Promise.all(accounts.map((account) => account.open()));
    for (const { fault, isExclusive } of accounts) {
      if (!fault) continue;
      this.spoiled ||= isExclusive && this.scope.framed;
      if (this.spoiled) throw fault;
      this.faults.push(`${messageOf(fault)} Until then, that object has no rollback or undo.`);
    }
    // The person may have edited one object while another's adapter took its time.
    if (accounts.some(({ isSlow, step }) => isSlow || step))
      for (const account of accounts) if (!account.isSlow) void account.mark(false);
    this.attribution.start();
  }

  private attempt(name: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      this.report.leftovers.push(`${name}, which could not be removed: ${messageOf(error)}`);
    }
  }

  private noteUncaught(thrown: unknown): void {
    const { name, message, line } = toRunError(thrown, this.script);
    if (line !== null) this.problem(`Uncaught in a callback at line ${line}: ${name}: ${message}`);
    else if (this.isActing()) this.faults.push(`Uncaught in the app: ${name}: ${message}`);
  }

  private async settle(seconds = SETTLE_SECONDS): Promise<void> {
    let cancel = (): void => {};
    try {
      await new Promise<void>((resolve, reject) => {
        cancel = after(seconds * 1000, () => {
          this.problem(fact("still-busy", { seconds }));
          resolve();
        });
        this.stop.interrupt = this.report.ok ? resolve : undefined;
        this.scope.settle().then(resolve, reject);
      });
    } finally {
      cancel();
    }
  }

  private async review(): Promise<Review | undefined> {
    await this.attribution.end();
    const step: Transition = { before: {}, after: {} };
    const lines = new Map<Account, Message[]>();
    const meanwhile: Message[] = [];
    for (const account of this.accounts) {
      const { exposed, span, snapshotError } = account;
      const { name, lastGood } = exposed;
      if (snapshotError && !account.mayHideOthersEdits) throw snapshotError;
      if (snapshotError) this.blame(exposed, snapshotError);
      if (lastGood) step.before[name] = step.after[name] = lastGood.snapshot;
      if (!span) continue;
      const before = account.withoutRun(this.attribution.inputs > 0);
      meanwhile.push(...account.changes(span.start, before));
      step.before[name] = step.after[name] = span.now;
      if (!(await differ(before, span.now))) continue;
      step.before[name] = before;
      lines.set(account, account.changes(before, span.now));
      await exposed.call("inspect", (adapter) => adapter.inspect?.(before, span.now, this));
    }
    if (!this.report.ok) return undefined;
    for (const account of this.accounts) await this.commit(account, lines);
    if (this.appSteps.length > 0) step.ownHistories = this.appSteps.map(({ name }) => name);

    const others = meanwhile.map((change) => fact("meanwhile", { change }));
    this.report.changes = this.linesOf([...[...lines.values()].flat(), ...others], 30, 240);
    const isOurs = ({ exposed }: Account): boolean => !exposed.hasOwnHistory;
    return { step, hasChanged: step.ownHistories !== undefined || [...lines.keys()].some(isOurs) };
  }

  private async commit(account: Account, lines: Map<Account, Message[]>): Promise<void> {
    const { exposed, step, span } = account;
    if (!step) return;
    const said = await exposed.call("commit", (adapter) => adapter.commit?.(step.given));
    step.isCommitted = true;
    if (Array.isArray(said)) lines.set(account, said.map(String));
    const guess = span ? lines.has(account) : this.reach?.includes(exposed) !== false;
    const changed = Array.isArray(said)
      ? said.length > 0
      : typeof said === "boolean"
        ? said
        : guess;
    if (!changed) account.step = undefined;
    else if (exposed.adapter.undo) {
      const move = (member: "undo" | "redo") => () =>
        exposed.call(member, (adapter) => adapter[member]?.(step.given));
      const redo = exposed.adapter.redo && move("redo");
      this.appSteps.push({ name: exposed.name, undo: move("undo"), redo });
    }
  }

  /** The objects that the code may have changed in ways that nothing here can see. */
  unknowns(): string[] {
    return this.accounts.flatMap(({ exposed, fault }) => {
      if (!this.reach?.includes(exposed) || exposed.adapter.stateless) return [];
      if (exposed.canRollBack && !fault) return this.reach.unseenIn(exposed);
      return `Any change to "${exposed.name}" stays: the app cannot roll it back.`;
    });
  }

  private async rollBack(): Promise<void> {
    const { report, attribution } = this;
    report.changes = [];
    const effects = this.effects.remove("over");
    const lags = ({ exposed, isExclusive }: Account) => exposed.adapter.settle && !isExclusive;
    if (this.accounts.some(lags)) await this.settle(SHOW_SECONDS).catch(() => {});
    await attribution.end();

    const left: string[] = [];
    const restored = new Set<Account>();
    let failed = false;
    const trying = async (account: Account | undefined, work: () => Promise<unknown>) => {
      try {
        await work();
      } catch (error) {
        failed = true;
        this.spoiled ||= account?.isExclusive ?? this.accounts.some((it) => it.isExclusive);
        left.push(`The rollback failed. ${messageOf(error)}`);
      }
    };
    for (const account of this.accounts) {
      await trying(account, async () => {
        // The person may have gone on while another object's adapter took its time.
        if (restored.size > 0 || this.accounts.some(({ isSlow }) => isSlow))
          await account.mark(false);
        if (await account.takeBack(attribution.inputs > 0)) restored.add(account);
      });
    }
    if (restored.size > 0) await trying(undefined, () => this.settle());
    for (const account of this.accounts) {
      await trying(account, async () => {
        const remainder = await account.remainder(restored.has(account));
        if (remainder) left.push(remainder.line);
        if (remainder?.hadNoEffect) restored.delete(account);
        failed ||= remainder?.hadNoEffect ?? false;
      });
    }

    const unknowns = this.unknowns();
    const isCovered = ({ exposed, fault }: Account): boolean => exposed.canRollBack && !fault;
    report.rolledBack =
      !failed && this.accounts.some(isCovered) && (restored.size > 0 || unknowns.length === 0);
    const more = [...left, ...unknowns, ...this.unfinished(), ...effects, ...this.storageWrites()];
    report.leftovers = tidy([...report.leftovers, ...more]);
  }

  /** An adapter with `settle`, or with a history, answers for the app's later work itself. */
  private unfinished(): string[] {
    const isAtRisk = ({ exposed }: Account): boolean =>
      exposed.isRestorable && !exposed.adapter.settle && this.reach?.includes(exposed) === true;
    const open = this.accounts.filter((account) => !account.isExclusive).some(isAtRisk);
    return open && this.attribution.unfinished.size > 0
      ? ["a timer or a request of the app's that the code set off, which may yet change something"]
      : [];
  }
}

const tidy = (names: string[]): string[] =>
  bounded([...new Set(names.map((name) => clip(name, 560)))], 20, 560);
