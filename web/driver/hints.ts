/** The next step for code that takes this page for the app, or for a test file in Node. */

import type { Report } from "../library/runtime/report.ts";
import { outerNames } from "./source.ts";

export const NO_NODE =
  "Node's modules are withheld, since they reach this machine's files and processes. Pass a `path` " +
  "to screenshot() or saveAs(), read a download with createReadStream(), and keep data in `scratch`.";

const OF_THE_APP = ["document", "window", "location", "localStorage", "sessionStorage", "fetch"];

function appGlobalIn(code: string): string | undefined {
  // Most code names none of them, and need not be parsed again.
  const named = OF_THE_APP.filter((name) => code.includes(name));
  const outer = named.length > 0 ? outerNames(code) : [];
  return named.find((name) => outer.includes(name));
}

export function addHints({ error, problems }: Report, code: string): void {
  const name = appGlobalIn(code);
  if (name) {
    problems.push(
      `This \`${name}\` is not the app's, since the code runs outside it. ` +
        "Use it inside page.evaluate(() => ...).",
    );
  }
  if (!error) return;
  if (/^(test|chromium|firefox|webkit) is not defined$/.test(error.message)) {
    error.message +=
      ". Write only the body of a test: page, context, browser, request and expect are in scope.";
  } else if (/^(fs|path|process|__dirname) is not defined$/.test(error.message)) {
    error.message += `. ${NO_NODE}`;
  } else if (/^page\..* is not a function$/.test(error.message)) {
    error.message += ". describe(page) lists what it has.";
  }
}
