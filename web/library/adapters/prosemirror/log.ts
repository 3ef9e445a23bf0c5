/** The transactions that led to an editor's state, and how to reverse some of them among the rest. */

import type { Node, State, Step, Transaction } from "./shapes.ts";

const KEPT = 5000;

export interface Entry {
  transaction: Transaction;
  previous: Entry | undefined;
  number: number;
  /** The run, or the undo of one, that made it. */
  author: unknown;
  /** Whether it is an undo or a redo, the editor's or ours. */
  isReversal: boolean;
}

export function entriesUpTo(last: Entry | undefined): Entry[] {
  const entries: Entry[] = [];
  for (let entry = last; entry; entry = entry.previous) entries.push(entry);
  return entries.reverse();
}

export function appended(previous: Entry | undefined, made: Omit<Entry, "previous" | "number">) {
  const entry: Entry = { ...made, previous, number: (previous?.number ?? 0) + 1 };
  const oldest = entry.number % KEPT === 0 ? entriesUpTo(entry).at(-KEPT) : undefined;
  if (oldest) oldest.previous = undefined;
  return entry;
}

/** Leaves out each stretch that an undo or a redo has taken back to the document at its start. */
function withoutDetours(entries: Entry[]): Entry[] {
  const path: Entry[] = [];
  for (const entry of entries) {
    const { doc } = entry.transaction;
    const start = entry.isReversal ? path.findIndex((it) => it.transaction.before.eq(doc)) : -1;
    if (start < 0) path.push(entry);
    else path.length = start;
  }
  return path;
}

export interface Reversal {
  transaction: Transaction;
  /** Whether a part was left, because somebody has edited it since. */
  isPartial: boolean;
  /** The undo or redo that has been there first, if there was one. */
  forerunner?: Entry;
}

/** Whether `step` would delete something other than what `original` did in `then`. */
function meetsEdits(original: Step, then: Node, step: Step, now: Node): boolean {
  if (!original.slice || original.gapFrom !== undefined) return false;
  const range = ({ from = 0, to = 0 }: Step, doc: Node) => doc.slice(from, to);
  return !range(original, then).eq(range(step, now));
}

/** Nothing, if the log no longer reaches back to what `author` did. */
export function reversalOf(
  author: unknown,
  last: Entry | undefined,
  state: State,
): Reversal | undefined {
  const all = entriesUpTo(last);
  const isOwn = (entry: Entry): boolean => entry.author === author;
  const [start, end] = [all.findIndex(isOwn), all.findLastIndex(isOwn) + 1];
  if (start < 0) return undefined;
  const [own, later] = [all.slice(start, end), withoutDetours(all.slice(end))];
  const { tr: transaction } = state;
  const before = (own[0] as Entry).transaction.before;
  const forerunner = later.find((it) => it.isReversal && it.transaction.doc.eq(before));
  if (forerunner) return { transaction, isPartial: false, forerunner };

  const steps = [...own, ...later].flatMap((entry) => {
    const { steps, docs, doc } = entry.transaction;
    return steps.map((step, i) => ({ step, from: docs[i] as Node, to: docs[i + 1] ?? doc, entry }));
  });
  const { mapping } = state.tr;
  for (const { step } of steps) mapping.appendMap(step.getMap());
  let isPartial = false;
  for (const [index, { step, from, to, entry }] of [...steps.entries()].reverse()) {
    if (!isOwn(entry)) continue;
    const inverse = step.invert(from);
    const mapped = inverse.map(mapping.slice(index + 1));
    if (!mapped) continue;
    if (meetsEdits(inverse, to, mapped, transaction.doc) || transaction.maybeStep(mapped).failed)
      isPartial = true;
    else mapping.appendMap(mapped.getMap(), index);
  }
  return { transaction, isPartial };
}
