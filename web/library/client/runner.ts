/** Takes code from the server to the queue, by way of the person's approval. */

import { MAX_DOCS_CHARS } from "../protocol.generated.ts";
import { fact } from "../runtime/codes.ts";
import { clip, failedReport, type Report } from "../runtime/report.ts";
import type { Overview } from "../runtime/runtime.ts";
import { after } from "../runtime/timers.ts";
import type { FrameLink } from "./isolation/frame.ts";
import { Observable } from "./observable.ts";
import type { Preferences } from "./preferences.ts";
import { isAbout, type Questions } from "./questions.ts";
import type { Order, Queue } from "./queue.ts";
import { sendable } from "./transcript.ts";

/** With "after", code runs first, and the person keeps or discards what it did. */
export type Approval = boolean | "after" | ((code: string) => boolean | Promise<boolean>);

export interface RunRequest extends Omit<Order, "work"> {
  id: string;
  code: string;
  seconds?: number;
}

/** A run that came from outside any turn. */
export interface AgentRun {
  id: string;
  code: string;
  /** The turn that it came after. */
  after?: string;
  report?: Report;
}

const SHOWN_AGENT_RUNS = 50;
const MOST_CARDS = 1000;
const CARD_PATIENCE_MS = 3000;
/** An `approve` function that takes longer may have shown a dialog. */
const UNASKED_MS = 100;
const ASK_FOR_A_SENTENCE =
  "The person approves each run, and may not read code. Begin the code with one // comment: a " +
  "plain sentence in their language that says all that it does.";

/** The app's own `approve` may never answer for a run that was stopped. */
function untilAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener("abort", reject);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", reject));
  });
}

export class Runner extends Observable {
  agentRuns: AgentRun[] = [];
  /** The runs that an app shows in `<tabwire-run>` elements, by the app's name for each. */
  readonly cards = new Map<string, AgentRun>();
  /** Whether code that is not the app's own has run. Its handlers may then act in any later run. */
  hasRunCode = false;
  /** Keeps runs in the order they came, although each may wait for an answer. */
  private asked: Promise<unknown> = Promise.resolve();
  /** The ids of the runs that have yet to end, in that order. */
  private unfinished: string[] = [];

  constructor(
    private readonly queue: Queue,
    private readonly questions: Questions,
    /** The app's choice. Without one, it is the person's or the default. */
    public approval: Approval | undefined,
    public seconds: number,
    private readonly preferences: Preferences,
    private readonly frame?: FrameLink,
  ) {
    super();
  }

  /** Whether code is in a frame from which it might yet reach another host. */
  get isUnsealed(): boolean {
    return this.frame?.isSealed === false;
  }

  get policy(): Approval {
    if (this.approval !== undefined || !this.frame) return this.approval ?? true;
    const { approve, runsUnsealed } = this.preferences.chosen;
    return approve === true || (this.isUnsealed && runsUnsealed !== true);
  }

  /** The person's choice. Saying no where the frame is sealed says nothing of where it is not. */
  askBeforeRuns(asks: boolean): void {
    if (this.approval !== undefined) this.approval = asks;
    this.preferences.update({ approve: asks, ...(this.isUnsealed && { runsUnsealed: !asks }) });
  }

  /** What the model is told of the app, and of how its code is approved. */
  async overview(): Promise<Overview> {
    const { docs, context } = await this.queue.link.overview();
    if (this.policy !== true && this.policy !== "after") return { docs, context };
    return { docs: `${clip(docs, MAX_DOCS_CHARS - 300)}\n\n${ASK_FOR_A_SENTENCE}`, context };
  }

  waitsForEarlier(id: string): boolean {
    return this.unfinished.indexOf(id) > 0;
  }

  async run(request: RunRequest): Promise<Report> {
    if (request.code.trim() === "") return failedReport("TypeError", fact("empty-code"));
    this.unfinished.push(request.id);
    return this.runInTurn(request).finally(() => {
      this.unfinished = this.unfinished.filter((id) => id !== request.id);
      this.changed();
    });
  }

  async runShown(request: RunRequest, after?: string, card?: string): Promise<Report> {
    const { id, code } = request;
    const namesake = card ? this.cards.get(card) : undefined;
    if (namesake && !namesake.report) {
      const cause = `Not run: an unfinished call has the card "${card}". Give each call its own.`;
      return failedReport("TypeError", cause);
    }
    const shown: AgentRun = { id, code, after };
    this.agentRuns = [...this.agentRuns.slice(1 - SHOWN_AGENT_RUNS), shown];
    if (card) this.cards.set(card, shown);
    if (this.cards.size > MOST_CARDS) this.cards.delete(this.cards.keys().next().value as string);
    this.changed();
    const done = card ? this.waitForCard(id) : undefined;
    shown.report = await this.run(request).finally(done);
    this.changed();
    return shown.report;
  }

  private async runInTurn({ code, seconds = this.seconds, ...order }: RunRequest): Promise<Report> {
    const { id, signal } = order;
    const earlier = this.asked;
    const answer = earlier.then(() => this.approves(id, code, signal));
    const deciding = untilAborted(answer, signal).catch(() => false);
    this.asked = earlier.then(() => deciding);
    const approved = await deciding;
    if (!approved && !signal?.aborted) return failedReport("RejectedError", fact("rejected"));
    const keeps: Order["keeps"] = async ({ report: { changes, facts }, lasting = [] }) =>
      (await this.questions.ask({ kind: "keep", id, code, changes, facts, lasting }, signal)) ===
      true;
    this.hasRunCode = true;
    const trial = approved === "after" ? { keeps } : {};
    const { report } = await this.queue.perform({ ...order, ...trial, work: { code, seconds } });
    return sendable(report);
  }

  /**
   * A host draws the card only after it has made the call, so the question waits for it, though
   * not for long while later calls wait too. Returns the function that ends the wait.
   */
  private waitForCard(id: string): () => void {
    let isOverdue = false;
    const withdraw = this.questions.present((it) => isAbout(it, id) && !isOverdue);
    const look = (): void => {
      cancel = after(CARD_PATIENCE_MS, look);
      isOverdue = this.unfinished.at(-1) !== id;
      void this.questions.fallBack(id);
    };
    let cancel = after(CARD_PATIENCE_MS, look);
    return () => {
      cancel();
      withdraw();
    };
  }

  private async approves(
    id: string,
    code: string,
    signal?: AbortSignal,
  ): Promise<boolean | "after"> {
    await this.frame?.started();
    const { policy, isUnsealed } = this;
    if (!policy || signal?.aborted) return true;
    if (typeof policy === "function") {
      const began = performance.now();
      const yes = Boolean(await policy(code));
      // Not after each answer, since the server limits how often a page may ping.
      if (yes && performance.now() - began > UNASKED_MS) await this.questions.catchUp();
      return yes;
    }
    const mayRunFirst = policy === "after" && !isUnsealed;
    const irreversible = mayRunFirst ? await this.queue.link.irreversible(code) : undefined;
    if (irreversible?.length === 0) return "after";
    const question = { kind: "run", id, code, irreversible, isUnsealed } as const;
    return (await this.questions.ask(question, signal)) === true;
  }
}
