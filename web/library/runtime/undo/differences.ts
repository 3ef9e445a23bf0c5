/** Words how two snapshots differ. */

import { groupBy } from "es-toolkit";
import { fact } from "../codes.ts";
import { equal, isRecord, keysOf } from "../compare.ts";
import { preview } from "../describe/serialize.ts";
import type { Fact } from "../facts.ts";
import { bounded, clip } from "../report.ts";
import { isReference, REFERENCE } from "./identity.ts";
import { align, movedKeys } from "./match-items.ts";

const SHOWN = 90;
const DEEPEST = 8;
const NAMES = ["name", "title", "label", "text", "description", "id"];
/** Counters and timestamps, which change along with something else. */
const BOOKKEEPING =
  /\._?((next|last)_?\w*id|(id_?)?counter|seq(uence)?|rev(ision)?|version|timestamp|(last_?)?(updated|modified|saved|changed|edited)(_?(at|on))?)$/i;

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

const isUnbroken = (indices: number[]) => indices.at(-1) === (indices[0] ?? 0) + indices.length - 1;

/** Each unbroken stretch of them, unless those are many. */
function stretches(indices: number[]): number[][] {
  const all = Object.values(groupBy([...indices.entries()], ([n, index]) => index - n));
  return all.length > 5 ? [indices] : all.map((one) => one.map(([, index]) => index));
}

/** Where something is: by keys and indices for the model, and by items' names for the person. */
type Place = { path: string; place: string };

function nameOf(item: unknown): string | undefined {
  const names = isRecord(item) ? NAMES.map((key) => item[key] ?? Object(item.data)[key]) : [item];
  const name = names.find((one) => typeof one === "string" && one);
  return name === undefined ? undefined : `“${clip(String(name), 40)}”`;
}

/** A removed item has its earlier index; an added or an edited one has its present index. */
function listDifferences({ path, place }: Place, a: unknown[], b: unknown[], within: unknown[]) {
  const isTuple = a.length === b.length && a.every(isPrimitive) && b.every(isPrimitive);
  const partners = isTuple ? [...a.keys()] : align(a, b);
  const kept = new Set(partners.filter((j) => j >= 0));
  const moved = movedKeys([...b.keys()], partners).size;
  const were = (verb: "added" | "removed", list: unknown[], isIn: (index: number) => boolean) =>
    stretches([...list.keys()].filter(isIn)).map((indices) => {
      const items = count(indices.length) + (isUnbroken(indices) ? ` at ${indices[0]}` : "");
      const all = indices.flatMap((index) => nameOf(list[index]) ?? []);
      const counted =
        indices.length > 1 ? fact("some-items", { count: indices.length }) : fact("one-item");
      const names = all.length > 0 ? bounded(all, 5, 50) : counted;
      return fact(`items-${verb}`, { path, place, verb, items, names });
    });
  const edited = (j: number, i: number): Fact[] => {
    const name = isRecord(a[i]) && nameOf(a[i]);
    const at = { path: `${path}[${j}]`, place: name ? `${place} ${name}` : `${place}[${j}]` };
    return j < 0 ? [] : differences(at, a[i], b[j], within);
  };
  return [
    ...were("removed", a, (i) => partners[i] === -1),
    ...were("added", b, (j) => !kept.has(j)),
    ...(moved > 0 ? [fact("items-changed", { path, verb: "moved", items: count(moved) })] : []),
    ...partners.flatMap(edited),
  ];
}

/** One fact for each place where two values differ. */
export function differences(
  where: string | Place,
  before: unknown,
  after: unknown,
  ancestors: unknown[] = [],
): Fact[] {
  if (ancestors.includes(before) || equal(before, after)) return [];
  const { path, place } = typeof where === "string" ? { path: where, place: where } : where;
  const [a, b] = [before, after].map((it) =>
    it instanceof Map ? Object.fromEntries(it) : it instanceof Set ? [...it] : it,
  );
  if (ancestors.length < DEEPEST && !isReference(a) && !isReference(b)) {
    const within = [...ancestors, before];
    const at = (key: string) => ({ path: `${path}.${key}`, place: `${place}.${key}` });
    if (Array.isArray(a) && Array.isArray(b)) return listDifferences({ path, place }, a, b, within);
    if (isRecord(a) && isRecord(b))
      return keysOf(a, b).flatMap((key) => differences(at(key), a[key], b[key], within));
  }
  const code = BOOKKEEPING.test(path) ? "counter-changed" : "value-changed";
  return [fact(code, { path, place, ...endsOf(before, after) })];
}
