/** Runs every nth snippet with Playwright itself, and prints each one's body and result as JSON. */

import { chromium, expect } from "@playwright/test";
import assertions from "./assertions.mjs";
import locators from "./locators.mjs";
import network from "./network.mjs";
import pages from "./pages.mjs";

/** Whether each assertion holds. */
async function verdicts(...tests) {
  const held = [];
  for (const test of tests) {
    try {
      await test();
      held.push(true);
    } catch (error) {
      held.push(error instanceof TypeError ? error.message : false);
    }
  }
  return held;
}

async function reset({ page, context, url }) {
  page.removeAllListeners();
  await page.unrouteAll();
  await context.unrouteAll();
  await context.clearCookies();
  await page.goto(url);
}

const bodyOf = (fn) => String(fn).slice(String(fn).indexOf(") {") + 3, -1);
const [url, executablePath, nth] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({ baseURL: url, viewport: { width: 1280, height: 800 } });
const page = await context.newPage();
const scope = { page, context, browser, request: page.request, expect, verdicts, url };
const snippets = [];
try {
  const all = Object.entries({ ...locators, ...assertions, ...network, ...pages });
  for (const [name, run] of all.filter((_, at) => at % nth === 0)) {
    await reset(scope);
    snippets.push({ name, body: bodyOf(run), result: await run(scope) });
  }
} finally {
  await browser.close();
}
const start = `const url = ${JSON.stringify(url)}; ${verdicts} ${bodyOf(reset)}`;
console.log(JSON.stringify({ start, snippets }));
