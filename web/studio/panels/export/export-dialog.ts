/** The ways out of the studio. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import {
  checkedBlob,
  type Pace,
  type PictureOptions,
  partOf,
  type TableFormat,
  zipped,
} from "tabwire/maps/export";
import { download, t } from "tabwire/ui";
import { plainWords } from "../../plain-words.ts";
import type { Studio } from "../../studio.ts";
import { showDialog } from "../../widgets/dialog.ts";
import { choice, field, numberField, withText } from "../../widgets/fields.ts";
import { Panel } from "../../widgets/panel.ts";
import { fileNameOf, htmlFile, inStage, styleFiles, titleOf } from "./files.ts";
import type { VectorFormat } from "./vector.ts";

/** In pixels, with the pixel ratio. */
type Size = [width: number, height: number, ratio: number];
/** In millimetres. */
type Paper = [width: number, height: number];

function screenSize(): Size {
  const { clientWidth = 1200, clientHeight = 800 } = document.querySelector("main iframe") ?? {};
  return [clientWidth, clientHeight, 2];
}

const sizes = () => ({
  [screenSize().join(" ")]: t("As on the screen"),
  "1280 720 1.5": t("Slide, 16:9"),
  "900 900 2": t("Square"),
  "1169 827 3": t("A4 at 300 dpi"),
  "1100 850 3": t("US Letter at 300 dpi"),
  "1240 877 4": t("A3 at 300 dpi"),
});

const papers = () => ({
  "297 210": t("A4, landscape"),
  "210 297": t("A4, portrait"),
  "420 297": t("A3, landscape"),
  "279.4 215.9": t("US Letter, landscape"),
  "215.9 279.4": t("US Letter, portrait"),
  "89 89": t("One column wide"),
  "183 120": t("Two columns wide"),
});

/** Each key of `presets` spells a list of numbers. */
function presetField<T extends number[]>(
  label: string,
  presets: Record<string, string>,
  now: T,
  set: (to: T) => unknown,
) {
  presets[now.join(" ")] ??= t("Custom");
  return choice(label, presets, now.join(" "), (key) => set(key.split(" ").map(Number) as T));
}

@customElement("export-form")
class ExportForm extends Panel {
  @state() private size: Size = screenSize();
  @state() private paper: Paper = [297, 210];
  @state() private contents: PictureOptions["contents"] = "all";
  @state() private address = "";
  @state() private table = "";
  @state() private working: AbortController | undefined;
  @state() private progress = 0;
  @state() private said: { lines: string[]; isError?: boolean } = { lines: [] };

  protected override render(): TemplateResult {
    const { working, progress } = this;
    const { lines, isError } = this.said;
    return html`
      <fieldset ?disabled=${Boolean(working)}>${this.picturePart()}${this.vectorPart()}${this.webPart()}${this.dataPart()}</fieldset>
      <div class="said ${isError ? "error" : ""}" role="status">
        ${
          working
            ? html`<p class="row"><span class="spinner"></span>${t("Working…")}
                <span class="gap" aria-hidden="true">${progress > 0 ? `${Math.round(progress * 100)}%` : ""}</span>
                <button @click=${() => working.abort()}>${t("Cancel")}</button></p>`
            : nothing
        }
        ${lines.map((line) => html`<p>${line}</p>`)}
      </div>`;
  }

  private picturePart(): TemplateResult {
    const [width, height, ratio] = this.size;
    const number = (label: string, at: number, step: number) => {
      const set = (to?: number) => (this.size = this.size.with(at, to || step) as Size);
      return numberField(label, this.size[at], set, { min: step, step });
    };
    const parts = {
      all: t("Whole map"),
      basemap: t("Basemap alone"),
      data: t("Data alone, transparent"),
    };
    return html`<section class="stack">
      <h3>${t("Picture")}</h3>
      <div class="row">
        ${presetField(t("Size"), sizes(), this.size, (to) => (this.size = to))}
        ${choice(t("Contents"), parts, this.contents, (to) => (this.contents = to))}
      </div>
      <div class="row">${number(t("Width"), 0, 1)}${number(t("Height"), 1, 1)}${number(t("Pixel ratio"), 2, 0.5)}</div>
      <div class="row">
        <button class="primary" @click=${() => this.work(async () => this.save(".png", await this.picture()))}>${t("Save PNG")}</button>
        <button @click=${() => this.work(() => this.copy())}>${t("Copy")}</button>
        <span class="gap"></span>
        <span class="hint">${Math.round(width * ratio)} × ${Math.round(height * ratio)} px</span>
      </div>
    </section>`;
  }

