import { html, type TemplateResult } from "lit";
import openIcon from "lucide-static/icons/folder-open.svg?raw";
import languageIcon from "lucide-static/icons/languages.svg?raw";
import redoIcon from "lucide-static/icons/redo-2.svg?raw";
import schemeIcon from "lucide-static/icons/sun-moon.svg?raw";
import undoIcon from "lucide-static/icons/undo-2.svg?raw";
import { icon, iconButton, t } from "tabwire/ui";
import { pickFiles } from "../open/files.ts";
import type { Studio } from "../studio.ts";
import { toggleLanguage, toggleScheme } from "./appearance.ts";

export function topBar(studio: Studio): TemplateResult {
  const { session } = studio;
  const switchLanguage = (): void => {
    toggleLanguage();
    studio.changed();
    document.querySelector("tabwire-chat")?.requestUpdate();
  };
  return html`<header class="row top">
    <h1><img src="assets/icon.svg" alt="" width="22" height="22" /><span>Tabwire</span></h1>
    ${studio.features.map((feature) => feature.barStart?.(studio))}
    <span class="gap"></span>
    ${iconButton(undoIcon, t("Undo"), () => studio.attempt(() => session.undo()), !session.canUndo)}
    ${iconButton(redoIcon, t("Redo"), () => studio.attempt(() => session.redo()), !session.canRedo)}
    ${iconButton(languageIcon, "English / 中文", switchLanguage)}
    ${iconButton(schemeIcon, t("Light or dark"), toggleScheme)}
    <button aria-label=${t("Open")} @click=${() => pickFiles(studio)}>${icon(openIcon)}<span class="roomy">${t("Open")}</span></button>
    ${studio.features.map((feature) => feature.barEnd?.(studio))}
  </header>`;
}
