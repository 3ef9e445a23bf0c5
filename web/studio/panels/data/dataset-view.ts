/** One dataset: how its file was read, what is in doubt, and its rows as they came out. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { ColumnType, DatasetInfo, ReadOptions } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { plainWords } from "../../plain-words.ts";
import type { Studio } from "../../studio.ts";
import { showDialog } from "../../widgets/dialog.ts";
import { Panel } from "../../widgets/panel.ts";
import { placesOf, sizeOf } from "./labels.ts";
import { readOptions } from "./read-options.ts";
import "./table-view.ts";

@customElement("dataset-view")
export class DatasetView extends Panel {
  @property({ attribute: false }) datasetId = "";
  /** The share that has been read, while the file is being read again. */
  @state() private progress: number | undefined;
  @state() private failure = "";
  /** Choices that the list of datasets does not show yet. The fields must not spring back. */
  @state() private pending: { change: ReadOptions; version?: string }[] = [];

  protected override willUpdate(): void {
    const shown = this.studio.datasets.find(({ id }) => id === this.datasetId)?.version;
    this.pending = this.pending.slice(
      this.pending.findIndex(({ version }) => version === shown) + 1,
    );
  }

  protected override render(): TemplateResult {
    const { studio } = this;
    const dataset = studio.datasets.find(({ id }) => id === this.datasetId);
    if (!dataset) return html`<p class="hint">${t("This dataset is no longer open.")}</p>`;
    const { options, doubts, captionFacts: captions } = dataset;
    const guesses =
      dataset.guesses && Object.assign({}, dataset.guesses, ...this.pending.map((it) => it.change));
    const change = (more: ReadOptions) => this.reread(dataset, "correctDataset", more);
    const retype = (name: string, type: ColumnType) => change({ types: { [name]: type } });
    const chosen = Object.values(options).some((value) => value !== undefined);
    const outdated = studio.datasets.flatMap((other) =>
      (guesses || other === dataset) && other.outdated ? String(other.outdated) : [],
    );
    return html`
      ${
        guesses &&
        html`<div class="row ends read-options" role="group" aria-label=${t("How the file was read")}>
          ${readOptions(studio, dataset, guesses, change)}
          ${chosen ? html`<button @click=${() => this.reread(dataset, "rereadDataset", {})}>${t("Guess again")}</button>` : nothing}
        </div>`
      }
      ${options.plainCells ? html`<p class="hint">${t("This table is read as it was when an earlier version saved it. Guess again reads it by today's rules.")}</p>` : nothing}
      ${this.failure ? html`<p class="error" role="alert">${this.failure}</p>` : nothing}
      ${outdated.map((words) => html`<p class="doubts" role="alert">${words}</p>`)}
      ${doubts.length > 0 ? html`<ul class="doubts" tabindex="0">${doubts.map((note) => html`<li>${plainWords(note)}</li>`)}</ul>` : nothing}
      ${captions.length > 0 ? html`<ul class="hint captions" tabindex="0" aria-label=${t("Titles, footnotes and flags")}>${captions.map((caption) => html`<li>${plainWords(caption)}</li>`)}</ul>` : nothing}
      <table-view class="card" .studio=${studio} .table=${dataset} .retype=${guesses ? retype : undefined}></table-view>
      <div class="row status" role="status">${this.status(dataset)}</div>`;
  }

  private status(dataset: DatasetInfo): TemplateResult {
    if (this.progress === undefined) {
      return html`<span class="hint">${sizeOf(dataset)} · ${placesOf(dataset)}</span>`;
    }
    const label = t("Reading {name}…", { name: dataset.name });
    return html`<span class="hint">${label}</span>
      <progress aria-label=${label} .value=${this.progress}></progress>
      <button @click=${() => this.studio.call("cancelReading")}>${t("Cancel")}</button>`;
  }

  private async reread(
    { id, name }: DatasetInfo,
    action: "correctDataset" | "rereadDataset",
    change: ReadOptions,
  ): Promise<void> {
    const stopListening = this.studio.onStage("progress", (share) => {
      this.progress = Number(share) || 0;
    });
    const choice: (typeof this.pending)[number] = { change };
    this.pending = [...this.pending, choice];
    this.progress = 0;
    this.failure = "";
    try {
      const read = await this.studio.edit(
        { label: t("Read {name} again", { name }), spared: true },
        action,
        id,
        change,
      );
      choice.version = String(read.version);
    } catch (error) {
      this.failure = plainWords(error);
      this.pending = this.pending.filter((other) => other !== choice);
    } finally {
      stopListening();
      if (this.pending.every(({ version }) => version)) this.progress = undefined;
    }
  }
}

export function showTable(studio: Studio, { id, name }: DatasetInfo): void {
  const view = html`<dataset-view .studio=${studio} .datasetId=${id}></dataset-view>`;
  showDialog(name, () => view, "wide");
}
