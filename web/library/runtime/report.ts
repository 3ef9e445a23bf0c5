import { uniqBy } from "es-toolkit";
import type { Report as SentReport } from "../protocol.generated.ts";
import { fact } from "./codes.ts";
import { type Fact, type Message, toFact } from "./facts.ts";

export type { Json, RunError } from "../protocol.generated.ts";

export interface Report extends SentReport {
  /** @experimental What the run has put in the chat for the person. It never leaves the page. */
  shown?: string[];
  /**
   * @experimental The code and parameters of each change, problem and error that has any. Each one's
   * `message` is its line in this report. They never leave the page, and older reports have none.
   */
  facts?: Fact[];
}

export const MOST_PICTURES = 4;
export const MOST_CHECKS = 200;
export const MOST_SHOWN = 8;
export const LONGEST_SHOWN = 4_000_000;

export const toSentReport = ({ shown, facts, ...report }: Report): SentReport => report;

/** The fact that a line of a report, or of a step, was made from. */
export const factOf = (line: string, facts: readonly Fact[] | undefined): Fact =>
  (Array.isArray(facts) && facts.find((one) => one?.message === line)) || { message: line };

/** Why the run failed, as an error that can be thrown again. */
export const errorOf = ({ error, facts }: Report): Error | null =>
  error &&
  Object.assign(new Error(error.message), factOf(error.message, facts), { name: error.name });

export function emptyReport(): Report {
  return {
    ok: true,
    value: null,
    error: null,
    logs: [],
    problems: [],
    changes: [],
    rolledBack: false,
    truncated: false,
    ms: 0,
    leftovers: [],
    checks: [],
    pictures: [],
    facts: [],
  };
}

export function failedReport(name: string, cause: Message, line: number | null = null): Report {
  const fact = toFact(cause);
  const error = { name, message: fact.message, line };
  return { ...emptyReport(), ok: false, error, facts: fact.code ? [fact] : [] };
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/** The first that fit, then a count of the others. Their codes and parameters go into `facts`. */
export function linesOf(into: { facts?: Fact[] }, said: Message[], most: number, length = 560) {
  const all = uniqBy(
    said.map((one) => toFact(one)),
    ({ message }) => message,
  );
  if (all.length > most)
    all.splice(most, Infinity, fact("more", { count: `${all.length - most}` }));
  const kept = all.map((one) => ({ ...one, message: clip(one.message, length) }));
  into.facts = [...(into.facts ?? []), ...kept.filter(({ code }) => code)];
  return kept.map(({ message }) => message);
}

/** The first lines that fit, then a count of the others. */
export function bounded(lines: readonly string[], most: number, length: number): string[] {
  const kept = lines.slice(0, most).map((line) => clip(line, length));
  return lines.length > most ? [...kept, `… and ${lines.length - most} more`] : kept;
}
