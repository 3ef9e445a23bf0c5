import { proxy, type Remote, wrap } from "comlink";
import type { Modules } from "./modules.ts";
import type { Progress } from "./options.ts";
import type { Page, Work } from "./read.worker.ts";
import source from "./read.worker.ts?script";
import type { ReadControls, Reader } from "./reader.ts";

const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

/** A worker in a sandboxed frame can import nothing, so the page fetches its modules as text. */
const SCRIPTS: Record<keyof Modules, () => Promise<{ default: string }>> = {
  archive: () => import("./formats/archive.ts?script"),
  charset: () => import("./formats/charset.ts?script"),
  crs: () => import("./place/crs.ts?script"),
  flatgeobuf: () => import("./formats/flatgeobuf.ts?script"),
  geopackage: () => import("./formats/geopackage.ts?script"),
  html: () => import("./formats/html.ts?script"),
  parquet: () => import("./formats/parquet.ts?script"),
  shapefile: () => import("./formats/shapefile.ts?script"),
  wkb: () => import("./formats/wkb.ts?script"),
  workbook: () => import("./formats/workbook.ts?script"),
  xml: () => import("./formats/xml.ts?script"),
};

async function scriptOf(name: keyof Modules): Promise<string> {
  try {
    return (await SCRIPTS[name]()).default;
  } catch (cause) {
    throw new Error("Its reader could not be loaded. Check the connection, then reload.", {
      cause,
    });
  }
}

export function workerReader(loadAsset: Page["loadAsset"]): Reader {
  /** One worker a call: ending it is what cancels the work, and what returns its memory at once. */
  function inWorker<Result>(
    { onProgress = () => {}, signal }: ReadControls,
    call: (work: Remote<Work>, page: Page) => Promise<Result>,
  ): Promise<Result> {
    const worker = new Worker(script);
    const failed = new Promise<never>((_, reject) => {
      const cancel = () => reject(new DOMException("Reading was cancelled.", "AbortError"));
      if (signal?.aborted) cancel();
      signal?.addEventListener("abort", cancel);
      worker.onerror = worker.onmessageerror = () =>
        reject(new Error("The reader stopped, probably for lack of memory. Try a smaller file."));
    });
    const page = proxy({ scriptOf, loadAsset, onProgress: onProgress as Progress });
    return Promise.race([failed, call(wrap(worker), page)]).finally(() => worker.terminate());
  }

  return {
    one: (blob, options, controls) =>
      inWorker(controls, (work, page) => work.one(page, blob, options, controls.like)),
    all: (files, options, controls) =>
      inWorker(controls, (work, page) => work.all(page, files, options)),
  };
}
