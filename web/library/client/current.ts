/** The sessions that Tabwire's elements show unless they are given another. */

import type { ToolSession } from "./tool-session.ts";

const listeners = new Set<() => void>();
let sessions: ToolSession[] = [];

/** The latest first. A closed one stays until the next is made. */
export const currentSessions = (): readonly ToolSession[] => sessions;

export function addSession(session: ToolSession): void {
  sessions = [session, ...sessions.filter(({ lifetime }) => !lifetime.signal.aborted)];
  // For `page.evaluate`, which may come from another bundle.
  Reflect.set(globalThis, Symbol.for("tabwire.session"), session);
  for (const listener of listeners) listener();
}

export function onNewSession(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
