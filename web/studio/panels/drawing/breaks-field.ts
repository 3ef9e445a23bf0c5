/** A histogram with a slider at each break between two classes. */

import { html, svg, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Drawing } from "tabwire/datasets";
import { numberText, roundBelow } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { textField } from "../../widgets/fields.ts";
import { typedNumbers } from "./typed-numbers.ts";

type Classes = NonNullable<Drawing["classes"]>;

/** How a slider's position stands for a value. Its steps give round ones. */
function scaleOf({ min, max, isLogarithmic, isWhole }: Classes["spread"]) {
  const place = isLogarithmic ? Math.log10 : Number;
  const step = isLogarithmic ? 0.05 : Math.max(roundBelow((max - min) / 30), isWhole ? 1 : 0);
  const [low, high] = [Math.floor(place(min) / step) * step, Math.ceil(place(max) / step) * step];
  const valueAt = (position: number): number => {
    const value = Number(
      isLogarithmic ? (10 ** position).toPrecision(2) : position.toPrecision(12),
    );
    return isWhole ? Math.round(value) : value;
  };
  return { place, step, low, high, valueAt };
}

export function breaksField(
  { breaks, colors, spread }: Classes,
  /** Text that holds no numbers goes on as it is, to be refused. */
  change: (breaks: number[] | string | null) => unknown,
): TemplateResult {
  const { place, step, low, high, valueAt } = scaleOf(spread);
  const start = place(spread.min);
  const width = (place(spread.max) - start) / spread.bars.length;
  const tallest = Math.max(...spread.bars);
  const shareOf = (position: number): number => (100 * (position - low)) / (high - low);
  const bars = spread.bars.map((count, at) => {
    const height = count > 0 ? Math.max(1, (count / tallest) * 40) : 0;
    const color =
      colors[breaks.filter((limit) => place(limit) <= start + (at + 0.5) * width).length];
    return svg`<rect x=${shareOf(start + at * width)} y=${40 - height} width=${shareOf(low + width) * 0.9} height=${height} fill=${/^[\w#(), .%]+$/.test(String(color)) ? color : "grey"}></rect>`;
  });
  const slider = (limit: number, at: number): TemplateResult => {
    const read = ({ target }: Event): number => valueAt((target as HTMLInputElement).valueAsNumber);
    const preview = (event: Event): void => {
      const output = (event.target as Element).closest(".breaks")?.querySelector("output");
      if (output) output.value = numberText(read(event), undefined);
    };
    return html`<input type="range" aria-label=${t("Break {number}", { number: at + 1 })} aria-valuetext=${numberText(limit, undefined)}
      min=${low.toPrecision(12)} max=${high.toPrecision(12)} step=${step} .value=${live(String(place(limit)))}
      @input=${preview} @focus=${preview} @change=${(event: Event) => change(breaks.with(at, read(event)))} />`;
  };
  const typed = (text: string) =>
    change(text ? (typedNumbers(text, spread.min, spread.max) ?? text) : null);
  return html`<div class="breaks">
      <svg viewBox="0 0 100 40" preserveAspectRatio="none" aria-hidden="true">${bars}</svg>
      ${breaks.map(slider)}
      <div class="row hint"><span>${numberText(spread.min, undefined, "compact")}</span><output aria-hidden="true"></output><span>${numberText(spread.max, undefined, "compact")}</span></div>
    </div>
    ${textField(t("Breaks"), breaks.join(", "), typed)}`;
}
