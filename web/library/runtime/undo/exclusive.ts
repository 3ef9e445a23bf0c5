/**
 * Makes a step's change in another state of an exclusive object, as when an earlier step is taken
 * out from under it. The change always wins. A list without ids, such as an expression, is one value.
 */

import { pickBy } from "es-toolkit";
import { isAsset } from "../blobs.ts";
import { equal, type Fields, isRecord, keysOf } from "../compare.ts";
import { idOf, inOrder } from "./match-items.ts";

const isFields = (part: unknown): part is Fields => isRecord(part) && !isAsset(part);
const isKeyed = (part: unknown): part is Fields[] =>
  Array.isArray(part) && part.every((item) => idOf(item) !== undefined);
/** An id can be taken again by something else, which then has another name. */
const keyOf = ({ id, name }: Fields): string => `${id}\n${name}`;

function inList(from: Fields[], to: Fields[], present: Fields[]): Fields[] {
  const byKey = (list: Fields[]) => new Map(list.map((item) => [keyOf(item), item]));
  const [was, wanted, is] = [byKey(from), byKey(to), byKey(present)];
  const order = [...was.keys()];
  const unmoved = new Set(
    inOrder(to.map((item) => order.indexOf(keyOf(item)))).map((at) => to[at]),
  );
  const edited = (key: string) => replayed(was.get(key), wanted.get(key), is.get(key)) as Fields;
  const stays = (key: string): boolean => !was.has(key) || unmoved.has(wanted.get(key));
  const result = [...is.keys()].filter(stays).map(edited);
  let place = 0;
  for (const [key, item] of wanted) {
    const at = result.findIndex(({ id }) => id === item.id);
    if (at >= 0) place = at + 1;
    // What the change only edits or moves does not come back for that.
    else if (is.has(key) || !was.has(key)) result.splice(place++, 0, edited(key));
  }
  return result;
}

export function replayed(from: unknown, to: unknown, present: unknown): unknown {
  if (equal(from, to)) return present;
  if (equal(from, present)) return to;
  const [fromList, presentList] = [from ?? [], present ?? []];
  if (isKeyed(to) && isKeyed(fromList) && isKeyed(presentList))
    return inList(fromList, to, presentList);
  const was = from ?? {};
  if (!isFields(to) || !isFields(was)) return to;
  // The step that is gone may have made a container that this one only added to.
  const is = present ?? pickBy(was, (part) => typeof part !== "object");
  if (!isFields(is)) return to;
  const fields = keysOf(is, to).map((key) => [key, replayed(was[key], to[key], is[key])]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
