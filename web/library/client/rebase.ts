/** Joins two copies of an app that have each been edited since they were alike. No I/O. */

import { omitBy } from "es-toolkit";
import { nanoid } from "nanoid";
import { isAsset } from "../runtime/blobs.ts";
import { equal, type Fields, isRecord } from "../runtime/compare.ts";
import type { State } from "../runtime/scope.ts";
import { merge } from "../runtime/undo/merge.ts";
import { type HistoryStep, indexOf, onlyIn, recorded, type SavedWork } from "./history.ts";

type Three = [from: unknown, to: unknown, present: unknown];

const isListOfItems = (part: unknown): boolean => Array.isArray(part) && part.every(isRecord);
const hasFields = (part: unknown): part is Fields => isRecord(part) && !isAsset(part);

/**
 * Snapshots leave out what is empty, so two first annotations would be two lists in conflict. This
 * puts the empty ones in. An object that one side removed and the other changed counts as emptied.
 */
function filledIn(three: Three): Three {
  const [from, to, present] = three;
  if (equal(from, to) || equal(from, present)) return three;
  const given = three.filter((part) => part !== undefined);
  if (given.every(isListOfItems)) return filledLists(three.map((it) => [...((it ?? []) as [])]));
  if (given.length < 2 || !given.every(hasFields)) return three;
  const emptied = omitBy(Object(from), (part) => hasFields(part) || isListOfItems(part));
  const records = three.map((part) => ({ ...((part ?? emptied) as Fields) }));
  for (const key of new Set(records.flatMap(Object.keys))) {
    const parts = filledIn(records.map((record) => record[key]) as Three);
    for (const [at, record] of records.entries())
      if (parts[at] !== undefined) record[key] = parts[at];
  }
  return records as Three;
}

function filledLists(lists: Fields[][]): Three {
  for (const { id } of lists[0] ?? []) {
    const places = lists.map((list) => list.findIndex((item) => item.id === id));
    if (id === undefined || places.includes(-1)) continue;
    const items = filledIn(lists.map((list, at) => list[places[at] as number]) as Three);
    for (const [at, list] of lists.entries()) list[places[at] as number] = items[at] as Fields;
  }
  return lists as Three;
}

/** Where both have changed one thing, the change wins. */
const changed = (present: State, from: State, to: State): State =>
  merge("app", filledIn([from, to, present]), true).value as State;

/**
 * `theirs`, with what `ours` has done since `base` laid on top, step by step. So an edit of theirs
 * that one of ours overwrites comes back with an undo.
 */
export function rebased(base: SavedWork, ours: SavedWork, theirs: SavedWork): SavedWork {
  let { state, history } = theirs;
  const lay = (step: HistoryStep, from: State, to: State, own: Partial<HistoryStep>): void => {
    const [before, after] = [state, changed(state, from, to)];
    const at = Math.max(step.at, ...history.steps.map((it) => it.at + 1));
    [state, history] = [after, recorded(history, { ...step, ...own, at, before, after })];
  };
  const move = () => ({ id: nanoid(), by: "person" as const, changes: [], code: undefined });
  const isInForce = ({ id }: HistoryStep) => indexOf(history).inForce.has(id);

  // A step that is no longer among all was let go for its age, and was not undone.
  const { all } = indexOf(ours.history);
  for (const step of onlyIn(base.history, ours.history).reverse())
    if (all.has(step.id) && isInForce(step))
      lay(step, step.after, step.before, { ...move(), undoes: [step.id], redoes: [] });
  for (const step of onlyIn(ours.history, base.history).filter((it) => !isInForce(it))) {
    const isKnown = indexOf(history).all.has(step.id);
    lay(step, step.before, step.after, isKnown ? { ...move(), undoes: [], redoes: [step.id] } : {});
  }
  return {
    // It also has what no step holds, such as the view.
    state: changed(theirs.state, base.state, ours.state),
    history,
    news: [...new Set([...theirs.news, ...ours.news.filter((it) => !base.news.includes(it))])],
  };
}
