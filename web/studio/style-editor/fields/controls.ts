/** The control for a constant of each type in the style specification. */

import { html, type TemplateResult } from "lit";
import { t } from "tabwire/ui";
import { inputOf, type Options, pairsOf } from "../../widgets/fields.ts";
import { type Property, rangeOf } from "../spec.ts";
import { readValues, writeValues } from "../values/filters.ts";
import { asText, type Binding, entering } from "./binding.ts";
import "./color-field.ts";

/** Unlike `menu`, it keeps a choice while that waits in the queue, and shows a value that is no option. */
export function dropdown({ label, value, set }: Binding, options: Options): TemplateResult {
  const now = asText(value);
  const pairs = pairsOf(options);
  const all = pairs.some(([one]) => one === now) ? pairs : [[now, now], ...pairs];
  return html`<select aria-label=${label} @change=${entering(now, set)}>
    ${all.map(([one, words]) => html`<option value=${one} .selected=${one === now}>${words}</option>`)}
  </select>`;
}

export function numberBox({ label, value, set }: Binding, placeholder = ""): TemplateResult {
  // What is no number at all reads as empty too, and must not reset the property.
  const change = entering(
    asText(value),
    (text, { validity }) => !validity.badInput && set(text === "" ? undefined : Number(text)),
  );
  return html`<input type="number" step="any" aria-label=${label} placeholder=${placeholder} .value=${asText(value)} @change=${change} />`;
}

function slider(binding: Binding, property: Property): TemplateResult {
  const value = Number(binding.value) || 0;
  const { min, max, step } = rangeOf(property, value);
  const move = (event: Event): void => {
    const input = inputOf(event);
    (input.nextElementSibling as HTMLInputElement).value = input.value;
    binding.preview?.(input.valueAsNumber);
  };
  return html`<div class="row">
    <input type="range" class="gap" aria-label=${binding.label} min=${min} max=${max} step=${step} .value=${String(value)}
      @input=${move} @change=${(event: Event) => binding.set(inputOf(event).valueAsNumber)} />
    ${numberBox(binding)}
  </div>`;
}

/** A list is typed with commas. A type that may be one item or several takes one as it is. */
function textBox({ label, value, set }: Binding, { type }: Property): TemplateResult {
  const isText = ["string", "formatted", "resolvedImage"].includes(type);
  const enter = (text: string): unknown => {
    if (text.trim() === "") return set(undefined);
    if (isText) return set(text);
    const items = readValues(text, true);
    return set(items.length === 1 && type !== "array" ? items[0] : items);
  };
  const text = Array.isArray(value) ? writeValues(value) : asText(value);
  return html`<input aria-label=${label} spellcheck="false" .value=${text} @change=${entering(text, enter)} />`;
}

export function control(binding: Binding, property: Property): TemplateResult {
  switch (property.type) {
    case "color":
    case "colorArray":
      return html`<color-field .binding=${binding}></color-field>`;
    case "number":
      return slider(binding, property);
    case "enum":
      return dropdown(binding, Object.keys(property.values ?? {}));
    case "boolean":
      return dropdown(
        { ...binding, set: (text) => binding.set(text === "true") },
        { true: t("Yes"), false: t("No") },
      );
    default:
      return textBox(binding, property);
  }
}
