/** One property of the selected layers: as a constant, as zoom stops, or as an expression. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { until } from "lit/directives/until.js";
import bracesIcon from "lucide-static/icons/braces.svg?raw";
import stopsIcon from "lucide-static/icons/chart-spline.svg?raw";
import plusIcon from "lucide-static/icons/plus.svg?raw";
import resetIcon from "lucide-static/icons/rotate-ccw.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Layer } from "tabwire/maplibre";
import { equal } from "tabwire/maps/style";
import { icon, iconButton, t } from "tabwire/ui";
import { refusalOf } from "../../plain-words.ts";
import { PlainElement } from "../../widgets/panel.ts";
import type { Change } from "../changes.ts";
import type { DraftSlot } from "../drafts.ts";
import { type Editor, idsOf, nameOf } from "../editor.ts";
import { helpOn, type Property, valueIn } from "../spec.ts";
import { checkValue, type Finding } from "../validation.ts";
import { labelledBy, labelOf, withDates } from "../values/dates.ts";
import {
  byZoom,
  isComputed,
  type Stop,
  type StopEdit,
  stopEdits,
  stopsOf,
  withAnotherStop,
  withEditedStops,
} from "../values/stops.ts";
import type { Binding } from "./binding.ts";
import { control, dropdown, numberBox } from "./controls.ts";
import "./json-field.ts";

/** Gives a layer's new value from its present one. */
type Revise = (value: unknown) => unknown;

const HIGHEST_ZOOM = 24;

@customElement("property-field")
export class PropertyField extends PlainElement {
  @property({ attribute: false }) editor!: Editor;
  @property({ attribute: false }) layers!: Layer[];
  @property({ attribute: false }) property!: Property;
  @state() private asJson = false;
  @state() private help: Promise<string> | undefined;

  private get draft(): DraftSlot {
    return this.editor.drafts.slot(this.property.name, ...idsOf(this.layers));
  }

  protected override willUpdate(): void {
    if (!this.hasUpdated) this.asJson = this.draft.get() !== undefined;
  }

  protected override render(): unknown {
    const { editor, layers, property } = this;
    const [layer] = layers;
    if (!layer) return nothing;
    const { name, expression, units } = property;
    const values = layers.map((one) => valueIn(one, property));
    const isSet = values.some((value) => value !== undefined);
    // Were a constant shown in a curve's place, touching it would flatten that curve.
    const value = values.find(stopsOf) ?? values[0] ?? property.default;
    const columns = name === "text-field" ? editor.columnsOf(layer) : [];
    const binding: Binding = {
      label: name,
      value,
      set: (given) => {
        const next = typeof given === "string" ? withDates(given, columns) : given;
        return this.accepts(next) && this.revise(() => next);
      },
      preview: (next) => editor.preview(this.changes(() => next)),
    };
    const stops = stopsOf(value);
    const column = labelledBy(value, columns);
    const isNested =
      Array.isArray(value) && (property.type === "colorArray" || value.some(Array.isArray));
    // The expression for a date is a page long.
    const isDate = column?.type === "date";
    const needsJson = !stops && !isDate && (isComputed(value) || isNested);
    const canVary =
      expression?.parameters.includes("zoom") &&
      value !== undefined &&
      !stops &&
      !isComputed(value) &&
      !isNested;
    const vary = () =>
      this.revise((own = property.default) =>
        own === undefined || isComputed(own) ? own : byZoom(own, expression?.interpolated === true),
      );
    const toggleHelp = () => (this.help = this.help ? undefined : helpOn(layer.type, property));
    const toggleJson = () => (this.asJson = !this.asJson);
    const labelling = {
      label: t("Label with"),
      value: column?.name ?? "",
      set: (chosen: unknown) => {
        const wanted = columns.find((one) => one.name === chosen);
        return this.revise(() => wanted && labelOf(wanted));
      },
    };
    const flat = stops ? values.filter((own) => !stopsOf(own)).length : 0;
    return html`<div class="label ${isSet ? "set" : ""}">
        <button class="name clipped" aria-expanded=${Boolean(this.help)} aria-label=${t("About {name}", { name })}
          title=${t("About {name}", { name })} @click=${toggleHelp}>${name}</button>
        <span class="hint gap clipped">${values.some((other) => !equal(other, values[0])) ? t("mixed") : units}</span>
        ${canVary ? iconButton(stopsIcon, t("Vary {name} with zoom", { name }), vary) : nothing}
        ${needsJson ? nothing : iconButton(bracesIcon, t("Edit {name} as an expression", { name }), toggleJson)}
        ${isSet ? iconButton(resetIcon, t("Reset {name}", { name }), () => binding.set(undefined)) : nothing}
      </div>
      ${this.help ? html`<p class="help hint" lang="en">${until(this.help)}</p>` : nothing}
      ${columns.length > 0 ? dropdown(labelling, [["", t("Your own text")], ...columns.map((one) => one.name)]) : nothing}
      ${
        this.asJson || needsJson
          ? html`<json-field .binding=${binding} .draft=${this.draft} .check=${(next: unknown) => this.check(next)}></json-field>`
          : stops
            ? this.stopRows(stops)
            : isDate
              ? nothing
              : control(binding, property)
      }
      ${flat > 0 && !this.asJson ? html`<p class="hint">${t("Layers without stops stay as they are: {count}", { count: flat })}</p>` : nothing}`;
  }

