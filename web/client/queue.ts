/** The one queue through which runs, hand edits, undo and redo reach the app. */

import { nanoid } from "nanoid";
import { messageOf } from "../runtime/errors.ts";
import type { Move, Moved } from "../runtime/moves.ts";
import { bounded, clip, failedReport } from "../runtime/report.ts";
import type { Outcome, RuntimeLink, Work } from "../runtime/runtime.ts";
import type { State } from "../runtime/scope.ts";
import { stoppedError } from "../runtime/stop.ts";
import { MEANWHILE } from "../runtime/transaction.ts";
import { crossed, type History, type HistoryStep, moveFor, recorded, undoing } from "./history.ts";
import { Observable } from "./observable.ts";

export interface Order extends Pick<HistoryStep, "by" | "turn"> {
  work: Work;
  id?: string;
  label?: string;
  signal?: AbortSignal;
  /** Is asked whether to keep what the work did. The queue waits for the answer. */
  keeps?: ((outcome: Outcome) => Promise<boolean>) | undefined;
}

/** Asks whether to overwrite later edits (true), to go around them (false), or to do nothing. */
export type AskAbout = (conflicts: string[]) => Promise<boolean | undefined>;

/** To be stored and given back whole: a later release may add to it. */
export interface SavedWork {
  state: State;
  history: History;
  /** What happened to the app that the model has not been told yet. */
  news: string[];
}

const MOST_NEWS = 30;

function labelOf(changes: string[]): string {
  const [first = "A change"] = changes;
  return clip(first, 80) + (changes.length > 1 ? ", and more" : "");
}

export class Queue extends Observable {
  history: History = { steps: [], position: 0 };
  /** The app's state after the last thing in the queue. */
  state: State | undefined;
  news: SavedWork["news"] = [];
  /** The last step that an undo or a redo crossed, and what that move left. */
  lastMove: { step: string | undefined; leftovers: string[] } | undefined;
  /** The app as it was when undo began, with any edits that it made outside the queue. */
  private resumption: { position: number; state: State } | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    readonly link: RuntimeLink,
    private readonly askAbout: AskAbout,
  ) {
    super();
  }

  perform({ work, id = nanoid(), by, turn, label, signal, keeps }: Order): Promise<Outcome> {
    return this.enqueue(async () => {
      const stop = (): void => this.link.stop();
      signal?.addEventListener("abort", stop);
      try {
        if (signal?.aborted) throw stoppedError();
        const outcome = await this.link.run({ ...work, id, trial: keeps !== undefined });
        const isAtStake = outcome.step || outcome.lasting?.length;
        if (keeps && isAtStake && !(await keeps(outcome))) return await this.discard(id, outcome);
        if (outcome.step) {
          const { changes } = outcome.report;
          const code = "code" in work ? work.code : undefined;
          this.record({
            ...outcome.step,
            id,
            by,
            turn,
            code,
            changes,
            label: label ?? labelOf(changes),
          });
        }
        return outcome;
      } catch (error) {
        const name = error instanceof Error ? error.name : "Error";
        return { report: failedReport(name, messageOf(error)) };
      } finally {
        signal?.removeEventListener("abort", stop);
      }
    });
  }

  /** `target` is worked out when the move's turn comes, so that quick presses add up. */
  async goTo(target: (history: History) => number): Promise<void> {
    await this.withConsent(async (overwrite) => {
      const { steps, position: from } = this.history;
      const position = Math.max(0, Math.min(steps.length, target(this.history)));
      const move = moveFor(this.history, position);
      if (!move) return undefined;
      const resumes = position === this.resumption?.position && position > from;
      const state = (resumes && this.resumption?.state) || move.state;
      const moved = await this.link.move({ ...move, state, overwrite });
      if (!moved.step) return moved;
      if (position < from) this.resumption ??= { position: from, state: moved.step.before };
      if (resumes) this.resumption = undefined;
      const verb = position < from ? "undid" : "redid";
      for (const step of crossed(this.history, position)) this.tell(`The person ${verb}`, step);
      const { leftovers } = moved;
      if (leftovers.length > 0) this.tell("Left over", { label: "", changes: leftovers });
      this.lastMove = { step: move.crossings.at(-1)?.id, leftovers };
      this.history = { steps, position };
      this.state = moved.step.after;
      this.changed();
      return moved;
    });
  }

  /**
   * Takes back the steps of `turns` as a new step, which can itself be undone. Exclusive objects go
   * to `state`. Says whether the person let it happen.
   */
  revert(state: State, turns: string[], label: string): Promise<boolean> {
    return this.withConsent(async (overwrite) => {
      const inForce = this.history.steps.slice(0, this.history.position);
      const crossings = undoing(inForce.filter(({ turn = "" }) => turns.includes(turn)));
      const id = nanoid();
      const moved = await this.link.move({ crossings, state, overwrite, becomes: id });
      const ownHistories = crossings.flatMap((crossing) => crossing.ownHistories ?? []);
      const own = ownHistories.length > 0 ? { ownHistories } : {};
      if (moved.step) this.record({ ...moved.step, ...own, id, by: "person", label, changes: [] });
      return moved;
    });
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
    return this.enqueue(async () => {
      const undone = this.history.steps.map(({ id }) => id);
      await this.link.restore({ state, undone });
      Object.assign(this, { state, history, news, resumption: undefined });
      this.changed();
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

  takeNews(): string[] {
    return this.news.splice(0);
  }

  /** Runs `task` once all before it has ended, and holds back all after it. */
  enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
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

  private async discard(id: string, { report, step, lasting = [] }: Outcome): Promise<Outcome> {
    const crossings = undoing([{ before: {}, after: {}, ...step, id }]);
    const move: Move = { crossings, state: step?.before ?? {}, overwrite: "keep" };
    const discarded = {
      ...failedReport(
        "RejectedError",
        "The person saw what this code did and discarded it. Ask what they want instead.",
      ),
      ms: report.ms,
    };
    try {
      const moved = await this.link.move(move);
      const unsure = report.changes.filter((line) => line.startsWith(MEANWHILE));
      const leftovers = bounded([...new Set([...lasting, ...moved.leftovers, ...unsure])], 20, 560);
      return { report: { ...discarded, rolledBack: true, leftovers } };
    } catch (error) {
      const leftovers = [`The rollback failed. ${messageOf(error)}`, ...lasting];
      return { report: { ...discarded, leftovers } };
    }
  }

  private record(made: Omit<HistoryStep, "at">): void {
    const step = { ...made, at: Date.now() };
    this.history = recorded(this.history, step);
    this.state = step.after;
    this.resumption = undefined;
    if (step.by !== "model")
      this.tell(step.by === "person" ? "The person changed" : "Another program changed", step);
    this.changed();
  }

  private tell(who: string, { label, changes }: Pick<HistoryStep, "label" | "changes">): void {
    const what = changes.length > 0 ? bounded(changes, 4, 160).join("; ") : label;
    this.news = [...this.news, `${who}: ${what}`].slice(-MOST_NEWS);
  }
}
