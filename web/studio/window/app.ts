/** The page's layout: panels, map and chat. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import foldIcon from "lucide-static/icons/chevron-down.svg?raw";
import chatIcon from "lucide-static/icons/message-square.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import { icon, iconButton, t } from "tabwire/ui";
import { suggestionsFor } from "../chat/suggestions.ts";
import { notebook } from "../connection.ts";
import { droppedFiles } from "../open/bundles.ts";
import { openFiles } from "../open/files.ts";
import { panelView, tabs } from "../panels/tabs.ts";
import { explain, plainWords } from "../plain-words.ts";
import type { Notice } from "../studio.ts";
import { Panel } from "../widgets/panel.ts";
import { topBar } from "./top-bar.ts";

/** Below this width, the chat and the panels share one place. Keep it as in `window.css`. */
const narrow = matchMedia("(max-width: 1020px)");
/** Below this, they lie under the map, and with "map" for a tab they are folded away. */
const phone = matchMedia("(max-width: 700px)");

@customElement("studio-app")
export class StudioApp extends Panel {
  @state() private tab: string | undefined = narrow.matches || notebook ? undefined : "data";
  @state() private dragging = false;

  protected override firstUpdated(): void {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    const drag = () => (this.dragging = true);
    addEventListener("dragenter", (event) => hasFiles(event) && drag());
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    this.studio.onStage("dragging", drag);
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.dragging = false;
      const files = droppedFiles(event.dataTransfer);
      void this.studio.attempt(async () => openFiles(this.studio, await files));
    });
    this.studio.addEventListener("show", (event) => {
      const { detail } = event as CustomEvent;
      if (detail !== "map" || phone.matches) this.tab = detail;
    });
  }

  protected override willUpdate(): void {
    if (narrow.matches && this.studio.session.isAsking) this.tab = undefined;
  }

  protected override render(): TemplateResult {
    const { studio } = this;
    const { features } = studio;
    const panels = tabs();
    const panel = panels.find(({ id }) => id === this.tab);
    const leave = () => (this.dragging = false);
    const fold = () => (this.tab = this.tab === "map" ? undefined : "map");
    this.classList.toggle("with-panel", panel !== undefined);
    this.classList.toggle("map-only", this.tab === "map");
    return html`
      ${topBar(studio)}
      <button class="quiet fold" aria-label=${t("Whole screen for the map")} aria-pressed=${this.tab === "map"} @click=${fold}>${icon(foldIcon)}</button>
      <nav class="stack rail" aria-label=${t("Panels")}>
        ${this.tabButton(undefined, t("Chat"), chatIcon)}
        ${panels.map(({ id, label, icon }) => this.tabButton(id, label, icon))}
      </nav>
      ${panel ? html`<aside class="panel" aria-label=${panel.label}>${panelView(studio, panel.element)}</aside>` : nothing}
      <div class="over-map">
        ${features.map((feature) => feature.overMap?.(studio))}
        ${studio.failure ? html`<p class="failure" role="alert">${studio.failure}</p>` : nothing}
        <div class="notices" aria-live="polite">${studio.notices.map((notice) => this.notice(notice))}</div>
      </div>
      <tabwire-chat role="complementary" aria-label=${t("Chat")} .suggestions=${suggestionsFor(studio.datasets)}
        .turnExtras=${(id: string) => features.map((feature) => feature.turnButtons?.(studio, id))}
        .explain=${explain}
        placeholder=${t("Describe the map you want")}>
        <div slot="title">${features.map((feature) => feature.chatTitle?.(studio))}</div>
        <div slot="welcome" class="greeting">
          <h2>${t("Say it, and the map changes")}</h2>
          <p>${
            studio.datasets.length > 0
              ? t(
                  "Your table stays in this browser. The model writes code, and sees only what that code returns.",
                )
              : t(
                  "Drop in a CSV or pick a sample under Data. Then describe the map you want, in your own words.",
                )
          }</p>
          ${features.map((feature) => feature.greeting?.(studio))}
        </div>
      </tabwire-chat>
      ${this.dragging ? html`<div class="drop" @dragleave=${leave} @pointermove=${leave}>${t("Drop to open")}</div>` : nothing}`;
  }

  private tabButton(id: string | undefined, label: string, svg: string): TemplateResult {
    const choose = () => (this.tab = this.tab === id ? undefined : id);
    return html`<button class="quiet ${id ? "" : "chat-tab"}" aria-pressed=${this.tab === id} @click=${choose}>${icon(svg)}<span class="name">${label}</span></button>`;
  }

  private notice(notice: Notice): TemplateResult {
    const { text, kind, progress, action } = notice;
    const act = (): void => {
      if (action?.dismisses) this.studio.dismiss(notice);
      void this.studio.attempt(() => action?.act());
    };
    return html`<div class="floating row notice ${kind}" role=${kind === "error" ? "alert" : "status"}>
      ${kind === "busy" ? html`<span class="spinner"></span>` : nothing}
      <p>${plainWords(text)}${progress ? ` ${Math.round(progress * 100)}%` : ""}</p>
      ${action ? html`<button @click=${act}>${action.label}</button>` : nothing}
      ${kind === "busy" ? nothing : iconButton(crossIcon, t("Dismiss"), () => this.studio.dismiss(notice))}
    </div>`;
  }
}
