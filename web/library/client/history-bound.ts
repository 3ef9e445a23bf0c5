/** Lets the oldest steps go when a history has grown too large. Plain data, no I/O. */

import { isAsset } from "../runtime/blobs.ts";
import { isRecord } from "../runtime/compare.ts";
import type { State } from "../runtime/scope.ts";
import { type History, type HistoryStep, indexOf, isUndone } from "./history.ts";

export const BOUNDS = { steps: 500, bytes: 512 * 2 ** 20, leastSteps: 20 };
/** More goes than must, so that the person is not told of it again at each step. */
const SLACK = 0.9;
const SAMPLES = 64;
const MOST_UNDONE = 2000;

interface Weight {
  bytes: number;
  assets: Map<string, number>;
}

const weights = new WeakMap<State, Weight>();
/** What states share counts for the first of them. */
const weighed = new WeakSet<object>();

/** An estimate: a long list is judged by a sample. */
function bytesOf(part: unknown, assets: Weight["assets"]): number {
  if (typeof part === "string") return 16 + part.length;
  if (typeof part !== "object" || part === null || weighed.has(part)) return 8;
  if (isAsset(part)) {
    assets.set(part.asset, part.blob.size);
    return 8;
  }
  weighed.add(part);
  if (part instanceof Blob) return part.size;
  if (part instanceof ArrayBuffer || ArrayBuffer.isView(part)) return part.byteLength;
  const isCollection = part instanceof Map || part instanceof Set;
  const fields = isRecord(part) ? Object.values(part) : isCollection ? [...part.values()] : [];
  const items = Array.isArray(part) ? part : fields;
  const stride = Math.ceil(items.length / SAMPLES);
  let bytes = 32;
  for (let at = 0; at < items.length; at += stride) bytes += stride * bytesOf(items[at], assets);
  return bytes;
}

function weightOf(state: State): Weight {
  const assets = new Map<string, number>();
  const weight = weights.get(state) ?? { bytes: bytesOf(state, assets), assets };
  weights.set(state, weight);
  return weight;
}

/** A file that is open costs the history nothing. */
function sizeOf(history: History): number {
  const counted = new Set(weightOf(history.steps[history.position - 1]?.after ?? {}).assets.keys());
  let size = 0;
  for (const { before, after } of indexOf(history).all.values()) {
    for (const { bytes, assets } of [weightOf(before), weightOf(after)]) {
      size += bytes;
      for (const [id, length] of assets) {
        if (!counted.has(id)) size += length;
        counted.add(id);
      }
    }
  }
  return size;
}

function withoutOldest(history: History): History {
  const { steps, position, branches = [], dropped = 0, undone = [] } = history;
  const roots = branches.flatMap(({ from, steps }) => (from === null && steps[0]) || []);
  const [oldest] = [...roots, ...steps.slice(0, position > 1 ? 1 : 0)].sort((a, b) => a.at - b.at);
  if (!oldest) return history;
  const isApplied = oldest === steps[0];
  // The next step of a branch takes over its change, or redoing the branch would leave that out.
  const inheriting = (step: HistoryStep, at: number): HistoryStep =>
    at === 0 && !isApplied ? { ...step, before: oldest.before } : step;
  return {
    steps: steps.slice(isApplied ? 1 : 0),
    position: position - Number(isApplied),
    branches: branches.flatMap((branch) => {
      if (branch.from !== oldest.id && branch.steps[0] !== oldest) return branch;
      const rest = branch.steps.filter((step) => step !== oldest).map(inheriting);
      return rest.length > 0 ? { from: null, steps: rest } : [];
    }),
    dropped: dropped + 1,
    undone: isUndone(history, oldest.id) ? [...undone, oldest.id].slice(-MOST_UNDONE) : undone,
  };
}

export function withinBounds(history: History, { steps, bytes, leastSteps } = BOUNDS): History {
  const exceeds = (kept: History, share: number): boolean => {
    const { size } = indexOf(kept).all;
    return size > steps * share || (size > leastSteps && sizeOf(kept) > bytes * share);
  };
  let kept = history;
  for (let share = 1; exceeds(kept, share); share = SLACK) {
    const next = withoutOldest(kept);
    if (next === kept) break;
    kept = next;
  }
  return kept;
}
