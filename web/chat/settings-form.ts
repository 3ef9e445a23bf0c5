/** Provider, key and model; asking before runs; allowed hosts. */

import { html, nothing, type ReactiveControllerHost, type TemplateResult } from "lit";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Session } from "../client/session.ts";
import { iconButton } from "../ui/icon.ts";
import { t } from "../ui/words.ts";
import { ProviderFields } from "./provider-fields.ts";

/** Whether the browser obeys `Connection-Allowlist`, which a page has no way to ask. */
const isSealed = (): boolean => Number(/Chrome\/(\d+)/.exec(navigator.userAgent)?.[1]) >= 152;

const leakWarning = (): string =>
  t(
    "In this browser, the model's code could send your data to another host, though not your key. Chrome and Edge 152 or later prevent that.",
  );

export class SettingsForm {
  readonly provider: ProviderFields;
  private approve: boolean;

  constructor(
    host: ReactiveControllerHost,
    private readonly session: Session,
    private readonly close: (saved: boolean) => void,
  ) {
    this.provider = new ProviderFields(host, session);
    this.approve = session.runner.approval !== false;
  }

  render(): TemplateResult {
    const { preferences, runner } = this.session;
    // An app that asks after a run, or decides by a function, leaves the person no choice.
    const mayChoose = typeof runner.approval === "boolean";
    const save = async (event: Event): Promise<void> => {
      event.preventDefault();
      const choices = await this.provider.confirmed();
      if (!choices) return;
      preferences.update({ ...choices, ...(mayChoose && { approve: this.approve }) });
      if (mayChoose) runner.approval = this.approve;
      this.close(true);
    };
    const toggle = (): void => {
      this.approve = !this.approve;
    };
    return html`<form class="sheet" aria-label=${t("Settings")} @submit=${save}>
      ${isSealed() ? nothing : html`<p class="hint" role="note">${leakWarning()}</p>`}
      ${this.provider.render()}
      ${mayChoose ? html`<label class="check"><input type="checkbox" .checked=${this.approve} @change=${toggle} />${t("Ask me before each run")}</label>` : nothing}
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
