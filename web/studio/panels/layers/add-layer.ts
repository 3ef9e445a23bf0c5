/** The dialog that adds a layer. */

import { findKey } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { freeName } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call, literal } from "../../edit-code.ts";
import { type Editor, EditorPanel } from "../../style-editor/editor.ts";
import { layerTypesFor } from "../../style-editor/spec.ts";
import { takenName } from "../../style-editor/validation.ts";
import { type Column, labelOf } from "../../style-editor/values/dates.ts";
import { showDialog } from "../../widgets/dialog.ts";
import { datalist, fieldBeside, menu, withText } from "../../widgets/fields.ts";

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

@customElement("new-layer")
export class NewLayer extends EditorPanel {
  @property({ attribute: false }) close!: () => void;
  @state() private chosen: Partial<Record<"from" | "sourceLayer" | "type" | "name", string>> = {};

  protected override render(): TemplateResult {
    const { editor } = this;
    const { style } = editor;
    const { chosen } = this;
    const datasets = this.studio.datasets.filter(({ geometry }) => geometry);
    const origins = {
      ...Object.fromEntries(
        datasets.map(({ id, name }) => [DATASET + id, t("Table {name}", { name: String(name) })]),
      ),
      ...Object.fromEntries(Object.keys(style.sources).map((id) => [SOURCE + id, id])),
      "": t("None, for a background"),
    };
    const from = chosen.from ?? Object.keys(origins)[0] ?? "";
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
    const set = (key: keyof typeof chosen) => (value: string) => {
      this.chosen = { ...(key === "from" ? { name: chosen.name } : chosen), [key]: value };
    };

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
      const present = findKey(
        style.sources,
        (one) => this.studio.datasetOf(one)?.id === dataset.id,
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
    const sourceLayerField = sourceLayers.includes(sourceLayer ?? "")
      ? menu(t("Source layer"), sourceLayers, sourceLayer, set("sourceLayer"))
      : html`<input required list="source-layers" .value=${sourceLayer ?? ""} @input=${withText(set("sourceLayer"))} />
            ${datalist("source-layers", sourceLayers)}`;
    return html`<form class="stack" @submit=${submit}>
      ${fieldBeside(t("Source"), menu(t("Source"), origins, from, set("from")))}
      ${kind === "vector" && !dataset ? fieldBeside(t("Source layer"), sourceLayerField) : nothing}
      ${fieldBeside(t("Type"), menu(t("Type"), types, type, set("type")))}
      ${fieldBeside(t("Name"), html`<input required .value=${name} @input=${withText(set("name"))} />`)}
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
