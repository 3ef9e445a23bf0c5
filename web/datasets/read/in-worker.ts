import { namedError } from "../../runtime/errors.ts";
import type { Reader } from "../catalog.ts";
import type { Reply, Request } from "./read.worker.ts";
import source from "./read.worker.ts?script";

const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

/** One worker a file: ending it is what cancels the work, and what returns its memory at once. */
export const readInWorker: Reader = (blob, options, { onProgress, signal }) =>
  new Promise((resolve, reject) => {
    const cancelled = () => new DOMException("Reading was cancelled.", "AbortError");
    if (signal?.aborted) throw cancelled();
    const worker = new Worker(script);
    const end = () => {
      worker.terminate();
      signal?.removeEventListener("abort", cancel);
    };
    const fail = (error: Error) => {
      end();
      reject(error);
    };
    const cancel = () => fail(cancelled());
    signal?.addEventListener("abort", cancel);
    worker.onerror = worker.onmessageerror = () =>
      fail(new Error("The reader stopped, probably for lack of memory. Try a smaller file."));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) return onProgress?.(data.progress);
      if ("error" in data) return fail(namedError(data.name, data.error));
      end();
      resolve(data.reading);
    };
    worker.postMessage({ blob, options } satisfies Request);
  });
