/** What the session needs of a WebSocket, carried to the kernel's bridge by the widget. */

import { nanoid } from "nanoid";
import { onLetter, post } from "./messages.ts";

export class KernelSocket {
  static readonly OPEN = 1;
  readyState = 0;
  onopen: (() => void) | null = null;
  onmessage: ((event: { data: string }) => void) | null = null;
  onclose: ((event: { code: number }) => void) | null = null;
  private readonly line = nanoid();
  private readonly listening = new AbortController();
  /** A text takes a moment to read, and the close must not overtake it. */
  private received: Promise<unknown> = Promise.resolve();

  /** With no chat there is nothing to say, and the kernel is left in peace. */
  static isWanted = false;

  constructor() {
    if (!KernelSocket.isWanted) return;
    onLetter(({ message, body }) => {
      const take = () => this.take(message.type, body);
      if ("line" in message && message.line === this.line)
        this.received = this.received.then(take, take);
    }, this.listening.signal);
    post({ type: "socket.open", line: this.line });
  }

  send(text: string): void {
    post({ type: "socket.text", line: this.line }, new Blob([text]));
  }

  close(): void {
    this.listening.abort();
    if (KernelSocket.isWanted) post({ type: "socket.close", line: this.line });
  }

  private async take(type: string, body = new Blob()): Promise<void> {
    if (type === "socket.open") {
      this.readyState = KernelSocket.OPEN;
      this.onopen?.();
    } else if (type === "socket.close") this.onclose?.({ code: 1000 });
    else {
      const data = await body.text();
      this.onmessage?.({ data });
    }
  }
}
