/** Puts the parts together: one page's connection to its server and to its objects. */

import { nanoid } from "nanoid";
import type { Models, Run, ServerMessage, Welcome } from "../protocol.generated.ts";
import { loadParser } from "../runtime/execution/parser.ts";
import { clip, errorOf, type Report } from "../runtime/report.ts";
import { type Overview, Runtime } from "../runtime/runtime.ts";
import type { State } from "../runtime/scope.ts";
import { SERVER } from "../runtime/server-functions.ts";
import { drawChat } from "../runtime/witness/page.ts";
import { CallApproval } from "./call-approval.ts";
import { Conversation } from "./conversation.ts";
import { ConversationStorage } from "./conversation-storage.ts";
import { acrossTurn, type History, type HistoryStep, indexOf, justAfter } from "./history.ts";
import { FrameLink } from "./isolation/frame.ts";
import { Hosts } from "./isolation/hosts.ts";
import { checkSessionOptions, type SessionOptions } from "./options.ts";
import { Pairing } from "./pairing.ts";
import { type Choices, Preferences, toSettings } from "./preferences.ts";
import type { AgentOptions, Connection, EditOptions, Moved, PublicSession } from "./public.ts";
import { Questions } from "./questions.ts";
import { type Order, Queue, type SavedWork } from "./queue.ts";
import { type AgentRun, Runner } from "./runner.ts";
import { asSent, ServerCalls } from "./server-calls.ts";
import { Socket } from "./socket.ts";
import { claimTab, isOwnerless } from "./tab-owner.ts";
import { registerTool } from "./webmcp.ts";

const DEFAULT_SECONDS = 30;

function personal(work: Order["work"], label: string | EditOptions | undefined): Order {
  return { ...(typeof label === "string" ? { label } : label), work, by: "person" };
}

export class Session implements PublicSession {
  readonly questions = new Questions();
  readonly hosts = new Hosts(this.questions);
  readonly preferences: Preferences;
  readonly queue: Queue;
  readonly runner: Runner;
  readonly socket: Socket;
  readonly conversation: Conversation;
  readonly pairing: Pairing;
  private readonly serverCalls = new ServerCalls();
  private readonly callApproval: CallApproval | undefined;
  private readonly storage: ConversationStorage;
  /** Whom the bridge last took this page for. */
  private user: string | undefined;
  private readonly link: Runtime | FrameLink;
  private readonly listings = new Map<string, (models: Models) => void>();
  private readonly lifetime = new AbortController();
  /** Ends the runs that the server asked for, once it can no longer hear of them. */
  private connected = new AbortController();

  constructor(options: SessionOptions & { url: string | URL }) {
    checkSessionOptions(options);
    const { expose, frame, token, approve } = options;
    const prepareCall = this.prepareCall.bind(this);
    const framed = frame ? new FrameLink(frame, this.hosts, prepareCall) : undefined;
    this.link = framed ?? new Runtime({ prepareCall });
    const asksNobody = approve === false || typeof approve === "function";
    if (frame && !asksNobody) this.callApproval = new CallApproval(this.questions);
    for (const [name, value] of Object.entries(expose ?? {})) this.expose(name, value);
    this.queue = new Queue(this.link, (conflicts) =>
      this.questions.ask({ kind: "conflict", conflicts }, this.lifetime.signal),
    );
    if (framed) {
      framed.latest = () => this.queue.state;
      framed.onRebuild = () => this.queue.loseEffects();
    }

    this.preferences = new Preferences(Boolean(frame));
    const timeout = options.timeout ?? DEFAULT_SECONDS;
    this.runner = new Runner(
      this.queue,
      this.questions,
      approve ?? undefined,
      timeout,
      this.preferences,
      framed,
    );
    const url = new URL(`${String(options.url).replace(/\/$/, "")}/ws`, location.href);
    this.pairing = new Pairing(this, new URL(".", url).href.slice(0, -1));
    url.protocol = url.protocol.replace("http", "ws");
    this.socket = new Socket(url, token, {
      message: (message) => this.receive(message),
      dropped: (fatal) => {
        this.connected.abort();
        this.connected = new AbortController();
        this.serverCalls.abandon();
        this.conversation.dropped(fatal);
        this.abandonListings();
      },
    });
    const { socket, queue, runner, questions } = this;
    const { signal } = this.lifetime;
    const settings = () => toSettings(this.preferences.choices);
    this.conversation = new Conversation({
      socket,
      queue,
      runner,
      questions,
      settings,
      lifetime: signal,
    });
    const keepsTurns = options.keepConversation ?? true;
    this.storage = new ConversationStorage(this.conversation, queue, keepsTurns, signal);
    if (isOwnerless()) this.storage.open();
    // Before it is needed, since a deployment meanwhile would take its file away.
    if (!frame)
      addEventListener("focusin", () => loadParser().catch(() => {}), { signal, once: true });
    if (options.webmcp) void registerTool((code) => this.runForAgent(code, { signal }), signal);
  }

