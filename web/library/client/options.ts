/** What `connect` takes, and the check that plain JavaScript has given it that. */

import { isAdapted } from "../runtime/adapter.ts";
import { isRecord } from "../runtime/compare.ts";
import type { FrameOptions } from "./isolation/frame-loader.ts";
import type { Approval } from "./runner.ts";
import type { Token } from "./socket.ts";

export interface SessionOptions {
  /** The objects for the code's scope, bare or from `adapt`. */
  expose?: Record<string, unknown>;
  /** Where `Bridge` is mounted. The default is where this script came from. */
  url?: string | URL;
  /** A function is asked at each connection, and so can give short-lived tokens. */
  token?: Token;
  /** Whether to ask before each run, `"after"` it, or a function that decides. On unless the frame is sealed. */
  approve?: Approval;
  /** Seconds for each run. By default, 30. */
  timeout?: number;
  /** Opts in to the isolated mode: the objects live in this frame, not in `expose`. */
  frame?: FrameOptions;
  /** Whether the conversation outlasts a reload of the tab. On by default. */
  keepConversation?: boolean;
  /** Also offers the tool to the browser's own agent, where it has WebMCP. Off by default. */
  webmcp?: boolean;
}

type Rule = [wanted: string, fits: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string";
const isFlag = (value: unknown): boolean => typeof value === "boolean";

const RULES: Record<keyof SessionOptions, Rule> = {
  expose: ["objects by name, as in { sheet }", (it) => isRecord(it) && !isAdapted(it)],
  url: ["the bridge's address", (it) => isText(it) || it instanceof URL],
  token: ["a string, or a function that gives one", (it) => isText(it) || typeof it === "function"],
  approve: [
    'true, false, "after" or a function',
    (it) => isFlag(it) || it === "after" || typeof it === "function",
  ],
  timeout: ["a number of seconds above 0", (it) => typeof it === "number" && it > 0],
  frame: [
    "{ src, container }: a page's address, and an element",
    (it) => isRecord(it) && isText(it.src) && typeof Object(it.container).append === "function",
  ],
  keepConversation: ["true or false", isFlag],
  webmcp: ["true or false", isFlag],
};

export function checkOptions(options: SessionOptions): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(RULES, name)) {
      throw new TypeError(
        `connect() has no option "${name}". Its options are ${Object.keys(RULES).join(", ")}. ` +
          "Your objects go in expose, as in connect({ expose: { sheet } }).",
      );
    }
    const [wanted, fits] = RULES[name as keyof SessionOptions];
    if (value !== undefined && value !== null && !fits(value))
      throw new TypeError(`The option "${name}" of connect() takes ${wanted}.`);
  }
  if (options.frame && options.expose) {
    throw new TypeError("With `frame`, pass `expose` to stage() in the frame, not to connect().");
  }
}
