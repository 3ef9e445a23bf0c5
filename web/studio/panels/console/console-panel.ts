/** Runs the person's own code, as the same transactions that a model's code gets. */

import type { EditorView } from "@codemirror/view";
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import againIcon from "lucide-static/icons/corner-left-up.svg?raw";
import type { Report } from "tabwire";
import { highlighted, iconButton, t } from "tabwire/ui";
import { literal } from "../../edit-code.ts";
import { Panel } from "../../widgets/panel.ts";
import { runAndNote } from "../recipes/current.ts";
import { createEditor, draftOf, setText } from "./editor.ts";
import { isQuery } from "./language.ts";

const MOST_SHOWN = 30;

// These outlive the panel, which is made anew each time that its tab is opened.
let runs: { code: string; report: Report }[] = [];
let editor: EditorView | undefined;
let running: AbortController | undefined;

function outcome(report: Report): TemplateResult {
  const { value, error, changes, problems, logs, checks, pictures, rolledBack, truncated } = report;
  const lines = (kind: string, texts: string[]) =>
    texts.map((text) => html`<p class=${kind}>${text}</p>`);
  const where = error?.line ? ` (${t("line {line}", { line: error.line })})` : "";
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 1);
  return html`
    ${lines("hint", logs)}
    ${value === null ? nothing : html`<pre class="script value" tabindex="0">${text}${truncated ? "…" : ""}</pre>`}
    ${lines("error", error ? [`${error.name}: ${error.message}${where}`, ...report.leftovers] : [])}
    ${lines("hint", rolledBack ? [t("Nothing was changed.")] : changes)}
    ${checks.map(({ label, ok }) => html`<p class="hint">${ok ? "✓" : "✗"} ${label}</p>`)}
    ${lines("problem", problems)}
    ${report.shown?.map((json) => html`<tabwire-exhibit .json=${json}></tabwire-exhibit>`)}
    ${pictures.map((picture) => html`<img src=${picture} alt=${t("Picture")} />`)}`;
}

const asJavaScript = (text: string): string =>
  isQuery(text) ? `await show(await datasets.sql(${literal(text)}));\nreturn;` : text;

function write(code: string): void {
  if (editor) setText(editor, code);
  editor?.focus();
}

@customElement("console-panel")
export class ConsolePanel extends Panel {
  protected override render(): TemplateResult {
    editor ??= createEditor(this.studio, t("Code"), () => void this.submit());
    if (editor.state.doc.toString() !== draftOf(this.studio)) setText(editor, draftOf(this.studio));
    return html`
      ${editor.dom}
      <div class="row">
        ${
          running
            ? html`<button @click=${() => running?.abort()}><span class="spinner"></span>${t("Stop")}</button>`
            : html`<button class="primary" @click=${() => this.submit()}>${t("Run")}</button>`
        }
        <span class="hint">${t("JavaScript, or a query in SQL. Ctrl+Enter runs it. describe() lists what is in scope.")}</span>
      </div>
      <div class="runs" role="log">
        ${repeat(
          runs,
          (run) => run,
          ({ code, report }) => html`<section>
            <div class="row"><pre class="script gap">${highlighted(code)}</pre>${iconButton(againIcon, t("Edit again"), () => write(code))}</div>
            ${outcome(report)}
          </section>`,
        )}
      </div>`;
  }

  private async submit(): Promise<void> {
    const { studio } = this;
    const code = editor?.state.doc.toString() ?? "";
    if (running || !code.trim()) return;
    running = new AbortController();
    studio.changed();
    await studio.attempt(async () => {
      const report = await runAndNote(studio, { code: asJavaScript(code), stop: running?.signal });
      runs = [{ code, report }, ...runs].slice(0, MOST_SHOWN);
      if (report.ok && editor?.state.doc.toString() === code) write("");
    });
    running = undefined;
    studio.changed();
  }
}