  get connection(): Connection {
    return { pageId: this.socket.welcome?.pageId, trouble: this.socket.trouble };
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
    const request = { id: nanoid(), code, seconds: timeout, signal };
    return this.runner.runForAgent(request, this.conversation.turns.at(-1)?.id);
  }

  async edit(label: string | EditOptions, action: string, ...args: unknown[]): Promise<unknown> {
    const { report, result } = await this.queue.perform(personal({ action, args }, label));
    if (report.error) throw errorOf(report);
    return result;
  }

  call(action: string, ...args: unknown[]): Promise<unknown> {
    return this.link.call(action, args);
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
    this.conversation.reviser.cancel();
    return this.queue.load(state, history, [...news]);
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

  /** Asks the provider for its models, which also tests the connection and the key. */
  listModels(choices: Choices): Promise<Models> {
    const id = nanoid();
    if (!this.socket.welcome) return Promise.resolve(this.unlisted(id));
    this.socket.send({ type: "models.list", id, settings: toSettings(choices) });
    return new Promise((resolve) => this.listings.set(id, resolve));
  }

  subscribe(listener: () => void): () => void {
    return this.follow(() => drawChat(listener));
  }

  /** For Tabwire's own chat, which no witness sees. */
  follow(listener: () => void): () => void {
    const { questions, hosts, preferences, queue, runner, socket, conversation, pairing } = this;
    const parts = [questions, hosts, preferences, queue, runner, socket, conversation, pairing];
    const stops = parts.map((part) => part.subscribe(listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  close(): void {
    this.conversation.stop();
    this.connected.abort();
    this.lifetime.abort();
    this.socket.close();
    this.pairing.close();
    this.serverCalls.abandon();
    this.abandonListings();
    if (this.link instanceof FrameLink) this.link.close();
  }

  private localScope(): Runtime["scope"] {
    if (this.link instanceof Runtime) return this.link.scope;
    throw new TypeError("In the isolated mode the objects live in the frame: expose them there.");
  }

  private async prepareCall(name: string, given: unknown[], run?: AbortSignal) {
    const { welcome } = this.socket;
    if (!welcome) throw new Error("The page is not connected to its server. Try again.");
    const offer = welcome.functions.find((it) => it.name === name);
    if (!offer) throw new TypeError(`${SERVER}.${clip(name, 100)} is not a function.`);
    const args = asSent(given);
    if (!offer.readOnly && this.runner.hasRunCode)
      await this.callApproval?.require(offer, args, run);
    return () => this.serverCalls.call(this.socket, name, args);
  }

  /** Nothing that one user wrote or entered is left for another. */
  private becomeUser({ user = "", isUserNamed }: Welcome): void {
    // A user who is known only by their credentials is the same when the page renews those.
    const previous = isUserNamed ? undefined : this.user;
    const hadStranger = claimTab({ bridge: this.pairing.bridge, user }, previous);
    const hasChanged = isUserNamed && this.user !== undefined && this.user !== user;
    if (hadStranger || hasChanged) {
      this.preferences.forgetTabKeys();
      this.pairing.unpair();
    }
    if (hasChanged) {
      this.conversation.load([]);
      this.conversation.draft = { text: "", images: [] };
      this.runner.agentRuns = [];
      this.queue.takeNews();
    }
    this.user = user;
    this.storage.open();
  }

  private unlisted(id: string): Models {
    const message = this.socket.trouble?.message ?? "The page is not connected to its server yet.";
    return { type: "models", id, models: [], error: { code: "page", message } };
  }

  private abandonListings(): void {
    for (const id of this.listings.keys()) this.receive(this.unlisted(id));
  }

  private async answer({ id, code, timeout }: Run): Promise<void> {
    const { signal } = this.connected;
    const report = await this.runForAgent(code, { signal, timeout });
    if (!signal.aborted) this.socket.send({ type: "run.result", id, report });
  }

  private receive(message: ServerMessage): void {
    switch (message.type) {
      case "welcome":
        this.becomeUser(message);
        this.preferences.connected(message.baseUrl);
        this.link.offer(message.functions);
        this.conversation.connected();
        break;
      case "function.result":
        this.serverCalls.settle(message);
        break;
      case "pong":
      case "error":
        break;
      case "models":
        this.listings.get(message.id)?.(message);
        this.listings.delete(message.id);
        break;
      case "ask":
        if (!this.conversation.active)
          this.conversation.start({ text: message.prompt, images: [] }, { id: message.id });
        else
          this.socket.send({
            type: "ask.failed",
            id: message.id,
            message: "The page is in the middle of a turn.",
          });
        break;
      default:
        if (message.type === "run" && !message.turn) void this.answer(message);
        else this.conversation.receive(message);
    }
  }
}
