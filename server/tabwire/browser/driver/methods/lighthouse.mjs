/** Runs Lighthouse on a tab whose debugging session is relayed over standard input and output. */

import { EventEmitter } from "node:events";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const job = JSON.parse(process.argv[2]);
const write = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
const events = new EventEmitter().setMaxListeners(0);
const waiting = new Map();
let count = 0;
let url = job.mode === "snapshot" ? job.url : "about:blank";

createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", (line) => {
    const { id, result, error, method, params } = JSON.parse(line);
    if (method === "Page.frameNavigated" && !params.frame.parentId) url = params.frame.url;
    if (method) {
      events.emit(method, params);
      events.emit("*", method, params);
    } else if (error) waiting.get(id).reject(new Error(error));
    else waiting.get(id).resolve(result);
    waiting.delete(id);
  });

/** As much of Puppeteer's session and page as Lighthouse uses. */
const session = Object.assign(events, {
  id: () => "tab",
  detach: async () => {},
  async send(method, params) {
    // Sessions of other frames and of workers cannot be relayed, and would wait for ever.
    if (method === "Target.setAutoAttach") return {};
    return new Promise((resolve, reject) => {
      waiting.set(++count, { resolve, reject });
      write({ id: count, method, params });
    });
  },
});
const createCDPSession = async () => session;
const page = { url: () => url, createCDPSession, target: () => ({ createCDPSession }) };

try {
  const lighthouse = await import(pathToFileURL(`${job.package}/core/index.js`));
  const config = job.device === "desktop" ? lighthouse.desktopConfig : undefined;
  const flags = {
    onlyCategories: job.categories,
    // The app's storage may hold the login, and the person's work.
    disableStorageReset: true,
    // Playwright turns that cache off, so every page would fail.
    skipAudits: ["bf-cache"],
    logLevel: "silent",
  };
  const asItIs = { ...flags, screenEmulation: { disabled: true }, emulatedUserAgent: false };
  const { lhr } =
    job.mode === "snapshot"
      ? await lighthouse.snapshot(page, { config, flags: asItIs })
      : await lighthouse.navigation(page, job.url, { config, flags });
  write({ result: lhr, html: lighthouse.generateReport(lhr, "html") });
} catch (error) {
  write({ failure: error.friendlyMessage ?? error.message });
}
