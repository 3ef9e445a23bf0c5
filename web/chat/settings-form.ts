/** Provider, key and model; asking before runs; allowed hosts. */

import { html, nothing, type ReactiveControllerHost, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Choices } from "../client/preferences.ts";
import type { Session } from "../client/session.ts";
import { iconButton } from "../ui/icon.ts";
import { t } from "../ui/words.ts";

const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh"];

const typed = (event: Event): string => (event.target as HTMLInputElement).value;

/** Whether a prompt would certainly fail for want of a key. */
export function lacksKey({ preferences, socket: { welcome } }: Session): boolean {
  const { apiKey, baseUrl } = preferences.choices;
  if (!preferences.takesKey || !welcome || apiKey) return false;
  const address = baseUrl || welcome.baseUrl;
  if (welcome.serverKey && address === welcome.baseUrl) return false;
  const bare = (url: string): string => url.replace(/\/$/, "");
  return welcome.providers.some(
    (preset) => preset.needsKey && bare(preset.baseUrl) === bare(address),
  );
}

export class SettingsForm {
  private readonly draft: Choices;
  private models: string[] = [];
  private test: { words: string; failed?: boolean } | undefined;

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly session: Session,
    private readonly close: (saved: boolean) => void,
  ) {
    this.draft = { ...session.preferences.choices, approve: session.runner.approval !== false };
  }

  render(): TemplateResult {
    const { preferences, runner } = this.session;
    const save = (event: Event): void => {
      event.preventDefault();
      preferences.update(this.draft);
      if (typeof runner.approval === "boolean") runner.approval = this.draft.approve === true;
      this.close(true);
    };
    return html`<form class="sheet" aria-label=${t("Settings")} @submit=${save}>
      ${this.providerFields()}
      ${this.checkbox("approve", t("Ask me before each run"))}
      ${this.hostFields()}
      <div class="actions">
        <button class="primary">${t("Save")}</button>
        <button type="button" @click=${() => this.close(false)}>${t("Cancel")}</button>
      </div>
    </form>`;
  }

  private set(changes: Choices): void {
    Object.assign(this.draft, changes);
    this.test = undefined;
    this.host.requestUpdate();
  }

  private input(
    name: "apiKey" | "model" | "baseUrl",
    label: string,
    placeholder = "",
  ): TemplateResult {
    return html`<label>${label}
      <input name=${name} type=${name === "apiKey" ? "password" : "text"} list=${name === "model" ? "models" : nothing}
        autocomplete="off" spellcheck="false" placeholder=${placeholder} .value=${live(this.draft[name] ?? "")}
        @input=${(event: Event) => this.set({ [name]: typed(event) })} />
    </label>`;
  }

  private checkbox(name: "remember" | "approve", label: string): TemplateResult {
    const toggle = (): void => this.set({ [name]: !this.draft[name] });
    return html`<label class="check"><input type="checkbox" .checked=${this.draft[name] === true} @change=${toggle} />${label}</label>`;
  }

  private providerFields(): TemplateResult {
    const { welcome } = this.session.socket;
    const { provider = "", effort = "" } = this.draft;
    const presets = welcome?.providers ?? [];
    // A key is dropped with its provider, so that it is never sent to another.
    const choose = (event: Event): void => {
      const preset = presets.find(({ id }) => id === typed(event));
      this.models = [];
      this.set({ provider: preset?.id, baseUrl: preset?.baseUrl, apiKey: "", model: "" });
    };
    return html`
      <label>${t("Provider")}
        <select @change=${choose}>
          <option value="">${t("Default, or as given by the base URL")}</option>
          ${presets.map(({ id, label }) => html`<option value=${id} ?selected=${id === provider}>${label}</option>`)}
        </select>
      </label>
      ${this.input("apiKey", t("API key"), welcome?.serverKey ? t("Leave empty to use the server's key") : "")}
      ${this.checkbox("remember", t("Remember the key on this device"))}
      <p class="hint">${t("Otherwise it is kept for this tab only. The server passes it on and never stores it.")}</p>
      ${this.input("model", t("Model"), welcome?.model)}
      <datalist id="models">${this.models.map((model) => html`<option value=${model}></option>`)}</datalist>
      ${this.input("baseUrl", t("Base URL"), welcome?.baseUrl)}
      <label>${t("Reasoning effort")}
        <select @change=${(event: Event) => this.set({ effort: typed(event) })}>
          <option value="">${t("The model's default")}</option>
          ${EFFORTS.map((level) => html`<option ?selected=${level === effort}>${level}</option>`)}
        </select>
      </label>
      <div class="actions"><button type="button" @click=${() => this.runTest()}>${t("Test the connection")}</button></div>
      <p role="status" class=${this.test?.failed ? "error" : "hint"}>${this.test?.words}</p>`;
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

  private async runTest(): Promise<void> {
    this.test = { words: t("Testing…") };
    this.host.requestUpdate();
    const { models, error } = await this.session.listModels(this.draft);
    this.models = models;
    this.test = {
      words:
        error?.message ?? t("Connected. {count} models are on offer.", { count: models.length }),
      failed: Boolean(error),
    };
    this.host.requestUpdate();
  }
}
