/** How an app tells the runtime more about an object than the object shows by itself. */

import type { Message } from "./facts.ts";

type Awaitable<T> = T | Promise<T>;

/** How an effect returns on redo. With this, the effect alone makes a run a step of the history. */
export interface RedoHooks {
  restore(): void;
  /** For one that can end by itself, as a timer does. */
  isPresent?(): boolean;
}

/** An adapter's line to the run in progress. */
export interface Watcher {
  /** Fails the run, as a throw would. The first cause is the one reported. */
  fail(error: unknown): void;
  /** Reports something that went wrong silently. The run goes on. */
  problem(message: Message): void;
  /**
   * Names an effect that snapshots do not cover. If the run fails or is undone, `remove` is
   * called; without one, a failed run's report lists the effect as left over.
   */
  effect(name: Message, remove?: () => void, redo?: RedoHooks): void;
  /** Whether what happens right now is the run's doing, and cannot be the person's or a peer's. */
  isActing(): boolean;
  /** @experimental Gives the chat a `<tabwire-exhibit>` with this `json`. The app defines that element. */
  show(json: string): void;
}

/** Immutable contents that snapshots share, and that are stored once. */
export interface Asset {
  asset: string;
  blob: Blob;
}

export interface Adapter<Snapshot = unknown, Step = unknown> {
  /** What the model should know about the object. It must not change between requests. */
  docs?: string;
  /** The object's present state in a few lines, which the model is told as it changes. */
  context?(): unknown;
  /**
   * The state, structured-cloneable. Returning the same object as last time says, at no cost,
   * that nothing changed. A Blob inside is kept by reference, never copied.
   */
  snapshot?(): Awaitable<Snapshot>;
  /** Goes back to a snapshot. On undo and redo, `leaving` is the other end of that step. */
  restore?(snapshot: Snapshot, leaving?: Snapshot): Awaitable<void>;
  /**
   * Opens a step in the app's own history, which then takes the place of `restore`. What it gives
   * is passed to the four members below. A `snapshot` beside it serves to word the changes.
   */
  begin?(run: Watcher): Awaitable<Step>;
  /** Closes the step. It may say what changed, as lines, or only whether anything did. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most give nothing
  commit?(step: Step): Awaitable<string[] | boolean | void>;
  /** Takes back what a failed run did. */
  abort?(step: Step): Awaitable<void>;
  /** Without these two, only the app's own undo takes a run back. They may name what they left. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most give nothing
  undo?(step: Step): Awaitable<Message[] | void>;
  // biome-ignore lint/suspicious/noConfusingVoidType: most give nothing
  redo?(step: Step): Awaitable<Message[] | void>;
  /** Names what `code` may have changed in the object that is not taken back with the rest. */
  unseen?(code: string): string[];
  /**
   * Says that only runs and the session's edits change the object, so that any change during a run
   * is the run's, and undo brings back a whole snapshot. A list names keys of the snapshot that
   * hold a view and no work, such as a camera: those are put back without asking.
   */
  exclusive?: boolean | string[];
  /**
   * @experimental Says that the object fetches and uses workers all the time, as a map does. Such
   * answers are then no sign that somebody else has edited it during a run.
   */
  loads?: boolean;
  /** Resolves once the app has finished reacting to the edits so far. It must not save. */
  settle?(): Awaitable<void>;
  /** Saves the object to wherever the app keeps it, after a kept run, a rollback or an undo. */
  persist?(): unknown;
  /** @experimental A copy of state that cannot be restored. It is compared before and after. */
  observe?(): unknown;
  /** Starts listening for a run's silent errors, and returns the function that stops. */
  watch?(run: Watcher): (() => void) | undefined;
  /** A picture of the settled app, as a data URL or a Blob. */
  screenshot?(): Awaitable<string | Blob>;
  /** Says that the object keeps no state, so a failed run leaves nothing behind in it. */
  stateless?: boolean;
  /** Words the difference between two snapshots, in place of the generic comparison. */
  changes?(before: Snapshot, after: Snapshot): Message[];
  /** @experimental Looks over what a run changed, once settled, for mistakes that raised no error. */
  inspect?(before: Snapshot, after: Snapshot, run: Watcher): Awaitable<void>;
  /** @experimental Loads what `code` is about to use, so that it can be called synchronously. */
  prepare?(code: string): Awaitable<void>;
}

// A registered symbol, so that an adapter from one bundle is recognised by another.
const ADAPTED = Symbol.for("tabwire.adapted");

export interface Adapted<T = unknown> {
  readonly [ADAPTED]: true;
  readonly object: T;
  readonly adapter: Adapter;
}

/**
 * Pairs an object with its adapter. Run code sees the object itself.
 * @example
 * adapt(sheet, { snapshot: () => ({ ...sheet.cells }), restore: (cells) => sheet.load(cells) });
 */
export function adapt<T, Snapshot = unknown, Step = unknown>(
  object: T,
  adapter: Adapter<Snapshot, Step>,
): Adapted<T> {
  return { [ADAPTED]: true, object, adapter: adapter as Adapter };
}

export function isAdapted(value: unknown): value is Adapted {
  return typeof value === "object" && value !== null && ADAPTED in value;
}
