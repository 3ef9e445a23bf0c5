/** JSON that was typed and not applied. It is saved with its project, in this browser. */

import { equal } from "tabwire/maps/style";
import type { Projects } from "../projects/projects.ts";

export interface Draft {
  text: string;
  /** The text that the field had when typing began. */
  base: string;
}

/** A field's own place among the drafts. */
export interface DraftSlot {
  get(): Draft | undefined;
  set(draft: Draft | undefined): void;
}

interface Placed {
  part: string;
  layers: string[];
  draft: Draft;
}

export class Drafts {
  constructor(private readonly projects: Projects) {}

  private get all(): Placed[] {
    return (this.projects.drafts?.editor ?? []) as Placed[];
  }

  private set all(all: Placed[]) {
    if (!equal(all, this.all)) this.projects.keepDraft("editor", all);
  }

  /** `part` says what is edited, of these layers or else of the style. */
  slot(part: string, ...layers: string[]): DraftSlot {
    const isOwn = (one: Placed): boolean =>
      one.part === part && one.layers.join("\n") === layers.join("\n");
    return {
      get: () => this.all.find(isOwn)?.draft,
      set: (draft) => {
        const at = this.all.findIndex(isOwn);
        const own = draft ? [{ part, layers, draft }] : [];
        this.all = at < 0 ? [...this.all, ...own] : this.all.toSpliced(at, 1, ...own);
      },
    };
  }

  has(layer: string): boolean {
    return this.all.some(({ layers }) => layers.includes(layer));
  }

  follow(from: string, to: string): void {
    const renamed = (id: string): string => (id === from ? to : id);
    this.all = this.all.map((one) => ({ ...one, layers: one.layers.map(renamed) }));
  }
}
