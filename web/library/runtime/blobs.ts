/** Whether two Blobs hold the same. Their bytes cannot be read at once, so that is done ahead. */

import type { Asset } from "./adapter.ts";

const PIECE_BYTES = 1 << 22;

/** For a copy, the Blob that was found to hold the same bytes. */
const originals = new WeakMap<Blob, Blob>();
const originalOf = (blob: Blob): Blob => originals.get(blob) ?? blob;

export const isAsset = (value: object): value is Asset =>
  typeof (value as Asset).asset === "string" && (value as Asset).blob instanceof Blob;

/** False for two that hold the same, until `findCopies` has seen them. */
export const sameBlob = (a: Blob, b: unknown): boolean =>
  b instanceof Blob && originalOf(a) === originalOf(b);

async function sameBytes(a: Blob, b: Blob): Promise<boolean> {
  if (a.size !== b.size || a.type !== b.type || (a as File).name !== (b as File).name) return false;
  for (let at = 0; at < a.size; at += PIECE_BYTES) {
    const read = async (blob: Blob) =>
      new Uint8Array(await blob.slice(at, at + PIECE_BYTES).arrayBuffer());
    const [left, right] = await Promise.all([read(a), read(b)]);
    if (left.some((byte, index) => byte !== right[index])) return false;
  }
  return true;
}

/** Finds the Blobs that only repeat a `known` one, as `structuredClone` makes them. */
export async function findCopies(known: Set<Blob>, blobs: Blob[]): Promise<void> {
  for (const blob of blobs.filter((it) => !known.delete(it))) {
    for (const candidate of known) {
      // A file that has changed on the disk cannot be read, and then counts as another.
      if (!(await sameBytes(candidate, blob).catch(() => false))) continue;
      originals.set(blob, originalOf(candidate));
      known.delete(candidate);
      break;
    }
  }
}
