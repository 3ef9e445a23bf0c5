/** Words a report for a model, as `llm/reports.py` does and from the same constants. */

import { MODEL_TEXTS } from "../protocol.generated.ts";
import type { Report } from "../runtime/report.ts";

/** What there is to say beside the value. */
export function remarksOf(report: Report): Record<string, unknown> {
  const error = report.error && { ...report.error, line: report.error.line ?? undefined };
  const parts = MODEL_TEXTS.reportParts
    .map((name) => [name, name === "error" ? error : report[name]] as const)
    .filter(([, part]) => (Array.isArray(part) ? part.length > 0 : part));
  const said = Object.fromEntries(parts);
  return report.ok ? said : { ok: false, ...said, rolledBack: report.rolledBack };
}

/** The bare value if there is nothing else to say. */
export function worded(report: Report): string {
  const remarks = remarksOf(report);
  const isBare = Object.keys(remarks).length === 0;
  return JSON.stringify(isBare ? report.value : { value: report.value ?? undefined, ...remarks });
}
