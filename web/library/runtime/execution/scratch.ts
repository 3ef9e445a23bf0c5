/** What outlasts a run, and the code that may have put an exposed object there. */

import type { Fields } from "../compare.ts";

/** What the code itself has put there is not replaced by its result. */
const STORES_LAST = /\bscratch\.last\s*=[^=]/;

export const wordsOf = (code: string): string[] => code.match(/[\p{ID_Continue}$]+/gu) ?? [];

export class Scratch {
  readonly values: Fields = {};
  private readonly words = new Set<string>();
  private lastCode = "";

  /** `code`, followed by the words of the earlier code whose values it may use. */
  reachOf(code: string): string {
    const words = wordsOf(code);
    if (!words.includes("scratch")) return code;
    const reach = [code, words.includes("last") ? this.lastCode : "", ...this.words].join(" ");
    for (const word of words) this.words.add(word);
    return reach;
  }

  /** `last` is what `scratch.last` was before that code. */
  keepResult(code: string, value: unknown, last: unknown): void {
    if (this.values.last === last && !STORES_LAST.test(code)) this.values.last = value;
    this.lastCode = Object(value) === value ? code : "";
  }
}
