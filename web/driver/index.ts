/**
 * The driver page, where run code meets `page`. The code can reach all that is in this realm, so
 * the server trusts none of it: it judges each call, and keeps checks and pictures itself.
 */

import { adapt, type Watcher } from "../runtime/adapter.ts";
import { Runtime } from "../runtime/runtime.ts";
import { addHints } from "./hints.ts";
import { Line } from "./line.ts";
import { Locator } from "./locator.ts";
import { type DialogInfo, Page } from "./page.ts";
import { outline } from "./source.ts";

// This page is never drawn, so code that waits for a frame would wait for ever.
globalThis.requestAnimationFrame = (callback) =>
  window.setTimeout(() => callback(performance.now()), 16);
globalThis.cancelAnimationFrame = (id) => clearTimeout(id);

const runtime = new Runtime();
let run: Watcher | undefined;

const methods = {
  start(docs: string) {
    const watch = (watcher: Watcher): undefined => {
      run = watcher;
    };
    const settle = () => line.idle();
    runtime.scope.expose("page", adapt(page, { docs, watch, settle, stateless: true }));
    for (const [name, builtin] of Object.entries({ check, screenshot: () => page.screenshot() })) {
      runtime.scope.expose(name, adapt(builtin, { docs: "See page.", stateless: true }));
    }
  },
  dialog: (tab: number, info: DialogInfo) => Page.at(line, tab)._answer(info),
  outline,
};
const line: Line = new Line(location.href.replace("http", "ws"), methods, async (order) => {
  const { report } = await runtime.run({
    id: "run",
    code: order.code,
    seconds: order.timeout ?? 30,
  });
  addHints(report, order.code);
  return report;
});
const page = Page.at(line, 0);

function check(label: unknown, test: unknown, argument?: unknown): Promise<unknown> {
  const isOpaque = test instanceof Promise || test instanceof Locator;
  if (typeof label !== "string" || test === undefined || isOpaque) {
    throw new TypeError('Call it as: await check("what should hold", () => condition).');
  }
  const source = { $source: `() => ${Boolean(test)}`, names: [] };
  const args = [label, typeof test === "function" ? test : source, argument];
  const checked = line.call({ tab: 0, chain: [] }, "assert", args);
  checked.catch((error) => run?.fail(error));
  return checked;
}
