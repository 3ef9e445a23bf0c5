/** The public API for app developers. */

import { addSession } from "./client/current.ts";
import { checkSessionOptions, policyError, type SessionOptions } from "./client/options.ts";
import type { PublicSession } from "./client/public.ts";
import { Session } from "./client/session.ts";
import { type Tool, toolOf } from "./client/tool.ts";
import { ToolSession } from "./client/tool-session.ts";
import { registerTool } from "./client/webmcp.ts";
import { bridgeHome } from "./runtime/bridge-home.ts";

export { adaptData } from "./adapters/data.ts";
export { adaptStore, restorable, type Store } from "./adapters/store.ts";
export type { HistoryStep, SavedWork } from "./client/history.ts";
export { type Shell, type StageContents, stage } from "./client/isolation/stage.ts";
export type { SessionOptions as ConnectOptions } from "./client/options.ts";
export type {
  EditOptions,
  PublicSession as Session,
  PublicToolSession as ToolSession,
  PublicTurn as Turn,
} from "./client/public.ts";

export type { CallOptions, Tool, ToolResult } from "./client/tool.ts";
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
 * Gives the tool for an agent of your own. It needs no Tabwire server.
 * @example
 * const tool = createTool({ expose: { sheet: adaptData(sheet) } });
 * const { text, pictures } = await tool.execute({ code: "return sheet.title" });
 */
export function createTool(options: SessionOptions = {}): Tool {
  checkSessionOptions(options, "createTool");
  const refusal = policyError(options);
  if (refusal) throw refusal;
  const session = new ToolSession(options);
  if (globalThis.document) {
    addSession(session);
    // Not by the tag: a host's chat may keep its cards in a shadow root, where none could be seen.
    const stop = session.runner.subscribe(() => {
      if (session.runner.cards.size > 0) void import("./chat/run-element.ts").then(stop);
    });
  }
  if (options.webmcp) void registerTool(session);
  return toolOf(session, "model");
}

/**
 * Connects this page's objects to a Tabwire server.
 * @example const session = connect({ expose: { sheet: adaptData(sheet) } });
 */
export function connect(options: SessionOptions = {}): PublicSession {
  checkSessionOptions(options);
  // Not thrown: the app may have more to start, and each run's report says it again.
  const refusal = policyError(options);
  if (refusal) console.error(refusal.message);
  const session = new Session({ ...options, url: options.url ?? bridgeHome() });
  addSession(session);
  if (options.webmcp) void registerTool(session);
  loadChatWhenUsed();
  return session;
}
