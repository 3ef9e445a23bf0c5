/** Keeps a conversation, and the prompt that is being written, in the tab's storage. */

import type { Conversation, Draft } from "./conversation.ts";
import { indexOf, isUndone } from "./history.ts";
import type { Queue } from "./queue.ts";
import { readStored, writeStored } from "./stored.ts";
import { tabName } from "./tab-owner.ts";
import { promptOf, type Turn, withoutPictures } from "./transcript.ts";

type Entry = Turn["entries"][number];

function stripped(turns: Turn[], strip: (entry: Entry) => Entry): Turn[] {
  return turns.map(({ state, entries, others, ...turn }) => ({
    ...turn,
    entries: entries.map((entry) => strip(entry)),
    others: others?.map((version) => ({ ...version, turns: stripped(version.turns, strip) })),
  }));
}

/** A few pictures fill the storage, and must not cost the words. */
function write(name: string, whole: unknown, withoutImages: () => unknown): void {
  if (!writeStored("sessionStorage", name, whole))
    writeStored("sessionStorage", name, withoutImages());
}

export class ConversationStorage {
  /** Until the tab is known to be this user's, nothing is read or written. */
  isOpen = false;
  private readonly names = {
    turns: tabName("conversation"),
    // The history itself does not outlast the page, but a run that was undone must go on saying so.
    undone: tabName("undone"),
    draft: tabName("draft"),
  };

  constructor(
    private readonly conversation: Conversation,
    private readonly queue: Queue,
    private readonly keepsTurns: boolean,
    signal: AbortSignal,
  ) {
    const leave = (): void => {
      this.saveDraft();
      if (keepsTurns) conversation.persist();
    };
    addEventListener("pagehide", leave, { signal });
    // A phone may discard a hidden tab without another word.
    document.addEventListener("visibilitychange", () => this.saveDraft(), { signal });
    signal.addEventListener("abort", () => this.saveDraft());
    if (!keepsTurns) return;
    conversation.persist = () => this.saveTurns();
    conversation.subscribe(() => conversation.active?.drafts.length || conversation.persist());
  }

  /** Brings back what was stored, unless the app or the person has put something in its place. */
  open(): void {
    if (this.isOpen) return;
    this.isOpen = true;
    const { conversation, queue, names } = this;
    const draft = readStored<Draft>("sessionStorage", names.draft);
    if (draft && !conversation.draft.text) conversation.draft = draft;
    if (!this.keepsTurns) return;
    conversation.prepend(readStored<Turn[]>("sessionStorage", names.turns) ?? []);
    const undone = readStored<string[]>("sessionStorage", names.undone);
    if (undone) queue.history = { ...queue.history, undone };
  }

  private saveDraft(): void {
    const { draft: shown, turns } = this.conversation;
    const edited = turns.find(({ id }) => id === shown.editing?.turn);
    // An edit that has changed nothing is no work to keep.
    const isIdle = edited && promptOf(edited).text === shown.text;
    const draft: Draft = (isIdle && shown.editing?.before) || shown;
    const isEmpty = !draft.text && draft.images.length === 0 && !draft.editing;
    if (this.isOpen)
      write(this.names.draft, isEmpty ? undefined : draft, () => ({
        text: draft.text,
        images: [],
      }));
  }

  private saveTurns(): void {
    if (!this.isOpen) return;
    const { history } = this.queue;
    const { turns } = this.conversation;
    const ids = [...(history.undone ?? []), ...indexOf(history).all.keys()];
    const shown = turns.length > 0 ? ids.filter((id) => isUndone(history, id)) : [];
    writeStored("sessionStorage", this.names.undone, shown.length > 0 ? shown : undefined);
    const whole = stripped(turns, (entry) => entry);
    write(this.names.turns, whole, () => stripped(turns, withoutPictures));
  }
}
