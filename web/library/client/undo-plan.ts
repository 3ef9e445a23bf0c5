/** Works out how to take some steps back, and bring others back, around all the rest. No I/O. */

import { equal } from "../runtime/compare.ts";
import { replayed } from "../runtime/undo/exclusive.ts";
import type { Move } from "../runtime/undo/undo-redo.ts";
import {
  atPosition,
  type History,
  type HistoryStep,
  idsOf,
  indexOf,
  justAfter,
  onlyIn,
  redoing,
  undoing,
} from "./history.ts";

/** The ids of steps. */
export interface Revision {
  undoes: string[];
  redoes: string[];
}

/** What is in force and was made after the first of `ids`, that one included. */
export function since(history: History, ids: string[]): HistoryStep[] {
  const steps = [...indexOf(history).inForce.values()];
  const first = steps.findIndex(({ id }) => ids.includes(id));
  return first < 0 ? [] : steps.slice(first);
}

/** The later steps that only edit what `ids` made, and so would change nothing without them. */
export function dependentsOf(history: History, ids: string[]): HistoryStep[] {
  const steps = since(history, ids);
  let state: unknown = steps[0]?.before;
  return steps.filter(({ id, before, after }) => {
    if (ids.includes(id) || equal(before, after)) return false;
    const without = state;
    state = replayed(before, after, without);
    return equal(state, without) && equal(replayed(after, before, without), without);
  });
}

/** A place in the history where just that is so, or else the move that makes a new step of it. */
export function planFor(history: History, { undoes, redoes }: Revision) {
  const { all, inForce } = indexOf(history);
  const going = [...inForce.values()].filter(({ id }) => undoes.includes(id));
  const coming = redoes.flatMap((id) => (!inForce.has(id) && all.get(id)) || []);
  const [first, last] = [going[0], coming.at(-1)];
  if (!first && !last) return { place: history };

  const place = last
    ? justAfter(history, last.id)
    : atPosition(history, history.steps.indexOf(first as HistoryStep));
  const are = (a: HistoryStep[], b: HistoryStep[]) => `${idsOf(a)}` === `${idsOf(b)}`;
  if (are(onlyIn(history, place), going) && are(onlyIn(place, history), coming)) return { place };

  // Later edits are lifted off and laid on again, so that they win where both changed one value.
  const start = Math.min(...[...going, ...coming].map(({ at }) => at));
  const isLifted = (step: HistoryStep) => going.includes(step) || step.at > start;
  const lifted = [...inForce.values()].filter(isLifted);
  const laid = [...lifted.filter((step) => !going.includes(step)), ...coming];
  const move: Move = {
    crossings: [...undoing(going), ...redoing(coming)],
    replays: [...undoing(lifted), ...redoing(laid.sort((a, b) => a.at - b.at))],
    state: {},
    off: idsOf(going),
    on: idsOf(coming),
  };
  return { move };
}
