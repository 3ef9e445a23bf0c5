/** A project, and its stored form: a small head that refers to parts that never change. No I/O. */

import { nanoid } from "nanoid";
import type { HistoryStep, SavedWork, State, Turn } from "tabwire";
import type { SavedDataset } from "tabwire/datasets";
import type { MapSnapshot } from "tabwire/maplibre";
import { migrateDrawings } from "tabwire/maps/style";
import { historyOfFormat1 } from "./migration.ts";

/** Of the head and of all in the parts. A change needs a step in `migration.ts`, and a new fixture. */
export const FORMAT = 3;

export interface SavedConversation {
  id: string;
  turns: Turn[];
}

export interface Project extends SavedWork {
  name: string;
  conversations: SavedConversation[];
  /** The id of the open conversation. */
  current: string;
}

type StepHead = Omit<HistoryStep, "before" | "after"> & { before: string; after: string };

interface TurnHead {
  part: string;
  state?: string;
  others?: { turns: TurnHead[]; steps: string[] }[];
}

export interface Head {
  tabwire: "project";
  format: number;
  name: string;
  state: string;
  steps: StepHead[];
  position: number;
  branches?: { from: string | null; steps: StepHead[] }[];
  dropped?: number;
  undone?: readonly string[];
  news: string[];
  conversations: { id: string; turns: TurnHead[] }[];
  current: string;
}

/** JSON text (a state or a turn), or the contents of a file. */
export type Parts = Map<string, string | Blob>;

export interface Packed {
  head: Head;
  parts: Parts;
}

export class NewerFormatError extends Error {}
export class TooLargeError extends Error {}

/** Changes whenever a turn does: it only ever grows, gets a report, ends, or is waited on. */
export function versionOf({ id, entries, ending, waiting = [], rank, others }: Turn): string {
  const reports = entries.filter((entry) => entry.kind === "call" && entry.report).length;
  const around = [rank, others?.length, ...waiting.map(({ text }) => text)];
  return [id, entries.length, reports, ending?.reason, ending?.error?.message, ...around].join();
}

/** With those of the versions that were put aside. */
export const allTurns = (turns: Turn[]): Turn[] =>
  turns.flatMap((turn) => [turn, ...(turn.others ?? []).flatMap((other) => allTurns(other.turns))]);

export const tablesIn = (state: State): SavedDataset[] => Object(state.datasets).datasets ?? [];

/** The present state, and all that the history and the turns can go back to. */
export function statesOf({ state, history, conversations }: Project): State[] {
  const steps = [history, ...(history.branches ?? [])].flatMap((line) => line.steps);
  const turns = conversations.flatMap((talk) => allTurns(talk.turns));
  const past = steps.flatMap(({ before, after }) => [before, after]);
  return [...new Set([state, ...past, ...turns.map((turn) => turn.state ?? state)])];
}

/**
 * Gives each dataset of a project from before format 3 its columns, in every state. It changes
 * those in place, so call it before the project is used. Says whether there were any.
 */
export async function storeTables(
  project: Project,
  migrate: (saved: SavedDataset) => Promise<SavedDataset>,
): Promise<boolean> {
  const migrated = new Map<string, SavedDataset>();
  let hasChanged = false;
  for (const state of statesOf(project)) {
    const tables = tablesIn(state);
    for (const [at, saved] of tables.entries()) {
      if (saved.table) continue;
      // A file that cannot be read spoils only the states that hold it, and says why in those.
      const next = migrated.get(saved.version) ?? (await migrate(saved).catch(() => saved));
      migrated.set(saved.version, next);
      if (!next.table) continue;
      tables[at] = { ...next, id: saved.id };
      known.delete(state);
      hasChanged = true;
    }
  }
  return hasChanged;
}

