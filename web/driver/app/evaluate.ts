/** `page.evaluate` inside the app: a transaction where it uses exposed objects, else a plain call. */

import type { Session } from "../../library/client/session.ts";
import { describe } from "../../library/runtime/describe/describe.ts";
import { serialize } from "../../library/runtime/describe/serialize.ts";
import { toRunError } from "../../library/runtime/errors.ts";
import { Logs } from "../../library/runtime/execution/logs.ts";
import { loadParser } from "../../library/runtime/execution/parser.ts";
import { emptyReport, type Report } from "../../library/runtime/report.ts";
import { isBrowserGlobal } from "./fingerprint.ts";
import { watched } from "./watch.ts";

export const HOOK = "tabwire.driver";
const VALUE_BYTES = 1_000_000;
/** Logs outlast a failed run, so what the watch saw leaves a transaction as a log line. */
const SEEN = "⟦touched⟧";

interface Job {
  source: string;
  names: string[];
  /** The source of the list of its arguments, and of each of the run's variables that it uses. */
  args: string;
  scope: Record<string, string>;
  seconds: number;
  /** Whether to look for state that the script sets. */
  watch: boolean;
}

interface Result {
  report: Report;
  touched: string[];
  undefined?: boolean;
}

function session(): Session | undefined {
  const found: Session | undefined = Reflect.get(globalThis, Symbol.for("tabwire.session"));
  if (found && !found.queue)
    throw new Error("The app's tabwire.js is too old to drive. Upgrade it.");
  return found;
}

let stopping = new AbortController();

/** Stops the transactions that are under way or in line, which rolls them back. */
export function stop(): void {
  stopping.abort();
  stopping = new AbortController();
}

/** An element with that id is no variable. Call it before any await, for the sake of the CSP. */
function isAppVariable(name: string): boolean {
  if (isBrowserGlobal(name)) return false;
  const value = new Function(`return typeof ${name} === "undefined" ? undefined : ${name}`)();
  const isNamed = [Element, HTMLCollection, Window].some((kind) => value instanceof kind);
  return value !== undefined && !isNamed;
}

/** An expression for the script, closed over the run's variables that are not `hidden`. */
function closed({ source, scope }: Job, hidden: string[]): string {
  const names = Object.keys(scope).filter((name) => !hidden.includes(name));
  return `((${names}) => (${source}\n))(${names.map((name) => scope[name])})`;
}

export async function docs(): Promise<string> {
  return (await session()?.queue.link.overview())?.docs ?? "";
}

/** Those of `names` that only the app's own runtime can give. */
async function exposedAmong(names: string[]): Promise<string[]> {
  const unknown = names.filter((name) => !isBrowserGlobal(name));
  if (unknown.length === 0 || !session()) return [];
  const headings = (await docs()).split("\n");
  const builtins = ["describe", "scratch", "screenshot", "tabwire"];
  return unknown.filter((name) => builtins.includes(name) || headings.includes(`## ${name}`));
}

async function inTransaction(
  app: Session,
  job: Job,
  exposed: string[],
  hidden: string[],
): Promise<Result> {
  const call = `((it) => typeof it === "function" ? it(...${job.args}) : it)(${closed(job, hidden)})`;
  const code = job.watch
    ? `return globalThis[Symbol.for("${HOOK}")].watched(() => ${call}, [${exposed}], ` +
      `(what) => console.log("${SEEN}" + what))`
    : `return ${call}`;
  const work = { code, seconds: job.seconds };
  const { report } = await app.queue.perform({ work, by: "agent", signal: stopping.signal });
  const seen = report.logs.filter((line) => line.startsWith(SEEN));
  report.logs = report.logs.filter((line) => !seen.includes(line));
  return { report, touched: [...seen.map((line) => line.slice(SEEN.length)), ...report.changes] };
}

async function run(job: Job, handles: unknown[], subject: unknown[], result: Result) {
  const { report, touched } = result;
  // Compiled before any await: the debugger lifts the app's CSP only for that long. A source that
  // parses in both kinds of brackets cannot close one, and so run outside the watch.
  for (const source of [job.source, job.args, ...Object.values(job.scope)]) {
    new Function(`[${source}\n]`);
    new Function(`(${source}\n)`);
  }
  const own = Object.keys(job.scope);
  const hidden = own.filter(isAppVariable);
  const body = `return [${closed(job, hidden)}, ${job.args}]`;
  const make = new Function("describe", "console", "$handles", body);

  const isPlain = subject.length > 0 || handles.length > 0;
  const exposed = isPlain ? [] : await exposedAmong([...new Set([...job.names, ...own])]);
  hidden.push(...own.filter((name) => exposed.includes(name)));
  const problems = hidden
    .filter((name) => name !== "scratch")
    .map(
      (name) =>
        `The app's own \`${name}\` hides the run's variable in a check. Rename the variable.`,
    );
  const app = session();
  if (app && exposed.length > 0) {
    const done = await inTransaction(app, job, exposed, hidden);
    done.report.problems.push(...problems);
    return done;
  }

  report.problems = problems;
  if (body.includes("describe")) await loadParser();
  const logs = new Logs();
  const call = (): unknown => {
    const describeHere = (x: unknown, search?: string) => describe(x, 6000, search);
    const [script, args] = make(describeHere, logs.console, handles);
    return typeof script === "function" ? script(...subject, ...args) : script;
  };
  try {
    const value = await (job.watch ? watched(call, [], (what) => touched.push(what)) : call());
    ({ value: report.value, cut: report.truncated } = serialize(value, VALUE_BYTES));
    result.undefined = value === undefined;
  } finally {
    report.logs = logs.lines();
  }
  return result;
}

/** Takes and gives JSON text. `subject` is the element or elements, for a locator's script. */
export async function evaluate(
  job: string,
  handles: unknown[],
  ...subject: unknown[]
): Promise<string> {
  const plain: Result = { report: emptyReport(), touched: [] };
  try {
    return JSON.stringify(await run(JSON.parse(job), handles, subject, plain));
  } catch (error) {
    Object.assign(plain.report, { ok: false, error: toRunError(error, HOOK) });
    return JSON.stringify(plain);
  }
}
