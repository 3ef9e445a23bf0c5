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

const channel = new MessageChannel();
// Bound now, so that a run that watches for messages does not hear these.
const post = channel.port2.postMessage.bind(channel.port2);
const waiting: (() => void)[] = [];

/** Resolves once the present task's microtasks are over. Unlike a timer, a hidden tab does not delay it. */
export function nextTask(): Promise<void> {
  channel.port1.onmessage = () => {
    waiting.shift()?.();
    // A port that listens keeps Node from exiting.
    if (waiting.length === 0) channel.port1.onmessage = null;
  };
  post(null);
  return new Promise((resolve) => waiting.push(resolve));
}

/** No adapter may hold up the queue for longer, whatever it waits for. */
export const PATIENCE_SECONDS = 30;

/** Waits for an adapter's work, and says whether it ended in that time. */
export function inTime(work: unknown): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const cancel = after(PATIENCE_SECONDS * 1000, () => resolve(false));
    Promise.resolve(work)
      .then(() => resolve(true), reject)
      .finally(cancel);
  });
}