/** As `storeTables`, for drawings of format 1. Undo needs them in the same format in every state. */
export function storeDrawings(project: Project): boolean {
  const changed = statesOf(project).filter((state) => {
    const versionOf = (id: string) => tablesIn(state).find((it) => it.id === id)?.version;
    return migrateDrawings((state.map as MapSnapshot).style, versionOf);
  });
  for (const state of changed) known.delete(state);
  return changed.length > 0;
}

/** Answers the calls that a turn's last response left waiting: going on with it would run them. */
export function refuseWaitingCalls({ entries }: Turn, error: string): void {
  const at = entries.findLastIndex(({ kind }) => kind === "response");
  const response = entries[at];
  if (response?.kind !== "response") return;
  const calls = response.items.filter(({ type }) => type === "function_call");
  for (const { call_id } of calls.slice(entries.length - at - 1))
    entries.push({ kind: "call", callId: String(call_id), error });
}

interface Known {
  key: string;
  version: string;
  parts: [string, string | Blob][];
}

/** So that each state and turn is serialised, and stored, only once. */
const known = new WeakMap<object, Known>();

const blobKey = (asset: string): string => `blob-${encodeURIComponent(asset)}`;

function serialised(value: unknown, version: string): Known {
  const key = `json-${nanoid()}`;
  const parts: Known["parts"] = [];
  const text = JSON.stringify(value, (_, item) => {
    if (!(item?.blob instanceof Blob)) return item;
    parts.push([blobKey(item.asset), item.blob]);
    return { ...item, blob: { part: blobKey(item.asset) } };
  });
  return { key, version, parts: [...parts, [key, text]] };
}

export function pack({ name, state, history, news, conversations, current }: Project): Packed {
  const parts: Parts = new Map();
  const keep = (owner: object, value: unknown = owner, version = ""): string => {
    let entry = known.get(owner);
    if (entry?.version !== version) entry = serialised(value, version);
    known.set(owner, entry);
    for (const [key, part] of entry.parts) parts.set(key, part);
    return entry.key;
  };
  const stepHead = (step: HistoryStep): StepHead => ({
    ...step,
    before: keep(step.before),
    after: keep(step.after),
  });
  const turnHead = (turn: Turn): TurnHead => ({
    part: keep(turn, { ...turn, state: undefined, others: undefined }, versionOf(turn)),
    state: turn.state && keep(turn.state),
    others: turn.others?.map(({ turns, steps }) => ({ turns: turns.map(turnHead), steps })),
  });
  const head: Head = {
    tabwire: "project",
    format: FORMAT,
    name,
    state: keep(state),
    steps: history.steps.map(stepHead),
    position: history.position,
    branches: history.branches?.map(({ from, steps }) => ({ from, steps: steps.map(stepHead) })),
    dropped: history.dropped,
    undone: history.undone,
    news: [...news],
    conversations: conversations.map(({ id, turns }) => ({ id, turns: turns.map(turnHead) })),
    current,
  };
  return { head, parts };
}

function expect(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`${what} is missing or malformed`);
}

const isText = (value: unknown): value is string => typeof value === "string";
const isListOf = <T>(value: readonly T[], test: (item: T) => unknown): boolean =>
  Array.isArray(value) && value.every((item) => item != null && test(item));

function isTurn({ id, entries, waiting = [], others = [], rank = 0 }: Turn): boolean {
  const isEntry = (entry: Turn["entries"][number]): unknown => {
    if (entry.kind === "prompt")
      return isText(entry.text) && isListOf(entry.images, isText) && isListOf(entry.notes, isText);
    if (entry.kind === "response") return isListOf(entry.items, (item) => typeof item === "object");
    const { report } = entry;
    const lists = report
      ? [report.logs, report.problems, report.changes, report.leftovers, report.pictures]
      : [];
    return (
      entry.kind === "call" &&
      lists.every((list) => isListOf(list, isText)) &&
      (!report || isListOf(report.checks, Boolean))
    );
  };
  return (
    isText(id) &&
    isListOf(entries, isEntry) &&
    entries[0]?.kind === "prompt" &&
    isListOf(waiting, ({ text, images }) => isText(text) && isListOf(images, isText)) &&
    isListOf(others, ({ turns, steps }) => turns.length > 0 && isListOf(steps, isText)) &&
    Number.isInteger(rank) &&
    rank >= 0 &&
    rank <= others.length
  );
}

