/** Keeps a conversation in the tab's storage, for an app that stores none itself. */

import type { Conversation } from "./conversation.ts";
import { readStored, writeStored } from "./stored.ts";
import { type Turn, withoutPictures } from "./transcript.ts";

export function keepOverReloads(conversation: Conversation, signal: AbortSignal): void {
  const name = `tabwire.conversation:${location.pathname}`;
  conversation.load(readStored<Turn[]>("sessionStorage", name) ?? []);
  conversation.persist = () => {
    const turns = conversation.turns.map(({ state, ...turn }) => turn);
    if (writeStored("sessionStorage", name, turns)) return;
    // A few screenshots fill the storage, and must not cost the words.
    const words = turns.map((turn) => ({
      ...turn,
      entries: turn.entries.map((entry) => withoutPictures(entry)),
    }));
    writeStored("sessionStorage", name, words);
  };
  addEventListener("pagehide", () => conversation.persist(), { signal });
  conversation.subscribe(() => conversation.active?.drafts.length || conversation.persist());
}
