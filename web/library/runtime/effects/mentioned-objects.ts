/** Judges by its words which objects a piece of code may have used. */

import { messageOf } from "../errors.ts";
import type { Exposed } from "../exposed.ts";

export const wordsOf = (code: string): Set<string> => new Set(code.match(/[\p{ID_Continue}$]+/gu));

export class Reach {
  private readonly words: Set<string>;

  constructor(private readonly code: string) {
    this.words = wordsOf(code);
  }

  includes({ name }: Exposed): boolean {
    return this.words.has(name);
  }

  /** What the code may have done to the object, of which the adapter knows that it is blind to it. */
  unseenIn(exposed: Exposed): string[] {
    if (!this.includes(exposed)) return [];
    try {
      const parts = exposed.call("unseen", (adapter) => adapter.unseen?.(this.code)) ?? [];
      if (parts.length === 0) return [];
      const named = [...new Set(parts)].slice(0, 8).join(", ");
      return [
        `Any change to these stays, as snapshots of "${exposed.name}" do not see them: ${named}`,
      ];
    } catch (error) {
      return [`Some change to "${exposed.name}" may stay. ${messageOf(error)}`];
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
