/** Makes the change from one snapshot to another in a third, which has had edits of its own. */

import { isAsset } from "../blobs.ts";
import { equal, isRecord, partsOf } from "../compare.ts";
import { fromTo, isPrimitive } from "./differences.ts";
import { isReference, originOf, origins } from "./identity.ts";
import { align, idOf, inOrder, likeness } from "./match-items.ts";

export interface Merged {
  value: unknown;
  /** Each place that both changed, with what is there now and what the change would put there. */
  conflicts: string[];
}

/** One place in each of the three snapshots. */
export type Three<T = unknown> = [from: T, to: T, present: T];
type Item = { value: unknown };

function blankFor(part: unknown): object | undefined {
  if (Array.isArray(part)) return [];
  if (part instanceof Map) return new Map();
  if (part instanceof Set) return new Set();
  return isRecord(part) && !isReference(part) && !isAsset(part) ? {} : undefined;
}

const entriesOf = (part: object): Map<unknown, unknown> =>
  part instanceof Map ? part : new Map(Object.entries(part));

function byOrigin(root: unknown): Map<unknown, object> {
  const parts = originOf(root) ? [...partsOf(root, blankFor)] : [];
  return new Map(
    parts.filter((it) => originOf(it) && blankFor(it)).map((it) => [originOf(it), it]),
  );
}

/** `main`, with each item that only `other` has placed after the one that it follows there. */
function weave(main: Item[], other: Item[]): Item[] {
  const followers = new Map<Item | undefined, Item[]>([undefined, ...main].map((it) => [it, []]));
  let anchor: Item | undefined;
  for (const item of other) {
    if (followers.has(item)) anchor = item;
    else followers.get(anchor)?.push(item);
  }
  return [...followers].flatMap(([item, rest]) => (item ? [item, ...rest] : rest));
}

const isReordered = (partners: number[]): boolean =>
  inOrder(partners).length < partners.filter((index) => index >= 0).length;

/** Coordinates, or a row of cells: a value belongs to its place, unless the change only sorted. */
function isTuple(lists: Three<unknown[]>): boolean {
  const [from, to] = lists;
  const fits = (list: unknown[]) => list.length === from.length && list.every(isPrimitive);
  return lists.every(fits) && !equal(from.toSorted(), to.toSorted());
}

class Merge {
  readonly conflicts: string[] = [];
  private readonly sides: Three<Map<unknown, object>>;
  private readonly merged = new Map<unknown, object>();
  private readonly carried = new Map<unknown, object>();

  constructor(
    roots: Three,
    private readonly overwrite: boolean,
  ) {
    this.sides = roots.map(byOrigin) as Three<Map<unknown, object>>;
  }

  /** With `whole`, the three are different things unless they are equal. */
  place(three: Three, path: string, whole = false): unknown {
    const [from, to, present] = three;
    const [was, wanted, is] = three.map(originOf);
    const [inFrom, inTo, inPresent] = this.sides;
    // An object that lives on elsewhere is merged there. Here it is only pointed at.
    const isOnlyEdited = was && was === wanted && (inPresent.has(was) || inFrom.has(is));
    if (isOnlyEdited || equal(from, to)) return this.carry(present, path);
    if ((was && was === is && inTo.has(was)) || equal(from, present)) return this.carry(to, path);
    if (equal(to, present)) return this.carry(present, path);
    const kinds = new Set(three.map((part) => blankFor(part)?.constructor));
    const isOneThing = new Set(three.map(idOf)).size === 1 && !inTo.has(was) && !inFrom.has(wanted);
    const isReplaced = was && was === wanted;
    if (!whole && kinds.size === 1 && !kinds.has(undefined) && (isOneThing || isReplaced))
      return this.contents(three as Three<object>, path, this.merged);
    // The person has removed what the change edits, so there is nothing of theirs to lose.
    if (present === undefined && blankFor(from) && blankFor(to)) return undefined;
    return this.carry(this.conflict(`${path}: ${fromTo(present, to)}`) ? to : present, path);
  }

  /** Says whether the change wins. */
  private conflict(line: string): boolean {
    this.conflicts.push(line);
    return this.overwrite;
  }

  /** A part as it is, but for the app's objects in it, each of which is merged wherever it was. */
  private carry(part: unknown, path: string): unknown {
    const origin = originOf(part);
    if (!origin || !blankFor(part)) return part;
    const [from, to, present] = this.sides.map((side) => side.get(origin));
    const only = present ?? (part as object);
    return from && to && present
      ? this.contents([from, to, present], path, this.merged)
      : this.contents([only, only, only], path, this.carried);
  }

