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

/** An asset's Blob is left out, since its id already says what it holds. */
function blobsIn(root: unknown): Set<Blob> {
  const blobs = new Set<Blob>();
  const seen = new Set([root]);
  for (const value of seen) {
    if (value instanceof Blob) blobs.add(value);
    else if (typeof value === "object" && value && !ArrayBuffer.isView(value) && !isAsset(value)) {
      const isCollection = value instanceof Map || value instanceof Set;
      for (const inner of isCollection ? value : Object.values(value)) {
        if (typeof inner === "object") seen.add(inner);
      }
    }
  }
  return blobs;
}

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

/** Finds the Blobs of `after` that only repeat one of `before`, as `structuredClone` makes them. */
export async function findCopies(before: unknown, after: unknown): Promise<void> {
  const known = blobsIn(before);
  if (known.size === 0) return;
  const fresh = [...blobsIn(after)].filter((blob) => !known.delete(blob));
  for (const blob of fresh) {
    for (const candidate of known) {
      // A file that has changed on the disk cannot be read, and then counts as another.
      if (!(await sameBytes(candidate, blob).catch(() => false))) continue;
      originals.set(blob, originalOf(candidate));
      known.delete(candidate);
      break;
    }
  }
}
