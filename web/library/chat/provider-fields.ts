/** The provider, its key and its model. A key goes nowhere until the person presses a button. */

import { html, nothing, type ReactiveControllerHost, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Choices } from "../client/preferences.ts";
import type { Session } from "../client/session.ts";
import { t } from "../controls/words.ts";
import type { Models, Preset } from "../protocol.generated.ts";
import { wordsOf } from "./items.ts";

const EFFORTS = ["low", "medium", "high"];
const FORMATS = { responses: "Responses", chat: "Chat Completions", messages: "Messages" };

const typed = (event: Event): string => (event.target as HTMLInputElement).value;

function presetOf({ preferences, socket }: Session, choices: Choices): Preset | undefined {
  const address = preferences.addressOf(choices);
  return socket.welcome?.providers.find(({ id, baseUrl }) =>
    choices.provider ? id === choices.provider : baseUrl === address,
  );
}

export const localPresets = ({ socket }: Session): Preset[] =>
  socket.welcome?.providers.filter(({ needsKey }) => !needsKey) ?? [];

/** Whether a prompt would certainly fail for want of a key. */
export function lacksKey(session: Session): boolean {
  const { preferences, socket } = session;
  const { choices } = preferences;
  if (!preferences.takesKey || !socket.welcome || choices.apiKey) return false;
  const { serverKey, baseUrl } = socket.welcome;
  if (serverKey && preferences.addressOf(choices) === baseUrl) return false;
  return presetOf(session, choices)?.needsKey === true;
}

