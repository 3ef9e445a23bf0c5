import { expose, transfer } from "comlink";
import { memoize } from "es-toolkit";
import { namedError, rethrow, toSentError } from "../../library/runtime/errors.ts";
import { fact } from "../codes.ts";
import { buffersIn } from "../columns/buffers.ts";
import { readAll } from "./many-files.ts";
import type { Host, Modules } from "./modules.ts";
import { readFile } from "./one-file.ts";
import type { NamedBlob, PriorGuesses, Progress, ReadOptions } from "./options.ts";

/** What the page does for the worker. */
export interface Page {
  scriptOf(name: keyof Modules): Promise<string>;
  loadAsset(path: string): Promise<ArrayBuffer>;
  onProgress: Progress;
}

function hostOf(page: Page): Host {
  const load = async (name: keyof Modules) =>
    new Function(`${await page.scriptOf(name).catch(rethrow)}\nreturn exported;`)();
  return { load: memoize(load), loadAsset: memoize((path: string) => page.loadAsset(path)) };
}

function progressOf(page: Page): Progress {
  let reported = 0;
  return (share) => {
    if (share - reported < 0.02) return;
    reported = share;
    page.onProgress(share);
  };
}

/** Comlink passes on only the name and message of an error, but all of a plain object. */
function explain(error: unknown): never {
  const tooDeep = namedError("RangeError", fact("too-deep"));
  throw toSentError(error instanceof RangeError ? tooDeep : error);
}

const work = {
  async one(page: Page, blob: Blob, options: ReadOptions, like?: PriorGuesses) {
    const controls = { like, onProgress: progressOf(page) };
    const reading = await readFile(hostOf(page), blob, options, controls).catch(explain);
    return transfer(reading, [...buffersIn(reading)]);
  },
  async all(page: Page, files: NamedBlob[], options: ReadOptions) {
    const read = await readAll(hostOf(page), files, options, progressOf(page)).catch(explain);
    return transfer(read, [...buffersIn(read)]);
  },
};

export type Work = typeof work;

expose(work);
