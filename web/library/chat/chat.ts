import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import settingsIcon from "lucide-static/icons/settings-2.svg?raw";
import newIcon from "lucide-static/icons/square-pen.svg?raw";
import { currentSessions, onNewSession } from "../client/current.ts";
import type { PublicSession } from "../client/public.ts";
import { Session } from "../client/session.ts";
import controlsCss from "../controls/controls.css?raw";
import { iconButton } from "../controls/icon.ts";
import { t } from "../controls/words.ts";
import chatCss from "./chat.css?raw";
import { Composer } from "./composer.ts";
import { pairingButton, pairingForm } from "./pairing-view.ts";
import { lacksKey, localPresets } from "./provider-fields.ts";
import { questionView } from "./questions.ts";
import { runCard } from "./run-card.ts";
import { SettingsForm } from "./settings-form.ts";
import { type TurnControls, turnView } from "./turn-view.ts";
import { TurnWindow } from "./turn-window.ts";

/**
 * `<tabwire-chat>`. The slot "welcome" fills an empty conversation, and the slot "title" heads the
 * panel. It fires "tabwire-new" before it starts a new conversation; prevent that to do it yourself.
 */
export class TabwireChat extends LitElement {
  static override styles = [unsafeCSS(controlsCss), unsafeCSS(chatCss)];

  /** The default is the session of the latest `connect`. */
  @property({ attribute: false }) session: PublicSession | undefined;
  /** Prompts to offer while the conversation is empty. */
  @property({ type: Array }) suggestions: string[] = [];
  @property() placeholder = "";
  /** Offers to pair a coding agent with this tab, while the bridge is on this machine. */
  @property({ type: Boolean }) pairing = false;
  /** Gives the app's own buttons for a turn that changed something. */
  @property({ attribute: false }) turnExtras: TurnControls["extras"];
  /** @experimental Words a run's report for the person. Without it, a card shows the report itself. */
  @property({ attribute: false }) explain: TurnControls["explain"];

  @state() private settings: SettingsForm | undefined;
  @state() private request: unknown;
  @state() private asksForCode = false;
  private readonly composer = new Composer(this, () => this.ensureKey());
  private shown: Session | undefined;
  private stops: (() => void)[] = [];
  private stopWaiting: (() => void) | undefined;
  private readonly window = new TurnWindow(this);

  override connectedCallback(): void {
    super.connectedCallback();
    this.stopWaiting = onNewSession(() => this.requestUpdate());
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stopWaiting?.();
    this.show(undefined);
  }

  protected override willUpdate(): void {
    const latest = currentSessions().find((session) => session instanceof Session);
    this.show(this.isConnected ? ((this.session as Session | undefined) ?? latest) : undefined);
    if (this.pairing) this.shown?.pairing.resume();
  }

  protected override render(): unknown {
    const session = this.shown;
    if (!session) return nothing;
    const { conversation, preferences, questions, socket } = session;
    const toggle = (): void => (this.settings ? this.closeSettings(false) : this.openSettings());
    const togglePairing = (): void => {
      this.asksForCode = !this.asksForCode;
      this.focusOn("[name=code]");
    };
    const sheet = this.asksForCode
      ? pairingForm(session.pairing, togglePairing)
      : this.settings?.render();
    return html`
      <header class="bar">
        <slot name="title"><b>${t("Chat")}</b></slot>
        ${this.pairing ? pairingButton(session.pairing, togglePairing) : nothing}
        ${iconButton(newIcon, t("New conversation"), () => this.startAnew(session), conversation.turns.length === 0)}
        ${preferences.takesKey ? iconButton(settingsIcon, t("Settings"), toggle) : nothing}
      </header>
      ${socket.trouble ? html`<p class="banner" role="alert">${socket.trouble.message}</p>` : nothing}
      ${sheet ?? (this.request ? this.requestView() : this.logView(session))}
      ${questions.open.map(questionView)}
      ${this.composer.render(conversation, this.placeholder || t("Say what you want"))}`;
  }

