/**
 * Playwright's `expect`. The server judges what is said of a locator, a page or a response. A plain
 * value is judged here, by Jest's matchers, and the server is told of it.
 */

import { JestAsymmetricMatchers, JestChaiExpect, JestExtend } from "@vitest/expect";
import * as chai from "chai";
import { preview } from "../library/runtime/describe/serialize.ts";
import { messageOf, namedError } from "../library/runtime/errors.ts";
import { clip } from "../library/runtime/report.ts";
import { callbacks, numberOf } from "./encoding.ts";
import { isOf, Remote } from "./remote.ts";

for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);
chai.config.truncateThreshold = 0;

const POLL_MS = 5000;
const PASS_MS = 10_000;
const INTERVALS = [100, 250, 500, 1000];
/** A value that is longer is not sent to the server. */
const LONGEST = 200_000;

interface Options {
  message?: string;
  soft?: boolean;
  timeout?: number;
  intervals?: number[];
  /** The assertion's source, and whether its value can have come from the page. */
  site?: { code: string; derived: boolean };
}

interface Use {
  matcher: string;
  args: unknown[];
  not: boolean;
  settles?: "resolves" | "rejects";
}

export interface Context {
  page(): Remote;
  /** Holds the run open for the work, and fails it if that fails and code has not awaited it. */
  track(work: Promise<unknown>): Promise<unknown>;
}

const isPlainMatcher = (name: string): boolean =>
  /^to[A-Z]/.test(name) && Object.hasOwn(chai.Assertion.prototype, name);

function matchers(apply: (use: Use) => unknown, how: Omit<Use, "matcher" | "args">): object {
  const get = (_: object, name: string | symbol): unknown => {
    if (name === "not") return matchers(apply, { ...how, not: !how.not });
    if (name === "resolves" || name === "rejects")
      return matchers(apply, { ...how, settles: name });
    if (typeof name !== "string" || name === "then" || name === "toJSON") return undefined;
    return (...args: unknown[]) => apply({ ...how, matcher: name, args });
  };
  return new Proxy({}, { get });
}

