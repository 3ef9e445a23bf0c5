/** The fields for one data layer: its legend, tooltip, time slider and icon. */

import { html, nothing, type TemplateResult } from "lit";
import type { DatasetInfo } from "tabwire/datasets";
import type { Layer } from "tabwire/maplibre";
import { holdsYears, settingsOf } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import type { Studio } from "../../studio.ts";
import { editorOf } from "../../style-editor/editor.ts";
import { choice, field, textField, tick } from "../../widgets/fields.ts";

const MOST_COLUMNS = 60;

function legendFields(studio: Studio, { id }: Layer): TemplateResult {
  const options = settingsOf(studio.style).legends.find(({ layer }) => layer === id);
  const set = (changes: object) =>
    studio.run(t("Edit the legend"), call("legend.set", id, changes));
  const formats = {
    plain: "12,345.6",
    compact: "12.3K",
    percent: "0.12 → 12%",
    0: "12",
    "0.0": "12.3",
    "0.00": "12.35",
  };
  return html`
    ${tick(t("In the legend"), !options?.hidden, (isOn) => set({ hidden: isOn ? null : true }))}
    ${textField(t("Legend title"), options?.title, (title) => set({ title: title || null }))}
    <div class="row">
      ${textField(t("Unit"), options?.unit, (unit) => set({ unit: unit || null }))}
      ${choice(t("Numbers"), formats as Record<string, string>, options?.format ?? "plain", (format) => set({ format }))}
    </div>`;
}

function tooltipFields(studio: Studio, { id }: Layer, { columns }: DatasetInfo): TemplateResult {
  const tooltip = () => settingsOf(studio.style).tooltips.find(({ layer }) => layer === id);
  const shown = (): string[] => tooltip()?.columns ?? [];
  const write = (text: string) =>
    studio.run(t("Edit the tooltip"), call("tooltips.set", id, text || shown()));
  const toggle = (name: string, isOn: boolean) =>
    editorOf(studio).run(t("Edit the tooltip"), () => {
      const others = shown().filter((other) => other !== name);
      return call("tooltips.set", id, isOn ? [...others, name] : others);
    });
  const ticked = shown();
  return html`<fieldset class="columns">
    <legend class="hint">${t("Tooltip")}</legend>
    ${columns.slice(0, MOST_COLUMNS).map(({ name }) => tick(name, ticked.includes(name), (isOn) => toggle(name, isOn)))}
  </fieldset>
  ${textField(t("Or as a sentence"), tooltip()?.text, write, "{name}: {rate:.1%}")}`;
}

function timeFields(studio: Studio, { id, source }: Layer, { columns }: DatasetInfo): unknown {
  const dates = columns
    .filter((one) => one.type === "date" || holdsYears(one.name, one))
    .map(({ name }) => name);
  if (dates.length === 0) return nothing;
  const { timeline } = settingsOf(studio.style);
  const own = timeline?.source === source ? timeline : undefined;
  const isYearly = (name: string) =>
    columns.some((one) => one.name === name && one.type !== "date");
  const set = (column: string, length?: number | string) => {
    const span = length ? [{ [isYearly(column) ? "years" : "days"]: length }] : [];
    const code = column ? call("timeline.set", id, column, ...span) : call("timeline.remove");
    return studio.run(t("Edit the time slider"), code);
  };
  return html`<div class="row">
    ${choice(t("Time slider"), [["", t("None")], ...dates], own?.column ?? "", (column) => set(column, isYearly(column) ? own?.years : own?.days))}
    ${own ? textField(own.unit ? t("Years at once") : t("Days at once"), (own.years ?? own.days)?.toString(), (length) => set(own.column, Number(length) || length), own.periods ? "1" : t("All so far")) : nothing}
  </div>`;
}

/** A layer of circles gets its icons as a layer of their own, in the same colours. */
function iconCode(layer: Layer, name: string): string {
  if (layer.type === "symbol")
    return call("map.setLayoutProperty", layer.id, "icon-image", name || null);
  const { id, source, "source-layer": sourceLayer, filter, paint } = layer;
  const icons = {
    ...{ id: `${id}-icons`, type: "symbol", source, "source-layer": sourceLayer, filter },
    layout: { "icon-image": name, "icon-allow-overlap": true },
    paint: { "icon-color": paint?.["circle-color"] },
  };
  return `${call("map.addLayer", icons)}\n${call("map.setLayoutProperty", id, "visibility", "none")}`;
}

function iconField(studio: Studio, layer: Layer): unknown {
  const hasTwin = studio.style?.layers.some(({ id }) => id === `${layer.id}-icons`);
  if (layer.type !== "symbol" && (layer.type !== "circle" || hasTwin)) return nothing;
  const image = layer.layout?.["icon-image"];
  const change = ({ target: { value } }: { target: HTMLInputElement }) =>
    (value || image) && studio.run(t("Choose an icon"), iconCode(layer, value.trim()));
  return field(
    t("Icon: a Maki name, or open an SVG or PNG"),
    html`<input list="icon-names" placeholder="airport" .value=${typeof image === "string" ? image : ""} @change=${change} />`,
  );
}

export function layerFields(studio: Studio, layer: Layer): TemplateResult {
  const dataset = studio.datasetOf(studio.style?.sources[layer.source ?? ""]);
  return html`${legendFields(studio, layer)}
    ${dataset ? [tooltipFields(studio, layer, dataset), timeFields(studio, layer, dataset)] : nothing}
    ${iconField(studio, layer)}`;
}
