/** How a long export tells its progress, and learns that the person has cancelled it. */

export interface Pace {
  signal?: AbortSignal | undefined;
  /** From 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

/** The pace of a part of the work, which takes it from the share `from` to the share `to`. */
export const partOf = ({ signal, onProgress }: Pace, from: number, to: number): Pace => ({
  signal,
  onProgress: (share) => onProgress?.(from + share * (to - from)),
});

const BUSY_MS = 100;
let rested = 0;

/** Now and then lets messages in, such as the one that cancels. A timer would crawl in a hidden tab. */
export async function breathe({ signal, onProgress }: Pace, share: number): Promise<void> {
  if (performance.now() - rested < BUSY_MS) return;
  onProgress?.(share);
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  port1.close();
  rested = performance.now();
  signal?.throwIfAborted();
}
