/** The one queue through which runs, hand edits, undo and redo reach the app. */

import { nanoid } from "nanoid";
import { messageOf } from "../runtime/errors.ts";
import { bounded, clip, failedReport } from "../runtime/report.ts";
import type { Outcome, RuntimeLink, Work } from "../runtime/runtime.ts";
import type { State } from "../runtime/scope.ts";
import { stoppedError } from "../runtime/stop.ts";
import { crossed, type History, type HistoryStep, recorded, restorationFor } from "./history.ts";
import { Observable } from "./observable.ts";

export interface Order extends Pick<HistoryStep, "by" | "turn"> {
  work: Work;
  id?: string;
  label?: string;
  signal?: AbortSignal;
}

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
  /** The app as it was when undo began, with any edits that it made outside the queue. */
  private resumption: { position: number; state: State } | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(readonly link: RuntimeLink) {
    super();
  }

  perform({ work, id = nanoid(), by, turn, label, signal }: Order): Promise<Outcome> {
    return this.enqueue(async () => {
      const stop = (): void => this.link.stop();
      signal?.addEventListener("abort", stop);
      try {
        if (signal?.aborted) throw stoppedError();
        const outcome = await this.link.run({ ...work, id });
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
  goTo(target: (history: History) => number): Promise<void> {
    return this.enqueue(async () => {
      const { steps, position: from } = this.history;
      const position = Math.max(0, Math.min(steps.length, target(this.history)));
      const restoration = restorationFor(this.history, position);
      if (!restoration) return;
      if (position < from)
        this.resumption ??= { position: from, state: await this.link.snapshot() };
      if (position === this.resumption?.position && position > from) {
        restoration.state = this.resumption.state;
        this.resumption = undefined;
      }
      await this.link.restore(restoration);
      const verb = position < from ? "undid" : "redid";
      for (const step of crossed(this.history, position)) this.tell(`The person ${verb}`, step);
      this.history = { steps, position };
      this.state = restoration.state;
      this.changed();
    });
  }

  /** Brings back an earlier state as a new step, which can itself be undone. */
  revert(state: State, label: string): Promise<void> {
    return this.enqueue(async () => {
      const before = await this.link.snapshot();
      await this.link.restore({ state });
      this.record({ id: nanoid(), by: "person", label, changes: [], before, after: state });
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
