/** Fetches for the stage: by GET, without credentials, from hosts that the person allowed. */

import { factError } from "../../runtime/codes.ts";
import { Observable } from "../observable.ts";
import type { Questions } from "../questions.ts";

export interface Fetched {
  status: number;
  headers: [string, string][];
  body: ArrayBuffer;
}

const MOST_QUESTIONS = 5;
const MOST_MEGABYTES = 256;
const PASSED_HEADERS = ["content-type", "content-range", "content-length", "etag", "cache-control"];

export const ANONYMOUS = { credentials: "omit", referrerPolicy: "no-referrer" } as const;

export async function bodyOf(
  { body, headers }: Response,
  { host }: URL,
  onProgress?: (share: number) => void,
): Promise<Blob> {
  const [chunks, reader] = [[] as BlobPart[], body?.getReader()];
  const stated = Number(headers.get("content-length"));
  for (let bytes = 0; ; ) {
    const chunk = await reader?.read().catch(() => {
      throw factError("host-cut-off", { host });
    });
    if (!chunk?.value) return new Blob(chunks);
    chunks.push(chunk.value);
    bytes += chunk.value.length;
    // The length of a compressed file is not that of what arrives here.
    onProgress?.(bytes <= stated ? bytes / stated : 0);
    if (bytes > MOST_MEGABYTES * 2 ** 20) {
      void reader?.cancel();
      throw factError("host-sent-too-much", { host, most: MOST_MEGABYTES });
    }
  }
}

export class Hosts extends Observable {
  /** Names, each with or without a port. A bare name allows every port. */
  readonly allowed = new Set<string>();
  /** With no person to ask, a new host is refused. */
  asks = true;
  private readonly refused = new Set<string>();
  private readonly asking = new Map<string, Promise<void>>();

  constructor(readonly questions: Questions) {
    super();
  }

  allow(host: string): void {
    const name = host
      .trim()
      .toLowerCase()
      .replace(/^https?:\/\/|\/.*$/g, "");
    this.allowed.add(name);
    this.refused.delete(name);
    this.changed();
  }

  /** Starts afresh with only these, as for another project. */
  reset(hosts: readonly string[]): void {
    this.allowed.clear();
    this.refused.clear();
    for (const host of hosts) this.allowed.add(host);
    this.changed();
  }

  /** Takes back a refusal, so that the next request asks. */
  reconsider(host: string): void {
    this.refused.delete(host);
  }

  forget(host: string): void {
    this.allowed.delete(host);
    this.changed();
  }

  async fetch(address: string, range?: unknown, signal?: AbortSignal): Promise<Fetched> {
    const url = new URL(address);
    await this.permit(url);
    const headers =
      typeof range === "string" && /^bytes=\d+-\d*$/.test(range) ? { range } : undefined;
    // A page cannot see where a redirect leads before it is followed, so none is.
    const options = { ...ANONYMOUS, redirect: "manual" } as const;
    const response = await fetch(url, { ...options, headers, signal }).catch(() => {
      throw factError("host-silent", { host: url.host });
    });
    if (response.type === "opaqueredirect") throw factError("host-redirects", { host: url.host });
    return {
      status: response.status,
      headers: [...response.headers].filter(([name]) => PASSED_HEADERS.includes(name)),
      body: await (await bodyOf(response, url)).arrayBuffer(),
    };
  }

  private allows({ host, hostname }: URL): boolean {
    return this.allowed.has(host) || this.allowed.has(hostname);
  }

  /** Asks about a new host, and throws unless it is allowed then. `signal` takes the question away. */
  async permit(url: URL, note?: string, signal?: AbortSignal): Promise<void> {
    if (!/^https?:$/.test(url.protocol)) throw new TypeError("Only http and https can be loaded.");
    const { host } = url;
    const mayAsk = this.asks && !this.refused.has(host) && this.asking.size < MOST_QUESTIONS;
    if (!this.allows(url) && mayAsk && !this.asking.has(host)) {
      const answered = this.questions
        .ask({ kind: "host", url: url.href, note }, signal)
        .then((yes) => {
          this.asking.delete(host);
          if (yes) this.allow(host);
          else if (!signal?.aborted) this.refused.add(host);
        });
      this.asking.set(host, answered);
    }
    await this.asking.get(host);
    signal?.throwIfAborted();
    if (this.allows(url)) return;
    if (this.asks) throw factError("host-refused", { host });
    throw new Error(`Loading from ${host} is not allowed. Pass --allow-host ${host}.`);
  }
}
