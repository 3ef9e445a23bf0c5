/** Starts, follows, stops and resumes turns. The transcript here is the only copy. */

import { nanoid } from "nanoid";
import type {
  CallEntry,
  Delta,
  Fatal,
  Retry,
  Run,
  ServerMessage,
  Settings,
} from "../protocol.generated.ts";
import { messageOf } from "../runtime/errors.ts";
import { failedReport } from "../runtime/report.ts";
import { Observable } from "./observable.ts";
import type { Questions } from "./questions.ts";
import type { Queue } from "./queue.ts";
import type { Runner } from "./runner.ts";
import type { Socket } from "./socket.ts";
import {
  callsLeft,
  type Ending,
  forUpload,
  inWindow,
  isAnswered,
  type Prompt,
  recordState,
  stepIdOf,
  type Turn,
} from "./transcript.ts";
import { Reviser } from "./undo-turns.ts";

export type TurnMessage = Extract<ServerMessage, { turn: string }> | Run;

export interface Active {
  turn: Turn;
  /** The response that is being written. */
  drafts: Pick<Delta, "kind" | "index" | "text">[];
  retry?: Retry;
  /** The server's name for this attempt at the turn; unset while there is no connection. */
  wire?: string;
  /** Which model that attempt was put to. */
  model?: string;
  /** Connections lost since the turn last got further. */
  drops: number;
  stop: AbortController;
}

/** The prompt that the person is writing. */
export interface Draft extends Prompt {
  /** The id of the turn whose prompt it is to replace, and what was being written before that. */
  editing?: { turn: string; before: Prompt };
}

export interface ConversationParts {
  socket: Socket;
  queue: Queue;
  runner: Runner;
  questions: Questions;
  settings(): Settings;
  /** Aborts when the session is closed. */
  lifetime: AbortSignal;
}

const MOST_DROPS = 10;
const INSPECTED_TURNS = 5;

function ended(turns: Turn[]): Turn[] {
  for (const turn of turns) turn.ending ??= { reason: isAnswered(turn) ? "done" : "interrupted" };
  return turns;
}

