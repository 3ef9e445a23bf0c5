/** Labelled form controls. */

import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

type Changed<T> = { target: T };

export function field(label: string, control: TemplateResult): TemplateResult {
  return html`<label class="labelled"><span class="hint">${label}</span>${control}</label>`;
}

/** `options` gives each value's words. */
export function choice<Value extends string>(
  label: string,
  options: Record<Value, string>,
  value: string | undefined,
  act: (value: Value) => unknown,
): TemplateResult {
  const items = Object.entries<string>(options).map(
    ([key, words]) => html`<option value=${key} .selected=${live(key === value)}>${words}</option>`,
  );
  const change = ({ target }: Changed<HTMLSelectElement>) => act(target.value as Value);
  return field(label, html`<select aria-label=${label} @change=${change}>${items}</select>`);
}

export function textField(
  label: string,
  value: string | undefined,
  act: (value: string) => unknown,
  placeholder = "",
): TemplateResult {
  const change = ({ target }: Changed<HTMLInputElement>) => act(target.value.trim());
  return field(
    label,
    html`<input .value=${value?.replaceAll("\n", " ") ?? ""} placeholder=${placeholder} @change=${change} />`,
  );
}

export function tick(
  label: string,
  isOn: boolean,
  act: (isOn: boolean) => unknown,
): TemplateResult {
  const change = ({ target }: Changed<HTMLInputElement>) => act(target.checked);
  return html`<label class="row"><input type="checkbox" .checked=${live(isOn)} @change=${change} /><span class="clipped">${label}</span></label>`;
}
