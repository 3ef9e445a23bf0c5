/** Puts the parts together: one page's connection to its server and to its objects. */

import type { Models, Run, ServerMessage } from "../protocol.generated.ts";
import { namedError } from "../runtime/errors.ts";
import { newId } from "../runtime/id.ts";
import type { Report } from "../runtime/report.ts";
import { Runtime } from "../runtime/runtime.ts";
import { Conversation } from "./conversation.ts";
import { FrameLink } from "./frame.ts";
import { acrossTurn } from "./history.ts";
import { Hosts } from "./hosts.ts";
import { keepOverReloads } from "./keeping.ts";
import { checkOptions, type SessionOptions } from "./options.ts";
import { type Choices, Preferences, toSettings } from "./preferences.ts";
import type { PublicSession } from "./public.ts";
import { Questions } from "./questions.ts";
import { Runner } from "./runner.ts";
import { Socket } from "./socket.ts";
import { registerTool } from "./webmcp.ts";
import { Workbench } from "./workbench.ts";

const DEFAULT_SECONDS = 30;

export class Session implements PublicSession {
  readonly questions = new Questions();
  readonly hosts = new Hosts(this.questions);
  readonly preferences: Preferences;
  readonly workbench: Workbench;
  readonly runner: Runner;
  readonly socket: Socket;
  readonly conversation: Conversation;
  private readonly link: Runtime | FrameLink;
  private readonly listings = new Map<string, (models: Models) => void>();
  private readonly lifetime = new AbortController();
  /** Ends the runs that the server asked for, once it can no longer hear of them. */
  private connection = new AbortController();

  constructor(options: SessionOptions & { url: string | URL }) {
    checkOptions(options);
    const { expose, frame, token } = options;
    this.link = frame ? new FrameLink(frame, this.hosts) : new Runtime();
    for (const [name, value] of Object.entries(expose ?? {})) this.expose(name, value);
    this.workbench = new Workbench(this.link);
    if (this.link instanceof FrameLink) this.link.latest = () => this.workbench.state;

    this.preferences = new Preferences(Boolean(frame));
    const approval = options.approve ?? this.preferences.choices.approve ?? !frame;
    const timeout = options.timeout ?? DEFAULT_SECONDS;
    this.runner = new Runner(this.workbench, this.questions, approval, timeout);
    const url = new URL(`${String(options.url).replace(/\/$/, "")}/ws`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.socket = new Socket(url, token, {
      message: (message) => this.receive(message),
      dropped: (fatal) => {
        this.connection.abort();
        this.connection = new AbortController();
        this.conversation.dropped(fatal);
        for (const id of this.listings.keys()) this.receive(this.unlisted(id));
      },
    });
    const { socket, workbench, runner } = this;
    const { signal } = this.lifetime;
    const settings = () => toSettings(this.preferences.choices);
    this.conversation = new Conversation({ socket, workbench, runner, settings, lifetime: signal });
    if (options.keepConversation ?? true) keepOverReloads(this.conversation, signal);
    if (options.webmcp) void registerTool((code) => this.runForAgent(code, signal), signal);
  }

  get canUndo(): boolean {
    return this.workbench.history.position > 0;
  }

  get canRedo(): boolean {
    const { steps, position } = this.workbench.history;
    return position < steps.length;
  }

  expose(name: string, value: unknown): () => void {
    return this.localScope().expose(name, value);
  }

  async run(code: string, label?: string): Promise<Report> {
    const work = { code, seconds: this.runner.seconds };
    return (await this.workbench.perform({ work, by: "person", label })).report;
  }

  async edit(label: string, action: string, ...args: unknown[]): Promise<unknown> {
    const { report, result } = await this.workbench.perform({
      work: { action, args },
      by: "person",
      label,
    });
    if (report.error) throw namedError(report.error.name, report.error.message);
    return result;
  }

  call(action: string, ...args: unknown[]): Promise<unknown> {
    return this.link.call(action, args);
  }

  async refresh(): Promise<void> {
    await this.workbench.refresh();
  }

  undo(extent: "step" | "turn" = "step"): Promise<void> {
    return this.workbench.goTo((history) =>
      extent === "turn" ? acrossTurn(history, -1) : history.position - 1,
    );
  }

  redo(extent: "step" | "turn" = "step"): Promise<void> {
    return this.workbench.goTo((history) =>
      extent === "turn" ? acrossTurn(history, 1) : history.position + 1,
    );
  }

  /** Asks the provider for its models, which also tests the connection and the key. */
  listModels(choices: Choices): Promise<Models> {
    const id = newId();
    if (!this.socket.welcome) return Promise.resolve(this.unlisted(id));
    this.socket.send({ type: "models.list", id, settings: toSettings(choices) });
    return new Promise((resolve) => this.listings.set(id, resolve));
  }

  subscribe(listener: () => void): () => void {
    const { questions, hosts, preferences, workbench, runner, socket, conversation } = this;
    const parts = [questions, hosts, preferences, workbench, runner, socket, conversation];
    const stops = parts.map((part) => part.subscribe(listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  close(): void {
    this.conversation.stop();
    this.connection.abort();
    this.lifetime.abort();
    this.socket.close();
    if (this.link instanceof FrameLink) this.link.close();
  }

  private localScope(): Runtime["scope"] {
    if (this.link instanceof Runtime) return this.link.scope;
    throw new TypeError("In the isolated mode the objects live in the frame: expose them there.");
  }

  private unlisted(id: string): Models {
    const message = this.socket.trouble?.message ?? "The page is not connected to its server yet.";
    return { type: "models", id, models: [], error: { code: "page", message } };
  }

  private runForAgent(code: string, signal: AbortSignal, seconds?: number): Promise<Report> {
    return this.runner.runForAgent(
      { id: newId(), code, seconds, signal },
      this.conversation.turns.at(-1)?.id,
    );
  }

  private async answer({ id, code, timeout }: Run): Promise<void> {
    const { signal } = this.connection;
    const report = await this.runForAgent(code, signal, timeout);
    if (!signal.aborted) this.socket.send({ type: "run.result", id, report });
  }

  private receive(message: ServerMessage): void {
    switch (message.type) {
      case "welcome":
        this.conversation.connected();
        break;
      case "pong":
      case "error":
        break;
      case "models":
        this.listings.get(message.id)?.(message);
        this.listings.delete(message.id);
        break;
      case "ask":
        if (!this.conversation.active) this.conversation.send(message.prompt, [], message.id);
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
