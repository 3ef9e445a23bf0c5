/** The style as a whole: its basemap, its sources and its JSON. */

import { mapValues } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import bracesIcon from "lucide-static/icons/braces.svg?raw";
import fileIcon from "lucide-static/icons/folder-open.svg?raw";
import globeIcon from "lucide-static/icons/globe.svg?raw";
import linkIcon from "lucide-static/icons/link.svg?raw";
import plusIcon from "lucide-static/icons/plus.svg?raw";
import type { Source } from "tabwire/maplibre";
import { addressOf, builtInStyle, LOOKS, type Look, ONLINE } from "tabwire/maps/style";
import { icon, iconButton, t } from "tabwire/ui";
import { pickFiles } from "../../open/files.ts";
import { plainWords } from "../../plain-words.ts";
import { EditorPanel } from "../../style-editor/editor.ts";
import { asText } from "../../style-editor/fields/binding.ts";
import { askInDialog, showDialog } from "../../widgets/dialog.ts";
import { useBasemap } from "./basemap.ts";
import "../../style-editor/fields/json-field.ts";
import { openText } from "../../open/styles.ts";
import { removeSourceCode, replaceSourceCode } from "../../style-editor/changes.ts";
import { checkSource, checkStyle, keepsData, newFindings } from "../../style-editor/validation.ts";
import { addSource } from "./add-source.ts";

function thumbnail(look: Look): TemplateResult {
  const { layers } = builtInStyle(look);
  const color = (id: string, name: string): string =>
    String(layers.find((layer) => layer.id === id)?.paint?.[name]);
  return html`<svg viewBox="0 0 80 48" aria-hidden="true">
    <rect width="80" height="48" fill=${color("water", "fill-color")} />
    <path d="M0 0h52c-2 8-12 9-11 17s12 9 8 17-15 4-19 14H0zM80 14c-8 0-16 5-13 12s9 5 13 11z" fill=${color("land", "fill-color")} />
    <path d="M0 20l12 3 9-6 20 2M21 17l3 14-9 17" fill="none" stroke=${color("country-borders", "line-color")} />
  </svg>`;
}

@customElement("style-panel")
export class StylePanel extends EditorPanel {
  /** The sources that are unfolded. Only their fields are asked for. */
  private readonly unfolded = new Set<string>();

  protected override render(): TemplateResult {
    const { studio, editor } = this;
    const titles = { light: t("Light"), dark: t("Dark"), minimal: t("Minimal") };
    const use = (choice: string, title: string, url?: string) => () =>
      studio.attempt(() => useBasemap(studio, choice, title, url));
    const builtIn = (look: Look) =>
      html`<button aria-pressed=${editor.style.name === `Tabwire ${look}`} @click=${use(look, titles[look])}>${thumbnail(look)}${titles[look]}</button>`;
    const online = (choose: () => unknown, title: string, by: string) =>
      html`<button class="quiet item" ?disabled=${!navigator.onLine} @click=${choose}>${icon(globeIcon)}<span class="gap">${title}</span><span class="hint">${by}</span></button>`;
    return html`
      <h3>${t("Basemap")}</h3>
      <div class="looks">
        ${LOOKS.map(builtIn)}
      </div>
      <div class="items">
        ${[...ONLINE].map(([name, { title, by, url }]) => online(use(name, title, url), title, by))}
      </div>
      <h3>${t("Your own style or tiles")}</h3>
      <div class="actions">
        <button @click=${() => pickFiles(studio)}>${icon(fileIcon)}${t("File")}</button>
        <button @click=${this.askForText}>${icon(linkIcon)}${t("Address or text")}</button>
        <button @click=${this.editJson}>${icon(bracesIcon)}${t("Edit the style as JSON")}</button>
      </div>
      <div class="row"><h3 class="gap">${t("Sources")}</h3>${iconButton(plusIcon, t("Add a source"), () => addSource(editor))}</div>
      ${repeat(Object.keys(editor.style.sources), String, (id) => this.source(id))}`;
  }

  /** A source as it is edited: with the address of its GeoJSON, but never the GeoJSON itself. */
  private editable(id: string): Source {
    const source = this.editor.style.sources[id] as Source;
    if (source.type !== "geojson") return source;
    const { data, ...rest } = source;
    const given = this.studio.map?.data?.[id];
    return typeof given === "string" ? { ...rest, data: given } : rest;
  }

  private source(id: string): TemplateResult {
    const source = this.editable(id);
    const trouble = this.studio.troubles.find((one) => one.source === id);
    const toggle = ({ target }: Event): void => {
      this.unfolded[(target as HTMLDetailsElement).open ? "add" : "delete"](id);
      this.requestUpdate();
    };
    return html`<details class="card source" .open=${this.unfolded.has(id)} @toggle=${toggle}>
      <summary>
        <b>${id}</b> <span class="hint">${asText(source.type)}</span>
        <span class="hint clipped address">${addressOf(source)}</span>
        ${trouble ? html`<span class="error hint">${plainWords(trouble)}</span>` : nothing}
      </summary>
      ${this.unfolded.has(id) ? this.sourceDetails(id, source) : nothing}
    </details>`;
  }

  private sourceDetails(id: string, source: Source): TemplateResult {
    const { editor } = this;
    const count = editor.style.layers.filter((layer) => layer.source === id).length;
    const binding = {
      label: t("The source {name} as JSON", { name: id }),
      value: source,
      set: (next: unknown) =>
        editor.run(t("Edit {name}", { name: id }), () =>
          replaceSourceCode(id, next, keepsData(next)),
        ),
    };
    const remove = () => editor.run(t("Delete {name}", { name: id }), () => removeSourceCode(id));
    return html`<div class="stack">
      <json-field .binding=${binding} .draft=${editor.drafts.slot(`source ${id}`)}
        .check=${(next: unknown) => newFindings(checkSource(source), checkSource(next))}></json-field>
      <dl>${Object.entries(editor.fieldsOf(id)).map(
        ([name, fields]) =>
          html`<dt>${name || t("Fields")}</dt><dd class="hint">${Object.keys(Object(fields)).join(", ")}</dd>`,
      )}</dl>
      <button @click=${remove}>${t("Delete, with its layers ({count})", { count })}</button>
    </div>`;
  }

  private askForText(): void {
    const { studio } = this;
    const fields = html`
      <label class="stack">${t("The address of a style or of a .pmtiles file, or a style's JSON")}
        <textarea name="text" class="mono" rows="6" required autofocus spellcheck="false"></textarea>
      </label>
      <button class="primary">${t("Open")}</button>`;
    askInDialog(t("Open a style or tiles"), fields, (form) =>
      studio.attempt(() => openText(studio, String(form.get("text")))),
    );
  }

  private editJson(): void {
    const { studio } = this;
    const { style, drafts } = this.editor;
    const sources = mapValues(style.sources, (_, id) => this.editable(id));
    const label = t("Edit the style as JSON");
    const value = { ...studio.style, sources };
    const known = checkStyle(value);
    const body = (close: () => void): TemplateResult => {
      const set = async (next: unknown): Promise<boolean> => {
        close();
        let done = false;
        await studio.attempt(async () => {
          await studio.edit(label, "replaceStyle", next);
          done = true;
        });
        return done;
      };
      return html`<json-field columns="100" .binding=${{ label, value, set }} .draft=${drafts.slot("style")}
        .check=${(next: unknown) => newFindings(known, checkStyle(next))}></json-field>`;
    };
    showDialog(label, body, "wide");
  }
}
