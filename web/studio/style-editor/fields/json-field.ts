/** Any value as JSON, validated as it is typed. */

import type { EditorView } from "@codemirror/view";
import stringify from "json-stringify-pretty-compact";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { t } from "tabwire/ui";
import { PlainElement } from "../../widgets/panel.ts";
import type { DraftSlot } from "../drafts.ts";
import type { Finding } from "../validation.ts";
import type { Binding } from "./binding.ts";

const MOST_SHOWN = 4;

@customElement("json-field")
export class JsonField extends PlainElement {
  @property({ attribute: false }) binding!: Binding;
  @property({ attribute: false }) check!: (value: unknown) => Finding[];
  /** The width, in characters, within which a short array or object stays on one line. */
  @property({ type: Number }) columns = 32;
  @property({ attribute: false }) draft!: DraftSlot;
  @state() private faults: string[] = [];
  @state() private edited = false;
  private view: EditorView | undefined;
  private given = "";

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // A list that reorders its rows takes them out and puts them straight back.
    queueMicrotask(() => this.isConnected || this.view?.destroy());
  }

  protected override async firstUpdated(): Promise<void> {
    const { createJsonView } = await import("./json-editor.ts");
    this.view = createJsonView({
      parent: this.querySelector(".json") as Element,
      text: this.draft.get()?.text ?? this.given,
      label: this.binding.label,
      check: (value) => this.check(value),
      onFaults: (faults) => {
        this.faults = faults;
      },
      onType: () => {
        const [text, base] = [this.text(), this.draft.get()?.base ?? this.given];
        this.edited = text !== this.given;
        this.draft.set(this.edited ? { text, base } : undefined);
      },
      onSubmit: () => this.apply(),
    });
  }

  protected override willUpdate(): void {
    const given = stringify(this.binding.value ?? null, { maxLength: this.columns });
    if (given === this.given) return;
    this.given = given;
    const draft = this.draft.get();
    // A field that stays while another project opens may find a draft there.
    if (draft && !this.edited) this.write(draft.text);
    this.edited = draft !== undefined;
    // What the person has typed and not applied outlasts a change by the model.
    if (!this.edited) this.revert();
  }

  protected override render(): TemplateResult {
    const barred = this.faults.length > 0;
    const isOvertaken = this.edited && this.draft.get()?.base !== this.given;
    return html`<div class="json"></div>
      <div role="status">${this.faults.slice(0, MOST_SHOWN).map((fault) => html`<p class="error hint">${fault}</p>`)}</div>
      ${isOvertaken ? html`<p class="hint">${t("This has changed since you began to type. Apply replaces those changes.")}</p>` : nothing}
      ${
        this.edited
          ? html`<div class="actions">
            <button class="primary" title="Ctrl+Enter" ?disabled=${barred} @click=${this.apply}>${t("Apply")}</button>
            <button @click=${this.revert}>${t("Discard")}</button>
          </div>`
          : nothing
      }`;
  }

  private text(): string {
    return this.view?.state.doc.toString() ?? this.draft.get()?.text ?? this.given;
  }

  private write(insert: string): void {
    this.view?.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  private revert(): void {
    this.write(this.given);
    this.edited = false;
    this.draft.set(undefined);
  }

  private async apply(): Promise<void> {
    const text = this.text();
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      this.faults = [(error as Error).message];
      return;
    }
    const findings = this.check(value);
    this.faults = findings.map(({ message }) => message);
    if (findings.length > 0) return;
    // Applying may take this field away, as when it renames the layer.
    const { draft } = this;
    if ((await this.binding.set(value ?? undefined)) === false || text !== this.text()) return;
    draft.set(undefined);
    if (this.isConnected) this.revert();
  }
}
