/**
 * Keeps an undo from overwriting a map's key that somebody else has set since. Yjs has such a rule,
 * but takes any value that an undo has once brought back for one that may go.
 */

interface Struct {
  id: { client: number; clock: number };
  length: number;
  deleted: boolean;
  /** The copy that an undo made of it. */
  redone?: Struct["id"] | null;
  parent?: Type;
  parentSub?: string | null;
  content?: { type?: Type };
}

interface Type {
  _item: Struct | null;
  _map: Map<string, Struct>;
}

type Range = { clock: number; len: number };
type Ranges = { clients: Map<number, Range[]> };

export interface StackItem {
  insertions: Ranges;
  deletions: Ranges;
}

export interface Store {
  clients: Map<number, Struct[]>;
}

function indexAt(structs: Struct[], clock: number): number {
  let [low, high] = [0, structs.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((structs[middle] as Struct).id.clock <= clock) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Each struct in `ranges`, with the part of it that they cover. */
function* structsIn(store: Store, ranges: Ranges): Generator<[Struct, Range]> {
  for (const [client, list] of ranges.clients) {
    const structs = store.clients.get(client) ?? [];
    for (const { clock, len } of list) {
      for (let at = indexAt(structs, clock); at < structs.length; at++) {
        const struct = structs[at] as Struct;
        const start = Math.max(clock, struct.id.clock);
        const end = Math.min(clock + len, struct.id.clock + struct.length);
        if (start >= end) break;
        yield [struct, { clock: start, len: end - start }];
      }
    }
  }
}

function latestOf(store: Store, struct: Struct): Struct {
  if (!struct.redone) return struct;
  const structs = store.clients.get(struct.redone.client) ?? [];
  return latestOf(store, structs[indexAt(structs, struct.redone.clock)] as Struct);
}

/** The item without the old values of such keys, and the keys. */
export function sparingKeys(store: Store, item: StackItem): { item: StackItem; keys: string[] } {
  const own = new Set([...structsIn(store, item.insertions)].map(([it]) => latestOf(store, it)));
  const clients = new Map<number, Range[]>();
  const keys = new Set<string>();
  for (const [{ id, parent, parentSub: key }, range] of structsIn(store, item.deletions)) {
    const type = parent?._item ? latestOf(store, parent._item).content?.type : parent;
    const present = typeof key === "string" ? type?._map.get(key) : undefined;
    if (present && !present.deleted && !own.has(present)) keys.add(key as string);
    else clients.get(id.client)?.push(range) ?? clients.set(id.client, [range]);
  }
  return { item: { ...item, deletions: { clients } }, keys: [...keys] };
}
