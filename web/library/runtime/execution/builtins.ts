/** The names that are in scope in every app. */

import { fact } from "../codes.ts";
import { namedError } from "../errors.ts";
import { clip, MOST_CHECKS, MOST_PICTURES } from "../report.ts";
import type { Transaction } from "../transaction.ts";

function toDataUrl(picture: string | Blob): Promise<string> {
  if (typeof picture === "string") return Promise.resolve(picture);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(picture);
  });
}

/** The run is held open for what they add to `unawaited`, since code often forgets to await it. */
export function builtins({ scope, report, fail, witness }: Transaction, unawaited: unknown[]) {
  function track<T>(work: Promise<T>): Promise<T> {
    unawaited.push(work.catch(() => {}));
    return work;
  }

  async function screenshot(): Promise<string> {
    await witness.settle();
    const picture = await toDataUrl(await scope.screenshot());
    if (report.pictures.length >= MOST_PICTURES) {
      throw new RangeError(`A run can attach at most ${MOST_PICTURES} pictures.`);
    }
    return `picture ${report.pictures.push(picture)} is attached`;
  }

  async function check(label: unknown, test: unknown): Promise<true> {
    // Made now, while the stack still holds the line that called.
    const failure = namedError(
      "CheckError",
      fact("check-false", { label: String(JSON.stringify(label)) }),
    );
    if (typeof label !== "string" || test === undefined) {
      throw new TypeError('Call it as: await check("what should hold", () => condition).');
    }
    const record = { label: clip(label, 200), ok: false };
    if (report.checks.length < MOST_CHECKS) report.checks.push(record);
    try {
      await witness.settle();
      record.ok = Boolean(await (typeof test === "function" ? test() : test));
      if (!record.ok) throw failure;
    } catch (error) {
      fail(error);
      throw error;
    }
    return true;
  }

  return {
    describe: (...args: [unknown?, string?]) =>
      args.length === 0 ? scope.docs() : scope.describe(args[0], args[1]),
    screenshot: () => track(screenshot()),
    check: (label: unknown, test: unknown) => track(check(label, test)),
  };
}