  /** Each selected layer has its own curve, so a row says what to change and not what all become. */
  private stopRows(stops: Stop[]): unknown {
    const { editor, property } = this;
    const edit = (change: StopEdit) => this.revise((own) => withEditedStops(own, change));
    const preview = (change: StopEdit) =>
      editor.preview(this.changes((own) => withEditedStops(own, change)));
    const move = (from: number, to: number): unknown => {
      if (to < 0 || to > HIGHEST_ZOOM) return editor.refuse(t("A zoom is between 0 and 24."));
      if (stops.some(([zoom]) => zoom === to))
        return editor.refuse(t("There is already a stop at zoom {zoom}.", { zoom: to }));
      return edit(stopEdits.zoom(from, to));
    };
    const row = ([zoom, value]: Stop, index: number): unknown => {
      const names = { name: property.name, number: index + 1 };
      const output: Binding = {
        label: t("{name}, stop {number}", names),
        value,
        set: (next) =>
          next !== undefined && this.accepts(next) && edit(stopEdits.value(zoom, next)),
        preview: (next) => preview(stopEdits.value(zoom, next)),
      };
      const input: Binding = {
        label: t("Zoom of {name}, stop {number}", names),
        value: zoom,
        set: (next) => next !== undefined && move(Number(zoom), Number(next)),
      };
      return html`<div class="stop">
        ${zoom === undefined ? html`<span class="hint">${t("At first")}</span>` : numberBox(input)}
        ${control(output, property)}
        ${iconButton(crossIcon, t("Remove stop {number} of {name}", names), () => edit(stopEdits.removal(zoom)))}
      </div>`;
    };
    return html`<span class="hint" aria-hidden="true">${t("Zoom")}</span>${stops.map(row)}
      <button class="quiet more" @click=${() => edit(withAnotherStop)}>${icon(plusIcon)}${t("Add a zoom stop")}</button>`;
  }

  private check(value: unknown): Finding[] {
    const { editor, layers, property } = this;
    if (value === null || value === undefined || !layers[0]) return [];
    return checkValue(editor.style, layers[0], [property.part, property.name], value);
  }

  private accepts(value: unknown): boolean {
    const [finding] = this.check(value);
    return !finding || this.editor.refuse(refusalOf(this.property.name, finding));
  }

  private changes(revise: Revise): Change[] {
    const { name, part } = this.property;
    return this.layers.map((layer) => {
      return { part, layer: layer.id, name, value: revise(valueIn(layer, this.property)) };
    });
  }

  private revise(revise: Revise): Promise<boolean> {
    const words = { property: this.property.name, layer: nameOf(this.layers) };
    return this.editor.change(t("Set {property} of {layer}", words), this.changes(revise));
  }
}