  private show(session: Session | undefined): void {
    if (session === this.shown) return;
    for (const stop of this.stops) stop();
    this.shown = session;
    this.stops = session
      ? [session.follow(() => this.requestUpdate()), session.questions.present()]
      : [];
  }

  private logView(session: Session): TemplateResult {
    const { turns } = session.conversation;
    const controls: TurnControls = {
      attempt: (work) => this.composer.attempt(work()),
      edit: (turn) => {
        this.composer.edit(session.conversation, turn);
        this.focusOn("textarea");
      },
      showRequest: (body) => {
        this.request = body;
      },
      openSettings: () => this.openSettings(),
      extras: this.turnExtras,
      explain: this.explain,
    };
    const { agentRuns } = session.runner;
    const after = (turn: string | undefined) =>
      repeat(
        agentRuns.filter(
          (run) => (turns.some(({ id }) => id === run.after) ? run.after : undefined) === turn,
        ),
        ({ id }) => id,
        (run) =>
          runCard(
            { ...run, status: t("Running…"), busy: true, explain: this.explain },
            session,
            controls.attempt,
          ),
      );
    return html`<div class="log" role="log" aria-busy=${session.conversation.active !== undefined} aria-label=${t("Conversation")} tabindex="0" @scroll=${this.window.onScroll}>
      ${turns.length === 0 && agentRuns.length === 0 ? this.welcomeView(session) : nothing}
      ${after(undefined)}
      ${this.window.render(turns, (turn) => [turnView(turn, session, controls), after(turn.id)])}
    </div>`;
  }

  private welcomeView(session: Session): TemplateResult {
    const send = (text: string): void => {
      session.conversation.draft.text = text;
      this.composer.submit(session.conversation);
    };
    return html`<div class="welcome">
      <slot name="welcome"></slot>
      ${lacksKey(session) ? this.waysIn(session) : html`<div class="suggestions">${this.suggestions.map((text) => html`<button @click=${() => send(text)}>${text}</button>`)}</div>`}
    </div>`;
  }

  private waysIn(session: Session): TemplateResult {
    const useLocal = (): void => {
      this.openSettings();
      void this.settings?.provider.findLocal();
    };
    const hosted = session.socket.welcome?.providers.filter(({ needsKey }) => needsKey) ?? [];
    const names = (presets: { label: string }[]) => presets.map(({ label }) => label).join(", ");
    const local = localPresets(session);
    return html`<div class="ways">
      <button class="primary" @click=${() => this.openSettings()}>${t("Add your API key")}<small>${names(hosted)}</small></button>
      ${local.length > 0 ? html`<button @click=${useLocal}>${t("Use a model on this machine")}<small>${names(local)}</small></button>` : nothing}
    </div>`;
  }

  private requestView(): TemplateResult {
    const close = (): void => {
      this.request = undefined;
    };
    return html`<div class="sheet">
      <p class="hint">${t("The last request of that turn, as the provider got it, with its pictures cut short. The key went in a header.")}</p>
      <div class="actions"><button @click=${close}>${t("Close")}</button></div>
      <pre class="request" tabindex="0">${JSON.stringify(this.request, null, 1)}</pre>
    </div>`;
  }

  private startAnew({ conversation }: Session): void {
    if (this.dispatchEvent(new Event("tabwire-new", { cancelable: true, bubbles: true })))
      conversation.load([]);
  }

  private ensureKey(): boolean {
    const lacks = this.shown !== undefined && lacksKey(this.shown);
    if (lacks) this.openSettings();
    else {
      Object.assign(this, { settings: undefined, request: undefined, asksForCode: false });
      this.window.following = true;
    }
    return !lacks;
  }

  private openSettings(): void {
    if (!this.shown) return;
    this.settings ??= new SettingsForm(this, this.shown, (saved) => this.closeSettings(saved));
    this.focusOn("[name=apiKey]");
  }

  private closeSettings(saved: boolean): void {
    this.settings = undefined;
    if (saved) this.focusOn("textarea");
  }

  private focusOn(selector: string): void {
    this.requestUpdate();
    void this.updateComplete.then(() =>
      this.renderRoot.querySelector<HTMLElement>(selector)?.focus(),
    );
  }
}
