/** The dialogs that add a layer and a source. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { addressOf, datasetAddress, freeName } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call, literal } from "../../code.ts";
import { type Editor, editorOf } from "../../style-editor/editor.ts";
import { inputOf } from "../../style-editor/fields/binding.ts";
import { choice } from "../../style-editor/fields/controls.ts";
import { layerTypesFor } from "../../style-editor/spec.ts";
import { takenName } from "../../style-editor/validation.ts";
import { type Column, labelOf } from "../../style-editor/values/dates.ts";
import { askInDialog, showDialog } from "../../widgets/dialog.ts";
import { Panel } from "../../widgets/panel.ts";

const DATASET = "dataset:";
const SOURCE = "source:";
const COLOR = "#e4572e";
const BY_GEOMETRY: Record<string, string> = {
  Point: "circle",
  LineString: "line",
  Polygon: "fill",
};

/** Enough for a new layer to be seen. */
function startingLook(type: string, columns: Column[]): object {
  const column = columns.find(({ name }) => name === "name") ?? columns[0] ?? { name: "name" };
  if (type === "symbol") return { layout: { "text-field": labelOf(column) } };
  if (type === "background") return { paint: { "background-color": "#f7f5ef" } };
  const isColored = ["fill", "line", "circle", "fill-extrusion"].includes(type);
  return isColored ? { paint: { [`${type}-color`]: COLOR } } : {};
}

const labelled = (label: string, field: unknown): TemplateResult =>
  html`<label class="pair"><span>${label}</span>${field}</label>`;

@customElement("new-layer")
export class NewLayer extends Panel {
  @property({ attribute: false }) close!: () => void;
  @state() private chosen: Partial<Record<"from" | "sourceLayer" | "type" | "name", string>> = {};

  protected override render(): TemplateResult {
    const editor = editorOf(this.studio);
    const { style } = editor;
    const { chosen } = this;
    const datasets = this.studio.datasets.filter(({ geometry }) => geometry);
    const origins: [string, string][] = [
      ...datasets.map(({ id, name }): [string, string] => [
        DATASET + id,
        t("Table {name}", { name: String(name) }),
      ]),
      ...Object.keys(style.sources).map((id): [string, string] => [SOURCE + id, id]),
      ["", t("None, for a background")],
    ];
    const from = chosen.from ?? origins[0]?.[0] ?? "";
    const dataset = datasets.find(({ id }) => from === DATASET + id);
    const source = from.startsWith(SOURCE) ? from.slice(SOURCE.length) : undefined;
    const kind = dataset ? "vector" : style.sources[source ?? ""]?.type;
    const fields = source === undefined ? {} : editor.fieldsOf(source);
    const sourceLayers = dataset ? ["data"] : kind === "vector" ? Object.keys(fields) : [];
    const sourceLayer = chosen.sourceLayer ?? sourceLayers[0];
    const types = layerTypesFor(kind);
    const type = chosen.type ?? BY_GEOMETRY[dataset?.geometry ?? ""] ?? types[0] ?? "";
    const stem = String(dataset?.id ?? sourceLayer ?? source ?? t("new"));
    const name =
      chosen.name ??
      freeName(`${stem}-${type}`, (id) => style.layers.some((layer) => layer.id === id));
    const isTaken = style.layers.some(({ id }) => id === name);
    const bind = (key: keyof typeof chosen, label: string, value: unknown) => ({
      label,
      value,
      set: (next: unknown) => {
        this.chosen = { ...(key === "from" ? { name: chosen.name } : chosen), [key]: String(next) };
      },
    });

    const write = (): string => {
      const names = Object.keys(Object(fields[sourceLayer ?? ""]));
      const look = startingLook(type, dataset?.columns ?? names.map((one) => ({ name: one })));
      const adding = (id?: string): string => {
        const layer = { id: name, type, source: id, "source-layer": sourceLayer, ...look };
        const bottom =
          type === "background" ? style.layers.slice(0, 1).map((first) => first.id) : [];
        return call("map.addLayer", layer, ...bottom);
      };
      if (!dataset) return adding(source);
      const address = datasetAddress(dataset.id);
      const present = Object.keys(style.sources).find((id) =>
        addressOf(style.sources[id]).startsWith(address),
      );
      if (present !== undefined) return adding(present);
      const id = freeName(dataset.id, (taken) => taken in style.sources);
      return `map.addSource(${literal(id)}, datasets.get(${literal(dataset.id)}).source());\n${adding(id)}`;
    };
    const submit = async (event: Event): Promise<void> => {
      event.preventDefault();
      this.close();
      if (await editor.run(t("Add {name}", { name }), write)) editor.select([name]);
    };
    const sourceLayerField = html`<input required list="source-layers" .value=${sourceLayer ?? ""}
      @input=${(event: Event) => bind("sourceLayer", "", "").set(inputOf(event).value)} />
      <datalist id="source-layers">${sourceLayers.map((one) => html`<option value=${one}></option>`)}</datalist>`;
    return html`<form class="stack" @submit=${submit}>
      ${labelled(t("Source"), choice(bind("from", t("Source"), from), origins))}
      ${kind === "vector" && !dataset ? labelled(t("Source layer"), sourceLayers.length > 0 ? choice(bind("sourceLayer", t("Source layer"), sourceLayer), sourceLayers) : sourceLayerField) : nothing}
      ${labelled(t("Type"), choice(bind("type", t("Type"), type), types))}
      ${labelled(t("Name"), html`<input required .value=${name} @input=${(event: Event) => bind("name", "", "").set(inputOf(event).value)} />`)}
      ${isTaken ? html`<p class="error hint" role="alert">${takenName(name)}</p>` : nothing}
      <button class="primary" ?disabled=${isTaken}>${t("Add")}</button>
    </form>`;
  }
}

export function addLayer({ studio }: Editor): void {
  showDialog(
    t("Add a layer"),
    (close) => html`<new-layer .studio=${studio} .close=${close}></new-layer>`,
  );
}

function sourceAt(type: string, given: string): object {
  if (type === "geojson") return { type, data: given };
  if (given.includes("{z}"))
    return { type, tiles: [given], ...(type === "raster" && { tileSize: 256 }) };
  return { type, url: /^https?:.*\.pmtiles($|\?)/i.test(given) ? `pmtiles://${given}` : given };
}

export function addSource(editor: Editor): void {
  const types = ["vector", "raster", "raster-dem", "geojson"];
  const checkName = (event: Event): void => {
    const name = inputOf(event).value.trim();
    const refusal = t("There is already a source named {name}. Choose another name.", { name });
    inputOf(event).setCustomValidity(Object.hasOwn(editor.style.sources, name) ? refusal : "");
  };
  const fields = html`
    ${labelled(t("Name"), html`<input name="name" required @input=${checkName} />`)}
    ${labelled(t("Type"), html`<select name="type" aria-label=${t("Type")}>${types.map((type) => html`<option>${type}</option>`)}</select>`)}
    ${labelled(t("Address"), html`<input name="address" required spellcheck="false" />`)}
    <p class="hint">${t("The address of TileJSON, a .pmtiles file, GeoJSON, or a pattern for tiles.")}</p>
    <button class="primary">${t("Add")}</button>`;
  askInDialog(t("Add a source"), fields, (form) => {
    const read = (key: string): string => String(form.get(key)).trim();
    const code = call("map.addSource", read("name"), sourceAt(read("type"), read("address")));
    return editor.run(t("Add {name}", { name: read("name") }), () => code);
  });
}
