import { fact } from "./codes.ts";
import { preview } from "./describe/serialize.ts";
import { type Fact, type Message, toFact } from "./facts.ts";
import { clip, type RunError } from "./report.ts";

/** `new Function` puts two lines above the body; the wrapper shares the code's first line. */
const HEADER_LINES = 2;

export function namedError(name: string, message: Message): Error {
  return Object.assign(new Error(messageOf(message)), toFact(message), { name });
}

export const stoppedError = (): Error => namedError("StoppedError", fact("stopped"));

export function nameOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.name : "Error";
}

export function messageOf(thrown: unknown): string {
  const { message } = Object(thrown);
  return typeof message === "string" ? message : String(thrown);
}

/** An error as plain data, since a structured clone keeps neither its code nor a name of ours. */
export type SentError = Fact & { name: string };

export const toSentError = (thrown: unknown): SentError => ({
  ...toFact(thrown),
  name: nameOf(thrown),
  message: messageOf(thrown),
});

export function rethrow(sent: SentError): never {
  throw namedError(sent.name, sent);
}

function lineIn(stack: unknown, script: string): number | null {
  if (typeof stack !== "string") return null;
  const [, line] = stack.match(new RegExp(`${script}:(\\d+)`)) ?? [];
  return line ? Number(line) - HEADER_LINES : null;
}

/** Whether the code itself failed, and not something that it called. */
export const isThrownIn = (script: string, thrown: unknown): boolean =>
  /^\s+at .*|^\S*@.*/m.exec(Object(thrown).stack)?.[0].includes(script) ?? false;

/** WebKit's traces have no place for code from `new Function`, but an error made there has its line. */
const ownLineOf = ({ stack, line }: { stack?: unknown; line?: unknown }): number | null =>
  typeof line === "number" && /^\w*@\n/.test(String(stack)) ? line - HEADER_LINES : null;

/**
 * Describes anything that was thrown. `script` names the run's code in stack traces, and `site`
 * is a second trace to try, for an error that was made away from the code.
 */
export function toRunError(thrown: unknown, script: string, site?: string): RunError {
  const error = Object(thrown) as Partial<Error>;
  const line = lineIn(error.stack, script) ?? lineIn(site, script) ?? ownLineOf(error);
  const message = typeof error.message === "string" ? error.message : preview(thrown, 1000);
  const name = typeof error.name === "string" ? error.name : "Error";
  return { name: clip(name, 80), message: clip(message, 1500), line };
}
