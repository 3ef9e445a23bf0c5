/** The session as it is promised to app developers. `docs/reference.md` lists the same members. */

import type { Report } from "../runtime/report.ts";
import type { Overview } from "../runtime/runtime.ts";
import type { State } from "../runtime/scope.ts";
import type { Active } from "./conversation.ts";
import type { History, HistoryStep, SavedWork } from "./history.ts";
import type { Downloaded, DownloadOptions } from "./isolation/download.ts";
import type { Hosts } from "./isolation/hosts.ts";
import type { AgentRun } from "./runner.ts";
import type { Turn } from "./transcript.ts";

export type PublicTurn = Pick<
  Turn,
  "id" | "entries" | "ending" | "state" | "others" | "rank" | "waiting"
>;

export interface PublicConversation {
  readonly turns: readonly PublicTurn[];
  /** The turn in progress, and the parts of the response that is being written. */
  readonly active: Readonly<Pick<Active, "drafts"> & { turn: PublicTurn }> | undefined;
  /** Starts a turn, or waits for the one in progress. `images` are data URLs. */
  send(text: string, images?: string[]): void;
  stop(): void;
  /** Goes on with the last turn, after a stop, a failure or a reload. */
  resume(): void;
  /** Swaps in other turns. With `[]`, it starts a new conversation. */
  load(turns: PublicTurn[]): void;
  /** Set it to store the turns yourself. Each call of the model's waits for it. */
  persist: () => unknown;
}

export interface EditOptions {
  label?: string;
  /** For its step in the history, if it makes one. */
  id?: string;
  /** Steps that share this are undone together, as a turn's are. */
  turn?: string;
  /** For a file that was opened, say: undoing or retrying an earlier turn never takes it along. */
  spared?: boolean;
  signal?: AbortSignal;
}

export type AgentOptions = { timeout?: number; signal?: AbortSignal };

/** What an undo or a redo could not put back. */
export type Moved = { leftovers: string[] };

export interface PublicHosts extends Pick<Hosts, "asks" | "allow" | "reset" | "fetch" | "permit"> {
  readonly allowed: ReadonlySet<string>;
}

export interface Connection {
  /** The page's id on the server, while it is connected. */
  pageId?: string;
  /** Why there is no connection. If that is `lasting`, no more tries follow. */
  trouble?: { message: string; lasting: boolean };
}

export interface PublicPairing {
  /** It is "seeking" while an agent that it knew is away, and "lost" once that has not come back. */
  readonly state: "off" | "seeking" | "paired" | "lost";
  /** Takes the code that `tabwire mcp` gave, and says whether an agent was waiting with it. */
  pair(code: string): Promise<boolean>;
  unpair(): void;
  /** Goes on with the pairing from before a reload, if there was one. */
  resume(): void;
}

export interface PublicSession extends PublicToolSession {
  readonly pairing: PublicPairing;
  readonly conversation: PublicConversation;
  readonly connection: Connection;
}

/** All of a session that needs no server. */
export interface PublicToolSession {
  readonly hosts: PublicHosts;
  readonly history: History;
  /** Those whose work is in the app, each with the effects that it has `lost` to a reload. */
  readonly stepsInForce: readonly (HistoryStep & { lost: string[] })[];
  /** The objects' snapshots, by name, as of the last edit or `refresh`. */
  readonly state: State | undefined;
  /** The latest runs that came from outside any turn. */
  readonly agentRuns: readonly Pick<AgentRun, "id" | "code" | "report">[];
  /** Whether a question waits for the person's answer. */
  readonly isAsking: boolean;
  /** Seconds for each run. */
  timeout: number;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  /** Adds an object to the code's scope, or replaces it. Returns the function that withdraws it. */
  expose(name: string, value: unknown): () => void;
  /** Runs code as the person's own edit: a transaction in the history, with no approval. */
  run(code: string, label?: string | EditOptions): Promise<Report>;
  /** Runs another program's code: it needs approval as the model's does, and shows in the chat. */
  runForAgent(code: string, options?: AgentOptions): Promise<Report>;
  /** What the model is told of the objects in scope. */
  overview(): Promise<Overview>;
  undo(extent?: "step" | "turn"): Promise<Moved>;
  redo(extent?: "step" | "turn"): Promise<Moved>;
  /** Undoes and redoes until this step, on whichever branch, is the last applied. With `null`, none is. */
  goTo(stepId: string | null): Promise<Moved>;
  /** Puts the app in another state until `look` resolves. That makes no step. */
  peek<T>(state: State, look: () => Promise<T>): Promise<T>;
  /** Starts `task` after the runs and edits before it, and holds back those after it. */
  hold<T>(task: () => Promise<T>): Promise<T>;
  /** The app and its history, as `load` takes them back. */
  save(): SavedWork;
  load(saved: SavedWork): Promise<void>;
  /** @experimental Loads `theirs`, and lays on it all that has been done here since `base`. */
  rebase(base: SavedWork, theirs: SavedWork): Promise<void>;
  /** Calls one of the stage's actions to read something. It does not wait for a run to end. */
  call(action: string, ...args: unknown[]): Promise<unknown>;
  /** Calls one of the stage's actions as the person's own edit. It throws if that fails. */
  edit(label: string | EditOptions, action: string, ...args: unknown[]): Promise<unknown>;
  /** @experimental A whole file from a host that the person allows, through its redirects. */
  download(address: string, options?: DownloadOptions): Promise<Downloaded>;
  /** Takes a snapshot, so that a frame that has to be rebuilt keeps what was done in it by hand. */
  refresh(): Promise<State>;
  /** Calls `listener` soon after anything changes that a UI would show. Returns its stop. */
  subscribe(listener: () => void): () => void;
  close(): void;
}
