/** Keeps a conversation in the tab's storage, for an app that stores none itself. */

import type { Conversation } from "./conversation.ts";
import { indexOf, isUndone } from "./history.ts";
import type { Queue } from "./queue.ts";
import { readStored, writeStored } from "./stored.ts";
import { type Turn, withoutPictures } from "./transcript.ts";

type Entry = Turn["entries"][number];

function stripped(turns: Turn[], strip: (entry: Entry) => Entry): Turn[] {
  return turns.map(({ state, entries, others, ...turn }) => ({
    ...turn,
    entries: entries.map((entry) => strip(entry)),
    others: others?.map((version) => ({ ...version, turns: stripped(version.turns, strip) })),
  }));
}

export function keepOverReloads(
  conversation: Conversation,
  queue: Queue,
  signal: AbortSignal,
): void {
  const name = `tabwire.conversation:${location.pathname}`;
  // The history itself does not outlast the page, but a run that was undone must go on saying so.
  const undoneName = `tabwire.undone:${location.pathname}`;
  conversation.load(readStored<Turn[]>("sessionStorage", name) ?? []);
  const undone = readStored<string[]>("sessionStorage", undoneName);
  if (undone) queue.history = { ...queue.history, undone };
  conversation.persist = () => {
    const { history } = queue;
    const { turns } = conversation;
    const ids = [...(history.undone ?? []), ...indexOf(history).all.keys()];
    const shown = turns.length > 0 ? ids.filter((id) => isUndone(history, id)) : [];
    writeStored("sessionStorage", undoneName, shown.length > 0 ? shown : undefined);
    // A few screenshots fill the storage, and must not cost the words.
    if (
      !writeStored(
        "sessionStorage",
        name,
        stripped(turns, (entry) => entry),
      )
    )
      writeStored("sessionStorage", name, stripped(turns, withoutPictures));
  };
  addEventListener("pagehide", () => conversation.persist(), { signal });
  conversation.subscribe(() => conversation.active?.drafts.length || conversation.persist());
}
