/** The control for a constant of each type in the style specification. */

import { html, type TemplateResult } from "lit";
import { t } from "tabwire/ui";
import { type Property, rangeOf } from "../spec.ts";
import { readValues, writeValues } from "../values/filters.ts";
import { asText, type Binding, inputOf, settle } from "./binding.ts";
import "./color-field.ts";

/** Choices may be pairs of a value and its wording. A value that is none of them is still shown. */
export function choice(
  { label, value, set }: Binding,
  choices: (string | [string, string])[],
): TemplateResult {
  const now = asText(value);
  const pairs = choices.map((one) => (typeof one === "string" ? [one, one] : one));
  const all = pairs.some(([one]) => one === now) ? pairs : [[now, now], ...pairs];
  const change = (event: Event) => settle(inputOf(event), now, set(inputOf(event).value));
  return html`<select aria-label=${label} @change=${change}>
    ${all.map(([one, words]) => html`<option value=${one} .selected=${one === now}>${words}</option>`)}
  </select>`;
}

export function numberBox({ label, value, set }: Binding, placeholder = ""): TemplateResult {
  const change = (event: Event): unknown => {
    const input = inputOf(event);
    const number = input.value === "" ? undefined : input.valueAsNumber;
    // What is no number at all reads as empty too, and must not reset the property.
    return settle(input, asText(value), !input.validity.badInput && set(number));
  };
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
  const change = (event: Event) => settle(inputOf(event), text, enter(inputOf(event).value));
  return html`<input aria-label=${label} spellcheck="false" .value=${text} @change=${change} />`;
}

export function control(binding: Binding, property: Property): TemplateResult {
  switch (property.type) {
    case "color":
    case "colorArray":
      return html`<color-field .binding=${binding}></color-field>`;
    case "number":
      return slider(binding, property);
    case "enum":
      return choice(binding, Object.keys(property.values ?? {}));
    case "boolean":
      return choice({ ...binding, set: (text) => binding.set(text === "true") }, [
        ["true", t("Yes")],
        ["false", t("No")],
      ]);
    default:
      return textBox(binding, property);
  }
}
