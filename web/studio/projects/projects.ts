/** Which project is open, and the ways from one to another. */

import { memoize } from "es-toolkit";
import { nanoid } from "nanoid";
import type { State } from "tabwire";
import { download, t } from "tabwire/ui";
import { withStorage } from "../storage.ts";
import type { Notice, Studio } from "../studio.ts";
import { Database, type Listing } from "./database.ts";
import { copyName, whatWasLeftOut, whichLost, whyUnreadable, whyUnsaved } from "./messages.ts";
import {
  allTurns,
  type Packed,
  pack,
  refuseWaitingCalls,
  type SavedConversation,
  storeDrawings,
  storeTables,
  unpack,
} from "./project.ts";
import { type Saved, Saver } from "./saver.ts";
import { Tabs } from "./tabs.ts";
import { type FileNote, noteFile, takeLost } from "./unsaved-files.ts";

/** So that a reload brings back this tab's project, whatever other tabs have saved since. */
const TAB_PROJECT = "tabwire.project";

export const TRASH_DAYS = 30;
const DAY_MS = 86_400_000;

export const projectsOf = memoize((studio: Studio): Projects => new Projects(studio));

export class Projects {
  readonly database = new Database();
  name = t("Untitled map");
  current = nanoid();
  /** Unset while one project gives way to another. */
  saver: Saver | undefined;
  /** Whether there is stored work that the browser may evict when it is short of space. */
  isEvictable = false;
  drafts: Listing["drafts"];
  private conversations: SavedConversation[] = [{ id: this.current, turns: [] }];
  private blank: State = {};
  private warning: Notice | undefined;
  private overtaken: Notice | undefined;
  private readonly tabs = new Tabs((id) => void (id === this.saver?.id && this.look()));
  private hasAskedToPersist = false;
  private stay = new AbortController();
  private moving: Promise<unknown> = Promise.resolve();

  constructor(private readonly studio: Studio) {}

  /** Aborts when the project that is open now gives way to another. */
  get leaving(): AbortSignal {
    return this.stay.signal;
  }

  start(): Promise<void> {
    const { session } = this.studio;
    const blank = session.refresh();
    session.conversation.persist = () => this.saver?.flush();
    session.subscribe(() => {
      this.tabs.setRunning(session.conversation.active && this.saver?.id);
      void this.saver?.flush();
    });
    addEventListener("beforeunload", (event) => this.saver?.hasChanges() && event.preventDefault());
    return this.move(async () => {
      const listings = await this.database.list().catch((error) => {
        this.warn(error);
        return [];
      });
      const own = withStorage(() => sessionStorage.getItem(TAB_PROJECT));
      const last = listings.find(({ id }) => id === own) ?? listings[0];
      if (last) await this.studio.attempt(() => this.openStored(last.id));
      this.blank = await blank;
      if (!this.saver) this.attach(undefined, true);
      void takeLost(this.database).then(
        (labels) => labels.length > 0 && this.studio.warn(whichLost(labels)),
        () => {},
      );
      this.eraseExpired().catch(() => {});
    });
  }

  /** The open conversation's turns live in the session. */
  talks(): SavedConversation[] {
    const turns = [...this.studio.session.conversation.turns];
    return this.conversations.map((talk) => (talk.id === this.current ? { ...talk, turns } : talk));
  }

  /** With no id, starts a new conversation. */
  switchConversation(id = nanoid()): void {
    const { conversation } = this.studio.session;
    conversation.stop();
    const talks = this.talks().filter(({ turns }) => turns.length > 0);
    const next = talks.find((talk) => talk.id === id) ?? { id, turns: [] };
    this.conversations = talks.includes(next) ? talks : [...talks, next];
    this.current = id;
    conversation.load(next.turns);
  }

  takeTalks({ conversations, current }: Pick<Saved["project"], "conversations" | "current">): void {
    Object.assign(this, { conversations, current });
    const turns = conversations.find(({ id }) => id === current)?.turns ?? [];
    this.studio.session.conversation.load(turns);
  }

  keepDraft(panel: string, draft: unknown): void {
    this.drafts = { ...this.drafts, [panel]: draft };
    void this.saver?.flush();
  }

  create(state?: State): Promise<void> {
    return this.move(() => this.openBlank(state));
  }

  open(id: string): Promise<void> {
    return this.move(() => this.openStored(id));
  }

  /** Opens a file as a new project. Nothing in it runs, and none of its hosts is allowed. */
  async import(file: File): Promise<void> {
    const { readProjectFile } = await import("./file.ts");
    const { project } = await this.whileBusy(
      t("Reading {name}…", { name: file.name }),
      readProjectFile(file).then((packed) => this.upToDate(packed)),
    ).catch((error) => Promise.reject(whyUnreadable(file.name, error)));
    for (const turn of project.conversations.flatMap(({ turns }) => allTurns(turns)))
      refuseWaitingCalls(turn, "Not run: it came in a project file.");
    const hosts = this.studio.headless ? [...this.studio.session.hosts.allowed] : [];
    await this.move(() => this.replace({ project, hosts }, undefined, false));
  }

