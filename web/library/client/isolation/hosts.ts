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

async function bodyOf({ body }: Response, { host }: URL): Promise<ArrayBuffer> {
  const chunks: BlobPart[] = [];
  let bytes = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>): void => {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MOST_MEGABYTES * 2 ** 20)
      throw factError("host-sent-too-much", { host, most: MOST_MEGABYTES });
  };
  await body?.pipeTo(new WritableStream({ write }));
  return new Blob(chunks).arrayBuffer();
}

export class Hosts extends Observable {
  /** Names, each with or without a port. A bare name allows every port. */
  readonly allowed = new Set<string>();
  /** With no person to ask, a new host is refused. */
  asks = true;
  private readonly refused = new Set<string>();
  private readonly asking = new Map<string, Promise<void>>();

  constructor(private readonly questions: Questions) {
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

  forget(host: string): void {
    this.allowed.delete(host);
    this.changed();
  }

  async fetch(address: string, range?: unknown, signal?: AbortSignal): Promise<Fetched> {
    const url = new URL(address);
    if (!/^https?:$/.test(url.protocol)) throw new TypeError("Only http and https can be loaded.");
    await this.permit(url);
    const headers =
      typeof range === "string" && /^bytes=\d+-\d*$/.test(range) ? { range } : undefined;
    // A page cannot see where a redirect leads before it is followed, so none is.
    const options = {
      credentials: "omit",
      referrerPolicy: "no-referrer",
      redirect: "manual",
    } as const;
    const response = await fetch(url, { ...options, headers, signal }).catch(() => {
      throw factError("host-silent", { host: url.host });
    });
    if (response.type === "opaqueredirect") throw factError("host-redirects", { host: url.host });
    return {
      status: response.status,
      headers: [...response.headers].filter(([name]) => PASSED_HEADERS.includes(name)),
      body: await bodyOf(response, url),
    };
  }

  private allows({ host, hostname }: URL): boolean {
    return this.allowed.has(host) || this.allowed.has(hostname);
  }

  private async permit(url: URL): Promise<void> {
    const { host } = url;
    const mayAsk = this.asks && !this.refused.has(host) && this.asking.size < MOST_QUESTIONS;
    if (!this.allows(url) && mayAsk && !this.asking.has(host)) {
      const answered = this.questions.ask({ kind: "host", url: url.href }).then((yes) => {
        this.asking.delete(host);
        if (yes) this.allow(host);
        else this.refused.add(host);
      });
      this.asking.set(host, answered);
    }
    await this.asking.get(host);
    if (this.allows(url)) return;
    if (this.asks) throw factError("host-refused", { host });
    throw new Error(`Loading from ${host} is not allowed. Pass --allow-host ${host}.`);
  }
}
