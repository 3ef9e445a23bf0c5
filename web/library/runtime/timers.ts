/** Timers that run code cannot clear: unlike those of `setTimeout`, they have no id to guess. */

const timeout = AbortSignal.timeout.bind(AbortSignal);
const LONGEST_MS = 2 ** 31 - 1;

/** Calls `callback` after `ms`, unless the returned function is called first. */
export function after(ms: number, callback: () => void): () => void {
  const signal = timeout(Math.min(Math.ceil(ms), LONGEST_MS));
  // Not `addEventListener`, which a run watches for listeners of its own.
  signal.onabort = () => callback();
  return () => {
    signal.onabort = null;
  };
}
