/** A page's objects, with their runs, approval and history. It knows no socket and no model. */

import { nanoid } from "nanoid";
import { fact } from "../runtime/codes.ts";
import { loadParser } from "../runtime/execution/parser.ts";
import { errorOf, linesOf, type Report } from "../runtime/report.ts";
import { type Overview, Runtime } from "../runtime/runtime.ts";
import type { State } from "../runtime/scope.ts";
import type { PrepareCall } from "../runtime/server-functions.ts";
import { drawChat } from "../runtime/witness/page.ts";
import type { SavedWork } from "./history.ts";
import { acrossTurn, type History, type HistoryStep, indexOf, justAfter } from "./history.ts";
import type { Downloaded, DownloadOptions } from "./isolation/download.ts";
import { FrameLink } from "./isolation/frame.ts";
import { Hosts } from "./isolation/hosts.ts";
import type { Observable } from "./observable.ts";
import type { SessionOptions } from "./options.ts";
import { Preferences } from "./preferences.ts";
import type { AgentOptions, EditOptions, Moved, PublicToolSession } from "./public.ts";
import { Questions } from "./questions.ts";
import { type Order, Queue } from "./queue.ts";
import { type AgentRun, Runner, type RunRequest } from "./runner.ts";
import { StepReviser } from "./undo-steps.ts";

const DEFAULT_SECONDS = 30;

function personal(work: Order["work"], label: string | EditOptions | undefined): Order {
  return { ...(typeof label === "string" ? { label } : label), work, by: "person" };
}

export class ToolSession implements PublicToolSession {
  readonly questions = new Questions();
  readonly hosts = new Hosts(this.questions);
  readonly preferences: Preferences;
  readonly queue: Queue;
  readonly runner: Runner;
  readonly lifetime = new AbortController();
  reviser: StepReviser;
  protected readonly link: Runtime | FrameLink;

  constructor({ expose, frame, approve, timeout }: SessionOptions) {
    const { questions, hosts } = this;
    const { signal } = this.lifetime;
    const prepareCall = this.prepareCall.bind(this);
    const framed = frame ? new FrameLink(frame, hosts, prepareCall) : undefined;
    this.link = framed ?? new Runtime({ prepareCall });
    for (const [name, value] of Object.entries(expose ?? {})) this.expose(name, value);
    this.queue = new Queue(this.link, (conflicts) =>
      questions.ask({ kind: "conflict", conflicts }, signal),
    );
    if (framed) {
      framed.latest = () => this.queue.state;
      framed.onRebuild = () => this.queue.loseEffects();
    }

    this.preferences = new Preferences(Boolean(frame));
    this.runner = new Runner(
      this.queue,
      questions,
      approve ?? undefined,
      timeout ?? DEFAULT_SECONDS,
      this.preferences,
      framed,
    );
    this.reviser = new StepReviser(this.queue, questions);
    // Before it is needed, since a deployment meanwhile would take its file away.
    if (!frame)
      globalThis.addEventListener?.("focusin", () => loadParser().catch(() => {}), {
        signal,
        once: true,
      });
  }

  get history(): History {
    return this.queue.history;
  }

  get stepsInForce(): (HistoryStep & { lost: string[] })[] {
    const steps = [...indexOf(this.history).inForce.values()];
    return steps.map((step) => ({ ...step, lost: this.queue.lostOf(step) }));
  }

  get state(): State | undefined {
    return this.queue.state;
  }

  get agentRuns(): readonly AgentRun[] {
    return this.runner.agentRuns;
  }

  get isAsking(): boolean {
    return this.questions.open.length > 0;
  }

  get timeout(): number {
    return this.runner.seconds;
  }

  set timeout(seconds: number) {
    this.runner.seconds = seconds;
  }

  get canUndo(): boolean {
    return this.history.position > 0;
  }

  get canRedo(): boolean {
    return this.history.position < this.history.steps.length;
  }

