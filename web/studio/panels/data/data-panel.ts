/** The open datasets, and the samples. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import refreshIcon from "lucide-static/icons/refresh-cw.svg?raw";
import tableIcon from "lucide-static/icons/table-2.svg?raw";
import trashIcon from "lucide-static/icons/trash-2.svg?raw";
import uploadIcon from "lucide-static/icons/upload.svg?raw";
import type { DatasetInfo, Drawing } from "tabwire/datasets";
import { tagOf } from "tabwire/maps/style";
import { icon, iconButton, t } from "tabwire/ui";
import samples from "../../../../sample_data/samples.json";
import { openSample, pickFiles } from "../../open/files.ts";
import { askForPastedTable } from "../../open/paste-dialog.ts";
import { plainWords } from "../../plain-words.ts";
import { Panel } from "../../widgets/panel.ts";
import "../drawing/drawing-form.ts";
import "../drawing/drawing-offer.ts";
import { showTable } from "./dataset-view.ts";
import { placesOf, sizeOf } from "./labels.ts";
import { settledButton, unmatchedButton } from "./unmatched.ts";

const downloads = () => import("../../remote/downloads.ts");

@customElement("data-panel")
export class DataPanel extends Panel {
  private files: number | undefined;

  /** A new file's card has what to do next. */
  protected override updated(): void {
    const cards = this.querySelectorAll(".dataset.file");
    if (this.files === cards.length - 1) cards[this.files]?.scrollIntoView({ block: "start" });
    this.files = cards.length;
  }

  protected override render(): TemplateResult {
    const { studio } = this;
    const sample = ({ file, title, credit }: (typeof samples)[number]) =>
      html`<button class="quiet item" @click=${() => studio.attempt(() => openSample(studio, file))}><b>${t(title)}</b><span class="hint">${credit}</span></button>`;
    return html`
      ${repeat(
        this.listed(),
        ({ id }) => id,
        (dataset) => this.card(dataset),
      )}
      <button class="choose" @click=${() => pickFiles(studio)}>
        ${icon(uploadIcon)}${t("Choose a file")}<span class="hint">${t("or drop it anywhere")}</span>
      </button>
      <button @click=${() => pickFiles(studio, true)}>${t("Choose a folder")}</button>
      <button @click=${() => askForPastedTable(studio)}>${t("Paste a table")}</button>
      <button @click=${() => studio.attempt(async () => (await downloads()).askForAddress(studio))}>${t("Open an address")}</button>
      <h3>${t("Samples")}</h3>
      <div class="items samples">${samples.filter(({ galleryOnly }) => !galleryOnly).map(sample)}</div>`;
  }

  /** What a drawing has made for itself is told in its form. */
  private listed(): DatasetInfo[] {
    const { datasets, drawings, style } = this.studio;
    const sources = style?.layers
      .filter((layer) => tagOf(layer).id === undefined)
      .map(({ source }) => style.sources[source ?? ""]);
    const read = JSON.stringify([...new Set(sources)]);
    return datasets.filter(
      ({ id, origin }) =>
        origin !== "drawn" ||
        drawings.some(({ dataset }) => dataset === id) ||
        read.includes(`/${encodeURIComponent(id)}/`),
    );
  }

  private forms(dataset: DatasetInfo): unknown {
    const { studio } = this;
    const own = studio.drawings.filter((drawing) => drawing.dataset === dataset.id);
    const offer = (drawing?: Drawing) =>
      html`<drawing-offer .studio=${studio} .table=${dataset} .drawing=${drawing}></drawing-offer>`;
    if (own.length === 0) return dataset.origin === "drawn" || dataset.fetched ? nothing : offer();
    return repeat(
      own,
      ({ id }) => id,
      (drawing) =>
        drawing.shows
          ? html`<drawing-form .studio=${studio} .drawing=${drawing}></drawing-form>`
          : offer(drawing),
    );
  }

  private card(dataset: DatasetInfo): TemplateResult {
    const { studio } = this;
    const { id, name, notes, outdated, address, fetched, captionFacts } = dataset;
    const refresh = () => studio.attempt(async () => (await downloads()).refresh(studio, dataset));
    const label = t("Remove {name}", { name });
    const remove = () => studio.attempt(() => studio.edit(label, "removeDataset", id));
    return html`<section class="card dataset ${dataset.origin}" aria-label=${name}>
      <div class="row"><b class="gap">${name}</b>${iconButton(trashIcon, label, remove)}</div>
      <p class="hint">${sizeOf(dataset)}</p>
      <p class="hint">${placesOf(dataset)}</p>
      ${address ? html`<p class="hint address" title=${address}>${address}</p>` : nothing}
      ${fetched ? captionFacts.map((it) => html`<p class="hint">${t(plainWords(it))}</p>`) : nothing}
      ${outdated ? html`<p class="doubts">${t("Keeps the values from before a correction")}</p>` : nothing}
      <div class="row">
        <button @click=${() => showTable(studio, dataset)}>${icon(tableIcon)}${t("View table")}</button>
        ${address ? html`<button @click=${refresh}>${icon(refreshIcon)}${t("Refresh")}</button>` : nothing}
        ${fetched === "addresses" ? html`<button @click=${refresh}>${t("Look up new addresses")}</button>` : nothing}
        ${unmatchedButton(studio, dataset)}
        ${settledButton(studio, dataset)}
        ${notes.length > 0 ? html`<span class="doubts">${t("To check: {count}", { count: notes.length })}</span>` : nothing}
      </div>
      ${this.forms(dataset)}
    </section>`;
  }
}
