/** The driver page's socket. Each side calls the other, and an answer carries its call's id. */

import type { Report, Run } from "../protocol.generated.ts";
import { messageOf } from "../runtime/errors.ts";
import { ownSockets } from "../runtime/outside.ts";
import { travelling } from "./source.ts";

/** The address of each open tab, by its number. */
export type Tabs = Record<number, string>;

/** What a call is about: a tab, and the steps from it to a locator, the mouse or the keyboard. */
export interface Subject {
  tab: number;
  chain: [string, ...unknown[]][];
}

interface Packet {
  id: number | string;
  method?: string;
  args?: never[];
  value?: unknown;
  error?: { name: string; message: string };
}

function base64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function encode(_: string, value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "function") return travelling(value);
  if (value instanceof RegExp) return { $regex: value.source, flags: value.flags };
  if (value instanceof Uint8Array) return { $bytes: base64(value) };
  return value;
}

/** Awaiting a promise of a subclass calls its `then`, so this one knows if it was awaited. */
class Answer extends Promise<unknown> {
  isRead = false;

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<A = unknown, B = never>(
    fulfilled?: ((value: unknown) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.isRead = true;
    return super.then(fulfilled, rejected);
  }
}

export class Line {
  tabs: Tabs = {};
  private readonly socket: WebSocket;
  private readonly waiting = new Map<Packet["id"], (answer: Packet) => void>();
  private pending: Promise<unknown>[] = [];
  private answers: { method: string; answer: Answer }[] = [];
  private count = 0;

  constructor(
    url: string,
    private readonly methods: Record<string, (...args: never[]) => unknown>,
    private readonly run: (order: Run) => Promise<Report>,
  ) {
    this.socket = new WebSocket(url);
    ownSockets.add(this.socket);
    this.socket.onmessage = ({ data }) => {
      const packet = JSON.parse(data);
      this.tabs = packet.tabs ?? this.tabs;
      void (packet.type === "run" ? this.carryOut(packet) : this.receive(packet));
    };
  }

  call(subject: Subject, method: string, args: unknown[]): Promise<unknown> {
    // Made now, while the stack still holds the line that called.
    const failure = new Error();
    const id = ++this.count;
    const given = args.slice(0, args.findLastIndex((argument) => argument !== undefined) + 1);
    this.send({ id, call: { ...subject, method, args: given } });
    const answered = new Promise<Packet>((resolve) => this.waiting.set(id, resolve));
    this.pending.push(answered);
    const answer = new Answer((resolve, reject) => {
      void answered.then(({ value, error }) =>
        error ? reject(Object.assign(failure, error)) : resolve(value),
      );
    });
    this.answers.push({ method, answer });
    return answer;
  }

  /** The first method that this run has called and not awaited. */
  unawaited(): string | undefined {
    return this.answers.find(({ answer }) => !answer.isRead)?.method;
  }

  /** Resolves once all calls are answered, since code often forgets to await one. */
  async idle(): Promise<void> {
    while (this.pending.length > 0) await Promise.all(this.pending.splice(0));
  }

  private send(packet: object): void {
    this.socket.send(JSON.stringify(packet, encode));
  }

  private async carryOut(order: Run): Promise<void> {
    // The server never answers the calls that an earlier run left open.
    [this.pending, this.answers] = [[], []];
    const report = await this.run(order).catch(() => undefined);
    this.send({ type: "run.result", id: order.id, report });
  }

  private async receive(packet: Packet): Promise<void> {
    const { id, method, args = [] } = packet;
    if (method === undefined) {
      this.waiting.get(id)?.(packet);
      this.waiting.delete(id);
      return;
    }
    try {
      this.send({ id, value: await this.methods[method]?.(...args) });
    } catch (error) {
      this.send({ id, error: messageOf(error) });
    }
  }
}