  /** Downloads a project. Says whether its history and conversations had to be left out. */
  async export(id = this.saver?.id, withRemoved = false): Promise<boolean> {
    const [{ writeProjectFile }, { withoutRemoved }] = await Promise.all([
      import("./file.ts"),
      import("./removed.ts"),
    ]);
    const save = async (packed: Packed): Promise<void> => {
      const name = `${packed.head.name}.tabwire`;
      download(
        name,
        await this.whileBusy(t("Writing {name}…", { name }), writeProjectFile(packed)),
      );
    };
    const isOpen = id === this.saver?.id || !id;
    if (withRemoved) {
      // A stored one goes as it is, so that even a damaged one can be got out.
      await save(isOpen ? pack(this.present().project) : (await this.readPacked(id)).packed);
      return false;
    }
    const { project } = isOpen ? this.present() : await this.read(id);
    const kept = withoutRemoved(project);
    await save(pack(kept));
    return kept !== project;
  }

  /** Exports the open project from outside the list, and offers what that left out. */
  backUp(): Promise<void> {
    const id = this.saver?.id;
    return this.studio.attempt(async () => {
      if (!(await this.export(id))) return;
      const act = () => this.export(id, true);
      this.studio.offer(whatWasLeftOut(), { label: t("Export with removed data"), act });
    });
  }

  noteFile(name: string): FileNote {
    return noteFile(this.saver?.id ?? "", t("Open {name}", { name }));
  }

  rename(id: string, name: string): Promise<void> {
    return this.move(async () => {
      if (id !== this.saver?.id) return this.rewrite(id, () => ({ id, name }));
      this.name = name;
      await this.saver.flush();
    });
  }

  duplicate(id: string): Promise<void> {
    return this.move(async () => {
      await this.saver?.flush();
      const taken = await this.database.list();
      await this.rewrite(id, ({ name }) => ({ id: nanoid(), name: copyName(name, taken) }));
    });
  }

  /** Puts a project in the trash, or erases it at once. */
  delete(id: string, forGood = false): Promise<void> {
    return this.move(async () => {
      const { saver, database } = this;
      if (id === saver?.id) await this.openBlank();
      // The person chose to stay with changes that could not be saved.
      if (id === this.saver?.id) return;
      await (forGood ? database.erase(id) : database.setDeletedAt(id, Date.now()));
      this.tabs.announce(id);
      await this.saver?.flush();
    });
  }

  /** Takes a project out of the trash, and opens it if the open one is still empty. */
  restore(id: string): Promise<void> {
    return this.move(async () => {
      await this.database.setDeletedAt(id, undefined);
      this.tabs.announce(id);
      if (this.saver?.isStored || this.saver?.hasChanges()) await this.look();
      else await this.openStored(id);
    });
  }

  /** A file of several gigabytes takes minutes. */
  private whileBusy<T>(text: string, work: Promise<T>): Promise<T> {
    const notice = this.studio.tell(text, "busy");
    return work.finally(() => this.studio.dismiss(notice));
  }

  private async eraseExpired(): Promise<void> {
    for (const { id, deletedAt = 0 } of await this.database.list("trash"))
      if (Date.now() - deletedAt > TRASH_DAYS * DAY_MS) await this.database.erase(id);
  }

  /** One at a time: while a project loads, name and turns are already its own, and the map not yet. */
  private move(work: () => Promise<void>): Promise<void> {
    const done = this.moving.then(work);
    this.moving = done.catch(() => {});
    return done;
  }

  private async openBlank(state = this.blank): Promise<void> {
    const current = nanoid();
    const project = {
      name: t("Untitled map"),
      state,
      history: { steps: [], position: 0 },
      news: [],
      conversations: [{ id: current, turns: [] }],
      current,
    };
    await this.replace({ project, hosts: [] }, undefined, true);
  }

  private async openStored(id: string): Promise<void> {
    await this.saver?.flush();
    const { listing, project, isMigrated } = await this.read(id);
    const last = project.conversations.find((talk) => talk.id === project.current)?.turns.at(-1);
    if (last && !last.ending && (await this.tabs.isRunningElsewhere(id))) {
      const message = t("This turn was still running in another tab when it was opened here.");
      last.ending = { reason: "interrupted", error: { code: "page", message } };
    }
    await this.replace({ project, hosts: listing.hosts, drafts: listing.drafts }, listing, true);
    if (isMigrated) void this.saver?.flush(true);
  }

  private async readPacked(id: string) {
    const stored = await this.database.read(id);
    if (stored && stored.listing.deletedAt === undefined) return stored;
    throw new Error(t("That project was deleted in another tab."));
  }

