/**
 * The steps that changed the app, as a tree: one line, of which the first part is applied, and the
 * branches that were left by going back. Plain data, no I/O.
 */

import type { Fact } from "../runtime/facts.ts";
import type { State } from "../runtime/scope.ts";
import type { Transition } from "../runtime/transaction.ts";
import type { Crossing } from "../runtime/undo/undo-redo.ts";

export interface HistoryStep extends Transition {
  id: string;
  /** An agent is a program outside the page: Python, or an MCP client. */
  by: "model" | "person" | "agent";
  label: string;
  changes: string[];
  /** @experimental As in its run's report. */
  facts?: Fact[];
  /** Epoch milliseconds. */
  at: number;
  turn?: string;
  /** The code that made the step, unless one of the app's actions did. */
  code?: string;
  /** Undoing or retrying an earlier turn never takes it along. */
  spared?: boolean;
  /** A step with these does no work of its own: it takes others back, or brings them back. */
  undoes?: string[];
  redoes?: string[];
}

type Steps = readonly Readonly<HistoryStep>[];

export interface Branch {
  /** The step that it follows, on the line or on another branch. With `null`, the beginning. */
  readonly from: string | null;
  readonly steps: Steps;
}

export interface History {
  /** Oldest first. */
  readonly steps: Steps;
  /** `steps` before this index are applied; the others are undone and can be redone. */
  readonly position: number;
  readonly branches?: readonly Branch[];
  /** How many old steps have been let go. */
  readonly dropped?: number;
  /** The ids of those that were undone at the time, so that their runs go on saying so. */
  readonly undone?: readonly string[];
}

/** To be stored and given back whole: a later release may add to it. */
export interface SavedWork {
  state: State;
  history: History;
  /** What happened to the app that the model has not been told yet. */
  news: string[];
}

export const idsOf = (steps: Steps): string[] => steps.map(({ id }) => id);

export const linesOf = ({ steps, branches = [] }: History): Branch[] => [
  { from: null, steps },
  ...branches,
];

interface Index {
  all: Map<string, HistoryStep>;
  inForce: Map<string, HistoryStep>;
}

const indexes = new WeakMap<History, Index>();

/** `inForce` has the steps whose work is in the app, in the order in which they were made. */
export function indexOf(history: History): Index {
  const known = indexes.get(history);
  if (known) return known;
  const all = new Map(linesOf(history).flatMap(({ steps }) => steps.map((it) => [it.id, it])));
  const inForce: Index["inForce"] = new Map();
  for (const step of history.steps.slice(0, history.position)) {
    for (const id of step.undoes ?? []) inForce.delete(id);
    for (const id of step.undoes ? (step.redoes ?? []) : [step.id]) {
      const done = all.get(id);
      if (done) inForce.set(id, done);
    }
  }
  const isMixed = history.steps.some(({ redoes }) => redoes?.length);
  const ordered = isMixed ? new Map([...inForce].sort(([, a], [, b]) => a.at - b.at)) : inForce;
  indexes.set(history, { all, inForce: ordered });
  return { all, inForce: ordered };
}

export function isUndone(history: History, id: string): boolean {
  const { all, inForce } = indexOf(history);
  return all.has(id) ? !inForce.has(id) : (history.undone?.includes(id) ?? false);
}

/** With `steps` for its line. Whatever is not on that becomes a branch, or stays one. */
function along(history: History, steps: Steps, position: number): History {
  const taken = new Set(steps);
  const branches = linesOf(history).flatMap((line) => {
    const fork = line.steps.findIndex((step) => !taken.has(step));
    if (fork < 0) return [];
    return { from: line.steps[fork - 1]?.id ?? line.from, steps: line.steps.slice(fork) };
  });
  return { ...history, steps, position, branches };
}

export function recorded(history: History, step: HistoryStep): History {
  const steps = [...history.steps.slice(0, history.position), step];
  return along(history, steps, steps.length);
}

export function atPosition(history: History, position: number): History {
  return { ...history, position: Math.max(0, Math.min(history.steps.length, position)) };
}

/** Just after a step, on whichever branch, or with `null` at the beginning. */
export function justAfter(history: History, id: string | null): History {
  if (id === null) return atPosition(history, 0);
  const isIt = (step: HistoryStep): boolean => step.id === id;
  const line = linesOf(history).find(({ steps }) => steps.some(isIt));
  if (!line) throw new Error("That step is no longer in the history.");
  if (line.steps === history.steps) return atPosition(history, line.steps.findIndex(isIt) + 1);
  const fork = justAfter(history, line.from);
  const steps = [...fork.steps.slice(0, fork.position), ...line.steps];
  return along(history, steps, steps.findIndex(isIt) + 1);
}

type Crossed = Transition & { id: string };

/** The newest is undone first. */
export const undoing = (steps: readonly Crossed[]): Crossing[] =>
  redoing(steps)
    .reverse()
    .map(({ from, to, ...rest }) => ({ ...rest, way: "undo", from: to, to: from }));

export const redoing = (steps: readonly Crossed[]): Crossing[] =>
  steps.map(({ id, before, after, ownHistories }) => ({
    id,
    way: "redo",
    from: before,
    to: after,
    ownHistories,
  }));

/** Back to where the two part, and forward from there. */
export function wayBetween(here: History, there: History): Crossing[] {
  const [from, to] = [here.steps.slice(0, here.position), there.steps.slice(0, there.position)];
  let fork = 0;
  while (fork < from.length && from[fork] === to[fork]) fork++;
  return [...undoing(from.slice(fork)), ...redoing(to.slice(fork))];
}

/** The steps that are in force in the first and not in the second. */
export function onlyIn(one: History, other: History): HistoryStep[] {
  const { inForce } = indexOf(other);
  return [...indexOf(one).inForce.values()].filter(({ id }) => !inForce.has(id));
}

/** Where undoing (-1) or redoing (1) a whole turn leads. A hand edit counts as a turn. */
export function acrossTurn({ steps, position }: History, direction: -1 | 1): number {
  const turn = steps[position + Math.min(direction, 0)]?.turn;
  if (!turn) return position + direction;
  const isOfIt = (step: HistoryStep): boolean => step.turn === turn;
  return direction < 0 ? steps.findIndex(isOfIt) : steps.findLastIndex(isOfIt) + 1;
}