  expose(name: string, value: unknown): () => void {
    return this.localScope().expose(name, value);
  }

  async run(code: string, label?: string | EditOptions): Promise<Report> {
    return (await this.queue.perform(personal({ code, seconds: this.timeout }, label))).report;
  }

  runForAgent(code: string, { timeout, signal }: AgentOptions = {}): Promise<Report> {
    return this.runShown({ code, seconds: timeout, signal, by: "agent" });
  }

  /** Runs code from outside the conversation, and keeps it for its card. Closing stops it. */
  async runShown(request: Omit<RunRequest, "id">, card?: string): Promise<Report> {
    const { signal: open } = this.lifetime;
    const signal = request.signal ? AbortSignal.any([request.signal, open]) : open;
    const report = await this.runner.runShown(
      { ...request, id: nanoid(), signal },
      this.lastTurn,
      card,
    );
    if (open.aborted && report.error?.name === "StoppedError")
      [report.error.message = ""] = linesOf(report, [fact("closed")], 1);
    return report;
  }

  async edit(label: string | EditOptions, action: string, ...args: unknown[]): Promise<unknown> {
    const { report, result } = await this.queue.perform(personal({ action, args }, label));
    if (report.error) throw errorOf(report);
    return result;
  }

  call(action: string, ...args: unknown[]): Promise<unknown> {
    return this.link.call(action, args);
  }

  async download(address: string, options: DownloadOptions = {}): Promise<Downloaded> {
    return (await import("./isolation/download.ts")).download(this.hosts, address, options);
  }

  overview(): Promise<Overview> {
    return this.runner.overview();
  }

  refresh(): Promise<State> {
    return this.queue.refresh();
  }

  save(): SavedWork {
    const { state = {}, history, news } = this.queue;
    return { state, history, news: [...news] };
  }

  load({ state, history, news }: SavedWork): Promise<void> {
    this.runner.agentRuns = [];
    this.reviser.cancel();
    return this.queue.load(state, history, [...news]);
  }

  rebase(base: SavedWork, theirs: SavedWork): Promise<void> {
    return this.queue.rebase(base, theirs);
  }

  hold<T>(task: () => Promise<T>): Promise<T> {
    return this.queue.enqueue(task);
  }

  peek<T>(state: State, look: () => Promise<T>): Promise<T> {
    return this.queue.peek(state, look);
  }

  goTo(stepId: string | null): Promise<Moved> {
    return this.queue.goTo((history) => justAfter(history, stepId));
  }

  undo(extent: "step" | "turn" = "step"): Promise<Moved> {
    return this.queue.goTo((history) =>
      extent === "turn" ? acrossTurn(history, -1) : history.position - 1,
    );
  }

  redo(extent: "step" | "turn" = "step"): Promise<Moved> {
    return this.queue.goTo((history) =>
      extent === "turn" ? acrossTurn(history, 1) : history.position + 1,
    );
  }

  subscribe(listener: () => void): () => void {
    return this.follow(() => drawChat(listener));
  }

  /** For Tabwire's own elements, which no witness sees. */
  follow(listener: () => void): () => void {
    const stops = this.parts.map((part) => part.subscribe(listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  close(): void {
    this.lifetime.abort();
    if (this.link instanceof FrameLink) this.link.close();
  }

  protected get parts(): Observable[] {
    return [this.questions, this.hosts, this.preferences, this.queue, this.runner];
  }

  /** The id of the conversation's last turn, where there is a conversation. */
  protected get lastTurn(): string | undefined {
    return undefined;
  }

  protected prepareCall(..._: Parameters<PrepareCall>): ReturnType<PrepareCall> {
    throw new Error("This page has no Tabwire server to call.");
  }

  private localScope(): Runtime["scope"] {
    if (this.link instanceof Runtime) return this.link.scope;
    throw new TypeError("In the isolated mode the objects live in the frame: expose them there.");
  }
}
