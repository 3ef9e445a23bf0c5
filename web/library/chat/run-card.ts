/** One run: what came of it, and its code folded away. */

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import checkIcon from "lucide-static/icons/check.svg?raw";
import redoIcon from "lucide-static/icons/redo-2.svg?raw";
import warningIcon from "lucide-static/icons/triangle-alert.svg?raw";
import undoIcon from "lucide-static/icons/undo-2.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import { indexOf, isUndone } from "../client/history.ts";
import { isPicture } from "../client/isolation/untrusted.ts";
import type { ToolSession } from "../client/tool-session.ts";
import type { Report } from "../client/transcript.ts";
import { highlighted } from "../controls/highlight.ts";
import { icon, iconButton } from "../controls/icon.ts";
import { t } from "../controls/words.ts";
import { factOf } from "../runtime/report.ts";
import { approvalView, type RunQuestion } from "./approval.ts";
import { changeList, inWords, list } from "./report-lists.ts";

/** A report in the app's own words. The report as the model got it is then folded away. */
export type Explain = (report: Report) => { changes: string[]; problems: string[]; error?: string };

export interface RunView {
  code: string;
  /** What the model wrote just before the code. */
  said?: string;
  /** The id of its step in the history. */
  id?: string;
  report?: Report;
  /** What to say while there is no report. */
  status?: string;
  busy?: boolean;
  explain?: Explain | undefined;
}

/** Tells the person if the work fails. */
export type Attempt = (work: () => Promise<unknown>) => unknown;

/** The second half of a double click would undo what the first did, or do it twice. */
export const singly = (act: () => unknown) => (event?: Event) => Object(event).detail > 1 || act();

function valueText({ value }: Report): string {
  const compact = typeof value === "string" ? value : JSON.stringify(value);
  return typeof value === "string" || compact.length < 70
    ? compact
    : JSON.stringify(value, null, 1);
}

function leftOver({ leftovers, facts }: Pick<Report, "leftovers" | "facts">): string[] {
  return leftovers.map((line) => {
    const [said, what] = [factOf(line, facts), inWords(factOf(line, facts))];
    return said.code === "lasting" ? what : t("Left over: {what}", { what });
  });
}

/** A refusal or a stop is put to the person. Any other error keeps its name and its line. */
function errorText(error: NonNullable<Report["error"]>, facts: Report["facts"]): string {
  const said = factOf(error.message, facts);
  if (said.code && /^(Rejected|NotAllowed|Stopped|Timeout)Error$/.test(error.name))
    return inWords(said);
  const where = error.line ? ` (${t("line {line}", { line: error.line })})` : "";
  return `${error.name}${where}: ${error.message}`;
}

/** `errorClass` differs for the folded copy, so that a card has one error. */
function exact(report: Report, errorClass: string): TemplateResult {
  const { error, value, problems, logs } = report;
  const facts = errorClass === "error" ? report.facts : [];
  return html`
    ${error ? html`<p class=${errorClass}>${errorText(error, facts)}</p>` : nothing}
    ${changeList(report)}
    ${list("problems", problems)}
    ${logs.length > 0 ? html`<pre class="logs" tabindex="0">${logs.join("\n")}</pre>` : nothing}
    ${value === null ? nothing : html`<pre class="value" tabindex="0">${valueText(report)}</pre>`}`;
}

function explained({ changes, problems, error }: ReturnType<Explain>): TemplateResult {
  return html`
    ${error ? html`<p class="error">${error}</p>` : nothing}
    ${list("happened", changes)}
    ${list("warnings", problems)}`;
}

function outcome(report: Report, explain: Explain | undefined): TemplateResult {
  const { checks, pictures } = report;
  return html`
    ${explain ? explained(explain(report)) : exact(report, "error")}
    ${list("problems", leftOver(report))}
    ${list(
      "checks",
      checks.map(({ label, ok }) => `${ok ? "✓" : "✗"} ${label}`),
    )}
    ${report.shown?.map((json) => html`<tabwire-exhibit .json=${json}></tabwire-exhibit>`)}
    ${pictures.filter(isPicture).map((src) => html`<img src=${src} alt=${t("Screenshot")} />`)}`;
}

function heading(
  { report, status, busy }: RunView,
  undone: boolean,
  isPartial: boolean,
): unknown[] {
  if (!report) return [busy ? html`<span class="spinner"></span>` : icon(warningIcon), status];
  if (undone) return [icon(undoIcon), isPartial ? t("Partly undone") : t("Undone")];
  if (report.error?.name === "RejectedError")
    return [icon(crossIcon), report.rolledBack ? t("Discarded") : t("Rejected")];
  if (!report.ok && !report.rolledBack) return [icon(crossIcon), t("Failed")];
  if (!report.ok) {
    const isWhole = report.leftovers.length === 0;
    return [
      icon(crossIcon),
      isWhole ? t("Failed, and rolled back") : t("Failed, and partly rolled back"),
    ];
  }
  return report.problems.length + report.leftovers.length > 0
    ? [icon(warningIcon), t("Ran, with warnings")]
    : [icon(checkIcon), t("Ran")];
}

export function runCard(
  run: RunView,
  { queue, questions, reviser, runner }: ToolSession,
  attempt: Attempt,
): TemplateResult {
  const { code, report, explain, id = "" } = run;
  const { history } = queue;
  const step = indexOf(history).all.get(id);
  const undone = isUndone(history, id);
  const question = questions.open.find(
    (open): open is RunQuestion => "id" in open && open.id === id,
  );
  if (question) {
    const words = question.kind === "keep" ? t("Keep or discard?") : t("Run this code?");
    return html`<section class="run pending">
    <header><span class="state">${icon(warningIcon)}${words}</span></header>
    ${approvalView(question, run.said)}
  </section>`;
  }
  const state = !report
    ? "pending"
    : undone
      ? "undone"
      : !report.ok
        ? "failed"
        : report.problems.length + report.leftovers.length
          ? "warned"
          : "ok";
  const status = runner.waitsForEarlier(id) ? t("Waiting for an earlier call…") : run.status;
  const isMovable = step && (!undone || history.steps.includes(step));
  const move = () => step && attempt(() => (undone ? reviser.redo([step]) : reviser.undo([step])));
  const lost = step && !undone ? queue.lostOf(step) : [];
  const left = queue.lastMove?.step === id ? leftOver(queue.lastMove) : [];
  const remarks = [
    ...lost.map((what) =>
      t("Not saved, so gone since the page was loaded again: {what}", { what }),
    ),
    ...left,
  ];
  return html`<section class="run ${state}">
    <header>
      <span class="state">${heading({ ...run, status }, undone, left.length > 0)}</span>
      ${report ? html`<span class="time">${t("{ms} ms", { ms: report.ms })}</span>` : nothing}
      ${isMovable ? iconButton(undone ? redoIcon : undoIcon, undone ? t("Redo this run") : t("Undo this run"), singly(move)) : nothing}
    </header>
    ${guard([report, explain, t("Ran")], () => (report ? outcome(report, explain) : nothing))}
    ${list("problems", remarks)}
    <details>
      <summary>${explain ? t("Code and details") : t("The code")}</summary>
      <pre class="code" tabindex="0"><code>${guard([code], () => highlighted(code))}</code></pre>
      ${guard([report, explain, t("Ran")], () => (report && explain ? exact(report, "logs") : nothing))}
    </details>
  </section>`;
}
