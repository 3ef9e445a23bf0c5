/** One view's line to the kernel, over the widget's comm, which all its views share. */

import { nanoid } from "nanoid";
import type { FromKernel, Letter, ToKernel } from "./messages.ts";

/** What is used of anywidget's. */
export interface Model {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  save_changes(): void;
  send(content: object, callbacks?: undefined, buffers?: ArrayBuffer[]): void;
  on(event: string, listener: (...given: never[]) => void): void;
  off(event: string, listener: (...given: never[]) => void): void;
}

/** Jupyter's server closes a socket that brings it a message of more than 10 MB. */
const PIECE_BYTES = 4 * 2 ** 20;

/** Each widget gets a copy of this module, and all of a page share the files. */
const shared = globalThis as { tabwireAssets?: Map<string, Blob> };
shared.tabwireAssets ??= new Map();
const assets = shared.tabwireAssets;

export class Comm {
  private readonly view = nanoid();
  private readonly asked = new Map<string, PromiseWithResolvers<Blob | undefined>>();
  private sending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly model: Model,
    private readonly hear: (letter: Letter<FromKernel>) => void,
  ) {
    model.on("msg:custom", this.receive);
  }

  /** Resolves once it has left. Messages keep their order. */
  send(message: ToKernel, body = new Blob()): Promise<unknown> {
    const { model, view } = this;
    const work = async (): Promise<void> => {
      for (let at = 0; at === 0 || at < body.size; at += PIECE_BYTES) {
        const piece = await body.slice(at, at + PIECE_BYTES).arrayBuffer();
        const head = at + PIECE_BYTES < body.size ? { type: "piece" } : message;
        model.send({ ...head, view }, undefined, piece.byteLength > 0 ? [piece] : []);
      }
    };
    // A saved page has no kernel, and keeps its picture.
    this.sending = this.sending.then(work).catch(() => {});
    return this.sending;
  }

  async asset(path: string): Promise<Blob | undefined> {
    const key = `${this.model.get("build")} ${path}`;
    if (!assets.has(key) && !this.asked.has(path)) {
      this.asked.set(path, Promise.withResolvers());
      void this.send({ type: "asset", path });
    }
    const blob = assets.get(key) ?? (await this.asked.get(path)?.promise);
    if (blob) assets.set(key, blob);
    return blob;
  }

  close(): void {
    void this.send({ type: "bye" });
    this.model.off("msg:custom", this.receive);
  }

  private readonly receive = (message: FromKernel & { to?: string }, buffers?: BlobPart[]) => {
    if (message.to && message.to !== this.view) return;
    const body = buffers?.length ? new Blob(buffers) : undefined;
    if (message.type !== "asset") return this.hear({ message, body });
    this.asked.get(message.path)?.resolve(message.isMissing ? undefined : (body ?? new Blob()));
    this.asked.delete(message.path);
  };
}
