/** One run: its code, and what came of it. */

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import checkIcon from "lucide-static/icons/check.svg?raw";
import redoIcon from "lucide-static/icons/redo-2.svg?raw";
import warningIcon from "lucide-static/icons/triangle-alert.svg?raw";
import undoIcon from "lucide-static/icons/undo-2.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import { isPicture } from "../client/isolation/untrusted.ts";
import type { Session } from "../client/session.ts";
import type { Report } from "../protocol.generated.ts";
import { highlighted } from "../ui/highlight.ts";
import { icon, iconButton } from "../ui/icon.ts";
import { t } from "../ui/words.ts";

export interface RunView {
  code: string;
  /** The id of its step in the history. */
  id?: string;
  report?: Report;
  /** What to say while there is no report. */
  status?: string;
  busy?: boolean;
}

/** Tells the person if the work fails. */
export type Attempt = (work: Promise<unknown>) => unknown;

const undoneRuns = new Set<RunView["id"]>();

const COLOR = /(#[0-9a-f]{3,8}\b|(?:rgb|hsl)a?\([\d\s.,%/]+\))/i;

function withSwatches(text: string): unknown[] {
  return text
    .split(COLOR)
    .map((part, i) =>
      i % 2 ? html`<i class="swatch" style="background:${part}"></i>${part}` : part,
    );
}

function changeLine(line: string): TemplateResult {
  const [, verb = "changed"] = line.match(/[":)] (added|removed)\b/) ?? [];
  const [, start, to] = line.match(/^(.* → )(.*)$/s) ?? [];
  return html`<li class=${verb}>${withSwatches(start ?? line)}${to ? html`<b>${withSwatches(to)}</b>` : nothing}</li>`;
}

function list(
  kind: string,
  lines: string[],
  show = (line: string): TemplateResult => html`<li>${line}</li>`,
): unknown {
  return lines.length > 0 ? html`<ul class=${kind}>${lines.map(show)}</ul>` : nothing;
}

function valueText({ value }: Report): string {
  const compact = typeof value === "string" ? value : JSON.stringify(value);
  return typeof value === "string" || compact.length < 70
    ? compact
    : JSON.stringify(value, null, 1);
}

function outcome(report: Report): TemplateResult {
  const { error, value, changes, problems, logs, leftovers, checks, pictures } = report;
  const where = error?.line ? ` (${t("line {line}", { line: error.line })})` : "";
  return html`
    ${error ? html`<p class="error">${error.name}${where}: ${error.message}</p>` : nothing}
    ${list("changes", changes, changeLine)}
    ${list("problems", [...problems, ...leftovers.map((what) => t("Left over: {what}", { what }))])}
    ${list(
      "checks",
      checks.map(({ label, ok }) => `${ok ? "✓" : "✗"} ${label}`),
    )}
    ${logs.length > 0 ? html`<pre class="logs" tabindex="0">${logs.join("\n")}</pre>` : nothing}
    ${value === null ? nothing : html`<pre class="value" tabindex="0">${valueText(report)}</pre>`}
    ${pictures.filter(isPicture).map((src) => html`<img src=${src} alt=${t("Screenshot")} />`)}`;
}

function heading({ report, status, busy }: RunView, undone: boolean): unknown[] {
  if (!report) return [busy ? html`<span class="spinner"></span>` : icon(warningIcon), status];
  if (undone) return [icon(undoIcon), t("Undone")];
  if (report.error?.name === "RejectedError") return [icon(crossIcon), t("Rejected")];
  if (!report.ok)
    return [icon(crossIcon), report.rolledBack ? t("Failed, and rolled back") : t("Failed")];
  return report.problems.length > 0
    ? [icon(warningIcon), t("Ran, with warnings")]
    : [icon(checkIcon), t("Ran")];
}

export function runCard(
  run: RunView,
  { queue, questions }: Session,
  attempt: Attempt,
): TemplateResult {
  const { code, report, id } = run;
  const { steps, position } = queue.history;
  const index = steps.findIndex((step) => step.id === id);
  // An edit after an undo drops the undone steps from the history, and they stay undone.
  const undone = index < 0 ? undoneRuns.has(id) : index >= position;
  if (undone) undoneRuns.add(id);
  else undoneRuns.delete(id);
  const question = questions.open.find((open) => open.kind === "run" && open.id === id);
  const state = !report
    ? "pending"
    : undone
      ? "undone"
      : !report.ok
        ? "failed"
        : report.problems.length
          ? "warned"
          : "ok";
  const undo = index === position - 1 ? t("Undo this run") : t("Undo this run and all after it");
  const move = () => attempt(queue.goTo(() => (undone ? index + 1 : index)));
  return html`<section class="run ${state}">
    <header>
      <span class="state">${heading(question ? { code, status: t("Run this code?") } : run, undone)}</span>
      ${report ? html`<span class="time">${t("{ms} ms", { ms: report.ms })}</span>` : nothing}
      ${index < 0 ? nothing : iconButton(undone ? redoIcon : undoIcon, undone ? t("Redo this run") : undo, move)}
    </header>
    <pre class="code ${question ? "whole" : ""}" tabindex="0"><code>${guard([code], () => highlighted(code))}</code></pre>
    ${guard([report, t("Ran")], () => (report ? outcome(report) : nothing))}
    ${
      question
        ? html`<div class="actions">
            <button class="primary" @click=${() => question.answer(true)}>${t("Approve")}</button>
            <button @click=${() => question.answer(false)}>${t("Reject")}</button>
          </div>`
        : nothing
    }
  </section>`;
}
