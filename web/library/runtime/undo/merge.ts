/** Makes the change from one snapshot to another in a third, which has had edits of its own. */

import { isAsset } from "../blobs.ts";
import { equal, isRecord, partsOf } from "../compare.ts";
import { fromTo, isPrimitive } from "./differences.ts";
import { isReference, originOf, origins } from "./identity.ts";
import { align, idOf, likeness, movedKeys, weave } from "./match-items.ts";

export interface Merged {
  value: unknown;
  /** Each place that both changed, with what is there now and what the change would put there. */
  conflicts: string[];
}

/** One place in each of the three snapshots. */
export type Three<T = unknown> = [from: T, to: T, present: T];
/** What a container holds, in order. The members of two sides are the same if their slots are. */
type Members = Map<unknown, { key: unknown; value: unknown }>;

function blankFor(part: unknown): object | undefined {
  if (Array.isArray(part)) return [];
  if (part instanceof Map) return new Map();
  if (part instanceof Set) return new Set();
  return isRecord(part) && !isReference(part) && !isAsset(part) ? {} : undefined;
}

function byOrigin(root: unknown): Map<unknown, object> {
  const parts = originOf(root) ? [...partsOf(root, blankFor)] : [];
  return new Map(
    parts.filter((it) => originOf(it) && blankFor(it)).map((it) => [originOf(it), it]),
  );
}

/** The copies of a Map's key differ from snapshot to snapshot. */
function fieldsOf(part: object): Members {
  const entries = part instanceof Map ? [...part] : Object.entries(part);
  return new Map(entries.map(([key, value]) => [originOf(key) ?? key, { key, value }]));
}

/** Coordinates, or a row of cells: a value belongs to its place, unless the change only sorted. */
function isTuple(lists: Three<unknown[]>): boolean {
  const [from, to] = lists;
  const fits = (list: unknown[]) => list.length === from.length && list.every(isPrimitive);
  return lists.every(fits) && !equal(from.toSorted(), to.toSorted());
}

/** An item's slot is its index in `from`, or else one of its own. */
function itemsOf(lists: Three<unknown[]>): Three<Members> {
  const isFixed = isTuple(lists);
  const [from, to, present] = lists.map((list) => {
    const partners = isFixed || list === lists[0] ? [...list.keys()] : align(lists[0], list);
    const slots = new Map(partners.map((index, slot) => [index, slot]));
    return new Map(list.map((value, key) => [slots.get(key) ?? {}, { key, value }]));
  }) as Three<Members>;
  // What the person has already put back does not come twice.
  const added = new Set([...present].filter(([slot]) => !from.has(slot)).map(([, it]) => it));
  const isAgain = (a: unknown, b: unknown): boolean =>
    (originOf(a) ?? a) === (originOf(b) ?? b) || equal(idOf(a) ?? a, idOf(b) ?? b);
  for (const [slot, { value }] of to) {
    const again = !from.has(slot) && [...added].find((it) => isAgain(value, it.value));
    if (again && added.delete(again)) to.delete(slot);
  }
  return [from, to, present];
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

    const isList = Array.isArray(result) || result instanceof Set;
    const sides = isList
      ? itemsOf(three.map((list) => [...(list as unknown[])]) as Three<unknown[]>)
      : (three.map(fieldsOf) as Three<Members>);
    const member = { enumerable: true, writable: true, configurable: true };
    for (const slot of this.order(sides, isList && path)) {
      const [was, wanted, is] = sides.map((side) => side.get(slot));
      const values: Three = [was?.value, wanted?.value, is?.value];
      const key = (is ?? wanted)?.key;
      const isStranger =
        isList && isRecord(values[0]) && !idOf(values[0]) && likeness(values[0], values[1]) < 0.5;
      const at = isList ? `${path}[${key}]` : `${path}.${String(key)}`;
      const value = this.place(values, at, isStranger);
      // `undefined` is a value only where the side that decides holds just that.
      const deciding = !was === !wanted ? is : wanted;
      if (value === undefined && !(deciding && deciding.value === undefined)) continue;
      if (Array.isArray(result)) result.push(value);
      else if (result instanceof Set) result.add(value);
      else if (result instanceof Map) result.set(key, value);
      else Object.defineProperty(result, key as string, { ...member, value });
    }
    return result;
  }

  /** Two new orders are a conflict only in a list, which then has a `path`. */
  private order(sides: Three<Members>, path: string | false): unknown[] {
    const [from, to, present] = sides.map((side) => [...side.keys()]) as Three<unknown[]>;
    const moved = movedKeys(from, to);
    const isContested = moved.size > 0 && [from, to].every((it) => movedKeys(it, present).size > 0);
    if (path && isContested && !this.conflict(`${path}: the order of its items`)) moved.clear();
    return weave(present, to, moved);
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
