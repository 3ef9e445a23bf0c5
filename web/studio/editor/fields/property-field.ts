/** One property of the selected layers: as a constant, as zoom stops, or as an expression. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { until } from "lit/directives/until.js";
import bracesIcon from "lucide-static/icons/braces.svg?raw";
import stopsIcon from "lucide-static/icons/chart-spline.svg?raw";
import plusIcon from "lucide-static/icons/plus.svg?raw";
import resetIcon from "lucide-static/icons/rotate-ccw.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Layer } from "tabwire/maplibre";
import { icon, iconButton, t } from "tabwire/ui";
import { equal } from "../../json.ts";
import { PlainElement } from "../../ui/panel.ts";
import type { Editor } from "../editor.ts";
import { checkValue } from "../logic/checks.ts";
import { helpOn, type Property, valueIn } from "../logic/spec.ts";
import {
  byZoom,
  isComputed,
  type Stop,
  stopsOf,
  withAnotherStop,
  withStops,
} from "../logic/stops.ts";
import type { Binding } from "./binding.ts";
import { control, numberBox } from "./controls.ts";
import "./json-field.ts";

function stopRows(binding: Binding, stops: Stop[], property: Property): TemplateResult {
  const write = (next: Stop[]): unknown => withStops(binding.value, next);
  const row = ([zoom, value]: Stop, index: number): TemplateResult => {
    const names = { name: binding.label, number: index + 1 };
    const withValue = (next: unknown): unknown => write(stops.with(index, [zoom, next ?? value]));
    const output: Binding = {
      label: t("{name}, stop {number}", names),
      value,
      set: (next) => binding.set(withValue(next)),
      preview: (next) => binding.preview?.(withValue(next)),
    };
    const input: Binding = {
      label: t("Zoom of {name}, stop {number}", names),
      value: zoom,
      set: (next) => binding.set(write(stops.with(index, [Number(next ?? zoom), value]))),
    };
    const remove = (): unknown => {
      const rest = stops.toSpliced(index, 1);
      return binding.set(rest.length > 1 ? write(rest) : (rest[0]?.[1] ?? value));
    };
    return html`<div class="stop">
      ${zoom === undefined ? html`<span class="hint">${t("At first")}</span>` : numberBox(input)}
      ${control(output, property)}
      ${iconButton(crossIcon, t("Remove stop {number} of {name}", names), remove)}
    </div>`;
  };
  return html`<span class="hint" aria-hidden="true">${t("Zoom")}</span>${stops.map(row)}
    <button class="quiet more" @click=${() => binding.set(write(withAnotherStop(stops)))}>${icon(plusIcon)}${t("Add a zoom stop")}</button>`;
}

@customElement("property-field")
export class PropertyField extends PlainElement {
  @property({ attribute: false }) editor!: Editor;
  @property({ attribute: false }) layers!: Layer[];
  @property({ attribute: false }) property!: Property;
  @state() private asJson = false;
  @state() private help: Promise<string> | undefined;

  protected override render(): unknown {
    const { editor, layers, property } = this;
    const [layer] = layers;
    if (!layer) return nothing;
    const { name, part, expression, units } = property;
    const values = layers.map((one) => valueIn(one, property));
    const isSet = values.some((value) => value !== undefined);
    const changes = (value: unknown) => layers.map(({ id }) => ({ part, layer: id, name, value }));
    const owner = layers.length > 1 ? t("{count} layers", { count: layers.length }) : layer.id;
    const binding: Binding = {
      label: name,
      value: values[0] ?? property.default,
      set: (value) =>
        editor.change(
          t("Set {property} of {layer}", { property: name, layer: owner }),
          changes(value),
        ),
      preview: (value) => editor.preview(changes(value)),
    };
    const { value } = binding;
    const stops = stopsOf(value);
    const isNested =
      Array.isArray(value) && (property.type === "colorArray" || value.some(Array.isArray));
    const needsJson = !stops && (isComputed(value) || isNested);
    const canVary =
      expression?.parameters.includes("zoom") && value !== undefined && !stops && !needsJson;
    const check = (next: unknown) =>
      next === null ? [] : checkValue(editor.style, layer, [part, name], next);
    const toggleHelp = (): void => {
      this.help = this.help ? undefined : helpOn(layer.type, property);
    };
    const toggleJson = (): void => {
      this.asJson = !this.asJson;
    };
    return html`<div class="label ${isSet ? "set" : ""}">
        <button class="name clipped" aria-expanded=${Boolean(this.help)} aria-label=${t("About {name}", { name })}
          title=${t("About {name}", { name })} @click=${toggleHelp}>${name}</button>
        <span class="hint gap clipped">${values.some((other) => !equal(other, values[0])) ? t("mixed") : units}</span>
        ${canVary ? iconButton(stopsIcon, t("Vary {name} with zoom", { name }), () => binding.set(byZoom(value, expression?.interpolated === true))) : nothing}
        ${needsJson ? nothing : iconButton(bracesIcon, t("Edit {name} as an expression", { name }), toggleJson)}
        ${isSet ? iconButton(resetIcon, t("Reset {name}", { name }), () => binding.set(undefined)) : nothing}
      </div>
      ${this.help ? html`<p class="help hint" lang="en">${until(this.help)}</p>` : nothing}
      ${
        this.asJson || needsJson
          ? html`<json-field .binding=${binding} .check=${check}></json-field>`
          : stops
            ? stopRows(binding, stops, property)
            : control(binding, property)
      }`;
  }
}