  private async read(id: string) {
    const { listing, packed } = await this.readPacked(id);
    const read = await this.upToDate(packed).catch((error) => {
      throw whyUnreadable(listing.name, error);
    });
    return { listing, ...read };
  }

  private async upToDate(packed: Packed) {
    const project = unpack(packed);
    const isMigrated = await storeTables(project, (it) => this.studio.call("migrateDataset", it));
    return { project, isMigrated: storeDrawings(project) || isMigrated };
  }

  private async rewrite(
    id: string,
    change: (listing: Listing) => Pick<Listing, "id" | "name">,
  ): Promise<void> {
    const { listing, project } = await this.read(id);
    const next = { ...listing, ...change(listing), revision: nanoid() };
    await this.database.write(
      next,
      pack({ ...project, name: next.name }),
      next.id === id ? listing.revision : undefined,
    );
    this.tabs.announce(next.id);
  }

  present(): Saved {
    const { name, current } = this;
    const { session } = this.studio;
    const project = { ...session.save(), name, conversations: this.talks(), current };
    return { project, hosts: [...session.hosts.allowed], drafts: this.drafts };
  }

  private async replace(
    next: Saved,
    listing: Listing | undefined,
    isSaved: boolean,
  ): Promise<void> {
    const { session } = this.studio;
    const { saver } = this;
    if (saver) {
      session.conversation.stop();
      await session.refresh();
      await saver.flush();
      const question = t(
        "The open project could not be saved. Leave it and lose its latest changes?",
      );
      if (saver.error && saver.hasChanges() && !confirm(question)) return;
    }
    const before = this.present();
    this.saver = undefined;
    try {
      await this.show(next);
    } catch (error) {
      const state = session.state ?? this.blank;
      await this.show({ ...before, project: { ...before.project, state } });
      this.saver = saver;
      throw whyUnreadable(next.project.name, error);
    }
    if (!this.studio.headless) this.attach(listing, isSaved);
  }

  private show({ project, hosts, drafts }: Saved): Promise<void> {
    const { name, conversations, current, ...work } = project;
    const { session } = this.studio;
    this.stay.abort();
    this.stay = new AbortController();
    Object.assign(this, { name, drafts });
    session.hosts.reset(hosts);
    this.takeTalks({ conversations, current });
    return session.load(work);
  }

  private attach(listing: Listing | undefined, isSaved: boolean): void {
    // A saver that has been replaced may have a save queued, which must not see the next project.
    let last = this.present();
    const saver: Saver = new Saver(
      this.database,
      () => {
        if (this.saver === saver) last = this.present();
        return last;
      },
      listing,
    );
    const remember = () => withStorage(() => sessionStorage.setItem(TAB_PROJECT, saver.id));
    saver.onSaved = (newName) => {
      this.tabs.announce(saver.id);
      if (this.saver !== saver) return;
      this.tellIfOvertaken();
      if (newName) {
        this.name = newName;
        this.studio.warn(
          t("Another tab changed this project, so your work here goes on in “{name}”.", {
            name: newName,
          }),
        );
      }
      remember();
      if (saver.isStored && !this.hasAskedToPersist) void this.checkPersistence(true);
      this.warn(saver.error);
      this.studio.changed();
    };
    this.saver = saver;
    if (isSaved) saver.markSaved();
    remember();
    void saver.flush();
    void this.look();
    if (listing) void this.checkPersistence(false);
  }

  /** Firefox puts the question to the person, so it follows their first change, not the page's load. */
  private async checkPersistence(asks: boolean): Promise<void> {
    this.hasAskedToPersist ||= asks;
    const ways = asks ? (["persisted", "persist"] as const) : (["persisted"] as const);
    for (const way of ways) {
      this.isEvictable = !(await navigator.storage?.[way]?.().catch(() => false));
      this.studio.changed();
    }
  }

  private async look(): Promise<void> {
    await this.saver?.look();
    this.tellIfOvertaken();
  }

  private tellIfOvertaken(): void {
    const { saver, studio } = this;
    const text =
      saver?.overtaken &&
      {
        changed: t("Another tab has changed this project. A change here would go on in a copy."),
        deleted: t("Another tab has deleted this project. A change here would save it again."),
      }[saver.overtaken];
    studio.changed();
    if (text === this.overtaken?.text) return;
    if (this.overtaken) studio.dismiss(this.overtaken);
    const act = () => void studio.attempt(() => saver && this.open(saver.id));
    const action =
      saver?.overtaken === "changed" ? { label: t("Show the latest"), act } : undefined;
    this.overtaken = text ? studio.warn(text, action) : undefined;
  }

  private warn(error: unknown): void {
    const text = error ? whyUnsaved(error) : undefined;
    if (text === this.warning?.text) return;
    if (this.warning) this.studio.dismiss(this.warning);
    const action = { label: t("Export the project"), act: () => void this.backUp() };
    this.warning = text ? this.studio.warn(text, action) : undefined;
  }
}
