/** The form for the selected layers, generated from the style specification. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import bracesIcon from "lucide-static/icons/braces.svg?raw";
import type { Layer, Style } from "tabwire/maplibre";
import { iconButton, t } from "tabwire/ui";
import { plainWords, refusalOf } from "../../plain-words.ts";
import { EditorPanel, idsOf } from "../../style-editor/editor.ts";
import { asText } from "../../style-editor/fields/binding.ts";
import { dropdown, numberBox } from "../../style-editor/fields/controls.ts";
import { takenName } from "../../style-editor/validation.ts";
import { inputOf } from "../../widgets/fields.ts";
import "../../style-editor/fields/filter-field.ts";
import "../../style-editor/fields/property-field.ts";
import { layerKeyCode, replaceLayerCode } from "../../style-editor/changes.ts";
import { isPrincipal, type Property, propertiesOf, valueIn } from "../../style-editor/spec.ts";
import { checkReplacement, checkValue, zoomFault } from "../../style-editor/validation.ts";

@customElement("layer-properties")
export class LayerProperties extends EditorPanel {
  @state() private asJson = false;
  @state() private showsAll = false;
  /** Once shown, a property stays, so that resetting it does not take the focus away. */
  private readonly shown = new Set<string>();

  protected override willUpdate(): void {
    const { drafts, selected } = this.editor;
    if (!this.hasUpdated)
      this.asJson = drafts.slot("layer", ...idsOf(selected)).get() !== undefined;
  }

  protected override render(): unknown {
    const layers = this.editor.selected;
    const [layer] = layers;
    if (!layer) return nothing;
    if (layers.some(({ type }) => type !== layer.type))
      return html`<p class="hint">${t("Select layers of one type to change their properties together.")}</p>`;
    if (layers.length > 1) return this.properties(layers);
    const { editor } = this;
    const toggle = () => (this.asJson = !this.asJson);
    const faults = this.studio.troubles.filter((trouble) => trouble.layer === layer.id);
    const json = {
      label: t("The layer as JSON"),
      value: layer,
      set: (next: unknown) => this.replace(layer.id, next as Layer),
    };
    return html`
      <div class="row">
        <input class="layer-name gap" aria-label=${t("Name of the layer")} spellcheck="false" .value=${layer.id}
          @change=${(event: Event) => this.rename(layer.id, inputOf(event))} />
        <span class="hint">${layer.type}</span>
        ${iconButton(bracesIcon, t("Edit the layer as JSON"), toggle)}
      </div>
      ${
        this.asJson
          ? html`<json-field .binding=${json} .draft=${editor.drafts.slot("layer", layer.id)}
              .check=${(next: unknown) => checkReplacement(editor.style, layer, next)}></json-field>`
          : html`${faults.map((trouble) => html`<p class="error hint">${plainWords(trouble)}</p>`)}${this.properties(layers)}${this.features(layer)}`
      }`;
  }

  private properties(layers: Layer[]): TemplateResult {
    const all = propertiesOf(layers[0]?.type ?? "");
    for (const property of all) {
      const isTyped = this.editor.drafts.slot(property.name, ...idsOf(layers)).get();
      const isSet = layers.some((layer) => valueIn(layer, property) !== undefined);
      if (isPrincipal(property) || isSet || isTyped) this.shown.add(property.name);
    }
    const rank = ({ name }: Property): number => (/^(text-field|[a-z]+-color)$/.test(name) ? 0 : 1);
    const listed = all
      .filter(({ name }) => this.showsAll || this.shown.has(name))
      .sort((a, b) => rank(a) - rank(b));
    const section = (part: string, title: string): unknown => {
      const properties = listed.filter((property) => property.part === part);
      if (properties.length === 0) return nothing;
      return html`<section><h3>${title}</h3>${repeat(
        properties,
        ({ name }) => name,
        (property) =>
          html`<property-field .editor=${this.editor} .layers=${layers} .property=${property}></property-field>`,
      )}</section>`;
    };
    const toggle = () => (this.showsAll = !this.showsAll);
    return html`${section("paint", t("Paint"))}${section("layout", t("Layout"))}
      <button aria-expanded=${this.showsAll} @click=${toggle}>${this.showsAll ? t("Fewer properties") : t("All {count} properties", { count: all.length })}</button>`;
  }

  /** Which features the layer draws, and at which zooms. */
  private features(layer: Layer): TemplateResult {
    const { editor } = this;
    const bind = (key: string, label: string) => ({
      label,
      value: layer[key],
      set: (value: unknown) =>
        (!key.endsWith("zoom") || this.acceptsZoom(layer, key, label, value)) &&
        editor.run(t("Edit {name}", { name: layer.id }), () => layerKeyCode(layer.id, key, value)),
    });
    const zooms = html`<div class="pair"><span>${t("Zoom")}</span><div class="row">
      ${numberBox(bind("minzoom", t("Lowest zoom")), "0")}–${numberBox(bind("maxzoom", t("Highest zoom")), "24")}
    </div></div>`;
    if (layer.type === "background") return html`<section>${zooms}</section>`;
    const source = asText(layer.source);
    const kind = editor.style.sources[source]?.type;
    const fields = editor.fieldsOf(source);
    return html`<section>
        <h3>${t("Source")}</h3>
        <div class="pair"><span>${t("Source")}</span>${dropdown(bind("source", t("Source")), Object.keys(editor.style.sources))}</div>
        ${kind === "vector" ? html`<div class="pair"><span>${t("Source layer")}</span>${dropdown(bind("source-layer", t("Source layer")), Object.keys(fields))}</div>` : nothing}
        ${zooms}
      </section>
      ${kind === "vector" || kind === "geojson" ? html`<section><filter-field .editor=${editor} .layer=${layer} .columns=${editor.columnsOf(layer)}></filter-field></section>` : nothing}`;
  }

  private acceptsZoom(layer: Layer, key: string, label: string, value: unknown): boolean {
    if (value === undefined) return true;
    const bare = { ...layer, minzoom: undefined, maxzoom: undefined };
    const [finding] = checkValue(this.editor.style, bare, [key], value);
    const reason = finding ? refusalOf(label, finding) : zoomFault({ ...layer, [key]: value });
    return !reason || this.editor.refuse(reason);
  }

  private rename(id: string, input: HTMLInputElement): void {
    const list = this.parentElement?.querySelector<HTMLElement>(".layers");
    const name = input.value.trim();
    // The form is made anew for the new name, which would drop the focus.
    if (document.activeElement === input) list?.focus();
    input.value = id;
    if (name === "" || name === id) return;
    if (idsOf(this.editor.style.layers).includes(name)) this.editor.refuse(takenName(name));
    else void this.editor.rename(id, name);
  }

  private async replace(id: string, next: Layer): Promise<boolean> {
    const { editor } = this;
    const write = (style: Style): string => replaceLayerCode(style, id, next);
    const done = await editor.run(t("Edit {name}", { name: id }), write);
    if (done && next.id !== id) editor.select([next.id]);
    return done;
  }
}
