import { css, html, LitElement, nothing, unsafeCSS } from "lit";
import { property, state } from "lit/decorators.js";
import { currentSessions, onNewSession } from "../client/current.ts";
import { isAbout, type Subject } from "../client/questions.ts";
import type { ToolSession } from "../client/tool-session.ts";
import controlsCss from "../controls/controls.css?raw";
import { t } from "../controls/words.ts";
import { messageOf } from "../runtime/errors.ts";
import chatCss from "./chat.css?raw";
import { questionView } from "./questions.ts";
import { type Attempt, type Explain, runCard } from "./run-card.ts";

const isAboutUndo = ({ kind }: Subject): boolean => kind === "later" || kind === "conflict";

/** The card that has the questions of an undo: the one whose button was pressed last. */
let undoing: TabwireRun | undefined;

/**
 * `<tabwire-run>`: the card of one call of `tool.execute`, with its approval and Undo.
 * @example <tabwire-run card="call_1"></tabwire-run>
 */
export class TabwireRun extends LitElement {
  static override styles = [
    unsafeCSS(controlsCss),
    unsafeCSS(chatCss),
    // The margin is inside, since a host's style reset would take it from the element.
    css`:host { height: auto; background: none } :host > * { margin: 4px 0 } .run { background: var(--bg) }`,
  ];

  /** The option `card` of the call. Until that call is made, the element is empty. */
  @property() card = "";
  /** @experimental As the chat's. */
  @property({ attribute: false }) explain: Explain | undefined;

  @state() private trouble = "";
  private stops: (() => void)[] = [];

  override connectedCallback(): void {
    super.connectedCallback();
    this.follow();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const stop of this.stops.splice(0)) stop();
    // Nobody could answer these any more.
    for (const question of this.questions) question.answer(undefined);
  }

  protected override render(): unknown {
    const { session, explain } = this;
    const run = session?.runner.cards.get(String(this.card));
    if (!session || !run) return nothing;
    const view = { ...run, status: t("Running…"), busy: true, explain };
    return html`
      ${runCard(view, session, (work) => this.attempt(session, work))}
      ${this.questions.map(questionView)}
      ${this.trouble ? html`<p class="banner" role="alert">${this.trouble}</p>` : nothing}`;
  }

  private get session(): ToolSession | undefined {
    return currentSessions().find(({ runner }) => runner.cards.has(String(this.card)));
  }

  private get questions() {
    return (undoing === this && this.session?.questions.open.filter(isAboutUndo)) || [];
  }

  private follow(): void {
    for (const stop of this.stops) stop();
    this.stops = [
      onNewSession(() => this.follow()),
      ...currentSessions().flatMap((session) => [
        session.follow(() => this.requestUpdate()),
        session.questions.present((it) =>
          isAbout(it, session.runner.cards.get(String(this.card))?.id),
        ),
      ]),
    ];
    this.requestUpdate();
  }

  private async attempt({ questions }: ToolSession, work: Parameters<Attempt>[0]): Promise<void> {
    undoing = this;
    this.trouble = "";
    const done = questions.present((subject) => this.isConnected && isAboutUndo(subject));
    await work().catch((error) => {
      this.trouble = messageOf(error);
    });
    done();
  }
}

if (!customElements.get("tabwire-run")) customElements.define("tabwire-run", TabwireRun);

declare global {
  interface HTMLElementTagNameMap {
    "tabwire-run": TabwireRun;
  }
}
