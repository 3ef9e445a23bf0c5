/** Words how two snapshots differ. */

import { fact } from "../codes.ts";
import { equal, isRecord, keysOf } from "../compare.ts";
import { preview } from "../describe/serialize.ts";
import type { Fact } from "../facts.ts";
import { isReference, REFERENCE } from "./identity.ts";
import { align, inOrder } from "./match-items.ts";

const SHOWN = 90;
const DEEPEST = 8;

export const isPrimitive = (value: unknown): boolean => Object(value) !== value;

/** Two long texts from just before where they part, since that may be past what is shown. */
function fromParting(before: string, after: string): string[] {
  let at = 0;
  while (at < before.length && before[at] === after[at]) at++;
  const start = at < SHOWN - 10 ? 0 : at - 20;
  return [before, after].map((text) => (start ? `…${text.slice(start).toWellFormed()}` : text));
}

/** Words both ends of one value's change. */
export function endsOf(before: unknown, after: unknown): { from: string; to: string } {
  const show = (value: unknown): string => {
    if (isReference(value)) return `[${value[REFERENCE].replace(/ #.*/, "")}]`;
    return value === undefined ? "unset" : preview(value, SHOWN);
  };
  const areTexts = typeof before === "string" && typeof after === "string";
  const [from = "", to = ""] = (areTexts ? fromParting(before, after) : [before, after]).map(show);
  if (from === to && before instanceof Blob) return { from, to: "other contents" };
  return { from, to: from === to && isReference(before) ? "another" : to };
}

export function fromTo(before: unknown, after: unknown): string {
  const { from, to } = endsOf(before, after);
  return `${from} → ${to}`;
}

const count = (n: number): string => (n === 1 ? "1 item" : `${n} items`);

/** One line for each unbroken stretch of indices. */
function stretches(length: number, isIn: (index: number) => boolean): string[] {
  const lines: string[] = [];
  for (let end = 0; end < length; end++) {
    const start = end;
    while (end < length && isIn(end)) end++;
    if (end > start) lines.push(`${count(end - start)} at ${start}`);
  }
  return lines.length > 5
    ? [count(Array.from({ length }, (_, i) => i).filter(isIn).length)]
    : lines;
}

/** A removed item has its earlier index; an added or an edited one has its present index. */
function listDifferences(path: string, a: unknown[], b: unknown[], within: unknown[]): Fact[] {
  const isTuple = a.length === b.length && a.every(isPrimitive) && b.every(isPrimitive);
  const partners = isTuple ? [...a.keys()] : align(a, b);
  const kept = new Set(partners.filter((j) => j >= 0));
  const moved = kept.size - inOrder(partners).length;
  const were = (verb: string) => (items: string) => fact("items-changed", { path, verb, items });
  return [
    ...stretches(a.length, (i) => partners[i] === -1).map(were("removed")),
    ...stretches(b.length, (j) => !kept.has(j)).map(were("added")),
    ...(moved > 0 ? [were("moved")(count(moved))] : []),
    ...partners.flatMap((j, i) => (j < 0 ? [] : differences(`${path}[${j}]`, a[i], b[j], within))),
  ];
}

/** One fact for each place where two values differ. */
export function differences(
  path: string,
  before: unknown,
  after: unknown,
  ancestors: unknown[] = [],
): Fact[] {
  if (ancestors.includes(before) || equal(before, after)) return [];
  const [a, b] = [before, after].map((value) =>
    value instanceof Map ? Object.fromEntries(value) : value,
  );
  if (ancestors.length < DEEPEST && !isReference(a) && !isReference(b)) {
    const within = [...ancestors, before];
    if (Array.isArray(a) && Array.isArray(b)) return listDifferences(path, a, b, within);
    if (isRecord(a) && isRecord(b))
      return keysOf(a, b).flatMap((key) => differences(`${path}.${key}`, a[key], b[key], within));
  }
  return [fact("value-changed", { path, ...endsOf(before, after) })];
}