  private vectorPart(): TemplateResult {
    const side = (label: string, at: number) => {
      const set = (to = 0) => (this.paper = this.paper.with(at, to) as Paper);
      return numberField(label, this.paper[at], set, { min: 30, max: 1200, step: "any" });
    };
    const save = (format: VectorFormat) => async () => {
      const [[width, height], { contents }] = [this.paper, this];
      const { vectorFiles } = await import("./vector.ts");
      const made = await vectorFiles(this.studio, [format], { page: { width, height }, contents });
      return [...this.save(`.${format}`, made.blobs[0]), ...made.notes];
    };
    return html`<section class="stack">
      <h3>${t("Vector, for print and editing")}</h3>
      <div class="row">
        ${presetField(t("Paper"), papers(), this.paper, (to) => (this.paper = to))}
      </div>
      <div class="row ends">
        ${side(t("Across, mm"), 0)}${side(t("Down, mm"), 1)}
        <button @click=${() => this.work(save("svg"))}>${t("Save SVG")}</button>
        <button @click=${() => this.work(save("pdf"))}>${t("Save PDF")}</button>
      </div>
    </section>`;
  }

  private webPart(): TemplateResult {
    const saveHtml = async (pace: Pace) => {
      const { blob, notes } = await htmlFile(this.studio, pace);
      return [...this.save(".html", blob), ...notes];
    };
    return html`<section class="stack">
        <h3>${t("Web page")}</h3>
        <div class="row">
          <p class="hint gap">${t("One interactive file. It holds the columns that are drawn or in tooltips.")}</p>
          <button @click=${() => this.work(saveHtml)}>${t("Save HTML")}</button>
        </div>
      </section>
      <section class="stack">
        <h3>${t("MapLibre style")}</h3>
        <div class="row ends">
          ${field(
            t("The web folder that it will be in (optional)"),
            html`<input type="url" placeholder="https://example.com/maps/" .value=${this.address}
              @input=${withText((text) => (this.address = text.trim()))} />`,
          )}
          <button @click=${() => this.work((pace) => this.saveStyle(pace))}>${t("Save style")}</button>
        </div>
      </section>`;
  }

  private dataPart(): unknown {
    const ids = this.studio.datasets.map(({ id }) => id);
    const id = ids.includes(this.table) ? this.table : ids[0];
    if (id === undefined) return nothing;
    const save = (format: TableFormat) => async (pace: Pace) => {
      const make = () => this.studio.call("exportTable", id, format);
      return this.save(`.${format}`, await inStage(this.studio, pace, make), id);
    };
    return html`<section class="stack">
      <h3>${t("Data")}</h3>
      <div class="row ends">
        ${choice(t("Dataset"), ids, id, (to) => (this.table = to))}
        <button @click=${() => this.work(save("csv"))}>CSV</button>
        <button @click=${() => this.work(save("xlsx"))}>Excel</button>
        <button @click=${() => this.work(save("geojson"))}>GeoJSON</button>
      </div>
    </section>`;
  }

  private async picture(): Promise<Blob> {
    const [[width, height, ratio], { contents }] = [this.size, this];
    const made = await this.studio.call("exportPng", { width, height, ratio, contents });
    this.working?.signal.throwIfAborted();
    return new Blob([checkedBlob(made)], { type: "image/png" });
  }

  private async copy(): Promise<string[]> {
    if (!navigator.clipboard?.write) {
      throw new Error(t("The browser offers no clipboard on this address. Save the PNG."));
    }
    // Safari takes only a promise, given while the click still counts.
    const picture = this.picture();
    await Promise.all([
      picture,
      navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]),
    ]);
    return [t("Copied.")];
  }

  private async saveStyle(pace: Pace): Promise<string[]> {
    const { address } = this;
    if (address && !/^https?:\/\/[^\s?#]+$/.test(address)) {
      throw new Error(t("The folder's address starts with https://. Or leave it empty."));
    }
    const { files, notes } = await inStage(this.studio, partOf(pace, 0, 0.9), () =>
      styleFiles(this.studio, "style.json", { address }),
    );
    const isAlone = files.length === 1;
    const blob = isAlone ? files[0]?.blob : await zipped(files, partOf(pace, 0.9, 1));
    return [...this.save(isAlone ? ".json" : ".zip", blob), ...notes];
  }

  private save(ending: string, blob: unknown, title = titleOf(this.studio)): string[] {
    this.working?.signal.throwIfAborted();
    const name = fileNameOf(title) + ending;
    download(name, checkedBlob(blob));
    return [t("Saved {name}.", { name })];
  }

  private async work(task: (pace: Pace) => Promise<string[]>): Promise<void> {
    const pressed = document.activeElement;
    [this.working, this.progress, this.said] = [new AbortController(), 0, { lines: [] }];
    const { signal } = this.working;
    const onProgress = (share: number) => (this.progress = share);
    this.said = await task({ signal, onProgress }).then(
      (lines) => ({ lines }),
      (error) =>
        signal.aborted
          ? { lines: [t("Cancelled.")] }
          : { lines: [plainWords(error)], isError: true },
    );
    this.working = undefined;
    await this.updateComplete;
    if (pressed instanceof HTMLElement) pressed.focus();
  }
}

export function showExport(studio: Studio): void {
  showDialog(t("Export"), () => Object.assign(new ExportForm(), { studio }));
}
