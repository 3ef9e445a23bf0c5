/** The next step for code that takes this page for the app, or `page` for all of Playwright. */

import type { Report } from "../runtime/report.ts";
import { outerNames } from "./source.ts";

const OF_THE_APP = ["document", "window", "location", "localStorage", "sessionStorage", "fetch"];

function strayed(code: string): string | undefined {
  // Most code names none of them, and need not be parsed again.
  const named = OF_THE_APP.filter((name) => code.includes(name));
  const outer = named.length > 0 ? outerNames(code) : [];
  return named.find((name) => outer.includes(name));
}

export function addHints({ error, problems }: Report, code: string): void {
  const name = strayed(code);
  if (name) {
    problems.push(
      `This \`${name}\` is not the app's, since the code runs outside it. ` +
        "Use it inside page.evaluate(() => ...).",
    );
  }
  if (error?.message === "expect is not defined") {
    error.message += '. Use await check("what should hold", () => condition).';
  } else if (error && /^page\..* is not a function$/.test(error.message)) {
    error.message += ". describe(page) lists the part of Playwright that is offered.";
  }
}
