/** The page's first script. It starts the stage, which then loads alongside the rest of the shell. */

import { connect } from "tabwire";
import { HOME, type NotebookOptions } from "./notebook/messages.ts";
import { KernelSocket } from "./notebook/socket.ts";

type FrameOptions = NonNullable<NonNullable<Parameters<typeof connect>[0]>["frame"]>;
type Listener = (name: string, detail: unknown) => void;

/** A headless studio stores nothing and has no person to ask. */
export const headless = new URLSearchParams(location.search).has("headless");
document.body.classList.toggle("headless", headless);

/** In a notebook, the page has no address and no server. */
export const notebook: NotebookOptions | undefined =
  location.protocol === "about:" ? JSON.parse(window.name) : undefined;
if (notebook)
  Object.assign(globalThis, {
    WebSocket: Object.assign(KernelSocket, { isWanted: notebook.chat }),
  });

/** The stage has its own element outside the views: a frame reloads if it is ever moved. */
export const stageContainer = document.body.appendChild(document.createElement("main"));

let hear: Listener | undefined;
const onEvent: Listener = (name, detail) => hear?.(name, detail);
const frame: FrameOptions = {
  src: "stage.html",
  html: notebook?.stage,
  container: stageContainer,
  title: "Map",
  onEvent,
};

export const session = connect({
  url: notebook ? HOME : "tabwire",
  token: new URLSearchParams(location.hash.slice(1)).get("token") ?? undefined,
  keepConversation: false,
  approve: headless ? false : undefined,
  frame,
});
session.hosts.asks = !headless;

export function answerRequests(answer: NonNullable<FrameOptions["onRequest"]>): void {
  frame.onRequest = answer;
}

/** Names the stage in the person's language, and hears its events from now on. */
export function adoptStage(title: string, listener: Listener): void {
  hear = listener;
  frame.title = title;
  stageContainer.querySelector("iframe")?.setAttribute("title", title);
}
