/** Every step, by hand or by code, newest first. Choosing one goes back, or forward, to it. */

import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import compareIcon from "lucide-static/icons/columns-2.svg?raw";
import startIcon from "lucide-static/icons/flag.svg?raw";
import handIcon from "lucide-static/icons/hand.svg?raw";
import modelIcon from "lucide-static/icons/sparkles.svg?raw";
import agentIcon from "lucide-static/icons/terminal.svg?raw";
import { icon, iconButton, t } from "tabwire/ui";
import { Panel } from "../../ui/panel.ts";
import { compare } from "../compare.ts";

const ICONS = { person: handIcon, model: modelIcon, agent: agentIcon };

@customElement("history-panel")
export class HistoryPanel extends Panel {
  protected override render(): TemplateResult {
    const { studio } = this;
    const { steps, position } = studio.session.history;
    const authors = { person: t("You"), model: t("The model"), agent: t("Another program") };
    const clock = new Intl.DateTimeFormat(document.documentElement.lang, { timeStyle: "short" });
    const entry = (
      place: number,
      svg: string,
      label: string,
      note: string,
      title = "",
    ): TemplateResult =>
      html`<button class="quiet gap ${place > position ? "undone" : ""}" aria-current=${place === position} title=${title}
        @click=${() => studio.attempt(() => studio.session.goTo(steps[place - 1]?.id ?? null))}>
        ${icon(svg)}<span class="gap"><span class="what">${label}</span><span class="hint">${note}</span></span>
      </button>`;
    const items = steps.map(({ by, label, at, changes, before, after }, index) => {
      const time = Number.isFinite(at) && clock.format(at);
      const note = [authors[by], time, index >= position && t("undone")]
        .filter(Boolean)
        .join(" · ");
      return html`<li class="row">
        ${entry(index + 1, ICONS[by] ?? agentIcon, String(label), note, changes.join("\n"))}
        ${iconButton(compareIcon, t("Compare before and after"), () => compare(studio, before, after))}
      </li>`;
    });
    return html`<h3>${t("History")}</h3>
      <ol class="steps">${items.reverse()}<li class="row">${entry(0, startIcon, t("The beginning"), "")}</li></ol>`;
  }
}
