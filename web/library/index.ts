/** The public API for app developers. */

import { setCurrentSession } from "./client/current.ts";
import type { SessionOptions } from "./client/options.ts";
import type { PublicSession } from "./client/public.ts";
import { Session } from "./client/session.ts";

export { adaptData } from "./adapters/data.ts";
export { adaptStore, restorable, type Store } from "./adapters/store.ts";
export type { HistoryStep } from "./client/history.ts";
export { type Shell, type StageContents, stage } from "./client/isolation/stage.ts";
export type { SessionOptions as ConnectOptions } from "./client/options.ts";
export type { EditOptions, PublicSession as Session, PublicTurn as Turn } from "./client/public.ts";
export type { SavedWork } from "./client/queue.ts";
export { type Adapted, type Adapter, adapt, type Watcher } from "./runtime/adapter.ts";
export type { Fact } from "./runtime/facts.ts";
export type { Report } from "./runtime/report.ts";
export type { State } from "./runtime/scope.ts";

let watchingForChat = false;

/** The chat is most of the library's weight, so it loads only once a page holds its element. */
function loadChatWhenUsed(): void {
  if (watchingForChat) return;
  watchingForChat = true;
  const elements = document.getElementsByTagName("tabwire-chat");
  const look = (): void => {
    if (elements.length === 0) return;
    observer.disconnect();
    void import("./chat/index.ts");
  };
  const observer = new MutationObserver(look);
  observer.observe(document, { childList: true, subtree: true });
  look();
}

/**
 * Connects this page's objects to a Tabwire server.
 * @example const session = connect({ expose: { sheet: adaptData(sheet) } });
 */
export function connect(options: SessionOptions = {}): PublicSession {
  // The code is in `tabwire.js` itself, or in a chunk that it shares with the adapters.
  const home = SERVED_BY_BRIDGE ? import.meta.url.replace(/(chunks\/)?[^/]*$/, "") : "/tabwire";
  const session = new Session({ ...options, url: options.url ?? home });
  setCurrentSession(session);
  loadChatWhenUsed();
  return session;
}
