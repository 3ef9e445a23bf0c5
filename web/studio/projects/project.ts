/** A project, and its stored form: a small head that refers to parts that never change. No I/O. */

import { nanoid } from "nanoid";
import type { HistoryStep, SavedWork, State, Turn } from "tabwire";

/** Of the head and of all in the parts. A change needs a migration in `unpack`, and a new fixture. */
export const FORMAT = 1;

export interface Talk {
  id: string;
  turns: Turn[];
}

export interface Project extends SavedWork {
  name: string;
  conversations: Talk[];
  /** The id of the open conversation. */
  current: string;
}

type StepHead = Omit<HistoryStep, "before" | "after"> & { before: string; after: string };

export interface Head {
  tabwire: "project";
  format: number;
  name: string;
  state: string;
  steps: StepHead[];
  position: number;
  news: string[];
  conversations: { id: string; turns: { part: string; state?: string }[] }[];
  current: string;
}

/** JSON text (a state or a turn), or the contents of a file. */
export type Parts = Map<string, string | Blob>;

export interface Packed {
  head: Head;
  parts: Parts;
}

export class NewerFormatError extends Error {}

/** Changes whenever a turn does: it only ever grows, gets a report, or ends. */
export function versionOf({ id, entries, ending }: Turn): string {
  const reports = entries.filter((entry) => entry.kind === "call" && entry.report).length;
  return [id, entries.length, reports, ending?.reason, ending?.error?.message].join();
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
  const head: Head = {
    tabwire: "project",
    format: FORMAT,
    name,
    state: keep(state),
    steps: history.steps.map((step) => ({
      ...step,
      before: keep(step.before),
      after: keep(step.after),
    })),
    position: history.position,
    news: [...news],
    conversations: conversations.map(({ id, turns }) => ({
      id,
      turns: turns.map((turn) => ({
        part: keep(turn, { ...turn, state: undefined }, versionOf(turn)),
        state: turn.state && keep(turn.state),
      })),
    })),
    current,
  };
  return { head, parts };
}

function expect(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`${what} is missing or malformed`);
}

const isText = (value: unknown): value is string => typeof value === "string";
const isListOf = <T>(value: T[], test: (item: T) => unknown): boolean =>
  Array.isArray(value) && value.every((item) => item != null && test(item));

function isTurn({ id, entries }: Turn): boolean {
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
  return isText(id) && isListOf(entries, isEntry) && entries[0]?.kind === "prompt";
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

  const { name, steps, position, news, current } = head;
  expect(isText(name) && isListOf(news, isText), "Its name");
  expect(
    isListOf(steps, (step) => isText(step.label) && isListOf(step.changes, isText)),
    "Its history",
  );
  expect(Number.isInteger(position) && position >= 0 && position <= steps.length, "Its history");
  expect(
    isListOf(head.conversations, ({ id, turns }) => isText(id) && isListOf(turns, Boolean)),
    "A conversation",
  );
  const conversations = head.conversations.map(({ id, turns }) => ({
    id,
    turns: turns.map(
      ({ part, state }): Turn => ({ ...read<Turn>(part), state: state ? read(state) : undefined }),
    ),
  }));
  expect(
    conversations.every(({ turns }) => turns.every(isTurn)),
    "A turn",
  );
  expect(
    conversations.some(({ id }) => id === current),
    "Its open conversation",
  );
  const history = {
    steps: steps.map((step) => ({
      ...step,
      before: read<State>(step.before),
      after: read<State>(step.after),
    })),
    position,
  };
  return { name, state: read(head.state), history, news, conversations, current };
}
