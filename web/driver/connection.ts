/** The driver page's socket. Each side calls the other, and an answer carries its call's id. */

import type { Report, Run } from "../library/protocol.generated.ts";
import { ownSockets } from "../library/runtime/effects/intercept.ts";
import { messageOf } from "../library/runtime/errors.ts";
import { decode, encode } from "./encoding.ts";
import { isOf, type Reference, type Remote } from "./remote.ts";

interface Packet {
  id: number | string;
  method?: string;
  args?: never[];
  value?: unknown;
  error?: { name: string; message: string };
  /** The present state of each tab, and of each object that the value leads to. */
  objects?: (Reference & { values: object })[];
}

/** A method is given the packet's value last. */
type Methods = Record<string, (...args: never[]) => unknown>;

/** A handler goes on answering the app between runs, so no run waits for its calls. */
const OF_HANDLERS = ["Route", "WebSocketRoute", "Request", "Response", "APIResponse"];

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

export class Connection {
  /** Also those that have closed. Holding them keeps each tab one object. */
  tabs: Remote[] = [];
  private readonly socket: WebSocket;
  private readonly waiting = new Map<Packet["id"], (answer: Packet) => void>();
  private pending: Promise<unknown>[] = [];
  private answers: { method: string; answer: Answer }[] = [];
  private count = 0;

  constructor(
    url: string,
    private readonly methods: Methods,
    private readonly run: (order: Run, needs: unknown) => Promise<Report>,
  ) {
    this.socket = new WebSocket(url);
    ownSockets.add(this.socket);
    this.socket.onmessage = ({ data }) => {
      const packet = JSON.parse(data);
      this.unpack(packet);
      void (packet.type === "run" ? this.carryOut(packet) : this.receive(packet));
    };
  }

  encode(args: unknown[]): unknown[] {
    const given = args.slice(0, args.findLastIndex((argument) => argument !== undefined) + 1);
    return given.map((argument) => encode(argument ?? null));
  }

  call(subject: Remote, method: string, args: unknown[]): Promise<unknown> {
    // Made now, while the stack still holds the line that called.
    const failure = new Error();
    const id = ++this.count;
    const { $chain: chain, tab, handle } = subject._reference;
    this.send({ id, call: { tab, handle, chain, method, args: this.encode(args) } });
    const answered = new Promise<Packet>((resolve) => this.waiting.set(id, resolve));
    const answer = new Answer((resolve, reject) => {
      void answered.then(({ value, error }) =>
        error ? reject(Object.assign(failure, error)) : resolve(value),
      );
    });
    if (!isOf(subject, ...OF_HANDLERS)) {
      this.pending.push(answered);
      this.answers.push({ method, answer });
    }
    return answer;
  }

  /** Holds the run open for `work`, and tells of its failure if code has not awaited it. */
  watch(work: Promise<unknown>, failed: (error: unknown) => void): Promise<unknown> {
    const answer = new Answer((resolve, reject) => void work.then(resolve, reject));
    const ended = Promise.prototype.then.call(answer, undefined, (error) => {
      if (!answer.isRead) failed(error);
    });
    this.pending.push(ended);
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
    this.socket.send(JSON.stringify(packet, (_, it) => it?.toWellFormed?.() ?? it));
  }

  private unpack(packet: Packet): void {
    const remotes = (packet.objects ?? []).map(({ values, ...reference }) =>
      Object.assign(decode(reference) as Remote, { _values: decode(values) }),
    );
    if (packet.objects) this.tabs = remotes.filter((remote) => isOf(remote, "Page"));
    packet.value = decode(packet.value);
  }

  private async carryOut(order: Run & Packet): Promise<void> {
    // The server never answers the calls that an earlier run left open.
    [this.pending, this.answers] = [[], []];
    const report = await this.run(order, order.value).catch(() => undefined);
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
      this.send({ id, value: await this.methods[method]?.(...args, packet.value as never) });
    } catch (error) {
      this.send({ id, error: messageOf(error) });
    }
  }
}
