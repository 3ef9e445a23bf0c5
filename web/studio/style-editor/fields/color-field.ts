/** A colour: a swatch, its text, and a picker that unfolds beneath them. */

import { clamp } from "es-toolkit";
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { canonical } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { inputOf } from "../../widgets/fields.ts";
import { PlainElement } from "../../widgets/panel.ts";
import { fromHsva, type Hsva, toHsva } from "../values/colors.ts";
import { asText, type Binding, entering } from "./binding.ts";

const share = (value: number): number => clamp(value, 0, 1);
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

@customElement("color-field")
export class ColorField extends PlainElement {
  @property({ attribute: false }) binding!: Binding;
  @property({ type: Boolean }) unfolded = false;
  /** Kept apart from the colour, since grey has no hue to read back. */
  @state() private hsva: Hsva = { h: 0, s: 0, v: 0, a: 1 };
  @state() private dragging = false;
  /** What was last entered, if it was no colour. */
  @state() private refused: string | undefined;

  protected override willUpdate(changed: PropertyValues): void {
    const color = canonical(this.binding.value);
    const isNews = changed.has("binding") || changed.has("dragging");
    if (isNews && !this.dragging && color && color !== fromHsva(this.hsva))
      this.hsva = toHsva(color);
  }

  protected override render(): TemplateResult {
    const { label, value } = this.binding;
    const color = this.dragging ? fromHsva(this.hsva) : canonical(value);
    const text = this.dragging ? (color ?? "") : asText(value);
    const toggle = () => (this.unfolded = !this.unfolded);
    return html`<div class="row">
      <button class="tile" style="--color: ${color ?? "transparent"}" aria-expanded=${this.unfolded}
        aria-label=${t("Pick {name}", { name: label })} @click=${toggle}></button>
      <input class="gap mono" aria-label=${label} spellcheck="false" .value=${text} @change=${entering(asText(value), (typed) => this.enter(typed))} />
    </div>
    ${this.refused ? html`<p class="error hint" role="alert">${t("“{text}” is no colour.", { text: this.refused })} ${t("Write a colour such as #3388ff, teal or rgba(0, 0, 0, 0.5).")}</p>` : nothing}
    ${this.unfolded ? this.picker() : nothing}`;
  }

  private picker(): TemplateResult {
    const { h, s, v, a } = this.hsva;
    const slider = (key: "h" | "a", label: string, value: number, max: number) =>
      html`<input type="range" class=${key === "h" ? "hue" : "alpha"} aria-label=${label} max=${max} step=${max / (key === "h" ? 360 : 100)}
        .value=${live(String(value))} @input=${(event: Event) => this.move({ [key]: inputOf(event).valueAsNumber })}
        @change=${this.drop} @blur=${this.drop} />`;
    const percent = { saturation: Math.round(s * 100), brightness: Math.round(v * 100) };
    return html`<div class="picker" style="--hue: ${h}; --solid: ${fromHsva({ h, s, v, a: 1 })}">
      <div class="pad" role="slider" tabindex="0" aria-label=${t("Saturation and brightness")}
        aria-valuenow=${percent.saturation} aria-valuetext=${t("Saturation {saturation}%, brightness {brightness}%", percent)}
        @pointerdown=${this.point} @pointermove=${this.point} @pointerup=${this.drop} @pointercancel=${this.drop}
        @keydown=${this.press} @keyup=${this.drop} @blur=${this.drop}>
        <i style="left: ${s * 100}%; top: ${100 - v * 100}%"></i>
      </div>
      ${slider("h", t("Hue"), Math.round(h), 360)}${slider("a", t("Opacity"), a, 1)}
    </div>`;
  }

  private enter(typed: string): unknown {
    const text = typed.trim().replace(/^(?=([\da-f]{3}){1,2}$)/i, "#");
    const isColor = text === "" || canonical(text) !== undefined;
    this.refused = isColor ? undefined : text;
    return isColor && this.binding.set(text || undefined);
  }

  private point(event: PointerEvent): void {
    const pad = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown" && event.button === 0) pad.setPointerCapture(event.pointerId);
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = pad.getBoundingClientRect();
    this.move({
      s: share((event.clientX - left) / width),
      v: share(1 - (event.clientY - top) / height),
    });
  }

  private press(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const step = event.shiftKey ? 0.1 : 0.02;
    this.move({ s: share(this.hsva.s + arrow[0] * step), v: share(this.hsva.v + arrow[1] * step) });
  }

  private move(change: Partial<Hsva>): void {
    this.dragging = true;
    this.refused = undefined;
    this.hsva = { ...this.hsva, ...change };
    this.binding.preview?.(fromHsva(this.hsva));
  }

  private drop(): void {
    if (!this.dragging) return;
    const value = fromHsva(this.hsva);
    this.dragging = false;
    if (value === canonical(this.binding.value)) return;
    this.binding.set(value);
    this.binding = { ...this.binding, value };
  }
}
