/** The websocket to the server, which comes back by itself after a drop. */

import {
  type Fatal,
  type PageMessage,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Welcome,
} from "../protocol.generated.ts";
import { ownSockets } from "../runtime/effects/intercept.ts";
import { messageOf } from "../runtime/errors.ts";
import { toSentReport } from "../runtime/report.ts";
import { after } from "../runtime/timers.ts";
import { Observable } from "./observable.ts";

const PING_MS = 15_000;
const LONGEST_WAIT_MS = 10_000;
/** Trying again cannot mend these. */
const LASTING = new Set<Fatal["code"]>(["protocol", "origin", "unauthorized"]);
/** A proxy, or the socket library, refuses an oversized message with only a close code. */
const TOO_LARGE: Fatal = {
  type: "error",
  code: "tooLarge",
  message:
    "A message was too large for the server. Start a new conversation, or send fewer pictures.",
};

export type Token = string | (() => string | Promise<string>);

export interface SocketListener {
  message(message: ServerMessage): void;
  /** The connection ended. `fatal` is the server's reason, if it gave one. */
  dropped(fatal: Fatal | undefined): void;
}

export class Socket extends Observable {
  /** Set while connected. Each connection has its own, so it also tells connections apart. */
  welcome: Welcome | undefined;
  /** Why there is no connection, once a try has failed. */
  trouble: { message: string; lasting: boolean } | undefined;
  private socket: WebSocket | undefined;
  private failures = 0;
  /** One for each ping that has yet to be answered. */
  private readonly pongs: (() => void)[] = [];
  /** While there is a socket, it cancels the next ping; while there is none, the next try. */
  private cancelTimer = (): void => {};
  private readonly listening = new AbortController();

  constructor(
    private readonly url: URL,
    private readonly token: Token | undefined,
    private readonly listener: SocketListener,
  ) {
    super();
    this.open();
    const hurry = (): void => {
      if (!this.socket && !this.trouble?.lasting) this.open();
    };
    addEventListener("online", hurry, this.listening);
    document.addEventListener("visibilitychange", hurry, this.listening);
  }

  send(message: PageMessage): void {
    // A lone surrogate is escaped as \ud800, which the server's JSON parser refuses.
    const wellFormed = (_: string, value: unknown): unknown =>
      typeof value === "string" ? value.toWellFormed() : value;
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    if (message.type === "run.result")
      message = { ...message, report: toSentReport(message.report) };
    const text = JSON.stringify(message);
    this.socket.send(text.includes("\\ud") ? JSON.stringify(message, wellFormed) : text);
  }

  /** Resolves once all that the server has sent so far has arrived, or the connection has ended. */
  async ping(): Promise<void> {
    if (!this.welcome) return;
    this.send({ type: "ping" });
    await new Promise<void>((resolve) => this.pongs.push(resolve));
  }

  /** Leaves this connection for a new one, as a server that is shutting down asks. */
  reconnect(): void {
    this.drop(undefined);
  }

  close(): void {
    this.listening.abort();
    this.release();
  }

  private open(): void {
    this.release();
    const socket = new WebSocket(this.url);
    this.socket = socket;
    ownSockets.add(socket);
    let unanswered = 0;
    socket.onopen = () => void this.greet(socket);
    socket.onmessage = ({ data }) => {
      unanswered = 0;
      const message = JSON.parse(data) as ServerMessage;
      if (message.type === "error") return this.drop(message);
      if (message.type === "pong") this.pongs.shift()?.();
      if (message.type === "welcome") {
        Object.assign(this, { welcome: message, trouble: undefined, failures: 0 });
        this.changed();
      }
      this.listener.message(message);
    };
    socket.onclose = ({ code }) => this.drop(code === 1009 ? TOO_LARGE : undefined);
    // After sleep or a change of network, a dead socket can look open for minutes.
    const ping = (): void => {
      this.cancelTimer = after(PING_MS, ping);
      if (++unanswered > 2) this.drop(undefined);
      else void this.ping();
    };
    this.cancelTimer = after(PING_MS, ping);
  }

  private async greet(socket: WebSocket): Promise<void> {
    const [title, url] = [document.title.slice(0, 200), location.origin + location.pathname];
    try {
      const token = typeof this.token === "function" ? String(await this.token()) : this.token;
      if (socket === this.socket)
        this.send({ type: "hello", protocol: PROTOCOL_VERSION, token, title, url });
    } catch (error) {
      const message = `The app could not get a token: ${messageOf(error)}. Trying again…`;
      if (socket === this.socket) this.drop({ type: "error", code: "busy", message });
    }
  }

  private release(): void {
    this.cancelTimer();
    if (this.socket) {
      Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    }
    this.socket = undefined;
    this.welcome = undefined;
    for (const resolve of this.pongs.splice(0)) resolve();
  }

  private drop(fatal: Fatal | undefined): void {
    this.release();
    const lasting = fatal !== undefined && LASTING.has(fatal.code);
    const { host, pathname } = this.url;
    const message =
      fatal?.message ?? `The server at ${host}${pathname} cannot be reached. Trying again…`;
    this.trouble = { message, lasting };
    if (lasting) console.error(`Tabwire: ${message}`);
    else {
      const wait = Math.min(LONGEST_WAIT_MS, 200 * 2 ** this.failures++);
      this.cancelTimer = after(wait * (0.5 + Math.random() / 2), () => this.open());
    }
    this.changed();
    this.listener.dropped(fatal);
  }
}
