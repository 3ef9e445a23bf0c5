/** Every step, newest first, with the branches that were left. Choosing one goes to it. */

import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import startIcon from "lucide-static/icons/flag.svg?raw";
import handIcon from "lucide-static/icons/hand.svg?raw";
import modelIcon from "lucide-static/icons/sparkles.svg?raw";
import agentIcon from "lucide-static/icons/terminal.svg?raw";
import type { HistoryStep } from "tabwire";
import { icon, t } from "tabwire/ui";
import { plainChanges } from "../../plain-words.ts";
import { Panel } from "../../widgets/panel.ts";
import { compareButton } from "./compare.ts";
import { lostWords } from "./notices.ts";

/** By the id of each step in force, the effects that it has lost. */
type InForce = Map<string, string[]>;
type Looks = { isCurrent: boolean; isUndone?: boolean; title?: string };

const ICONS = { person: handIcon, model: modelIcon, agent: agentIcon };

@customElement("history-panel")
export class HistoryPanel extends Panel {
  protected override render(): TemplateResult {
    const { session } = this.studio;
    const { steps, position, dropped } = session.history;
    const inForce = new Map(session.stepsInForce.map(({ id, lost }) => [id, lost]));
    const start = dropped ? t("The oldest state that is kept") : t("The beginning");
    const note = dropped ? t("{count} older steps were let go", { count: dropped }) : "";
    return html`<h3>${t("History")}</h3>
      <ol class="steps">
        ${this.line(steps, inForce)}
        ${this.branchesFrom(null, inForce)}
        <li class="row">${this.entry(null, startIcon, start, note, { isCurrent: position === 0 })}</li>
      </ol>`;
  }

  private line(steps: readonly HistoryStep[], inForce: InForce): unknown[] {
    const { studio } = this;
    const { history } = studio.session;
    const applied = new Set(history.steps.slice(0, history.position));
    const authors = { person: t("You"), model: t("The model"), agent: t("Another program") };
    const clock = new Intl.DateTimeFormat(document.documentElement.lang, { timeStyle: "short" });
    return steps.toReversed().map((step) => {
      const { id, by, label, at, before, after } = step;
      const isUndone = step.undoes ? !applied.has(step) : !inForce.has(id);
      const lost = inForce.get(id) ?? [];
      const note = [
        authors[by],
        Number.isFinite(at) && clock.format(at),
        isUndone && t("undone"),
        lost[0] && lostWords(lost),
      ];
      const looks = {
        isUndone,
        isCurrent: step === history.steps[history.position - 1],
        title: plainChanges(step).join("\n"),
      };
      return html`${this.branchesFrom(id, inForce)}<li class="row">
        ${this.entry(id, ICONS[by] ?? agentIcon, String(label), note.filter(Boolean).join(" · "), looks)}
        ${compareButton(studio, before, after)}
      </li>`;
    });
  }

  private branchesFrom(id: string | null, inForce: InForce): unknown[] {
    const { branches = [] } = this.studio.session.history;
    return branches
      .filter(({ from }) => from === id)
      .map(
        ({ steps }) => html`<li><details class="branch">
        <summary class="hint clipped">${t("Branch ({count}): {label}", { label: String(steps.at(-1)?.label), count: steps.length })}</summary>
        <ol>${this.line(steps, inForce)}</ol>
      </details></li>`,
      );
  }

  private entry(
    id: string | null,
    svg: string,
    label: string,
    note: string,
    looks: Looks,
  ): TemplateResult {
    const { studio } = this;
    return html`<button class="quiet item gap ${looks.isUndone ? "undone" : ""}" aria-current=${looks.isCurrent} title=${looks.title ?? ""}
      @click=${() => studio.attempt(() => studio.session.goTo(id))}>
      ${icon(svg)}<span class="gap"><span class="what">${label}</span><span class="hint">${note}</span></span>
    </button>`;
  }
}
