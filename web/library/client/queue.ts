/** The one queue through which runs, hand edits, undo and redo reach the app. */

import { nanoid } from "nanoid";
import { fact } from "../runtime/codes.ts";
import { nameOf, stoppedError, toSentError } from "../runtime/errors.ts";
import { type Fact, type Message, toFact } from "../runtime/facts.ts";
import { bounded, clip, factOf, failedReport, linesOf } from "../runtime/report.ts";
import type { Outcome, RuntimeLink, Work } from "../runtime/runtime.ts";
import type { State } from "../runtime/scope.ts";
import type { Move, Moved } from "../runtime/undo/undo-redo.ts";

import {
  atPosition,
  type History,
  type HistoryStep,
  idsOf,
  indexOf,
  onlyIn,
  recorded,
  type SavedWork,
  undoing,
  wayBetween,
} from "./history.ts";
import { withinBounds } from "./history-bound.ts";
import { Observable } from "./observable.ts";
import { rebased } from "./rebase.ts";
import { planFor, type Revision } from "./undo-plan.ts";

export interface Order extends Pick<HistoryStep, "by" | "turn" | "spared"> {
  work: Work;
  id?: string;
  label?: string;
  signal?: AbortSignal;
  /** Is asked whether to keep what the work did. The queue waits for the answer. */
  keeps?: ((outcome: Outcome) => Promise<boolean>) | undefined;
}

/** Asks whether to overwrite later edits (true), to go around them (false), or to do nothing. */
export type AskAbout = (conflicts: string[]) => Promise<boolean | undefined>;

const MOST_NEWS = 30;
const MOST_LEFTOVERS = 20;

function labelOf(changes: string[]): string {
  const [first = "A change"] = changes;
  return clip(first, 80) + (changes.length > 1 ? ", and more" : "");
}

const wordsFor = ({ label, changes }: Pick<HistoryStep, "label" | "changes">): string =>
  changes.length > 0 ? bounded(changes, 4, 160).join("; ") : label;

/** All that the model may be told of a step. */
export function newsOf(step: HistoryStep) {
  const words = wordsFor(step);
  return {
    made: `${step.by === "person" ? "The person" : "Another program"} changed: ${words}`,
    undone: `The person undid: ${words}`,
    redone: `The person redid: ${words}`,
  };
}

