/** Run code can forge anything that the stage sends, so its answers are rebuilt field by field. */

import { MAX_CONTEXT_CHARS, MAX_DOCS_CHARS } from "../../protocol.generated.ts";
import { type Fields, isRecord, partsOf } from "../../runtime/compare.ts";
import { serialize } from "../../runtime/describe/serialize.ts";
import { type Fact, toFact } from "../../runtime/facts.ts";
import {
  clip,
  LONGEST_SHOWN,
  MOST_CHECKS,
  MOST_PICTURES,
  MOST_SHOWN,
  type Report,
} from "../../runtime/report.ts";
import type { Outcome, Overview } from "../../runtime/runtime.ts";
import type { State } from "../../runtime/scope.ts";
import type { Transition } from "../../runtime/transaction.ts";
import type { Moved } from "../../runtime/undo/undo-redo.ts";

const fields = (value: unknown): Fields => (isRecord(value) ? value : {});
const list = (value: unknown, most: number): unknown[] =>
  Array.isArray(value) ? value.slice(0, most) : [];
const text = (value: unknown, length: number): string =>
  typeof value === "string" ? clip(value, length).toWellFormed() : "";
const lines = (value: unknown): string[] => list(value, 50).map((line) => text(line, 600));

/**
 * Lit takes any object with its brand for a template, and a structured clone can carry all that
 * one needs. With the brand gone, nothing from the stage can render as markup.
 */
export function withoutTemplates<T>(sent: T): T {
  partsOf(sent, (part) => Reflect.deleteProperty(part, "_$litType$"));
  return sent;
}

export function isPicture(value: unknown): value is string {
  return typeof value === "string" && /^data:image\/(png|jpeg|webp|gif);base64,/.test(value);
}

function boundedFact(sent: unknown): Fact {
  const fact = toFact(sent);
  return { ...fact, message: text(fact.message, 1500) };
}

export const toFacts = (sent: unknown): Fact[] => list(sent, 100).map(boundedFact);

function toReport(sent: Fields): Report {
  const error = fields(sent.error);
  const ok = sent.ok === true;
  const { value, cut } = serialize(sent.value, 12_000);
  return {
    ok,
    value,
    error: ok
      ? null
      : {
          name: text(error.name, 80) || "Error",
          message: text(error.message, 1500),
          line: Number.isSafeInteger(error.line) ? (error.line as number) : null,
        },
    logs: lines(sent.logs),
    problems: lines(sent.problems),
    changes: lines(sent.changes),
    facts: toFacts(sent.facts),
    rolledBack: sent.rolledBack === true,
    truncated: cut || sent.truncated === true,
    ms: Number.isSafeInteger(sent.ms) ? Math.max(0, sent.ms as number) : 0,
    leftovers: lines(sent.leftovers),
    checks: list(sent.checks, MOST_CHECKS)
      .map(fields)
      .map((check) => ({ label: text(check.label, 200), ok: check.ok === true })),
    pictures: list(sent.pictures, MOST_PICTURES).filter(isPicture),
    ...(Array.isArray(sent.shown) && {
      shown: list(sent.shown, MOST_SHOWN).map((json) => text(json, LONGEST_SHOWN)),
    }),
  };
}

export const toState = (sent: unknown): State => fields(sent);

export const toNames = lines;

function toStep(sent: unknown): Transition | undefined {
  if (!isRecord(sent)) return undefined;
  const step: Transition = { before: toState(sent.before), after: toState(sent.after) };
  for (const key of ["ownHistories", "effects"] as const)
    if (sent[key]) step[key] = lines(sent[key]);
  return step;
}

export function toOutcome(sent: unknown): Outcome {
  const { report, step, result, lasting, spoiled } = fields(sent);
  return {
    report: toReport(fields(report)),
    step: toStep(step),
    result,
    lasting: toFacts(lasting),
    spoiled: spoiled === true,
  };
}

/** The conflicts are not cut, since the stage is sent them back to say what may be overwritten. */
export function toMoved(sent: unknown): Moved {
  const { step, conflicts, leftovers } = fields(sent);
  return {
    step: toStep(step),
    conflicts: list(conflicts, 1e6).map(String),
    leftovers: toFacts(leftovers),
  };
}

export function toOverview(sent: unknown): Overview {
  const { docs, context } = fields(sent);
  return { docs: text(docs, MAX_DOCS_CHARS), context: text(context, MAX_CONTEXT_CHARS) };
}
