/** The box in which the person writes. */

import { html, nothing, type ReactiveControllerHost, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import sendIcon from "lucide-static/icons/arrow-up.svg?raw";
import stopIcon from "lucide-static/icons/square.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Conversation } from "../client/conversation.ts";
import { isPicture } from "../client/isolation/untrusted.ts";
import type { Turn } from "../client/transcript.ts";
import { icon, iconButton } from "../ui/icon.ts";
import { t } from "../ui/words.ts";
import { MOST_PICTURES, toAttachment } from "./pictures.ts";

const MOST_CHARACTERS = 100_000;

export class Composer {
  text = "";
  /** The earlier turn whose prompt the text is to replace. */
  private editing: Turn | undefined;
  private images: string[] = [];
  private trouble = "";

  /** `isReady` is asked before each prompt. If it says no, the prompt stays in the box. */
  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly isReady: () => boolean,
  ) {}

  /** Puts the turn's prompt in the box. */
  edit(turn: Turn): void {
    const [prompt] = turn.entries;
    if (prompt?.kind !== "prompt") return;
    this.text = prompt.text;
    this.images = prompt.images.filter(isPicture);
    this.editing = turn;
  }

  submit(conversation: Conversation): void {
    const text = this.text.trim();
    if (text.length > MOST_CHARACTERS) {
      this.trouble = t("A prompt may have {count} characters.", { count: MOST_CHARACTERS });
    } else if (text && this.isReady()) {
      if (this.editing && conversation.turns.includes(this.editing))
        void this.attempt(this.redo(conversation, this.editing, text));
      else conversation.send(text, this.images);
      this.clear();
    }
    this.host.requestUpdate();
  }

  /** Shows the cause above the box if the work fails, as an undo does whose adapter throws. */
  async attempt(work: Promise<unknown>): Promise<void> {
    this.trouble = "";
    await work.catch((error: Error) => {
      this.trouble = error.message;
    });
    this.host.requestUpdate();
  }

  /** If the person calls it off over a conflict, they get their words back. */
  private async redo(conversation: Conversation, editing: Turn, text: string): Promise<void> {
    const { images } = this;
    const isSent = await conversation.redo(editing, text, images);
    if (!isSent && !this.text) Object.assign(this, { text, images, editing });
  }

  render(conversation: Conversation, placeholder: string): TemplateResult {
    const submit = (event: Event): void => {
      event.preventDefault();
      this.submit(conversation);
    };
    const press = (event: KeyboardEvent): void => {
      // Safari ends a composition before it reports the Enter that did so, with code 229.
      const composing = event.isComposing || event.keyCode === 229;
      if (event.key === "Enter" && !event.shiftKey && !composing) submit(event);
      if (event.key === "Escape" && !composing) conversation.stop();
    };
    const type = (event: Event): void => {
      this.text = (event.target as HTMLTextAreaElement).value;
      this.host.requestUpdate();
    };
    return html`<form class="composer" @submit=${submit}>
      ${conversation.waiting.map((prompt) => this.chip(t("Next: {text}", { text: prompt.text }), () => conversation.withdraw(prompt)))}
      ${this.editing ? this.chip(t("Editing an earlier prompt: what came after it will be undone"), () => this.clear()) : nothing}
      ${this.trouble ? html`<p class="error" role="alert">${this.trouble}</p>` : nothing}
      ${this.images.length > 0 ? html`<div class="attachments">${this.images.map((src, index) => this.attachment(src, index))}</div>` : nothing}
      <div class="box">
        <textarea rows="1" aria-label=${t("Message")} placeholder=${placeholder} .value=${live(this.text)}
          @input=${type} @keydown=${press} @paste=${(event: ClipboardEvent) => this.paste(event)}></textarea>
        ${conversation.active ? html`<button type="button" class="square stop" aria-label=${t("Stop")} title=${t("Stop")} @click=${() => conversation.stop()}>${icon(stopIcon)}</button>` : nothing}
        <button class="primary square" aria-label=${t("Send")} title=${t("Send")} ?disabled=${!this.text.trim()}>${icon(sendIcon)}</button>
      </div>
    </form>`;
  }

  private clear(): void {
    Object.assign(this, { text: "", images: [], editing: undefined, trouble: "" });
    this.host.requestUpdate();
  }

  private chip(words: string, remove: () => void): TemplateResult {
    return html`<div class="chip"><span>${words}</span>${iconButton(crossIcon, t("Cancel"), remove)}</div>`;
  }

  private attachment(src: string, index: number): TemplateResult {
    const remove = (): void => {
      this.images.splice(index, 1);
      this.host.requestUpdate();
    };
    return html`<span><img src=${src} alt=${t("Attached picture")} />${iconButton(crossIcon, t("Remove the picture"), remove)}</span>`;
  }

  private async paste(event: ClipboardEvent): Promise<void> {
    const files = [...(event.clipboardData?.files ?? [])].filter(({ type }) =>
      type.startsWith("image/"),
    );
    // A copy from a spreadsheet holds its text and a picture of it; the text is what is meant.
    if (files.length === 0 || event.clipboardData?.getData("text/plain").includes("\t")) return;
    event.preventDefault();
    this.trouble = "";
    for (const file of files) {
      const picture = await toAttachment(file).catch(() => undefined);
      if (!picture) this.trouble = t("That picture could not be read. Try a PNG or a JPEG.");
      else if (this.images.length < MOST_PICTURES) this.images.push(picture);
      else this.trouble = t("A prompt may have {count} pictures.", { count: MOST_PICTURES });
    }
    this.host.requestUpdate();
  }
}
