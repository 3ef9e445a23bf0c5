/** Keeps one open project saved. It never writes over what another tab has saved. */

import { nanoid } from "nanoid";
import type { Database, Listing } from "./database.ts";
import { copyName } from "./messages.ts";
import { type Project, pack, versionOf } from "./project.ts";

export interface Saved extends Pick<Listing, "hosts" | "drafts"> {
  project: Project;
}

/** Compared item by item, these tell whether there is anything to save but the view. */
function marksOf({ project, hosts, drafts }: Saved): unknown[] {
  const { name, history, conversations, current } = project;
  const talks = conversations.map(({ id, turns }) => [id, ...turns.map(versionOf)].join("\n"));
  return [name, history, current, hosts.join(), drafts, talks.join("\n")];
}

export class Saver {
  /** Why the last save failed, if it did. */
  error: unknown;
  /** What another tab has done to the stored project since this one read or saved it. */
  overtaken: "changed" | "deleted" | undefined;
  /** Called after each save, with the new name if the project had to become a copy. */
  onSaved: (copyName?: string) => void = () => {};
  id: string;
  private revision: string | undefined;
  private marks: unknown[] = [];
  private state: unknown;
  private saving: Promise<void> = Promise.resolve();
  private readonly waiting: (() => void)[] = [];

  /** `present` gives the project as it is now. Without a `listing`, it is saved once it changes. */
  constructor(
    private readonly database: Database,
    private readonly present: () => Saved,
    listing?: Listing,
  ) {
    this.id = listing?.id ?? nanoid();
    this.revision = listing?.revision;
  }

  get isStored(): boolean {
    return this.revision !== undefined;
  }

  /** Takes the project as it is now to need no saving. */
  markSaved(saved = this.present(), marks = marksOf(saved)): void {
    [this.marks, this.state] = [marks, saved.project.state];
  }

  hasChanges(): boolean {
    return marksOf(this.present()).some((mark, index) => mark !== this.marks[index]);
  }

  /**
   * Resolves once all that was there when it was called is stored, or has failed to be. With
   * `anyway`, a stored project is written even if nothing has changed, and keeps its revision.
   */
  flush(anyway = false): Promise<void> {
    this.saving = this.saving.then(() => this.save(anyway));
    return this.saving;
  }

  /** Like `flush`, but after a failure it waits for a save that works. */
  async stored(): Promise<void> {
    await this.flush();
    if (this.error) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  /** Finds out whether it is `overtaken`. */
  look(): Promise<void> {
    this.saving = this.saving.then(async () => {
      const listings = await this.database.list().catch(() => undefined);
      if (!listings || !this.isStored) return;
      const stored = listings.find(({ id }) => id === this.id);
      this.overtaken = !stored
        ? "deleted"
        : stored.revision !== this.revision
          ? "changed"
          : undefined;
    });
    return this.saving;
  }

  private async save(anyway: boolean): Promise<void> {
    const saved = this.present();
    const changed = this.hasChanges();
    if (!changed && (!this.isStored || (saved.project.state === this.state && !anyway))) return;
    let newName: string | undefined;
    try {
      const marks = marksOf(saved);
      const packed = pack(saved.project);
      const revision = (!changed && this.revision) || nanoid();
      const listing = {
        id: this.id,
        name: packed.head.name,
        savedAt: Date.now(),
        revision,
        hosts: saved.hosts,
        drafts: saved.drafts,
      };
      if (!(await this.database.write(listing, packed, this.revision)) && changed) {
        const listings = await this.database.list();
        const isDeleted = !listings.some(({ id }) => id === this.id);
        const name = isDeleted ? listing.name : copyName(listing.name, listings);
        const copy = { ...listing, id: nanoid(), name };
        await this.database.write(copy, { ...packed, head: { ...packed.head, name } }, undefined);
        [this.id, newName, marks[0]] = [copy.id, isDeleted ? undefined : name, name];
        this.overtaken = undefined;
      }
      this.revision = revision;
      this.markSaved(saved, marks);
      this.error = undefined;
      for (const resolve of this.waiting.splice(0)) resolve();
    } catch (error) {
      this.error = error;
    }
    this.onSaved(newName);
  }
}