export class ProviderFields {
  /** Its key and `remember` are set only once the person has touched them. */
  private readonly draft: Choices;
  /** Whether the provider is only what the key's look suggested. */
  private isGuess = false;
  private listing: Models | undefined;
  private status: { words: string; failed?: boolean } | undefined;

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly session: Session,
  ) {
    const { provider, baseUrl, model, effort, api, workspace } = session.preferences.choices;
    this.draft = { provider, baseUrl, model, effort, api, workspace };
  }

  /** What to save, or nothing while the person has yet to choose something. */
  async confirmed(): Promise<Choices | undefined> {
    if (this.needsProvider()) return undefined;
    if (!this.shown.model && !this.usualModel && !(await this.test())) return undefined;
    const { apiKey, remember } = this.draft;
    // A key that is typed over a remembered one takes its place.
    const isReplacing = apiKey !== undefined && this.shown.remember === true;
    return { ...this.draft, remember: isReplacing || remember };
  }

  /** Looks for a server of models at each usual port of the machine that serves the page. */
  async findLocal(): Promise<void> {
    const presets = localPresets(this.session);
    const searching = this.tell(t("Looking for a model on this machine…"));
    const asked = presets.map(({ id, baseUrl }) =>
      this.session.listModels({ provider: id, baseUrl }),
    );
    const listings = await Promise.all(asked);
    if (this.status !== searching) return;
    const at = listings.findIndex(({ models }) => models.length > 0);
    const [preset, listing] = [presets[Math.max(at, 0)], listings[at]];
    this.draft.apiKey = undefined;
    this.choose(preset);
    if (preset && listing) {
      this.listing = listing;
      this.draft.model = listing.models[0];
      this.tell(t("Found {name}. Save to use it.", { name: preset.label }));
    } else {
      const names = presets.map(({ label }) => label).join(", ");
      this.tell(
        t(
          "No model is running here. Start one with any of these, then test the connection: {names}.",
          { names },
        ),
        true,
      );
    }
  }

  render(): TemplateResult {
    const { welcome } = this.session.socket;
    const { shown, preset, address } = this;
    const pick = (event: Event): void =>
      this.choose(welcome?.providers.find(({ id }) => id === typed(event)));
    const hasServersKey = welcome?.serverKey && address === welcome.baseUrl;
    const efforts =
      this.listing?.efforts?.[shown.model || (this.usualModel ?? "")] ?? preset?.efforts ?? EFFORTS;
    const offered = [...new Set([...efforts, shown.effort || []].flat())];
    return html`
      <label>${t("Provider")}
        <select name="provider" @change=${pick}>
          <option value="" .selected=${live(!shown.provider)}>${t("Default, or as given by the base URL")}</option>
          ${welcome?.providers.map(({ id, label }) => html`<option value=${id} .selected=${live(id === shown.provider)}>${label}</option>`)}
        </select>
      </label>
      ${this.input("apiKey", t("API key"), hasServersKey ? t("Leave empty to use the server's key") : "")}
      ${this.keyHint()}
      <label class="check"><input type="checkbox" .checked=${live(shown.remember === true)} @change=${() => this.set({ remember: !shown.remember })} />${t("Remember the key on this device")}</label>
      <p class="hint">${t("Otherwise it is kept for this tab only. The server passes it on and never stores it.")}</p>
      ${preset?.id === "anthropic" && shown.apiKey ? this.input("workspace", t("Workspace ID"), t("Only for a key with several workspaces")) : nothing}
      ${this.input("model", t("Model"), this.usualModel)}
      <datalist id="models">${this.listing?.models.map((model) => html`<option value=${model}></option>`)}</datalist>
      <div class="actions"><button type="button" @click=${() => this.test()}>${t("Test the connection")}</button></div>
      <p role="status" class=${this.status?.failed ? "error" : "hint"}>${this.status?.words}</p>
      ${this.select(
        "effort",
        t("Reasoning effort"),
        t("The model's default"),
        offered.map((level) => [level, level]),
      )}
      ${this.input("baseUrl", t("Base URL"), welcome?.baseUrl)}
      ${preset?.needsKey ? nothing : this.select("api", t("Wire format"), t("Automatic"), Object.entries(FORMATS))}`;
  }

  private get address(): string {
    const { provider, baseUrl } = this.draft;
    return provider && !baseUrl ? "" : this.session.preferences.addressOf(this.draft);
  }

  private get preset(): Preset | undefined {
    return presetOf(this.session, this.draft);
  }

  /** The draft, with the saved key of its address unless one was typed. */
  private get shown(): Choices {
    const saved = this.session.preferences.keyFor(this.address);
    const { apiKey = saved.apiKey, remember = saved.remember } = this.draft;
    return { ...this.draft, apiKey, remember };
  }

  private get usualModel(): string | undefined {
    const { welcome } = this.session.socket;
    return this.address === welcome?.baseUrl ? welcome.model : this.preset?.model;
  }

  private get suggested(): Preset | undefined {
    const key = this.draft.apiKey?.trim() ?? "";
    return this.session.socket.welcome?.providers.find(
      ({ keyPattern }) => keyPattern && new RegExp(`^(?:${keyPattern})`).test(key),
    );
  }

  private set(changes: Choices): void {
    Object.assign(this.draft, changes);
    this.tell();
  }

  private tell(words?: string, failed = false): object | undefined {
    this.status = words ? { words, failed } : undefined;
    this.host.requestUpdate();
    return this.status;
  }

  private choose(preset: Preset | undefined): void {
    [this.listing, this.isGuess] = [undefined, false];
    const { id: provider, baseUrl } = preset ?? {};
    this.set({ provider, baseUrl, model: "", effort: "", api: undefined, workspace: "" });
  }

  /** The key's look moves the choice only from one hosted provider to another, in plain sight. */
  private typeKey(apiKey: string): void {
    this.set({ apiKey });
    const { suggested, preset } = this;
    const isOpen = this.isGuess || (!this.draft.provider && preset?.needsKey);
    if (!isOpen || suggested?.id === this.draft.provider || (suggested === preset && !this.isGuess))
      return;
    this.choose(suggested);
    this.isGuess = suggested !== undefined;
  }

  /** A key that says nothing of its provider must not go to the default one unasked. */
  private needsProvider(): boolean {
    const { provider, apiKey } = this.draft;
    const lacks = !provider && apiKey && this.preset?.keyPattern && this.suggested !== this.preset;
    if (lacks) this.tell(t("Choose the provider that this key is from."), true);
    return Boolean(lacks);
  }

  private keyHint(): unknown {
    const { suggested, preset, address } = this;
    if (!this.shown.apiKey || !URL.canParse(address)) return nothing;
    // Many gateways give out keys that begin as OpenAI's do.
    const differs =
      suggested && suggested !== preset && (preset?.needsKey || suggested.id !== "openai");
    const name = suggested?.label ?? "";
    return html`<p class="hint">${t("It will be sent only to {host}.", { host: new URL(address).host })}
      ${differs ? html`${t("It looks like a key from {name}.", { name })} <button type="button" @click=${() => this.choose(suggested)}>${t("Use {name}", { name })}</button>` : nothing}
    </p>`;
  }

  private input(
    name: "apiKey" | "model" | "baseUrl" | "workspace",
    label: string,
    placeholder = "",
  ): TemplateResult {
    const type = (event: Event): void =>
      name === "apiKey" ? this.typeKey(typed(event)) : this.set({ [name]: typed(event) });
    return html`<label>${label}
      <input name=${name} type=${name === "apiKey" ? "password" : "text"} list=${name === "model" ? "models" : nothing}
        autocomplete="off" spellcheck="false" placeholder=${placeholder} .value=${live(this.shown[name] ?? "")} @input=${type} />
    </label>`;
  }

  private select(
    name: "effort" | "api",
    label: string,
    unset: string,
    options: string[][],
  ): unknown {
    if (options.length === 0) return nothing;
    return html`<label>${label}
      <select name=${name} @change=${(event: Event) => this.set({ [name]: typed(event) })}>
        ${[["", unset], ...options].map(([value, text]) => html`<option value=${value ?? ""} .selected=${live(value === (this.draft[name] ?? ""))}>${text}</option>`)}
      </select>
    </label>`;
  }

  private async test(): Promise<boolean> {
    if (this.needsProvider()) return false;
    const testing = this.tell(t("Testing…"));
    const listing = await this.session.listModels(this.shown);
    if (this.status !== testing) return false;
    this.listing = listing;
    const { models, error } = listing;
    const connected = t("Connected. {count} models are on offer.", { count: models.length });
    if (models.length > 0 && !this.draft.model && !this.usualModel) {
      if (models.length === 1 || this.preset?.needsKey === false) this.draft.model = models[0];
      this.tell(this.draft.model ? connected : `${connected} ${t("Choose one under Model.")}`);
      return Boolean(this.draft.model);
    }
    this.tell(error ? wordsOf(error) : connected, Boolean(error));
    return !error;
  }
}
