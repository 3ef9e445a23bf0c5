/** Form controls, and their labels. */

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

type Act<Value> = (value: Value) => unknown;

/** Each value with its words, or values that are their own words. */
export type Options<Value extends string = string> =
  Record<Value, string> | readonly (Value | readonly [value: Value, words: string])[];

export const inputOf = ({ target }: Event): HTMLInputElement => target as HTMLInputElement;

/** A listener that hands `act` the text of its control. */
export const withText = (act: Act<string>) => (event: Event) => act(inputOf(event).value);

/** As `withText`. Where `act` gives false, the text was refused, and `value` comes back. */
export const withTextOr = (value: string, act: Act<string>) => async (event: Event) => {
  const input = inputOf(event);
  if ((await act(input.value)) === false) input.value = value;
};

export const pairsOf = (options: Options): (readonly [value: string, words: string])[] =>
  Array.isArray(options)
    ? options.map(
        (option) => (Array.isArray(option) ? option : [option, option]) as [string, string],
      )
    : Object.entries(options as Record<string, string>);

export const field = (label: string, control: unknown, title?: string): TemplateResult =>
  html`<label class="labelled" title=${title ?? nothing}><span class="hint">${label}</span>${control}</label>`;

export const fieldBeside = (label: string, control: unknown): TemplateResult =>
  html`<label class="pair"><span>${label}</span>${control}</label>`;

/** What an input whose `list` is `id` suggests. */
export const datalist = (id: string, values: Iterable<string>): TemplateResult =>
  html`<datalist id=${id}>${[...values].map((value) => html`<option value=${value}></option>`)}</datalist>`;

/** It goes back to `value` when a choice was not taken up. */
export function menu<Value extends string>(
  label: string,
  options: Options<Value>,
  value: string | undefined,
  act: Act<Value>,
): TemplateResult {
  const items = pairsOf(options).map(
    ([key, words]) => html`<option value=${key} .selected=${live(key === value)}>${words}</option>`,
  );
  return html`<select aria-label=${label} @change=${withText(act as Act<string>)}>${items}</select>`;
}

export const choice: typeof menu = (label, ...rest) => field(label, menu(label, ...rest));

export function textField(label: string, value: string | undefined, act: Act<string>, hint = "") {
  const shown = value?.replaceAll("\n", " ") ?? "";
  const input = html`<input .value=${shown} placeholder=${hint}
    @change=${withTextOr(shown, (text) => act(text.trim()))} />`;
  return field(label, input);
}

/** `act` gets `undefined` for an empty box. */
export function numberField(
  label: string,
  value: number | undefined,
  act: Act<number | undefined>,
  { min, max, step, title }: { min: number; max?: number; step?: number | "any"; title?: string },
): TemplateResult {
  const input = html`<input type="number" min=${min} max=${max ?? nothing} step=${step ?? nothing} .value=${String(value)}
    @change=${withTextOr(String(value), (text) => act(text ? Number(text) : undefined))} />`;
  return field(label, input, title);
}

export const tick = (label: string, isOn: boolean, act: Act<boolean>): TemplateResult =>
  html`<label class="row"><input type="checkbox" .checked=${live(isOn)}
    @change=${(event: Event) => act(inputOf(event).checked)} /><span class="clipped">${label}</span></label>`;