export class Conversation extends Observable {
  turns: Turn[] = [];
  active: Active | undefined;
  draft: Draft = { text: "", images: [] };
  readonly reviser: Reviser;
  /** The last request that the provider got for each recent turn. */
  readonly requests = new Map<string, unknown>();
  /** Stores the transcript. A call waits for it, so that a reload cannot run the call again. */
  persist: () => unknown = () => {};
  private wasLoaded = false;
  private isResting = false;
  private calling: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: ConversationParts) {
    super();
    this.reviser = new Reviser(this, parts.queue, parts.questions);
  }

  /** Swaps in a stored conversation. */
  load(turns: Turn[]): void {
    this.stop();
    this.reviser.cancel();
    this.turns = ended(turns);
    this.wasLoaded = true;
    this.changed();
  }

  /** Puts stored turns before any that were begun meanwhile, unless the app has loaded its own. */
  prepend(turns: Turn[]): void {
    if (!this.wasLoaded) this.turns = [...ended(turns), ...this.turns];
    this.changed();
  }

  /** Prompts that were sent during a turn. After a stop or a failure they wait for the person. */
  get waiting(): Prompt[] {
    return this.turns.at(-1)?.waiting ?? [];
  }

  /** It goes behind any that wait, so that prompts run in the order in which they were sent. */
  send(text: string, images: string[] = []): void {
    if (this.turns.length === 0) this.start({ text, images });
    else this.setWaiting([...this.waiting, { text, images }]);
    this.sendWaiting();
  }

  sendWaiting(): void {
    const [next, ...waiting] = this.waiting;
    if (next && !this.active && !this.isResting) this.start(next, { waiting });
  }

  start({ text, images }: Prompt, more: Partial<Turn> = {}): void {
    const notes = this.parts.queue.takeNews();
    const entries: Turn["entries"] = [{ kind: "prompt", text, images, notes }];
    const turn: Turn = { id: nanoid(), entries, waiting: this.waiting, ...more };
    this.setWaiting([]);
    this.turns = [...this.turns, turn];
    this.setWaiting(turn.waiting ?? []);
    this.begin(turn, turn.id);
  }

  /** Takes back a waiting prompt. */
  withdraw(prompt: Prompt): void {
    this.setWaiting(this.waiting.filter((other) => other !== prompt));
  }

  /** Goes on with the last turn, after Stop, the step cap, a failure or a reload. */
  resume(): void {
    const turn = this.turns.at(-1);
    if (turn && !this.active && !this.isResting) this.begin(turn);
  }

  /** Asks again in the place of `turn`. Says whether the person let it happen. */
  redo(turn: Turn, text?: string, images?: string[]): Promise<boolean> {
    return this.reviser.retry(turn, text, images);
  }

  /** Stops the turn in progress, waits for its last run, and starts no other until `work` ends. */
  async atRest<T>(work: () => Promise<T>): Promise<T> {
    this.stop();
    this.isResting = true;
    try {
      await this.calling;
      return await work();
    } finally {
      this.isResting = false;
    }
  }

  stop(): void {
    const wire = this.active?.wire;
    if (wire) this.parts.socket.send({ type: "turn.stop", turn: wire });
    this.end({ reason: "stopped" });
  }

  connected(): void {
    if (this.active && !this.active.wire) void this.upload(this.active);
  }

  dropped(fatal: Fatal | undefined): void {
    const { active } = this;
    if (!active) return;
    if (active.wire) active.drops++;
    Object.assign(active, { wire: undefined, drafts: [], retry: undefined });
    const passing = !fatal || fatal.code === "busy" || fatal.code === "rate";
    if (isAnswered(active.turn)) this.end({ reason: "done" });
    else if (!passing || active.drops > MOST_DROPS) {
      this.fail(fatal?.message ?? "The connection to the server keeps dropping. Try again later.");
    }
    this.changed();
  }

  receive(message: TurnMessage): void {
    const { active } = this;
    if (!active || message.turn !== active.wire) {
      if (message.type === "run") this.decline(message, "Its turn has ended.");
      return;
    }
    switch (message.type) {
      case "delta": {
        const { kind, index, text } = message;
        const draft = active.drafts.find((other) => other.index === index && other.kind === kind);
        if (draft) draft.text += text;
        else active.drafts.push({ kind, index, text });
        active.retry = undefined;
        break;
      }
      case "retry":
        Object.assign(active, { drafts: [], retry: message });
        break;
      case "response":
        active.turn.entries.push(message.entry);
        active.turn.model = active.model;
        Object.assign(active, { drafts: [], retry: undefined, drops: 0 });
        break;
      case "call.refused":
        active.turn.entries.push({ kind: "call", callId: message.callId, error: message.error });
        break;
      case "run":
        if (callsLeft(active.turn) > 0) this.calling = this.call(active, message);
        else this.decline(message, "It was started before.");
        break;
      case "request":
        this.requests.set(active.turn.id, message.body);
        for (const id of [...this.requests.keys()].slice(0, -INSPECTED_TURNS))
          this.requests.delete(id);
        break;
      case "turn.end":
        if (message.reason === "draining") this.parts.socket.reconnect();
        else this.end({ reason: message.reason, error: message.error });
        break;
      default:
        message satisfies never;
    }
    this.changed();
  }

  private begin(turn: Turn, wire?: string): void {
    turn.ending = undefined;
    this.active = { turn, drafts: [], drops: 0, stop: new AbortController() };
    this.changed();
    void this.upload(this.active, wire);
  }

  private async upload(active: Active, wire = nanoid()): Promise<void> {
    const { socket, queue, runner, settings, lifetime } = this.parts;
    if (lifetime.aborted) return this.fail("The session was closed. Call connect() again.");
    if (socket.trouble?.lasting) return this.fail(socket.trouble.message);
    if (!socket.welcome) return;
    active.wire = wire;
    try {
      await this.calling;
      active.turn.state ??= await queue.refresh();
      const overview = await queue.enqueue(() => runner.overview());
      if (active !== this.active || active.wire !== wire) return;
      recordState(active.turn, overview.context);
      const chosen = settings();
      active.model = `${chosen.provider ?? ""} ${chosen.model ?? socket.welcome?.model}`;
      const messages = forUpload(inWindow(this.turns, active.model));
      for (const entries of messages) socket.send({ type: "transcript", turn: wire, entries });
      const sent = messages.flat().filter(({ kind }) => kind === "prompt").length;
      socket.send({
        type: "turn.start",
        turn: wire,
        settings: chosen,
        omittedTurns: this.turns.length - sent,
        ...overview,
      });
    } catch (error) {
      if (active === this.active) this.fail(messageOf(error));
    }
  }

  private async call(active: Active, { id, code, timeout, callId = "" }: Run): Promise<void> {
    const { socket, queue, runner } = this.parts;
    const { turn, wire } = active;
    const entry: CallEntry = { kind: "call", callId };
    turn.entries.push(entry);
    await Promise.resolve(this.persist()).catch(() => {});
    const report = await runner.run({
      id: stepIdOf(turn, entry),
      code,
      seconds: timeout,
      by: "model",
      turn: turn.id,
      signal: active.stop.signal,
    });
    entry.report = report;
    this.changed();
    const overview = await queue.enqueue(() => queue.link.overview()).catch(() => undefined);
    if (active.wire !== wire) return;
    const context = overview?.context;
    if (context !== undefined) recordState(turn, context, entry);
    socket.send({ type: "run.result", id, report, context });
  }

  private decline({ id }: Run, reason: string): void {
    const report = failedReport("StoppedError", `The call was not run. ${reason}`);
    this.parts.socket.send({ type: "run.result", id, report });
  }

  private fail(message: string): void {
    this.end({ reason: "failed", error: { code: "page", message } });
  }

  private end(ending: Ending): void {
    const { active } = this;
    if (!active) return;
    this.active = undefined;
    active.turn.ending = ending;
    active.stop.abort();
    this.changed();
    if (ending.reason === "done") this.sendWaiting();
  }

  private setWaiting(prompts: Prompt[]): void {
    const last = this.turns.at(-1);
    if (last && prompts.length > 0) last.waiting = prompts;
    else delete last?.waiting;
    this.changed();
  }
}