function isStep({ label, changes, undoes, redoes, effects }: StepHead): boolean {
  const lists = [changes, undoes ?? [], redoes ?? [], effects ?? []];
  return isText(label) && lists.every((list) => isListOf(list, isText));
}

/** Each branch must lead back to the beginning, and not round in a circle. */
function isTree({ steps, branches = [] }: Head): boolean {
  const reached = new Set<string | null>([null, ...steps.map(({ id }) => id)]);
  const left = new Set(branches);
  for (const id of reached) {
    for (const branch of branches.filter(({ from }) => from === id)) {
      if (branch.steps.some((step) => reached.has(step.id))) return false;
      for (const step of branch.steps) reached.add(step.id);
      left.delete(branch);
    }
  }
  return left.size === 0;
}

export function assertReadable(head: Head): void {
  expect(head?.tabwire === "project" && Number.isInteger(head.format), "Its description");
  if (head.format > FORMAT) throw new NewerFormatError();
}

/** Throws if the project is damaged or from a newer version. */
export function unpack({ head, parts }: Packed): Project {
  assertReadable(head);
  const values = new Map<string, object>();
  const read = <T extends object>(key: string): T => {
    const text = parts.get(key);
    expect(isText(text), `The part ${key}`);
    if (values.has(key)) return values.get(key) as T;
    const used: Known["parts"] = [[key, text]];
    const value = JSON.parse(text, (_, item) => {
      if (!isText(item?.asset) || !isText(item.blob?.part)) return item;
      const blob = parts.get(item.blob.part);
      expect(blob instanceof Blob, `The part ${item.blob.part}`);
      used.push([item.blob.part, blob]);
      return { ...item, blob };
    });
    expect(value && typeof value === "object", `The part ${key}`);
    known.set(value, { key, version: "", parts: used });
    values.set(key, value);
    return value;
  };

  const { name, steps, position, branches = [], dropped, undone = [], news, current } = head;
  expect(isText(name) && isListOf(news, isText), "Its name");
  expect(isListOf(steps, isStep) && isListOf(undone, isText), "Its history");
  expect(
    isListOf(branches, (branch) => isListOf(branch.steps, isStep)) && isTree(head),
    "A branch of its history",
  );
  expect(Number.isInteger(position) && position >= 0 && position <= steps.length, "Its history");
  expect(
    isListOf(head.conversations, ({ id, turns }) => isText(id) && isListOf(turns, Boolean)),
    "A conversation",
  );
  const turnOf = ({ part, state, others }: TurnHead): Turn => ({
    ...read<Turn>(part),
    state: state ? read(state) : undefined,
    others: others?.map(({ turns, steps }) => ({ turns: turns.map(turnOf), steps })),
  });
  const conversations = head.conversations.map(({ id, turns }) => ({
    id,
    turns: turns.map(turnOf),
  }));
  expect(
    conversations.every(({ turns }) => allTurns(turns).every(isTurn)),
    "A turn",
  );
  expect(
    conversations.some(({ id }) => id === current),
    "Its open conversation",
  );
  const stepOf = (step: StepHead): HistoryStep => ({
    ...step,
    before: read<State>(step.before),
    after: read<State>(step.after),
  });
  const stored = {
    steps: steps.map(stepOf),
    position,
    branches: branches.map(({ from, steps }) => ({ from, steps: steps.map(stepOf) })),
    dropped: Number(dropped) || 0,
    undone,
  };
  const turns = conversations.flatMap((talk) => talk.turns);
  const history = head.format === 1 ? historyOfFormat1(stored, turns) : stored;
  return { name, state: read(head.state), history, news, conversations, current };
}
