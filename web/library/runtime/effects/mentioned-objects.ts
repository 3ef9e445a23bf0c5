/** Judges by its words which objects a piece of code may have used. */

import { fact } from "../codes.ts";
import type { Exposed } from "../exposed.ts";
import type { Fact } from "../facts.ts";

const wordsOf = (code: string): Set<string> => new Set(code.match(/[\p{ID_Continue}$]+/gu));

export class Reach {
  private readonly words: Set<string>;

  constructor(private readonly code: string) {
    this.words = wordsOf(code);
  }

  includes({ name }: Exposed): boolean {
    return this.words.has(name);
  }

  /** What the code may have done to the object, of which the adapter knows that it is blind to it. */
  unseenIn(exposed: Exposed): Fact[] {
    const { name, adapter } = exposed;
    try {
      const unseen = this.includes(exposed) ? adapter.unseen?.(this.code) : [];
      const parts = [...new Set(unseen)].slice(0, 8);
      return parts.length > 0 ? [fact("unseen-parts", { name, parts })] : [];
    } catch {
      return [fact("no-rollback", { name })];
    }
  }
}

/** Code can also reach an object through what an earlier run left in `scratch`. */
export class ScratchWords {
  private readonly stored = new Set<string>();
  private last = "";

  reachOf(code: string): Reach {
    const words = wordsOf(code);
    if (!words.has("scratch")) return new Reach(code);
    const reach = new Reach([code, words.has("last") ? this.last : "", ...this.stored].join(" "));
    for (const word of words) this.stored.add(word);
    return reach;
  }

  noteResult(code: string, value: unknown): void {
    this.last = Object(value) === value ? code : "";
  }
}
