export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface RunError {
  name: string;
  message: string;
  /** In the code as written, from 1. */
  line: number | null;
}

export interface Report {
  ok: boolean;
  value: Json;
  error: RunError | null;
  logs: string[];
  /** What went wrong without an error, each with a hint. */
  problems: string[];
  /** What differs after the run has settled. */
  changes: string[];
  rolledBack: boolean;
  /** Whether `value` was cut. The whole of it is in `scratch.last`. */
  truncated: boolean;
  ms: number;
  /** What a failed run may have left behind. */
  leftovers: string[];
  checks: { label: string; ok: boolean }[];
  /** Data URLs from `screenshot()`. */
  pictures: string[];
}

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
