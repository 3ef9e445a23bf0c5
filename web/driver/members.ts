/** The members of Playwright's classes that are written on this side, by class. */

import { asClosure, asScript, Encoded, encode } from "./encoding.ts";
import { Remote } from "./remote.ts";

type Members = Record<string, (this: Remote, ...args: never[]) => unknown>;

export interface Context {
  /** The open tabs. */
  tabs(): Remote[];
  /** For a call that Playwright makes without waiting, so that code does not await it. */
  track(call: Promise<unknown>): unknown;
}

/** An argument for the app keeps even its `undefined`. */
const exactly = (args: unknown[]): Encoded[] => args.map((it) => new Encoded(encode(it)));

function scripted(name: string, make = asScript): Members {
  return {
    [name](script: unknown, ...rest: unknown[]) {
      return this._call(name, make(script), ...exactly(rest));
    },
  };
}

const EVALUATING: Members = { ...scripted("evaluate"), ...scripted("evaluateHandle") };
const WAITING = scripted("waitForFunction", asClosure);
const selecting = (name: string): Members => ({
  [name](selector: unknown, script: unknown, ...rest: unknown[]) {
    return this._call(name, selector, asScript(script), ...exactly(rest));
  },
});
const SELECTING: Members = { ...selecting("$eval"), ...selecting("$$eval") };

const PAGE: Members = {
  frame(wanted: string | { name?: string; url?: string | RegExp | ((url: URL) => boolean) }) {
    const { name, url } = typeof wanted === "string" ? { name: wanted, url: undefined } : wanted;
    const matches = (address: string): boolean => {
      if (typeof url === "function") return url(new URL(address));
      if (url instanceof RegExp) return url.test(address);
      const parts = String(url).split(/\*+/);
      const escaped = parts.map((part) => part.replace(/[^\w/]/g, "\\$&"));
      return new RegExp(`${escaped.join(".*")}$`).test(address);
    };
    const isIt = (frame: Remote): boolean =>
      name ? frame._value("name") === name : matches(String(frame._value("url")));
    return (this._value("frames") as Remote[]).find(isIt) ?? null;
  },
  async trace(action?: () => unknown) {
    await this._call("startTrace");
    try {
      await (action ? action() : this._call("reload"));
    } catch (error) {
      await this._call("stopTrace");
      throw error;
    }
    return this._call("stopTrace");
  },
  async heap(given?: unknown) {
    if (typeof given !== "function") return this._call("heap", given);
    const before = await this._call("heap");
    await given();
    return this._call("heap", before);
  },
  toJSON() {
    const place = this._value("isClosed") ? "closed" : this._value("url");
    return `[tab ${this._reference.tab}: ${place}]`;
  },
};

const LOCATOR: Members = {
  ...scripted("evaluateAll"),
  async all() {
    const length = Number(await this._call("count"));
    return Array.from({ length }, (_, index) => this._then("Locator", "nth", index));
  },
  page() {
    const { tab, handle } = this._reference;
    const start = Remote.at({ $chain: [], type: "Page", tab, handle });
    return handle ? start._value("page") : start;
  },
  description() {
    const [step, text] = this._reference.$chain.at(-1) ?? [];
    return step === "describe" ? text : null;
  },
};

const DOWNLOAD: Members = {
  async createReadStream() {
    const whole = await this._call("createReadStream");
    const stream = {
      async *[Symbol.asyncIterator]() {
        yield whole;
      },
      on(event: string, listener: (chunk?: unknown) => void) {
        if (event === "data") queueMicrotask(() => listener(whole));
        if (event === "end") setTimeout(listener);
        return stream;
      },
    };
    return stream;
  },
};

export function ownMembers({ tabs, track }: Context): (type: string) => Members {
  const chainable = (name: string): Members[string] =>
    function (...args: unknown[]) {
      track(this._call(name, ...args));
      return this;
    };
  const [on, off] = [chainable("on"), chainable("off")];
  const emitter: Members = {
    ...{ on, off, addListener: on, removeListener: off },
    ...{ once: chainable("once"), removeAllListeners: chainable("removeAllListeners") },
  };
  const byType: Record<string, Members> = {
    Page: { ...EVALUATING, ...WAITING, ...SELECTING, ...emitter, ...PAGE, tabs },
    Frame: { ...EVALUATING, ...WAITING, ...SELECTING },
    Locator: { ...EVALUATING, ...WAITING, ...LOCATOR },
    ElementHandle: { ...EVALUATING, ...SELECTING },
    JSHandle: EVALUATING,
    Worker: { ...EVALUATING, ...emitter },
    BrowserContext: emitter,
    WebSocket: emitter,
    Download: DOWNLOAD,
    Request: {
      toJSON() {
        const response = this._value("existingResponse") as Remote | null;
        const status = response?._value("status") ?? null;
        return { ...Object(Remote.prototype.toJSON.call(this)), status };
      },
      failure() {
        const errorText = this._value("failure");
        return errorText ? { errorText } : null;
      },
    },
    WebSocketRoute: {
      connectToServer() {
        track(this._call("connectToServer"));
        return this._then("WebSocketRoute", "connectToServer");
      },
    },
  };
  return (type) => byType[type] ?? {};
}
