/** Which user the tab's storage belongs to, so that the next to sign in finds none of it. */

import { readStored, storedNames, writeStored } from "./stored.ts";

const KINDS = ["owner", "conversation", "undone", "draft"] as const;

interface Owner {
  bridge: string;
  /** Empty if the bridge tells no users apart. */
  user: string;
}

/** Each of an app's pages keeps its own. */
export const tabName = (kind: (typeof KINDS)[number], path = location.pathname): string =>
  `tabwire.${kind}:${path}`;

/** Whether what is stored may be shown before the bridge has said who this is. */
export const isOwnerless = (): boolean =>
  readStored<Owner>("sessionStorage", tabName("owner"))?.user === "";

/**
 * Deletes what any other user of the bridge left in the tab, and says whether there was one. What
 * was stored before owners were goes to the first to claim it.
 */
export function claimTab(owner: Owner, previous?: string): boolean {
  const prefix = tabName("owner", "");
  const strangers = storedNames("sessionStorage").filter((name) => {
    const other = name.startsWith(prefix) && readStored<Owner>("sessionStorage", name);
    return other && other.bridge === owner.bridge && ![owner.user, previous].includes(other.user);
  });
  for (const name of strangers) {
    for (const kind of KINDS)
      writeStored("sessionStorage", tabName(kind, name.slice(prefix.length)), undefined);
  }
  writeStored("sessionStorage", tabName("owner"), owner);
  return strangers.length > 0;
}
