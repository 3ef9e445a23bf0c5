/** For a table that is not on the map: a button, or the question that stands in the way. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { DatasetInfo, Drawing } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { Panel } from "../../widgets/panel.ts";
import { choicesOf, drawFirst, questionView, refusals } from "./draw.ts";
import { eraseButton } from "./drawing-form.ts";
import { lacksCountry, type Placing, placeFields } from "./place-fields.ts";

@customElement("drawing-offer")
export class DrawingOffer extends Panel {
  @property({ attribute: false }) table!: DatasetInfo;
  /** One that has lost its marks. */
  @property({ attribute: false }) drawing: Drawing | undefined;
  @state() private placing: Placing = {};

  protected override render(): unknown {
    const { studio, table, drawing } = this;
    const draw = (options?: object) =>
      drawFirst(studio, table, { ...options, ...(drawing && { id: drawing.id }) });
    const place = async (placing: Placing): Promise<void> => {
      this.placing = placing;
      if (!lacksCountry(placing)) await draw(placing);
    };
    const refusal =
      refusals.get(table.version) ?? (drawing?.problem && { cause: drawing.problem, options: {} });
    const asks = refusal && choicesOf(refusal.cause).length > 0;
    return html`${refusal ? questionView(refusal, draw) : nothing}
      ${refusal && table.located === 0 ? placeFields(table, studio.datasets, this.placing, place) : nothing}
      ${asks ? nothing : html`<button class=${refusal ? "" : "primary"} @click=${() => draw()}>${t("Draw it")}</button>`}
      ${drawing ? eraseButton(studio, drawing) : nothing}`;
  }
}
