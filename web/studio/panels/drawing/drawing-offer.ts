/** For a table that is not on the map: a button, or a question for the one thing that is missing. */

import { memoize } from "es-toolkit";
import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { until } from "lit/directives/until.js";
import type { DatasetInfo } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { Panel } from "../../widgets/panel.ts";
import { drawFirst } from "./draw.ts";
import { lacksCountry, type Placing, placeFields, placeNames } from "./place-fields.ts";

@customElement("drawing-offer")
export class DrawingOffer extends Panel {
  @property({ attribute: false }) table!: DatasetInfo;
  @state() private placing: Placing = {};
  private readonly placings = memoize((key: string) =>
    this.studio.call("placings", JSON.parse(key)[0]).catch(() => []),
  );

  protected override render(): unknown {
    const { studio, table } = this;
    const button = html`<button class="primary" @click=${() => drawFirst(studio, table)}>${t("Draw it")}</button>`;
    if (table.located > 0) return button;
    const key = JSON.stringify([
      table.id,
      studio.datasets.flatMap(({ origin, version }) => (origin === "drawn" ? [] : version)),
    ]);
    return until(
      this.placings(key).then((found) => (found.length === 1 ? button : this.question(found))),
    );
  }

  private question(found: Placing[]): TemplateResult {
    const { studio, table } = this;
    const place = async (placing: Placing): Promise<void> => {
      this.placing = placing;
      if (!lacksCountry(placing)) await drawFirst(studio, table, placing);
    };
    const offer = (placing: Placing) =>
      html`<button @click=${() => place(placing)}>${placeNames()[placing.join ?? ""] ?? placing.join}: ${placing.on?.join(" + ")}</button>`;
    return html`<p><b>${t("Where are its rows?")}</b></p>${found.map(offer)}${placeFields(table, studio.datasets, this.placing, place)}`;
  }
}
