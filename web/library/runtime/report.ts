import type { Report as SentReport } from "../protocol.generated.ts";

export type { Json, RunError } from "../protocol.generated.ts";

export interface Report extends SentReport {
  /** @experimental What the run has put in the chat for the person. It never leaves the page. */
  shown?: string[];
}

export const MOST_PICTURES = 4;
export const MOST_CHECKS = 200;
export const MOST_SHOWN = 8;
export const LONGEST_SHOWN = 4_000_000;

export const withoutShown = ({ shown, ...report }: Report): SentReport => report;

export function emptyReport(): Report {
  return {
    ok: true,
    value: null,
    error: null,
    logs: [],
    problems: [],
    changes: [],
    rolledBack: false,
    truncated: false,
    ms: 0,
    leftovers: [],
    checks: [],
    pictures: [],
  };
}

export function failedReport(name: string, message: string): Report {
  return { ...emptyReport(), ok: false, error: { name, message, line: null } };
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/** The first lines that fit, then a count of the others. */
export function bounded(lines: readonly string[], most: number, length: number): string[] {
  const kept = lines.slice(0, most).map((line) => clip(line, length));
  return lines.length > most ? [...kept, `… and ${lines.length - most} more`] : kept;
}
