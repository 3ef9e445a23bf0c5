/** Names a dataset's coordinate system, by its code or by a search. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Datasets } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { field } from "../../widgets/fields.ts";
import { Panel } from "../../widgets/panel.ts";

type Found = Awaited<ReturnType<Datasets["files"]["searchCrs"]>>;

@customElement("crs-field")
export class CrsField extends Panel {
  /** What the person chose, and the name of the system in use, which may be the file's own. */
  @property({ attribute: false }) chosen = "";
  @property({ attribute: false }) inUse: string | undefined;
  @property({ attribute: false }) choose: (crs: string | undefined) => void = () => {};
  @state() private found: Found = [];
  private typed = "";

  protected override render(): TemplateResult {
    const input = html`<input list="coordinate-systems" spellcheck="false" .value=${this.chosen}
      placeholder=${this.inUse ?? t("Degrees, or a code or name")} title=${this.inUse ?? nothing}
      @input=${this.search} @change=${({ target }: { target: HTMLInputElement }) => this.choose(target.value.trim() || undefined)} />`;
    return html`${field(t("Coordinate system"), input)}
      <datalist id="coordinate-systems">
        ${this.found.map(({ code, name, region }) => html`<option value=${code}>${this.labelOf(name, region)}</option>`)}
      </datalist>`;
  }

  /** A browser shows only the suggestions that hold the typed text as it is. */
  private labelOf(name: string, region: string): string {
    const label = region ? `${name} · ${region}` : name;
    return label.toLowerCase().includes(this.typed.toLowerCase())
      ? label
      : `${label} · ${this.typed}`;
  }

  private async search({ target }: { target: HTMLInputElement }): Promise<void> {
    const typed = target.value;
    const found = await this.studio.call("searchCrs", typed).catch(() => []);
    if (typed === target.value) [this.typed, this.found] = [typed, found];
  }
}
