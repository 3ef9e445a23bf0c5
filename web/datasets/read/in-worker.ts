import { proxy, wrap } from "comlink";
import type { Reader } from "../catalog.ts";
import type { read } from "./read.worker.ts";
import source from "./read.worker.ts?script";

const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

/** One worker a file: ending it is what cancels the work, and what returns its memory at once. */
export const readInWorker: Reader = (blob, options, { onProgress = () => {}, signal }) => {
  const worker = new Worker(script);
  const failed = new Promise<never>((_, reject) => {
    const cancel = () => reject(new DOMException("Reading was cancelled.", "AbortError"));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    worker.onerror = worker.onmessageerror = () =>
      reject(new Error("The reader stopped, probably for lack of memory. Try a smaller file."));
  });
  const reading = wrap<typeof read>(worker)(blob, options, proxy(onProgress));
  return Promise.race([failed, reading]).finally(() => worker.terminate());
};
