/** Finds which items of one list are which items of another. */

import { equal, isRecord, keysOf } from "../compare.ts";
import { originOf } from "./identity.ts";

/** How far from its expected place an edited item is looked for. */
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
  try {
    return JSON.stringify([item], (_, part) =>
      part instanceof Map || part instanceof Set ? [...part] : part,
    );
  } catch {
    return undefined;
  }
}

/** The indices of `partners` that keep their order: a longest rising run among them. */
export function inOrder(partners: number[]): number[] {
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

class Alignment {
  readonly partners: number[];
  private readonly taken = new Set<number>();

  constructor(
    private readonly a: unknown[],
    private readonly b: unknown[],
  ) {
    this.partners = Array.from(a, () => -1);
  }

  byKey(keyOf: (item: unknown) => unknown): void {
    const waiting = new Map<unknown, number[]>();
    for (const j of this.freeInB().reverse()) {
      const key = keyOf(this.b[j]);
      if (key !== undefined) waiting.get(key)?.push(j) ?? waiting.set(key, [j]);
    }
    if (waiting.size === 0) return;
    for (const i of this.freeInA()) this.pair(i, waiting.get(keyOf(this.a[i]))?.pop());
  }

  /** Of equal items, those that have kept their place belong together. */
  byPlace(): void {
    const { a, b } = this;
    const holds = (i: number, j: number): boolean =>
      this.partners[i] === j || (i in a && j in b && equal(a[i], b[j]) && this.pair(i, j));
    let start = 0;
    while (start < a.length && (holds(start, start) || a.length === b.length)) start++;
    for (let i = a.length - 1, j = b.length - 1; i >= start && j >= start && holds(i, j); i--) j--;
  }

  /** Pairs what lies between the same neighbours, where each list has as many items there. */
  byGap(least: number): void {
    const { a, b, partners } = this;
    const ends = inOrder(partners).map((i) => [i, partners[i] as number] as const);
    let [fromA, fromB] = [0, 0];
    for (const [toA, toB] of [...ends, [a.length, b.length]]) {
      const [left, right] = [this.freeInA(fromA, toA), this.freeInB(fromB, toB)];
      const isAlike = (i: number, n: number) => likeness(a[i], b[right[n] as number]) >= least;
      if (left.length === right.length && left.every(isAlike))
        for (const [n, i] of left.entries()) this.pair(i, right[n]);
      [fromA, fromB] = [toA + 1, toB + 1];
    }
  }

  byLikeness(): void {
    const [left, right] = [this.freeInA(), this.freeInB()];
    const scoreOf = (i: number, j: number | undefined): number =>
      j === undefined || !this.mayPair(i, j) ? 0 : likeness(this.a[i], this.b[j]);
    let expected = 0;
    for (const [n, i] of left.entries()) {
      let [best, most] = [-1, 0.49];
      for (let step = 0; step <= 2 * REACH; step++) {
        const at = expected + (step % 2 ? (step + 1) / 2 : -step / 2);
        const score = scoreOf(i, right[at]);
        if (score > most) [best, most] = [at, score];
      }
      const hasBetter = (rival: number): boolean => scoreOf(rival, right[best]) > most;
      if (best < 0 || left.slice(n + 1, n + REACH).some(hasBetter)) continue;
      this.pair(i, right[best]);
      expected = best + 1;
    }
  }

  freeInA(from = 0, to = this.a.length): number[] {
    const free: number[] = [];
    for (let i = from; i < to; i++) if (this.partners[i] === -1) free.push(i);
    return free;
  }

  freeInB(from = 0, to = this.b.length): number[] {
    const free: number[] = [];
    for (let j = from; j < to; j++) if (!this.taken.has(j)) free.push(j);
    return free;
  }

  private mayPair(i: number, j: number): boolean {
    return this.partners[i] === -1 && !this.taken.has(j) && idOf(this.a[i]) === idOf(this.b[j]);
  }

  private pair(i: number, j: number | undefined): boolean {
    if (j === undefined) return false;
    const isSameObject = originOf(this.a[i]) && originOf(this.a[i]) === originOf(this.b[j]);
    if (!this.mayPair(i, j) && (!isSameObject || this.taken.has(j))) return false;
    this.partners[i] = j;
    this.taken.add(j);
    return true;
  }
}

/** For each item of `a`, its index in `b`, edited or not, or -1. The surest signs go first. */
export function align(a: unknown[], b: unknown[]): number[] {
  const alignment = new Alignment(a, b);
  const passes = [
    () => alignment.byKey(originOf),
    () => alignment.byKey(idOf),
    () => alignment.byPlace(),
    () => alignment.byKey(contentKey),
    () => alignment.byGap(0.5),
    () => alignment.byLikeness(),
    () => alignment.byGap(0),
  ];
  for (const pass of passes) {
    if (alignment.freeInA().length === 0 || alignment.freeInB().length === 0) break;
    pass();
  }
  return alignment.partners;
}
