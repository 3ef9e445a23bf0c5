/** Provider, key and model; asking before runs; allowed hosts. */

import { html, nothing, type ReactiveControllerHost, type TemplateResult } from "lit";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Session } from "../client/session.ts";
import { iconButton } from "../controls/icon.ts";
import { t } from "../controls/words.ts";
import { unsealedWords } from "./approval.ts";
import { ProviderFields } from "./provider-fields.ts";

export class SettingsForm {
  readonly provider: ProviderFields;
  /** Set once the person has touched it. */
  private approve: boolean | undefined;

  constructor(
    host: ReactiveControllerHost,
    private readonly session: Session,
    private readonly close: (saved: boolean) => void,
  ) {
    this.provider = new ProviderFields(host, session);
  }

  render(): TemplateResult {
    const { preferences, runner } = this.session;
    // An app that asks after a run, or decides by a function, leaves the person no choice.
    const mayChoose = typeof runner.policy === "boolean";
    const save = async (event: Event): Promise<void> => {
      event.preventDefault();
      const choices = await this.provider.confirmed();
      if (!choices) return;
      preferences.update(choices);
      if (this.approve !== undefined) runner.askBeforeRuns(this.approve);
      this.close(true);
    };
    const asks = this.approve ?? runner.policy !== false;
    const toggle = (event: Event): void => {
      this.approve = (event.target as HTMLInputElement).checked;
    };
    return html`<form class="sheet" aria-label=${t("Settings")} @submit=${save}>
      ${this.provider.render()}
      ${mayChoose ? html`<label class="check"><input type="checkbox" .checked=${asks} @change=${toggle} />${t("Ask me before each run")}</label>` : nothing}
      ${runner.isUnsealed ? html`<p class="hint" role="note">${unsealedWords()}</p>` : nothing}
      ${this.hostFields()}
      <div class="actions last">
        <button class="primary">${t("Save")}</button>
        <button type="button" @click=${() => this.close(false)}>${t("Cancel")}</button>
      </div>
    </form>`;
  }

  private hostFields(): TemplateResult {
    const { hosts } = this.session;
    const add = (event: KeyboardEvent): void => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      const input = event.target as HTMLInputElement;
      if (input.value.trim()) hosts.allow(input.value);
      input.value = "";
    };
    return html`<label>${t("Hosts that may be loaded from")}
        <input placeholder=${t("Type a host and press Enter")} spellcheck="false" @keydown=${add} />
      </label>
      ${[...hosts.allowed].map((host) => html`<div class="chip"><span>${host}</span>${iconButton(crossIcon, t("Stop allowing {host}", { host }), () => hosts.forget(host))}</div>`)}`;
  }
}
