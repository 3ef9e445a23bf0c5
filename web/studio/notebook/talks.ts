/** Joins the conversations of two copies of a project. No I/O. */

import { type Project, type SavedConversation, versionOf } from "../projects/project.ts";

type Talks = Pick<Project, "conversations" | "current">;

/** What each turn was like, by its id. */
export const turnsOf = ({ conversations }: Talks): Map<string, string> =>
  new Map(conversations.flatMap(({ turns }) => turns.map((it) => [it.id, versionOf(it)])));

/** `theirs`, with the turns that `ours` has added, changed or put aside since they were as `before`. */
export function joined(before: Map<string, string>, ours: Talks, theirs: Talks): Talks {
  const now = turnsOf(ours);
  const talks = new Map(theirs.conversations.map((talk) => [talk.id, talk]));
  let { current } = theirs;
  for (const { id, turns: own } of ours.conversations) {
    const changed = own.filter((turn) => before.get(turn.id) !== now.get(turn.id));
    const kept = (talks.get(id)?.turns ?? []).filter((it) => now.has(it.id) || !before.has(it.id));
    if (changed.length === 0 && !talks.has(id)) continue;
    const turns = [...new Map([...kept, ...changed].map((it) => [it.id, it])).values()];
    talks.set(id, { id, turns } satisfies SavedConversation);
    if (changed.length > 0 && id === ours.current) current = id;
  }
  return { conversations: [...talks.values()], current };
}
