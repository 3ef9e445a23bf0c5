/** The conversation as the page keeps it, and as it is uploaded. Plain data, no I/O. */

import {
  type CallEntry,
  type Entry,
  type Failure,
  LEFT_OUT_PICTURE,
  MAX_MESSAGE_BYTES,
  MAX_TRANSCRIPT_BYTES,
  MAX_TRANSCRIPT_ENTRIES,
  type TurnEnd,
  type Usage,
} from "../protocol.generated.ts";
import { type Report, toSentReport } from "../runtime/report.ts";
import type { State } from "../runtime/scope.ts";

/** For the chat, which imports nothing of the runtime. */
export type { Report };

export interface Ending {
  /** "interrupted": the page was closed in the middle of the turn. */
  reason: Exclude<TurnEnd["reason"], "draining"> | "interrupted";
  error?: Failure;
}

export interface Prompt {
  text: string;
  images: string[];
}

/** The end of a conversation that a retry has put aside, and the ids of the steps that went with it. */
export interface Version {
  turns: Turn[];
  steps: string[];
}

export interface Turn {
  id: string;
  /** A prompt, then responses, each followed by the calls of it that were started. */
  entries: Entry[];
  /** The app as it was before the turn, to know where its runs began. */
  state?: State;
  ending?: Ending;
  /** Tells apart the models that turns were put to. */
  model?: string;
  /** The other versions of the conversation from here on, oldest first, and this one's place. */
  others?: Version[];
  rank?: number;
  /** On the last turn: the prompts that are to follow it. */
  waiting?: Prompt[];
}

/** Leaves room for the message around the entries. */
const MESSAGE_ROOM = MAX_MESSAGE_BYTES - 100_000;
/** Small parts let a busy server leave the rest in the socket, unread. */
const PART_BYTES = 500_000;
const TRANSCRIPT_ROOM = MAX_TRANSCRIPT_BYTES * 0.9;
const ENTRIES_ROOM = MAX_TRANSCRIPT_ENTRIES * 0.9;

const encoder = new TextEncoder();
const sizeOf = (entry: Entry): number => encoder.encode(JSON.stringify(entry)).length + 1;

export function promptOf({ entries: [first] }: Turn): Prompt & { notes: string[] } {
  return first?.kind === "prompt" ? first : { text: "", images: [], notes: [] };
}

/** The id of a call's step in the history. */
export const stepIdOf = (turn: Turn, call: CallEntry): string =>
  `${turn.id}:${turn.entries.indexOf(call)}`;

/** How many calls of the turn's last response have not been started. */
export function callsLeft({ entries }: Turn): number {
  const at = entries.findLastIndex((entry) => entry.kind === "response");
  const response = entries[at];
  if (response?.kind !== "response") return 0;
  const calls = response.items.filter((item) => item.type === "function_call");
  return calls.length - (entries.length - at - 1);
}

/** Whether the model has given its last word, though the server's word on that may be lost. */
export function isAnswered(turn: Turn): boolean {
  const last = turn.entries.at(-1);
  if (last?.kind !== "response" || callsLeft(turn) > 0) return false;
  return last.items.findLast((item) => item.type === "message")?.phase !== "commentary";
}

/** Keeps the app's state with the turn's last entry, unless the turn has just that one already. */
export function recordState({ entries }: Turn, state: string, entry = entries.at(-1)): void {
  const known = entries.flatMap((it) => (it.kind === "response" ? it.state : it.states) ?? []);
  if (entry && entry.kind !== "response" && known.at(-1) !== state)
    entry.states = [...(entry.states ?? []), state];
}

export function usageOf({ entries }: Turn): Usage {
  const total: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  for (const entry of entries) {
    if (entry.kind !== "response" || !entry.usage) continue;
    for (const key of Object.keys(total) as (keyof Usage)[]) total[key] += entry.usage[key];
  }
  return total;
}

/** Drops the pictures that would make a report too large to send, and says so. */
export function sendable(report: Report): Report {
  let room = MESSAGE_ROOM - 200_000;
  const pictures = report.pictures.filter(({ length }) => {
    room -= length;
    return room >= 0;
  });
  if (pictures.length === report.pictures.length) return report;
  const problem = "A picture was left out: the pictures of one run may have 3.5 MB in all.";
  return { ...report, pictures, problems: [...report.problems, problem] };
}

export function withoutPictures(
  entry: Entry,
  instead: (pictures: string[]) => string[] = () => [],
): Entry {
  if (entry.kind === "prompt") return { ...entry, images: instead(entry.images ?? []) };
  if (entry.kind !== "call" || !entry.report) return entry;
  return { ...entry, report: { ...entry.report, pictures: instead(entry.report.pictures ?? []) } };
}

/**
 * The turns as the model saw them last. The server never goes back behind that, so no more is sent,
 * unless another model takes over: that one may have room for all.
 */
export function inWindow(turns: readonly Turn[], model: string): Turn[] {
  const answered = turns.findLast(({ entries }) => entries.some(({ kind }) => kind === "response"));
  const last = answered?.entries.findLast((entry) => entry.kind === "response");
  if (!answered || !last?.kept || answered.model !== model) return [...turns];
  const seen = turns.slice(Math.min(last.omittedTurns ?? 0, turns.indexOf(answered)));
  let blind = seen.flatMap(({ entries }) => entries).indexOf(last) - last.kept.pictures;
  const leftOut = (pictures: string[]) => pictures.map(() => LEFT_OUT_PICTURE);
  return seen.map((turn) => ({
    ...turn,
    entries: turn.entries.map((entry) => (blind-- > 0 ? withoutPictures(entry, leftOut) : entry)),
  }));
}

const forServer = (entry: Entry): Entry =>
  entry.kind === "call" && entry.report ? { ...entry, report: toSentReport(entry.report) } : entry;

/** The entries in messages of bounded size. Old pictures, then old turns, give way to the limit. */
export function forUpload(turns: readonly Turn[]): Entry[][] {
  const sized = turns.map(({ entries }) =>
    entries.map(forServer).map((entry) => ({ entry, size: sizeOf(entry) })),
  );
  let total = sized.flat().reduce((sum, { size }) => sum + size, 0);
  for (const item of sized.flat().slice(0, -1)) {
    if (total <= TRANSCRIPT_ROOM) break;
    item.entry = withoutPictures(item.entry);
    const size = sizeOf(item.entry);
    total -= item.size - size;
    item.size = size;
  }
  let count = sized.flat().length;
  while ((total > TRANSCRIPT_ROOM || count > ENTRIES_ROOM) && sized.length > 1) {
    for (const { size } of sized.shift() ?? []) [total, count] = [total - size, count - 1];
  }

  const messages: Entry[][] = [];
  let room = 0;
  for (const { entry, size } of sized.flat()) {
    if (size > room) {
      messages.push([]);
      room = PART_BYTES;
    }
    messages.at(-1)?.push(entry);
    room -= size;
  }
  return messages;
}
