/** JSON that was typed and not applied. It outlasts its field, until another project is opened. */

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

export class Drafts {
  private all: { part: string; layers: string[]; draft: Draft }[] = [];

  /** `part` says what is edited, of these layers or else of the style. */
  slot(part: string, ...layers: string[]): DraftSlot {
    const isOwn = (one: Drafts["all"][number]): boolean =>
      one.part === part && one.layers.join("\n") === layers.join("\n");
    return {
      get: () => this.all.find(isOwn)?.draft,
      set: (draft) => {
        this.all = this.all.filter((one) => !isOwn(one));
        if (draft) this.all.push({ part, layers, draft });
      },
    };
  }

  has(layer: string): boolean {
    return this.all.some(({ layers }) => layers.includes(layer));
  }

  follow(from: string, to: string): void {
    for (const one of this.all) one.layers = one.layers.map((id) => (id === from ? to : id));
  }

  clear(): void {
    this.all = [];
  }
}
