/** The open datasets, and the samples. */

import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import trashIcon from "lucide-static/icons/trash-2.svg?raw";
import uploadIcon from "lucide-static/icons/upload.svg?raw";
import samples from "../../../sample_data/samples.json";
import { icon, iconButton, t } from "../../chat/index.ts";
import type { DatasetInfo } from "../../datasets/index.ts";
import { openSample, pickFiles } from "../opening.ts";
import { Panel } from "../ui/panel.ts";
import "./data.css";

@customElement("data-panel")
export class DataPanel extends Panel {
  protected override render(): TemplateResult {
    const { studio } = this;
    return html`
      ${studio.datasets.map((dataset) => this.card(dataset))}
      <button class="choose" @click=${() => pickFiles(studio)}>
        ${icon(uploadIcon)}${t("Choose a file")}<span class="hint">${t("or drop it anywhere")}</span>
      </button>
      <h3>${t("Samples")}</h3>
      <div class="samples">
        ${samples.map(
          ({
            file,
            title,
            credit,
          }) => html`<button class="quiet" @click=${() => studio.attempt(() => openSample(studio, file))}>
            <b>${t(title)}</b><span class="hint">${credit}</span>
          </button>`,
        )}
      </div>`;
  }

  private card({ id, name, rows, columns }: DatasetInfo): TemplateResult {
    const label = t("Remove {name}", { name });
    const remove = () => this.studio.attempt(() => this.studio.edit(label, "removeDataset", id));
    return html`<section class="dataset">
      <div class="row"><b class="gap clipped" title=${name}>${name}</b>${iconButton(trashIcon, label, remove)}</div>
      <p class="hint">${t("{rows} rows, {columns} columns", { rows, columns: columns.length })}</p>
    </section>`;
  }
}
