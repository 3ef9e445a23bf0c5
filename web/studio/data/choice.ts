import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

export type Choices<Value extends string> = readonly (readonly [value: Value, name: string])[];

/** A menu that goes back to `value` when a choice was not taken up. */
export function menu<Value extends string>(
  label: string,
  value: string | undefined,
  choices: Choices<Value>,
  choose: (value: Value) => void,
): TemplateResult {
  const change = (event: Event) => choose((event.target as HTMLSelectElement).value as Value);
  return html`<select aria-label=${label} @change=${change}>
    ${choices.map(([one, name]) => html`<option value=${one} .selected=${live(one === value)}>${name}</option>`)}
  </select>`;
}

export function field<Value extends string>(...parts: Parameters<typeof menu<Value>>) {
  return html`<label><span class="hint">${parts[0]}</span>${menu(...parts)}</label>`;
}
