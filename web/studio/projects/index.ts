/** Projects: saved in the browser as they change, and exported as one file. */

import { html, nothing, type TemplateResult } from "lit";
import chevronIcon from "lucide-static/icons/chevron-down.svg?raw";
import shieldIcon from "lucide-static/icons/shield-alert.svg?raw";
import { icon, t } from "tabwire/ui";
import type { Feature } from "../studio.ts";
import { showDialog } from "../widgets/dialog.ts";
import { whyBackUp } from "./messages.ts";
import "./project-list.ts";
import type { SavedConversation } from "./project.ts";
import { type Projects, projectsOf } from "./projects.ts";
import "./projects.css";

function status({ saver }: Projects): TemplateResult {
  if (saver?.error) return html`<span class="saving error">${t("Not saved")}</span>`;
  if (saver?.overtaken && !saver.hasChanges()) {
    const words =
      saver.overtaken === "changed" ? t("Changed in another tab") : t("Deleted in another tab");
    return html`<span class="saving error">${words}</span>`;
  }
  const words = saver?.hasChanges() ? t("Saving…") : saver?.isStored ? t("Saved") : "";
  return html`<span class="saving hint roomy">${words}</span>`;
}

/** A button that stays, and no notice: most browsers refuse most sites, at every visit. */
function backupOffer(all: Projects): unknown {
  if (!all.isEvictable || !all.saver?.isStored) return nothing;
  return html`<button class="quiet roomy back-up" aria-label=${t("Back up")} title=${whyBackUp()} @click=${() => all.backUp()}>${icon(shieldIcon)}<span class="name">${t("Back up")}</span></button>`;
}

function titleOf({ turns }: SavedConversation): string {
  const prompt = turns[0]?.entries[0];
  return prompt?.kind === "prompt" ? prompt.text.slice(0, 60) : t("New conversation");
}

export const projects: Feature = {
  restore(studio) {
    document.addEventListener("tabwire-new", (event) => {
      event.preventDefault();
      projectsOf(studio).switchConversation();
    });
    return projectsOf(studio).start();
  },

  async open(studio, file) {
    if (!/\.tabwire(\.zip)?$/i.test(file.name)) return undefined;
    await projectsOf(studio).import(file);
    return [];
  },

  barStart(studio) {
    const all = projectsOf(studio);
    const list = (close: () => void) =>
      html`<project-list class="stack" .studio=${studio} .projects=${all} .close=${close}></project-list>`;
    return html`<button class="quiet project-name" title=${t("Projects")} aria-haspopup="dialog" @click=${() => showDialog(t("Projects"), list)}>
        <span class="clipped">${all.name}</span>${icon(chevronIcon)}
      </button>${status(all)}${backupOffer(all)}`;
  },

  chatTitle(studio) {
    const all = projectsOf(studio);
    const talks = all.talks();
    if (talks.length < 2) return html`<b>${t("Chat")}</b>`;
    const choose = ({ target }: Event): void =>
      all.switchConversation((target as HTMLSelectElement).value);
    return html`<select class="talks" aria-label=${t("Conversations")} @change=${choose}>
      ${talks.map((talk) => html`<option value=${talk.id} .selected=${talk.id === all.current}>${titleOf(talk)}</option>`)}
    </select>`;
  },
};