  private contents(three: Three<object>, path: string, made: Map<unknown, object>): object {
    const present = three[2];
    const known = made.get(present);
    if (known) return known;
    const result = blankFor(present) as object;
    made.set(present, result);
    const origin = originOf(present);
    if (origin) origins.set(result, origin);

    if (Array.isArray(result) || result instanceof Set) {
      const lists = three.map((list) => [...(list as unknown[])]) as Three<unknown[]>;
      for (const value of this.list(lists, path))
        Array.isArray(result) ? result.push(value) : result.add(value);
    } else {
      const member = { enumerable: true, writable: true, configurable: true };
      for (const [key, value] of this.fields(three, path)) {
        if (result instanceof Map) result.set(key, value);
        else Object.defineProperty(result, key as string, { ...member, value });
      }
    }
    return result;
  }

  private *fields(three: Three<object>, path: string): Generator<[unknown, unknown]> {
    const keys = new Map<unknown, unknown>();
    // The copies of a Map's key differ from snapshot to snapshot.
    const keyed = ([key, value]: [unknown, unknown]): [unknown, unknown] => {
      keys.set(originOf(key) ?? key, key);
      return [originOf(key) ?? key, value];
    };
    const maps = three.map((part) => new Map([...entriesOf(part)].map(keyed)));
    const [from, to, present] = maps as Three<Map<unknown, unknown>>;
    const keepsKeys = equal([...from.keys()], [...to.keys()]);
    for (const key of new Set([...(keepsKeys ? [] : to.keys()), ...present.keys()])) {
      const values = maps.map((map) => map.get(key)) as Three;
      const value = this.place(values, `${path}.${String(key)}`);
      const deciding = from.has(key) === to.has(key) ? present : to;
      if (value !== undefined || (deciding.has(key) && deciding.get(key) === undefined))
        yield [keys.get(key), value];
    }
  }

  private list(lists: Three<unknown[]>, path: string): unknown[] {
    const [from, to, present] = lists;
    if (isTuple(lists))
      return from.map((item, i) => this.place([item, to[i], present[i]], `${path}[${i}]`));
    const [inTo, inPresent] = [align(from, to), align(from, present)];
    // By index: the item of the result, or null for one that goes.
    const [ofTo, ofPresent] = [new Map<number, Item | null>(), new Map<number, Item | null>()];
    for (const [i, item] of from.entries()) {
      const [j, k] = [inTo[i] as number, inPresent[i] as number];
      let kept: Item | null = null;
      if (j >= 0 && k >= 0) {
        const isStranger = isRecord(item) && !idOf(item) && likeness(item, to[j]) < 0.5;
        kept = { value: this.place([item, to[j], present[k]], `${path}[${k}]`, isStranger) };
      } else if (k >= 0 && !equal(item, present[k]) && !this.sides[1].has(originOf(item))) {
        if (!this.conflict(`${path}[${k}]: ${fromTo(present[k], undefined)}`)) continue;
      }
      ofTo.set(j, kept);
      ofPresent.set(k, kept);
    }

    // What the person has already put back does not come twice.
    const added = new Set([...present.keys()].filter((k) => !ofPresent.has(k)));
    const isAgain = (a: unknown, b: unknown): boolean =>
      (originOf(a) ?? a) === (originOf(b) ?? b) || equal(idOf(a) ?? a, idOf(b) ?? b);
    for (const j of to.keys()) {
      const again = ofTo.has(j) ? undefined : [...added].find((k) => isAgain(to[j], present[k]));
      if (again !== undefined && added.delete(again)) ofTo.set(j, null);
    }

    const items = (list: unknown[], known: Map<number, Item | null>): Item[] =>
      list.flatMap((part, index) =>
        known.has(index)
          ? (known.get(index) ?? [])
          : { value: this.carry(part, `${path}[${index}]`) },
      );
    const [wanted, now] = [items(to, ofTo), items(present, ofPresent)];
    const order = (list: Item[], other: Set<Item>) => list.filter((item) => other.has(item));
    const [theirs, ours] = [order(now, new Set(wanted)), order(wanted, new Set(now))];
    const reorders =
      isReordered(inTo) &&
      theirs.some((item, index) => item !== ours[index]) &&
      (!isReordered(inPresent) || this.conflict(`${path}: the order of its items`));
    return (reorders ? weave(wanted, now) : weave(now, wanted)).map(({ value }) => value);
  }
}

/** Where both changed one place, `present` wins unless `overwrite` is set. It is left untouched. */
export function merge(name: string, three: Three, overwrite = false): Merged {
  const [from, to, present] = three;
  if (equal(from, to)) return { value: present, conflicts: [] };
  if (equal(from, present)) return { value: to, conflicts: [] };
  const merging = new Merge(three, overwrite);
  return { value: merging.place(three, name), conflicts: merging.conflicts };
}
