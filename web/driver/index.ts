/**
 * The driver page, where run code meets `page`. The code can reach all that is in this realm, so
 * the server trusts none of it: it judges each call, and keeps checks and pictures itself.
 */

import { Buffer } from "buffer/index.js";
import { adapt, type Watcher } from "../library/runtime/adapter.ts";
import { SUMMARY } from "../library/runtime/describe/serialize.ts";
import { Logs } from "../library/runtime/execution/logs.ts";
import { toSentReport } from "../library/runtime/report.ts";
import { Runtime } from "../library/runtime/runtime.ts";
import { keep } from "./closures.ts";
import { Connection } from "./connection.ts";
import { asClosure, callbacks, Encoded, encode, scopeOf } from "./encoding.ts";
import { Expectations } from "./expect.ts";
import { addHints, NO_NODE } from "./hints.ts";
import { ownMembers } from "./members.ts";
import { defineClasses, isOf, type Reference, Remote, type Surface } from "./remote.ts";
import { rewrite, SUPPORT } from "./rewrite.ts";

// This page is never drawn, so code that waits for a frame would wait for ever.
globalThis.requestAnimationFrame = (callback) =>
  window.setTimeout(() => callback(performance.now()), 16);
globalThis.cancelAnimationFrame = (id) => clearTimeout(id);

const devices = {};
const runtime = new Runtime({ checksRuns: false });
let run: Watcher | undefined;
let logs = new Logs();
/** The objects that a check's source refers to. */
let needed: Remote[] = [];
/** By its place in the code, each `goto` and `request.get` that the run has yet to reach. */
const planned = new Map<number, [method: string, args: () => unknown[]]>();

const page = (): Remote => Remote.at({ $chain: [], type: "Page", tab: 0 });
const context = (): Remote => page()._value("context") as Remote;
const tabs = (): Remote[] => connection.tabs.filter((tab) => !tab._value("isClosed"));
const track = (work: Promise<unknown>) => connection.watch(work, (error) => run?.fail(error));
const expectations = new Expectations({ page, track });
const expect = expectations.make();

const methods = {
  start(docs: string, surface: Surface, known: object) {
    Object.assign(devices, known);
    defineClasses(surface, ownMembers({ tabs, track }), connection);
    const watch = (watcher: Watcher): undefined => {
      run = watcher;
    };
    const settle = () => connection.idle();
    runtime.scope.expose("page", adapt(page(), { docs, watch, settle, stateless: true }));
    // A listener of an earlier run logs to the present one.
    const console = new Proxy({}, { get: (_, name) => Reflect.get(logs.console, name) });
    for (const [name, builtin] of Object.entries({ check, expect, screenshot, console })) {
      runtime.scope.expose(name, adapt(builtin, { docs: "See page.", stateless: true }));
    }
  },
  stop: () => runtime.stop(),
  async callBack(number: number, how: string, args: unknown[]) {
    const given = how === "url" ? [new URL(String(args[0]))] : args;
    const result = await callbacks.get(number)?.(...given);
    return how === "call" ? encode(result ?? null) : Boolean(result);
  },
  scopeOf: (number: number) => scopeOf(callbacks.get(number)),
  planned: (): unknown[] =>
    [...planned.values()].flatMap(([method, args]) => {
      try {
        return [[method, connection.encode(args())]];
      } catch {
        // It needs a variable that has no value yet.
        return [];
      }
    }),
};

const connection: Connection = new Connection(
  location.href.replace("http", "ws"),
  methods,
  async (order, needs) => {
    needed = (needs ?? []) as Remote[];
    logs = new Logs();
    planned.clear();
    expectations.tentative = 0;
    const code = rewrite(order.code);
    const { report } = await runtime.run({ id: "run", code, seconds: order.timeout ?? 30 });
    report.logs = logs.lines();
    addHints(report, order.code);
    return toSentReport(report);
  },
);

async function screenshot(): Promise<unknown> {
  return Reflect.get(Object(await page()._call("screenshot")), SUMMARY)();
}

function check(label: unknown, test: unknown, argument?: unknown): Promise<unknown> {
  const isOpaque = test instanceof Promise || isOf(test, "Locator");
  if (typeof label !== "string" || test === undefined || isOpaque) {
    throw new TypeError('Call it as: await check("what should hold", () => condition).');
  }
  const constant = new Encoded({ $source: `() => ${Boolean(test)}` });
  const script = typeof test === "function" ? asClosure(test) : constant;
  const checked = page()._call("assert", label, script, argument);
  checked.catch((error) => run?.fail(error));
  return checked;
}

/** Passes on what a check gave. A locator or a promise is true whatever the page shows. */
function $validated(result: unknown): unknown {
  const method = connection.unawaited();
  if (method) {
    throw new SyntaxError(
      `The check uses ${method}() without await, so it tests a promise. ` +
        `Write it like async () => (await ….${method}()) === ….`,
    );
  }
  if (isOf(result, "Locator")) {
    throw new SyntaxError("The check gives a locator, which is always true. Add .isVisible().");
  }
  return result;
}

/** An object that a check closes over, as this realm has it. */
function $remote(reference: Reference, place: number | null): Remote {
  const start = place === null ? undefined : needed[place]?._reference;
  return Remote.at({ ...reference, handle: start?.handle });
}

/** `waitForFunction` gives the value itself, where Playwright gives a handle. */
const asHandle = (value: unknown): unknown =>
  typeof Object(value).jsonValue === "function" ? value : { jsonValue: async () => value };

function require(name: string): object {
  if (/^(@playwright\/test|playwright)/.test(name)) return { expect, devices };
  throw new TypeError(NO_NODE);
}

const support = { keep, asHandle, planned, site: expectations.site.bind(expectations) };
Object.assign(globalThis, { Buffer, devices, require, $validated, $remote, [SUPPORT]: support });
for (const [name, get] of Object.entries({
  context,
  browser: () => context()._value("browser"),
  request: () => Reflect.get(page(), "request"),
})) {
  // Code may also assign to such a name without declaring it.
  const set = (value: unknown) =>
    Object.defineProperty(globalThis, name, { value, writable: true });
  Object.defineProperty(globalThis, name, { get, set, configurable: true });
}
