/** The steps that changed the app, and how many of them are in force. Plain data, no I/O. */

import type { Crossing, Move } from "../runtime/moves.ts";
import type { Transition } from "../runtime/transaction.ts";

const MOST_STEPS = 500;

export interface HistoryStep extends Transition {
  id: string;
  /** An agent is a program outside the page: Python, or an MCP client. */
  by: "model" | "person" | "agent";
  label: string;
  changes: string[];
  /** Epoch milliseconds. */
  at: number;
  turn?: string;
  /** The code that made the step, unless one of the app's actions did. */
  code?: string;
}

export interface History {
  /** Oldest first. */
  readonly steps: readonly Readonly<HistoryStep>[];
  /** `steps` before this index are in force; the others are undone and can be redone. */
  readonly position: number;
}

export function recorded({ steps, position }: History, step: HistoryStep): History {
  const kept = [...steps.slice(0, position), step].slice(-MOST_STEPS);
  return { steps: kept, position: kept.length };
}

/** The steps that a move to `target` undoes or redoes, oldest first. */
export function crossed({ steps, position }: History, target: number): HistoryStep[] {
  return steps.slice(Math.max(0, Math.min(position, target)), Math.max(position, target));
}

/** The newest is undone first. */
export function undoing(steps: readonly (Transition & { id: string })[]): Crossing[] {
  return steps.toReversed().map(({ id, before, after, ownHistories }) => ({
    id,
    way: "undo",
    from: after,
    to: before,
    ownHistories,
  }));
}

export function moveFor(history: History, target: number): Move | undefined {
  const back = undoing(crossed(history, target));
  const forth = ({ from, to, ...rest }: Crossing): Crossing => ({
    ...rest,
    way: "redo",
    from: to,
    to: from,
  });
  const crossings = target < history.position ? back : back.map(forth).reverse();
  const [first, last] = [crossings[0], crossings.at(-1)];
  return first && last && { crossings, state: last.to, leaving: first.from };
}

/** The positions just before and just after the steps that pass `test`. */
export function spanOf(
  { steps }: History,
  test: (step: HistoryStep) => boolean,
): { start: number; end: number } | undefined {
  const start = steps.findIndex(test);
  return start < 0 ? undefined : { start, end: steps.findLastIndex(test) + 1 };
}

/** The position just after a step or, without one, the beginning. */
export function positionAfter({ steps }: History, id: string | null): number {
  const index = steps.findIndex((step) => step.id === id);
  if (index < 0 && id !== null) throw new Error("That step is no longer in the history.");
  return index + 1;
}

/** Where undoing (-1) or redoing (1) a whole turn leads. A hand edit counts as a turn. */
export function acrossTurn(history: History, direction: -1 | 1): number {
  const next = history.steps[history.position + Math.min(direction, 0)];
  const span = next?.turn ? spanOf(history, ({ turn }) => turn === next.turn) : undefined;
  if (!span) return history.position + direction;
  return direction < 0 ? span.start : span.end;
}
