/** Every colour of the style. Changing one changes it everywhere. */

import { html, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { canonical, equal } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { EditorPanel } from "../../style-editor/editor.ts";
import type { Binding } from "../../style-editor/fields/binding.ts";
import "../../style-editor/fields/color-field.ts";
import { type Change, presentValue } from "../../style-editor/changes.ts";
import { paletteOf, recolored } from "../../style-editor/values/palette.ts";
import "./readability.ts";
import "./role-colors.ts";

/** The places are those of the colour first chosen, so passing through another does not merge them. */
interface Choice {
  original: string;
  uses: Change[];
  /** What it has been changed to since, newest last. */
  tried: string[];
}

@customElement("palette-panel")
export class PalettePanel extends EditorPanel {
  @state() private choice: Choice | undefined;

  protected override render(): TemplateResult {
    const palette = paletteOf(this.editor.style);
    const current = this.current(palette);
    const swatch = ([color, uses]: [string, Change[]]): TemplateResult => {
      const choose = () => (this.choice = { original: color, uses, tried: [] });
      const label = t("{color}, uses: {count}", { color, count: uses.length });
      return html`<button class="tile" style="--color: ${color}" title=${label} aria-label=${label}
        aria-pressed=${color === current?.color} @click=${choose}></button>`;
    };
    return html`
      <role-colors .studio=${this.studio}></role-colors>
      <color-readability .studio=${this.studio}></color-readability>
      <h3>${t("Colours in this style: {count}", { count: palette.size })}</h3>
      <div class="palette">${[...palette].map(swatch)}</div>
      ${current ? this.details(current.choice, current.color) : html`<p class="hint">${t("Choose a colour to change it everywhere, inside expressions too.")}</p>`}`;
  }

  /** The chosen colour as it is now. Undo, or an edit by the model, may have changed it. */
  private current(palette: Map<string, Change[]>): { choice: Choice; color: string } | undefined {
    const { choice } = this;
    if (!choice) return undefined;
    const { style } = this.editor;
    const { original, uses, tried } = choice;
    const stands = (changes: Change[]): boolean =>
      changes.every((change) => equal(presentValue(style, change), change.value));
    const color = stands(uses)
      ? original
      : tried.findLast((one) => stands(recolored(uses, original, one)));
    if (color) return { choice, color };
    const last = tried.at(-1) ?? original;
    const others = palette.get(last);
    return others && { choice: { original: last, uses: others, tried: [] }, color: last };
  }

  private details(choice: Choice, color: string): TemplateResult {
    const { editor } = this;
    const { original, uses, tried } = choice;
    const binding: Binding = {
      label: t("Colour"),
      value: color,
      preview: (next) => editor.preview(recolored(uses, original, String(next))),
      set: (next) => {
        const to = canonical(next);
        if (!to) return;
        this.choice = { ...choice, tried: [...tried, to] };
        void editor.change(
          t("Recolour {from} to {to}", { from: color, to }),
          recolored(uses, original, to),
        );
      },
    };
    const use = ({ layer, part, name }: Change): TemplateResult => {
      const go = (): void => {
        if (layer !== undefined) editor.select([layer]);
        this.studio.show(layer === undefined ? "style" : "layers");
      };
      return html`<button class="quiet item" @click=${go}><span class="gap clipped">${layer ?? part}</span><span class="hint">${name}</span></button>`;
    };
    return html`<color-field unfolded .binding=${binding}></color-field>
      <h3>${t("Used by")}</h3>
      <div class="items">${uses.map(use)}</div>`;
  }
}
