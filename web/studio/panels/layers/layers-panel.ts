/** The list of layers, above the form for those selected. */

import { clamp } from "es-toolkit";
import { html, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { t } from "tabwire/ui";
import { EditorPanel } from "../../style-editor/editor.ts";
import "./layer-list.ts";
import "./layer-properties.ts";
import { problemList } from "./problem-list.ts";

const [LEAST, MOST, STEP] = [20, 80, 5];
/** The list's share of the panel's height in percent, while there is a form. It outlasts the panel. */
let lastShare = 55;

@customElement("layers-panel")
export class LayersPanel extends EditorPanel {
  @state() private share = lastShare;

  private wasInList = false;

  /** The first form takes the place of the lowest rows, and must not get the second half of a double click on one. */
  protected override firstUpdated(): void {
    const guard = (event: MouseEvent): void => {
      const isInList = (event.target as Element).closest("layer-list") !== null;
      if (event.detail < 2 && event.type === "mousedown") this.wasInList = isInList;
      if (event.detail < 2 || isInList || !this.wasInList) return;
      event.preventDefault();
      event.stopPropagation();
      this.querySelector<HTMLInputElement>(".layer-name")?.select();
    };
    for (const type of ["mousedown", "click"] as const) this.addEventListener(type, guard, true);
  }

  protected override render(): TemplateResult {
    const { studio, editor } = this;
    const ids = editor.selected.map(({ id }) => id).sort();
    return html`${problemList(editor)}
      <layer-list class="stack" style="--share: ${this.share}%" .studio=${studio}></layer-list>
      ${
        ids.length > 0
          ? html`${this.divider()}${keyed(ids.join("\n"), html`<layer-properties .studio=${studio}></layer-properties>`)}`
          : html`<p class="hint">${t("Select a layer, or click the map. The model knows what you have selected.")}</p>`
      }`;
  }

  private divider(): TemplateResult {
    const resize = (share: number) =>
      (this.share = lastShare = Math.round(clamp(share, LEAST, MOST)));
    const point = (event: PointerEvent): void => {
      const handle = event.currentTarget as HTMLElement;
      if (event.type === "pointerdown") handle.setPointerCapture(event.pointerId);
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const top = this.querySelector("layer-list")?.getBoundingClientRect().top ?? 0;
      resize((100 * (event.clientY - top)) / this.clientHeight);
    };
    const press = ({ key }: KeyboardEvent): void => {
      if (key === "ArrowUp" || key === "ArrowDown")
        resize(this.share + (key === "ArrowUp" ? -STEP : STEP));
    };
    return html`<button class="divider" role="separator" aria-label=${t("Height of the list")}
      aria-valuemin=${LEAST} aria-valuemax=${MOST} aria-valuenow=${this.share}
      @pointerdown=${point} @pointermove=${point} @keydown=${press}></button>`;
  }
}
