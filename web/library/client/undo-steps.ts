/** Undoes and redoes chosen steps, and asks the person about the work that came after them. */

import { type HistoryStep, idsOf } from "./history.ts";
import type { Later, Questions } from "./questions.ts";
import type { Queue } from "./queue.ts";
import { dependentsOf, since } from "./undo-plan.ts";

export class StepReviser {
  protected isBusy = false;
  private asking = new AbortController();

  constructor(
    protected readonly queue: Queue,
    private readonly questions: Questions,
  ) {}

  /** Withdraws its question, and gives up what was to follow the answer. */
  cancel(): AbortSignal {
    this.asking.abort();
    this.asking = new AbortController();
    return this.asking.signal;
  }

  /** The steps of one turn, or one run. */
  async undo(steps: HistoryStep[]): Promise<void> {
    if (this.isBusy) return;
    const signal = this.cancel();
    const own = idsOf(steps);
    const along = await this.consent(own, signal);
    if (along)
      await this.queue.revise(
        { undoes: [...own, ...along], redoes: [] },
        `Undo “${this.nameOf(steps)}”`,
      );
  }

  async redo(steps: HistoryStep[]): Promise<void> {
    if (this.isBusy) return;
    this.cancel();
    const { history } = this.queue;
    const ahead = history.steps.indexOf(steps.at(-1) as HistoryStep) + 1;
    // What lies between was undone with it, and it may build on that.
    if (ahead > history.position) await this.queue.goTo(() => ahead);
    else
      await this.queue.revise({ undoes: [], redoes: idsOf(steps) }, `Redo “${this.nameOf(steps)}”`);
  }

  /** The ids of the later steps that the person lets go too, or nothing if they call it off. */
  protected async consent(
    own: string[],
    signal: AbortSignal,
    turns: string[] = [],
    isTooOld = false,
  ) {
    const { history } = this.queue;
    const later = since(history, own).filter(({ id }) => !own.includes(id));
    const edits = later.filter(({ spared }) => !spared);
    if (edits.length + turns.length === 0 && !isTooOld) return [];
    const spares = later.length > edits.length;
    const namesOf = (steps: HistoryStep[]) => [
      ...new Set(steps.map((step) => this.nameOf([step]))),
    ];
    const bound = dependentsOf(history, own).filter(({ spared }) => !spared);
    const free = namesOf(edits.filter((step) => !bound.includes(step)));
    const subject: Later = {
      kind: "later",
      turns,
      edits: free,
      bound: namesOf(bound),
      spares,
      isTooOld,
    };
    const answer = await this.questions.ask(subject, signal);
    return answer === undefined ? undefined : idsOf(answer ? edits : bound);
  }

  protected nameOf([step]: HistoryStep[]): string {
    return String(step?.label);
  }
}
