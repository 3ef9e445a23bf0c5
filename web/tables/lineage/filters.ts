/** Keeps a filter so that it can be applied to the corrected table, also after a reload. */

import { nanoid } from "nanoid";
import { sourceOf } from "../../library/runtime/execution/instrument.ts";
import type { Table } from "../columns/table.ts";
import { footprintsOf } from "../geometry/footprints.ts";
import type { Row } from "../row-view.ts";
import { listed } from "../wording.ts";
import type { KeptRows } from "./lineage.ts";
import { predicateOf } from "./predicate.ts";

export type Keep = (row: Row, index: number) => unknown;

/** FNV-1a, over the cells of those columns. */
function digestOf({ columns, places, length }: Table, names: string[]): string {
  let hash = 0x811c9dc5;
  const add = (word: number): void => {
    hash = Math.imul(hash ^ word, 0x01000193);
    hash ^= hash >>> 15;
  };
  const addAll = ({ buffer, byteOffset, byteLength }: Float64Array | Uint32Array): void => {
    for (const word of new Uint32Array(buffer, byteOffset, byteLength / 4)) add(word);
  };
  for (const name of names) {
    const column = columns.find((one) => one.name === name);
    if (column?.type === "text") {
      addAll(column.ends);
      for (let at = 0; at < column.text.length; at++) add(column.text.charCodeAt(at));
    } else if (column) addAll(column.values);
    else if (name === "geometry" && places) {
      const { left, top } = footprintsOf(places);
      for (const edge of [left, top]) addAll(Float64Array.from(edge));
    }
  }
  return `${length}:${hash >>> 0}`;
}

/** `keep` chose `rows` of `table`, and read those columns to do so. */
export function storedTest(keep: Keep, table: Table, rows: Uint32Array, read: Set<string>) {
  const source = sourceOf(keep);
  if (predicateOf(source)) return source;
  const kept = { asset: nanoid(), blob: new Blob([rows as Uint32Array<ArrayBuffer>]) };
  return { rows: kept, read: [...read], digest: digestOf(table, [...read]) };
}

/** Throws if the rows that the filter would keep of this table cannot be known. */
export async function keepFor(test: string | KeptRows, table: Table): Promise<Keep> {
  if (typeof test === "string") {
    const predicate = predicateOf(test);
    if (predicate) return predicate;
    throw new Error("Its filter cannot be read.");
  }
  if (digestOf(table, test.read) !== test.digest)
    throw new Error(`Its filter went by the old ${listed(test.read) || "rows"}.`);
  const rows = new Set(new Uint32Array(await test.rows.blob.arrayBuffer()));
  return (_, index) => rows.has(index);
}
