/** The session as it is promised to app developers. `docs/reference.md` lists the same members. */

import type { Report } from "../runtime/report.ts";
import type { Active } from "./conversation.ts";
import type { Turn } from "./transcript.ts";

export type PublicTurn = Pick<Turn, "id" | "entries" | "ending">;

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
}

export interface PublicSession {
  readonly conversation: PublicConversation;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  /** Adds an object to the code's scope, or replaces it. Returns the function that withdraws it. */
  expose(name: string, value: unknown): () => void;
  /** Runs code as the person's own edit: a transaction in the history, with no approval. */
  run(code: string, label?: string): Promise<Report>;
  undo(extent?: "step" | "turn"): Promise<void>;
  redo(extent?: "step" | "turn"): Promise<void>;
  /** Calls one of the stage's actions to read something. It does not wait for a run to end. */
  call(action: string, ...args: unknown[]): Promise<unknown>;
  /** Calls one of the stage's actions as the person's own edit. It throws if that fails. */
  edit(label: string, action: string, ...args: unknown[]): Promise<unknown>;
  /** Takes a snapshot, so that a frame that has to be rebuilt keeps what was done in it by hand. */
  refresh(): Promise<void>;
  /** Calls `listener` soon after anything changes that a UI would show. Returns its stop. */
  subscribe(listener: () => void): () => void;
  close(): void;
}
