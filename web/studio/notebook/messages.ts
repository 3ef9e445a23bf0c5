/**
 * A notebook has the studio with no server behind it. The widget, in the notebook's page, holds the
 * shell in a sandboxed frame, and that holds the stage. Each talks only to the one around it, and
 * the widget to the kernel. `server/tabwire/maps/notebook/widget.py` is the other end.
 */

/** No such host can exist. It gives the frames' addresses something to be relative to. */
export const HOME = "https://tabwire.invalid/";

/** What the shell is told in its frame's name. */
export interface NotebookOptions {
  /** The text of the stage's page. */
  stage: string;
  chat: boolean;
  /** Of Python's map, in pixels. */
  size: [width: number, height: number];
}

/** One version of the project. Its body is a project file, without the parts that `parent` has. */
export interface Revision {
  type: "revision";
  id: string;
  parent: string | null;
  hosts: string[];
}

/** After a cell that blocked, the kernel also answers the tries that were given up, so each has a `line`. */
export interface SocketEvent {
  type: "socket.open" | "socket.text" | "socket.close";
  line: string;
}

export type ToKernel =
  | { type: "hello" | "bye" }
  | SocketEvent
  | { type: "asset"; path: string }
  /** Its body has the rows' numbers, of 32 bits each. */
  | { type: "selection"; table: string; version: string }
  | Revision;

export type FromKernel =
  | { type: "closed" | "gone" }
  | SocketEvent
  | { type: "asset"; path: string; isMissing: boolean }
  | { type: "failed"; message: string }
  | Revision;

export interface Letter<Message> {
  message: Message;
  body?: Blob | undefined;
}

export const post = (message: ToKernel | { type: "ready" }, body?: Blob): void =>
  parent.postMessage({ message, body }, "*");

/** Any frame can post to this one, the stage too, so the sender is checked. */
export function onLetter(hear: (letter: Letter<FromKernel>) => void, signal?: AbortSignal): void {
  addEventListener("message", ({ source, data }) => source === parent && hear(data), { signal });
}
