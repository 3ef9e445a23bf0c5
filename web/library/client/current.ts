/** The session that a `<tabwire-chat>` shows unless it is given another: the latest one. */

import type { Session } from "./session.ts";

const listeners = new Set<() => void>();
let current: Session | undefined;

export const currentSession = (): Session | undefined => current;

export function setCurrentSession(session: Session): void {
  current = session;
  // For `page.evaluate`, which may come from another bundle.
  Reflect.set(globalThis, Symbol.for("tabwire.session"), session);
  for (const listener of listeners) listener();
}

export function onCurrentSession(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
