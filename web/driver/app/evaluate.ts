/** `page.evaluate` inside the app: a transaction where it uses exposed objects, else a plain call. */

import type { Session } from "../../client/session.ts";
import { describe } from "../../runtime/describe.ts";
import { toRunError } from "../../runtime/errors.ts";
import { Logs } from "../../runtime/logs.ts";
import { emptyReport, type Report } from "../../runtime/report.ts";
import { serialize } from "../../runtime/serialize.ts";
import { isBrowserGlobal } from "./fingerprint.ts";
import { watched } from "./watch.ts";

export const HOOK = "tabwire.driver";
const VALUE_BYTES = 1_000_000;
/** Logs outlast a failed run, so what the watch saw leaves a transaction as a log line. */
const SEEN = "⟦touched⟧";

interface Job {
  source: string;
  names: string[];
  argument: unknown;
  seconds: number;
  /** Whether to look for state that the script sets. */
  watch: boolean;
}

interface Result {
  report: Report;
  touched: string[];
}

const session = (): Session | undefined => Reflect.get(globalThis, Symbol.for("tabwire.session"));

export async function docs(): Promise<string> {
  return (await session()?.workbench.link.overview())?.docs ?? "";
}

/** Those of `names` that only the app's own runtime can give. */
async function exposedAmong(names: string[]): Promise<string[]> {
  const unknown = names.filter((name) => !isBrowserGlobal(name));
  if (unknown.length === 0 || !session()) return [];
  const headings = (await docs()).split("\n");
  const builtins = ["describe", "scratch", "screenshot", "tabwire"];
  return unknown.filter((name) => builtins.includes(name) || headings.includes(`## ${name}`));
}

async function inTransaction(app: Session, job: Job, exposed: string[]): Promise<Result> {
  const script = `(${job.source}\n)`;
  const args = `[JSON.parse(${JSON.stringify(JSON.stringify(job.argument))}) ?? undefined]`;
  const call = `((it) => typeof it === "function" ? it(...${args}) : it)(${script})`;
  const code = job.watch
    ? `return globalThis[Symbol.for("${HOOK}")].watched(() => ${call}, [${exposed}], ` +
      `(what) => console.log("${SEEN}" + what))`
    : `return ${call}`;
  const work = { code, seconds: job.seconds };
  const { report } = await app.workbench.perform({ work, by: "agent" });
  const seen = report.logs.filter((line) => line.startsWith(SEEN));
  report.logs = report.logs.filter((line) => !seen.includes(line));
  return { report, touched: [...seen.map((line) => line.slice(SEEN.length)), ...report.changes] };
}

async function run(job: Job, subject: unknown[], { report, touched }: Result): Promise<Result> {
  // Compiled before any await: the debugger lifts the app's CSP only for that long. A source that
  // parses in both kinds of brackets cannot close one, and so run outside the watch.
  new Function(`[${job.source}\n]`);
  const make = new Function("describe", "console", `return (${job.source}\n)`);

  const exposed = subject.length > 0 ? [] : await exposedAmong(job.names);
  const app = session();
  if (app && exposed.length > 0) return inTransaction(app, job, exposed);

  const logs = new Logs();
  const call = (): unknown => {
    const script = make((x: unknown, search?: string) => describe(x, 6000, search), logs.console);
    return typeof script === "function" ? script(...subject, job.argument ?? undefined) : script;
  };
  try {
    const value = await (job.watch ? watched(call, [], (what) => touched.push(what)) : call());
    ({ value: report.value, cut: report.truncated } = serialize(value, VALUE_BYTES));
  } finally {
    report.logs = logs.lines();
  }
  return { report, touched };
}

/** Takes and gives JSON text. `subject` is the element or elements, for a locator's script. */
export async function evaluate(job: string, ...subject: unknown[]): Promise<string> {
  const plain: Result = { report: emptyReport(), touched: [] };
  try {
    return JSON.stringify(await run(JSON.parse(job), subject, plain));
  } catch (error) {
    Object.assign(plain.report, { ok: false, error: toRunError(error, HOOK) });
    return JSON.stringify(plain);
  }
}
