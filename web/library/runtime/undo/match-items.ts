/** Finds which items of one list are which items of another. */

import { attempt } from "es-toolkit";
import { equal, isRecord, keysOf } from "../compare.ts";
import { originOf } from "./identity.ts";

/** Among how many unmatched items an edited one is looked for. */
const REACH = 20;

export function idOf(item: unknown): unknown {
  const id = isRecord(item) ? item.id : undefined;
  return typeof id === "string" || typeof id === "number" ? id : undefined;
}

/** The share of their fields in which two objects agree. */
export function likeness(a: unknown, b: unknown): number {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return 0;
  const keys = keysOf(a, b);
  const agreed = keys.filter((key) => equal(Reflect.get(a, key), Reflect.get(b, key)));
  return agreed.length / (keys.length || 1);
}

function contentKey(item: unknown): string | undefined {
  const listed = (_: string, part: unknown) =>
    part instanceof Map || part instanceof Set ? [...part] : part;
  return attempt(() => JSON.stringify([item], listed))[1] ?? undefined;
}

/** The indices of `partners` that keep their order: a longest rising run among them. */
function inOrder(partners: number[]): number[] {
  const ends: number[] = [];
  const previous: number[] = [];
  partners.forEach((partner, index) => {
    if (partner < 0) return;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((partners[ends[middle] as number] as number) < partner) low = middle + 1;
      else high = middle;
    }
    previous[index] = ends[low - 1] ?? -1;
    ends[low] = index;
  });
  const run: number[] = [];
  for (let at = ends.at(-1) ?? -1; at >= 0; at = previous[at] as number) run.push(at);
  return run.reverse();
}

/** The fewest keys that have to move for those in both lists to stand as in `to`. */
export function movedKeys<Key>(from: Key[], to: Key[]): Set<Key> {
  const places = new Map(from.map((key, index) => [key, index]));
  const unmoved = new Set(inOrder(to.map((key) => places.get(key) ?? -1)));
  return new Set(to.filter((key, index) => places.has(key) && !unmoved.has(index)));
}

/** `present` without the `moved` keys, and with each that it then lacks after its forerunner in `to`. */
export function weave<Key>(present: Key[], to: Key[], moved: Set<Key>): Key[] {
  const followers = new Map(present.flatMap((key) => (moved.has(key) ? [] : [[key, [key]]])));
  const first: Key[] = [];
  let last = first;
  for (const key of to) {
    if (!followers.has(key)) last.push(key);
    last = followers.get(key) ?? last;
  }
  return [first, ...followers.values()].flat();
}

/** For each item of `a`, its index in `b`, edited or not, or -1. The surest signs go first. */
export function align(a: unknown[], b: unknown[]): number[] {
  const partners = Array.from(a, () => -1);
  const free = new Set(b.keys());
  const unpaired = () => (free.size > 0 ? [...a.keys()].filter((i) => partners[i] === -1) : []);
  const pair = (i: number, j = -1): void => {
    if (partners[i] === -1 && free.delete(j)) partners[i] = j;
  };
  const byKey = (keyOf: (item: unknown) => unknown): void => {
    const waiting = new Map<unknown, number[]>();
    for (const j of [...free].reverse()) {
      const key = keyOf(b[j]);
      if (!waiting.get(key)?.push(j)) waiting.set(key, [j]);
    }
    waiting.delete(undefined);
    for (const i of unpaired()) pair(i, waiting.get(keyOf(a[i]))?.pop());
  };
  byKey(originOf);
  byKey(idOf);
  // Of equal items, those that have kept their place from either end belong together.
  const shift = b.length - a.length;
  for (let i = 0; i < a.length && (equal(a[i], b[i]) || shift === 0); i++)
    if (equal(a[i], b[i])) pair(i, i);
  for (let i = a.length - 1; i >= 0 && equal(a[i], b[i + shift]); i--) pair(i, i + shift);
  byKey(contentKey);

  const [left, right] = [unpaired(), [...free]].map((indices, side) =>
    indices.filter((index) => idOf((side ? b : a)[index]) === undefined),
  ) as [number[], number[]];
  const alike = left.flatMap((i, n) =>
    right.slice(Math.max(0, n - REACH), n + REACH).flatMap((j) => {
      const score = likeness(a[i], b[j]);
      return score < 0.5 ? [] : { i, j, score, distance: Math.abs(i - j) };
    }),
  );
  alike.sort((x, y) => y.score - x.score || x.distance - y.distance);
  for (const { i, j } of alike) pair(i, j);
  // What is left has been rewritten, if it follows the same neighbour.
  for (const i of left) {
    const j = (partners[i - 1] ?? -1) + 1;
    if ((i === 0 || j > 0) && idOf(b[j]) === undefined) pair(i, j);
  }
  return partners;
}
