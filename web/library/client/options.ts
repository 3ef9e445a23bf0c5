/** What `connect` and `createTool` take, and the check that plain JavaScript has given them that. */

import * as v from "valibot";
import { isAdapted } from "../runtime/adapter.ts";
import { type Fields, isRecord } from "../runtime/compare.ts";
import { namedError } from "../runtime/errors.ts";
import { checkOptions, flag, type Options, rule } from "../runtime/options.ts";
import type { FrameOptions } from "./isolation/frame-loader.ts";
import type { Approval } from "./runner.ts";
import type { Token } from "./socket.ts";

const RULES = {
  /** The objects for the code's scope, bare or from `adapt`. */
  expose: rule(
    "objects by name, as in { sheet }",
    v.custom<Fields>((it) => isRecord(it) && !isAdapted(it)),
  ),
  /** Where `Bridge` is mounted. The default is where this script came from. */
  url: rule("the bridge's address", v.union([v.string(), v.instance(URL)])),
  /** A function is asked at each connection, and so can give short-lived tokens. */
  token: rule<Token>(
    "a string, or a function that gives one",
    v.union([v.string(), callback<Token>()]),
  ),
  /** Whether to ask before each run, `"after"` it, or a function that decides. On unless the frame is sealed. */
  approve: rule<Approval>(
    'true, false, "after" or a function',
    v.union([v.boolean(), v.literal("after"), callback<Approval>()]),
  ),
  /** Seconds for each run. By default, 30. */
  timeout: rule("a number of seconds above 0", v.pipe(v.number(), v.gtValue(0))),
  /** Opts in to the isolated mode: the objects live in this frame, not in `expose`. */
  frame: rule<FrameOptions>(
    "{ src, container }: a page's address, and an element",
    v.looseObject({
      src: v.string(),
      container: v.custom<Element>((it) => typeof Object(it).append === "function"),
    }),
  ),
  /** Whether the conversation outlasts a reload of the tab. On by default. */
  keepConversation: flag,
  /** Also offers the tool to the browser's own agent, where it has WebMCP. Off by default. */
  webmcp: flag,
};

export interface SessionOptions extends Options<typeof RULES> {}

function callback<Type>() {
  return v.custom<Type>((it) => typeof it === "function");
}

export function checkSessionOptions(options: SessionOptions, caller = "connect"): void {
  const advice = `Your objects go in expose, as in ${caller}({ expose: { sheet } }).`;
  const { frame, expose } = checkOptions(`${caller}()`, RULES, options, advice);
  if (frame && expose) {
    throw new TypeError(
      `With \`frame\`, pass \`expose\` to stage() in the frame, not to ${caller}().`,
    );
  }
}

/** Why no code could run with these options, if the page's own policy is in the way. */
export function policyError({ frame }: SessionOptions): Error | undefined {
  try {
    if (!frame) new Function("");
    return undefined;
  } catch {
    return namedError(
      "CspError",
      "Tabwire cannot run code here: this page's Content-Security-Policy forbids 'unsafe-eval'. " +
        "Use the isolated mode (the option `frame`), whose frame has a policy of its own, or add " +
        "'unsafe-eval' to script-src.",
    );
  }
}