/** What is wrong with the value, if anything. Throws if the assertion itself is. */
function mismatch(value: unknown, { matcher, args, not }: Use): string | undefined {
  if (!isPlainMatcher(matcher)) {
    throw new TypeError(
      `expect(${preview(value, 60)}) has no ${matcher}. For an element, pass a locator and no ` +
        "await. In place of toMatchSnapshot, use toEqual, toHaveScreenshot or toMatchAriaSnapshot.",
    );
  }
  const assertion = not ? chai.expect(value).not : chai.expect(value);
  try {
    Reflect.get(assertion, matcher).apply(assertion, args);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function sendable(value: unknown): unknown[] {
  try {
    const text = JSON.stringify([value]);
    return text.length > LONGEST ? [] : JSON.parse(text);
  } catch {
    return [];
  }
}

async function outcomeOf(given: unknown, settles: Use["settles"]): Promise<[boolean, unknown]> {
  try {
    return [settles === "resolves", await (typeof given === "function" ? given() : given)];
  } catch (error) {
    return [settles === "rejects", error];
  }
}

/** Gives what was wrong at the last try, if none went well. */
async function retry(
  attempt: () => Promise<string | undefined>,
  ms: number,
  intervals = INTERVALS,
): Promise<string | undefined> {
  const deadline = ms ? Date.now() + ms : Number.POSITIVE_INFINITY;
  for (let round = 0; ; round++) {
    const wrong = await attempt();
    const left = deadline - Date.now();
    if (wrong === undefined || left <= 0) return wrong;
    const pause = intervals[round] ?? intervals.at(-1) ?? 0;
    await new Promise((resolve) => setTimeout(resolve, Math.min(pause, left)));
  }
}

export class Expectations {
  /** Within `toPass`, what is false is tried again, and so is not yet a failure. */
  tentative = 0;
  /** What was last false in the present try of a `toPass`, even if the code caught it. */
  private caught: string | undefined;
  private readonly optionsOf = new WeakMap<object, Options>();

  constructor(private readonly context: Context) {}

  make(options: Options = {}): object {
    const joined = (given?: string | Options): Options => ({
      ...options,
      ...(typeof given === "string" ? { message: given } : given),
    });
    const of = (value: unknown, how: Options) =>
      matchers((use) => this.apply(value, use, how), { not: false });
    const own = {
      soft: (value: unknown, message?: string) => of(value, { ...joined(message), soft: true }),
      poll: (read: () => unknown, how?: string | Options) =>
        matchers((use) => this.context.track(this.poll(read, use, joined(how))), { not: false }),
      configure: (how: Options) => this.make(joined(how)),
      extend: (more: object) => {
        Reflect.get(chai.expect, "extend").call(chai.expect, chai.expect, more);
        return expect;
      },
    };
    const expect: object = Object.assign(
      (value: unknown, message?: string | Options) => of(value, joined(message)),
      own,
    );
    this.optionsOf.set(expect, options);
    // From there come `any`, `objectContaining` and the like.
    return Object.setPrototypeOf(expect, chai.expect);
  }

  /** `expect` as it stands at one place in the code. */
  site(expect: object, code: string, derived: boolean): object {
    const options = this.optionsOf.get(expect);
    return options ? this.make({ ...options, site: { code: clip(code, 1000), derived } }) : expect;
  }

  private apply(value: unknown, use: Use, options: Options): unknown {
    const { matcher, args, not, settles } = use;
    if (matcher === "toPass")
      return this.context.track(this.pass(value as () => unknown, use, options));
    if (settles) return this.context.track(this.settled(value, use, options));
    if (!isOf(value, "Locator", "Page", "APIResponse") || isPlainMatcher(matcher)) {
      return this.conclude(mismatch(value, use), [value], use, options);
    }
    const { message, soft, timeout } = options;
    const how = { matcher, not, message, soft, timeout, tentative: this.tentative > 0 };
    const asked = value._call("expect", how, ...args);
    asked.catch((error) => {
      this.caught = messageOf(error);
    });
    return this.context.track(asked);
  }

  private async settled(given: unknown, use: Use, options: Options): Promise<void> {
    const [isRight, value] = await outcomeOf(given, use.settles);
    const thrower = (): never => {
      throw value;
    };
    const wrong = isRight
      ? mismatch(/^toThrow/.test(use.matcher) ? thrower : value, use)
      : `the promise ${use.settles === "rejects" ? "gave" : "failed with"} ${preview(value, 300)}`;
    this.conclude(wrong, [value], use, options);
  }

  private async poll(read: () => unknown, use: Use, options: Options): Promise<void> {
    let value: unknown;
    const attempt = async () => {
      value = await read();
      return mismatch(value, use);
    };
    const wrong = await retry(attempt, options.timeout ?? POLL_MS, options.intervals);
    this.conclude(wrong, [value], use, options);
  }

  private async pass(block: () => unknown, use: Use, options: Options): Promise<void> {
    const { timeout = PASS_MS, intervals }: Options = Object(use.args[0]);
    const attempt = async () => {
      this.caught = undefined;
      const [threw, error] = await outcomeOf(block, "rejects");
      if (use.not) return threw ? undefined : "it passed";
      return threw ? messageOf(error) : this.caught;
    };
    const outer = this.caught;
    this.tentative++;
    const wrong = await retry(attempt, timeout, intervals);
    this.caught = outer;
    this.tentative = Math.max(0, this.tentative - 1);
    // The assertions inside are the evidence of a pass.
    if (wrong !== undefined) this.conclude(wrong, [], use, options);
  }

  private conclude(
    wrong: string | undefined,
    [value]: unknown[],
    use: Use,
    options: Options,
  ): void {
    const { message, soft, site } = options;
    const code = site?.code ?? `expect(…).${use.not ? "not." : ""}${use.matcher}(…)`;
    const tentative = this.tentative > 0;
    // A locator and a promise are the same whatever the page shows.
    const isOpaque = value instanceof Promise || isOf(value, "Locator", "Page");
    const said = {
      ...{ code, message, soft, tentative, held: wrong === undefined },
      seen: wrong ?? preview(value, 500),
      wanted: preview(use.args, 500),
      derived: Boolean(site?.derived) && !isOpaque,
      received: value instanceof Remote ? [] : sendable(value),
    };
    const again = (other: unknown): boolean => mismatch(other, use) === undefined;
    const done = (): void => void callbacks.delete(numberOf(again));
    this.context.page()._call("expected", said, again).then(done, done);
    if (wrong !== undefined && (!soft || tentative)) {
      this.caught = `${message ?? code} is false. Seen: ${wrong}`;
      throw namedError("ExpectError", this.caught);
    }
  }
}
