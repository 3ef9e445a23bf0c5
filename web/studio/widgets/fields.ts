/** Labelled form controls. */

import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

type Changed<T> = { target: T };

export function field(label: string, control: TemplateResult): TemplateResult {
  return html`<label class="labelled"><span class="hint">${label}</span>${control}</label>`;
}

/** Each value with its words, or values that are their own words. */
export type Options<Value extends string> =
  Record<Value, string> | readonly (Value | readonly [value: Value, words: string])[];

/** It goes back to `value` when a choice was not taken up. */
export function menu<Value extends string>(
  label: string,
  options: Options<Value>,
  value: string | undefined,
  act: (value: Value) => unknown,
): TemplateResult {
  const items = (Array.isArray(options) ? options : Object.entries(options)).map((option) => {
    const [key, words] = Array.isArray(option) ? option : [option, option];
    return html`<option value=${key} .selected=${live(key === value)}>${words}</option>`;
  });
  const change = ({ target }: Changed<HTMLSelectElement>) => act(target.value as Value);
  return html`<select aria-label=${label} @change=${change}>${items}</select>`;
}

export const choice: typeof menu = (label, ...rest) => field(label, menu(label, ...rest));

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
