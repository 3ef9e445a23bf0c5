/** What a person can do to an earlier turn: undo it, redo it, ask again, or see another answer. */

import { clip } from "../runtime/report.ts";
import { type HistoryStep, idsOf, indexOf, isUndone } from "./history.ts";
import type { Questions } from "./questions.ts";
import { newsOf, type Queue } from "./queue.ts";
import { type Prompt, promptOf, stepIdOf, type Turn, type Version } from "./transcript.ts";
import { since } from "./undo-plan.ts";
import { StepReviser } from "./undo-steps.ts";

/** What this needs of the conversation, which owns it. */
interface Conversation {
  turns: Turn[];
  readonly waiting: Prompt[];
  load(turns: Turn[]): void;
  start(prompt: Prompt, more: Partial<Turn>): void;
  atRest<T>(work: () => Promise<T>): Promise<T>;
}

const titleOf = (turn: Turn): string => clip(promptOf(turn).text, 60);

export class Reviser extends StepReviser {
  constructor(
    private readonly conversation: Conversation,
    queue: Queue,
    questions: Questions,
  ) {
    super(queue, questions);
  }

  /** Asks in the place of `turn`, which becomes another version with all after it. Says if it did. */
  retry(turn: Turn, text = promptOf(turn).text, images = promptOf(turn).images): Promise<boolean> {
    return this.replace(turn, undefined, (others, waiting) => {
      this.queue.news.unshift(...promptOf(turn).notes);
      this.conversation.start({ text, images }, { others, rank: others.length, waiting });
    });
  }

  /** Goes on with another version of the conversation from `turn` on, and with its steps. */
  switchTo(turn: Turn, rank: number): Promise<boolean> {
    const wanted = turn.others?.[rank - Number(rank > (turn.rank ?? 0))];
    const [first] = wanted?.turns ?? [];
    if (!wanted || !first) return Promise.resolve(false);
    return this.replace(turn, wanted, (all, waiting) => {
      Object.assign(first, { others: all.filter((version) => version !== wanted), rank });
      Object.assign(wanted.turns.at(-1) as Turn, { waiting });
      this.conversation.load([...this.conversation.turns, ...wanted.turns]);
    });
  }

  private async replace(
    turn: Turn,
    wanted: Version | undefined,
    goOn: (versions: Version[], waiting: Turn["waiting"]) => void,
  ): Promise<boolean> {
    const { conversation, queue } = this;
    if (this.isBusy || !conversation.turns.includes(turn)) return false;
    const signal = this.cancel();
    const { turns } = conversation;
    const tail = turns.slice(turns.indexOf(turn));
    const isOwn = (step: HistoryStep): boolean => tail.some(({ id }) => id === step.turn);
    const ownSteps = () => idsOf([...indexOf(queue.history).inForce.values()].filter(isOwn));

    // Nothing is lost by looking at another version: one click leads back.
    const leaving = wanted ? [] : tail;
    const isTooOld = leaving.some((one) => this.hasDroppedSteps(one));
    const along = await this.consent(ownSteps(), signal, leaving.slice(1).map(titleOf), isTooOld);
    if (!along || signal.aborted) return false;
    // A prompt that was waiting has become a turn, of which the person was not told.
    if (conversation.turns !== turns) return this.replace(turn, wanted, goOn);

    this.isBusy = true;
    try {
      return await conversation.atRest(async () => {
        const going = [...ownSteps(), ...along];
        const steps = idsOf(since(queue.history, going)).filter((id) => going.includes(id));
        const label = wanted
          ? `Another version of “${titleOf(turn)}”`
          : `Back to before “${titleOf(turn)}”`;
        const revision = { undoes: steps, redoes: wanted?.steps ?? [] };
        if (signal.aborted || !(await queue.revise(revision, label)) || signal.aborted)
          return false;
        this.forgetNews(tail, [...steps, ...revision.redoes]);
        const { others = [], rank = 0 } = turn;
        const { waiting } = conversation;
        for (const one of tail) Object.assign(one, { waiting: undefined });
        Object.assign(turn, { others: undefined, rank: undefined });
        conversation.turns = turns.slice(0, -tail.length);
        goOn(others.toSpliced(rank, 0, { turns: tail, steps }), waiting);
        return true;
      });
    } finally {
      this.isBusy = false;
    }
  }

  /** The model will not see these turns, so it must hear again what they told it, but not of them. */
  private forgetNews(tail: Turn[], crossed: string[]): void {
    const { queue } = this;
    const unseen = [...indexOf(queue.history).all.values()]
      .filter(({ id, turn }) => crossed.includes(id) || tail.some((one) => one.id === turn))
      .flatMap((step) => Object.values(newsOf(step)));
    const all = [...tail.slice(1).flatMap((turn) => promptOf(turn).notes), ...queue.takeNews()];
    queue.tell(...all.filter((line) => !unseen.includes(line)));
  }

  private hasDroppedSteps(turn: Turn): boolean {
    const { history } = this.queue;
    return turn.entries.some((entry) => {
      if (!history.dropped || entry.kind !== "call" || !entry.report?.changes.length) return false;
      const id = stepIdOf(turn, entry);
      return !indexOf(history).all.has(id) && !isUndone(history, id);
    });
  }

  protected override nameOf(steps: HistoryStep[]): string {
    const turn = this.conversation.turns.find(({ id }) => id === steps[0]?.turn);
    return turn ? titleOf(turn) : super.nameOf(steps);
  }
}
