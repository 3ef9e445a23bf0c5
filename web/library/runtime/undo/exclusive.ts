/**
 * Makes a step's change in another state of an exclusive object, as when an earlier step is taken
 * out from under it. The change always wins. A list without ids, such as an expression, is one value.
 */

import { differenceBy, pickBy } from "es-toolkit";
import { isAsset } from "../blobs.ts";
import { equal, type Fields, isRecord, keysOf } from "../compare.ts";
import { idOf, movedKeys, weave } from "./match-items.ts";

const isFields = (part: unknown): part is Fields => isRecord(part) && !isAsset(part);
const isKeyed = (part: unknown): part is Fields[] =>
  Array.isArray(part) && part.every((item) => idOf(item) !== undefined);
/** An id can be taken again by something else, which then has another name. */
const keyOf = ({ id, name }: Fields): string => `${id}\n${name}`;

function inList(from: Fields[], to: Fields[], present: Fields[]): Fields[] {
  const byKey = (list: Fields[]) => new Map(list.map((item) => [keyOf(item), item]));
  const [was, wanted, is] = [byKey(from), byKey(to), byKey(present)];
  const staying = present.filter((item) => !was.has(keyOf(item)) || wanted.has(keyOf(item)));
  // What the change only edits or moves does not come back for that.
  const added = differenceBy(
    to.filter((item) => !was.has(keyOf(item))),
    staying,
    idOf,
  );
  const kept = byKey([...staying, ...added]);
  const order = [...wanted.keys()].filter((key) => kept.has(key));
  return weave(staying.map(keyOf), order, movedKeys([...was.keys()], order)).map(
    (key) => replayed(was.get(key), wanted.get(key), is.get(key)) as Fields,
  );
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