export class Queue extends Observable {
  history: History = { steps: [], position: 0 };
  /** The app's state after the last thing in the queue. */
  state: State | undefined;
  news: SavedWork["news"] = [];
  /** The last step that an undo or a redo crossed, and what that move left. */
  lastMove: { step: string | undefined; leftovers: string[]; facts: Fact[] } | undefined;
  /** The app as it was when undo began, with any edits that it made outside the queue. */
  private resumption: { step: string; state: State } | undefined;
  /** The steps whose effects the runtime has, on or off. */
  private readonly living = new Set<string>();
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    readonly link: RuntimeLink,
    private readonly askAbout: AskAbout,
  ) {
    super();
  }

  perform({
    work,
    id = nanoid(),
    by,
    turn,
    label,
    spared,
    signal,
    keeps,
  }: Order): Promise<Outcome> {
    return this.enqueue(async () => {
      const stop = (): void => this.link.stop();
      signal?.addEventListener("abort", stop);
      try {
        if (signal?.aborted) throw stoppedError();
        const outcome = await this.link.run({ ...work, id, trial: keeps !== undefined });
        const isAtStake = outcome.step || outcome.lasting?.length;
        if (keeps && isAtStake && !(await keeps(outcome)))
          return await this.discard(id, outcome, signal?.aborted);
        if (keeps) {
          const { report } = outcome;
          report.problems.push(...linesOf(report, await this.link.persist(), 4));
        }
        if (outcome.step) {
          const { changes, facts } = outcome.report;
          const code = "code" in work ? work.code : undefined;
          this.record({
            ...outcome.step,
            id,
            by,
            turn,
            code,
            changes,
            facts,
            ...(spared && { spared }),
            label: label ?? labelOf(changes),
          });
        }
        return outcome;
      } catch (error) {
        return { report: failedReport(nameOf(error), toSentError(error)) };
      } finally {
        signal?.removeEventListener("abort", stop);
      }
    });
  }

  /** `target` is worked out when the move's turn comes, so that quick presses add up. */
  async goTo(target: (history: History) => History | number): Promise<{ leftovers: string[] }> {
    let leftovers: Message[] = [];
    await this.withConsent(async (overwrite) => {
      const found = target(this.history);
      const place = typeof found === "number" ? atPosition(this.history, found) : found;
      const moved = await this.travel(place, overwrite);
      leftovers = moved?.leftovers ?? [];
      return moved;
    });
    return { leftovers: linesOf({}, leftovers, MOST_LEFTOVERS) };
  }

  /**
   * Takes some steps back and brings others back, and keeps all the rest. Unless undo and redo lead
   * to just that, it is a new step. Says whether the person let it happen.
   */
  revise(revision: Revision, label: string): Promise<boolean> {
    return this.withConsent(async (overwrite) => {
      const { place, move } = planFor(this.history, revision);
      if (place) return this.travel(place, overwrite);
      const id = nanoid();
      const moved = await this.link.move({ ...move, overwrite, becomes: id });
      if (!moved.step) return moved;
      const ownHistories = move.crossings.flatMap((crossing) => crossing.ownHistories ?? []);
      const own = ownHistories.length > 0 ? { ownHistories } : {};
      const made = { ...moved.step, ...own, undoes: move.off, redoes: move.on };
      this.record({ ...made, id, by: "person", label, changes: [] });
      this.noteLeftovers(move.crossings, moved);
      return moved;
    });
  }

  /** What a step once left beside its snapshots, and cannot have back since a reload or a rebuild. */
  lostOf({ id, effects = [] }: HistoryStep): string[] {
    return this.living.has(id) ? [] : effects;
  }

  /** The runtime has been replaced. */
  loseEffects(): void {
    this.living.clear();
    this.tellLost([...indexOf(this.history).inForce.values()]);
    this.changed();
  }

  /** Shows another state for as long as `look` takes, and leaves the app and the history as they were. */
  peek<T>(state: State, look: () => Promise<T>): Promise<T> {
    return this.enqueue(async () => {
      const present = await this.link.snapshot();
      try {
        await this.link.restore({ state });
        return await look();
      } finally {
        await this.link.restore({ state: present });
      }
    });
  }

  /** Replaces state and history together, as when a project is opened. */
  load(state: State, history: History, news: string[] = []): Promise<void> {
    return this.enqueue(() => this.replace({ state, history, news }));
  }

  /** As one task, so that no edit can fall between the look and the load. */
  rebase(base: SavedWork, theirs: SavedWork): Promise<void> {
    return this.enqueue(async () => {
      const ours = { state: await this.link.snapshot(), history: this.history, news: this.news };
      await this.replace(rebased(base, ours, theirs));
    });
  }

  /** Takes in what changed outside the queue, such as a map's view. */
  refresh(): Promise<State> {
    return this.enqueue(async () => {
      this.state = await this.link.snapshot();
      this.changed();
      return this.state;
    });
  }

  tell(...lines: string[]): void {
    this.news = [...this.news, ...lines].slice(-MOST_NEWS);
  }

  takeNews(): string[] {
    return this.news.splice(0);
  }

  /** Runs `task` once all before it has ended, and holds back all after it. */
  enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }

  private async replace({ state, history, news }: SavedWork): Promise<void> {
    const { inForce } = indexOf(history);
    await this.link.restore({ state, inForce: [...inForce.keys()] });
    Object.assign(this, { state, history, news, resumption: undefined });
    this.tellLost([...inForce.values()]);
    this.changed();
  }

  /** The question is asked outside the queue, so that the app goes on working meanwhile. */
  private async withConsent(
    attempt: (overwrite: Move["overwrite"]) => Promise<Moved | undefined>,
  ): Promise<boolean> {
    let overwrite: Move["overwrite"];
    let asked: History | undefined;
    for (;;) {
      const moved = await this.enqueue(async () => {
        // An answer is about the history as it was when the question came up.
        if (asked && asked !== this.history) return "overtaken";
        asked = this.history;
        return attempt(overwrite);
      });
      if (moved === "overtaken") return false;
      if (!moved || moved.step) return true;
      const answer = await this.askAbout(moved.conflicts);
      if (answer === undefined) return false;
      overwrite = answer ? moved.conflicts : "keep";
    }
  }

  private async discard(
    id: string,
    { report, step, lasting = [] }: Outcome,
    isStopped = false,
  ): Promise<Outcome> {
    const crossings = undoing([{ before: {}, after: {}, ...step, id }]);
    const move: Move = { crossings, state: step?.before ?? {}, off: [id], overwrite: "keep" };
    const failed = isStopped
      ? failedReport("StoppedError", fact("stopped"))
      : failedReport("RejectedError", fact("discarded"));
    const discarded = { ...failed, ms: report.ms };
    const unsure = report.changes
      .map((line) => factOf(line, report.facts))
      .filter(({ code }) => code === "meanwhile");
    let left: Message[];
    try {
      left = [...(await this.link.move(move)).leftovers, ...unsure];
      if (!step) left.push(...lasting);
      discarded.rolledBack = true;
    } catch (cause) {
      left = [fact("rollback-failed", { cause: toFact(cause) }), ...lasting];
    }
    discarded.leftovers = linesOf(discarded, left, MOST_LEFTOVERS);
    return { report: discarded };
  }

  private async travel(place: History, overwrite: Move["overwrite"]): Promise<Moved | undefined> {
    const crossings = wayBetween(this.history, place);
    const [first, last] = [crossings[0], crossings.at(-1)];
    if (!first || !last) return undefined;
    const resumes = last.way === "redo" && last.id === this.resumption?.step;
    const state = (resumes && this.resumption?.state) || last.to;
    const [off, on] = [onlyIn(this.history, place), onlyIn(place, this.history)].map(idsOf);
    const moved = await this.link.move({
      crossings,
      state,
      leaving: first.from,
      off,
      on,
      overwrite,
    });
    if (!moved.step) return moved;
    if (resumes) this.resumption = undefined;
    if (first.way === "undo") this.resumption ??= { step: first.id, state: moved.step.before };
    this.tellOfMove(place);
    this.noteLeftovers(crossings, moved);
    this.history = place;
    this.state = moved.step.after;
    this.changed();
    return moved;
  }

  private record(made: Omit<HistoryStep, "at">): void {
    // Steps are laid on each other by this, so it must rise even if the clock does not.
    const times = [...indexOf(this.history).all.values()].map(({ at }) => at + 1 || 0);
    const step = { ...made, at: Math.max(Date.now(), ...times) };
    const history = recorded(this.history, step);
    if (step.effects) this.living.add(step.id);
    if (step.undoes) this.tellOfMove(history);
    else if (step.by !== "model") this.tell(newsOf(step).made);
    this.history = withinBounds(history);
    this.state = step.after;
    this.resumption = undefined;
    this.changed();
  }

  private noteLeftovers(crossings: Move["crossings"], moved: Moved): void {
    const kept = { step: crossings.at(-1)?.id, facts: [] };
    const leftovers = linesOf(kept, moved.leftovers, MOST_LEFTOVERS);
    if (leftovers.length > 0)
      this.tell(`Left over: ${wordsFor({ label: "", changes: leftovers })}`);
    this.lastMove = { ...kept, leftovers };
  }

  private tellOfMove(next: History): void {
    const back = onlyIn(next, this.history);
    for (const step of onlyIn(this.history, next)) this.tell(newsOf(step).undone);
    for (const step of back) this.tell(newsOf(step).redone);
    this.tellLost(back);
  }

  private tellLost(steps: HistoryStep[]): void {
    const lost = new Set(steps.flatMap((step) => this.lostOf(step)));
    const line = `Gone since the page was loaded again, from earlier runs: ${[...lost].join(", ")}`;
    if (lost.size > 0 && !this.news.includes(line)) this.tell(line);
  }
}
