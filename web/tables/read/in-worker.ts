import { proxy, type Remote, wrap } from "comlink";
import { rethrow, toSentError } from "../../library/runtime/errors.ts";
import { factError } from "../codes.ts";
import type { Modules } from "./modules.ts";
import type { Progress } from "./options.ts";
import type { Page, Work } from "./read.worker.ts";
import source from "./read.worker.ts?script";
import type { ReadControls, Reader } from "./reader.ts";

const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

/** A worker in a sandboxed frame can import nothing, so the page fetches its modules as text. */
const SCRIPTS: Record<keyof Modules, () => Promise<{ default: string }>> = {
  archive: () => import("./formats/archive.ts?script"),
  arrow: () => import("./formats/arrow.ts?script"),
  charset: () => import("./formats/charset.ts?script"),
  flatgeobuf: () => import("./formats/flatgeobuf.ts?script"),
  geopackage: () => import("./formats/geopackage.ts?script"),
  html: () => import("./formats/html.ts?script"),
  parquet: () => import("./formats/parquet.ts?script"),
  shapefile: () => import("./formats/shapefile.ts?script"),
  wkb: () => import("./formats/wkb.ts?script"),
  workbook: () => import("./formats/workbook.ts?script"),
  xml: () => import("./formats/xml.ts?script"),
};

export function workerReader(loadAsset: Page["loadAsset"]): Reader {
  /** One worker a call: ending it is what cancels the work, and what returns its memory at once. */
  function inWorker<Result>(
    { onProgress = () => {}, signal }: ReadControls,
    call: (work: Remote<Work>, page: Page) => Promise<Result>,
  ): Promise<Result> {
    const worker = new Worker(script);
    return new Promise<Result>((resolve, reject) => {
      const cancel = () => reject(new DOMException("Reading was cancelled.", "AbortError"));
      if (signal?.aborted) cancel();
      signal?.addEventListener("abort", cancel);
      worker.onerror = worker.onmessageerror = () => reject(factError("reader-stopped"));
      async function scriptOf(name: keyof Modules): Promise<string> {
        const loaded = await SCRIPTS[name]().catch(() => {
          throw toSentError(factError("reader-missing"));
        });
        return loaded.default;
      }
      const page = proxy({ scriptOf, loadAsset, onProgress: onProgress as Progress });
      call(wrap(worker), page).catch(rethrow).then(resolve, reject);
    }).finally(() => worker.terminate());
  }

  return {
    one: (blob, options, controls) =>
      inWorker(controls, (work, page) => work.one(page, blob, options, controls.like)),
    all: (files, options, controls) =>
      inWorker(controls, (work, page) => work.all(page, files, options)),
  };
}
