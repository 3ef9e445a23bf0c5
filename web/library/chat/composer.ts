/** The box in which the person writes. */

import { html, nothing, type ReactiveControllerHost, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import sendIcon from "lucide-static/icons/arrow-up.svg?raw";
import stopIcon from "lucide-static/icons/square.svg?raw";
import crossIcon from "lucide-static/icons/x.svg?raw";
import type { Conversation } from "../client/conversation.ts";
import { isPicture } from "../client/isolation/untrusted.ts";
import { promptOf, type Turn } from "../client/transcript.ts";
import { icon, iconButton } from "../controls/icon.ts";
import { t } from "../controls/words.ts";
import { MOST_PICTURES, toAttachment } from "./pictures.ts";

const MOST_CHARACTERS = 100_000;
/** More than fill the box at its tallest. */
const SHOWN_CHARACTERS = 3000;
const tooLong = () => t("A prompt may have {count} characters.", { count: MOST_CHARACTERS });

const editedTurn = ({ turns, draft }: Conversation): Turn | undefined =>
  draft.editing && turns.find(({ id }) => id === draft.editing?.turn);

export class Composer {
  private trouble = "";

  /** `isReady` is asked before each prompt. If it says no, the prompt stays in the box. */
  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly isReady: () => boolean,
  ) {}

  /** Puts the turn's prompt in the box. What was there comes back afterwards. */
  edit(conversation: Conversation, turn: Turn): void {
    const { text, images } = promptOf(turn);
    const before = conversation.draft.editing?.before ?? conversation.draft;
    const editing = { turn: turn.id, before };
    conversation.draft = { text, images: images.filter(isPicture), editing };
  }

  submit(conversation: Conversation): void {
    const { draft } = conversation;
    const text = draft.text.trim();
    const edited = editedTurn(conversation);
    if (text.length > MOST_CHARACTERS) {
      this.trouble = tooLong();
    } else if (text && this.isReady()) {
      if (edited) {
        // The person may yet call it off, and then the text stays in the box.
        const asking = conversation.redo(edited, text, draft.images);
        const clear = () => conversation.draft === draft && this.clear(conversation);
        void this.attempt(asking.then((done) => done && clear()));
      } else {
        conversation.send(text, draft.images);
        this.clear(conversation);
      }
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

  render(conversation: Conversation, placeholder: string): TemplateResult {
    const { text, images } = conversation.draft;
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
      conversation.draft.text = (event.target as HTMLTextAreaElement).value;
      if (this.trouble === tooLong()) this.trouble = "";
      this.host.requestUpdate();
    };
    // Laying out megabytes of text would take the browser many seconds.
    const insert = (event: InputEvent): void => {
      if ((event.data?.length ?? 0) <= MOST_CHARACTERS) return;
      event.preventDefault();
      this.trouble = tooLong();
      this.host.requestUpdate();
    };
    return html`<form class="composer" @submit=${submit}>
      ${this.waitingView(conversation)}
      ${editedTurn(conversation) ? this.chip(t("Editing an earlier prompt"), () => this.clear(conversation)) : nothing}
      ${this.trouble ? html`<p class="error" role="alert">${this.trouble}</p>` : nothing}
      ${images.length > 0 ? html`<div class="attachments">${images.map((_, index) => this.attachment(images, index))}</div>` : nothing}
      <div class="box">
        <div class="growing" data-text=${text.slice(0, SHOWN_CHARACTERS)}>
          <textarea rows="1" aria-label=${t("Message")} placeholder=${placeholder} .value=${live(text)}
            @beforeinput=${insert} @input=${type} @keydown=${press} @paste=${(event: ClipboardEvent) => this.paste(event, images)}></textarea>
        </div>
        ${conversation.active ? html`<button type="button" class="square stop" aria-label=${t("Stop")} title=${t("Stop")} @click=${() => conversation.stop()}>${icon(stopIcon)}</button>` : nothing}
        <button class="primary square" aria-label=${t("Send")} title=${t("Send")} ?disabled=${!text.trim()}>${icon(sendIcon)}</button>
      </div>
    </form>`;
  }

  private waitingView(conversation: Conversation): unknown {
    const { waiting, active } = conversation;
    if (waiting.length === 0) return nothing;
    return html`<div class="waiting">${waiting.map((prompt) => this.chip(t("Next: {text}", { text: prompt.text }), () => conversation.withdraw(prompt)))}</div>
      ${active ? nothing : html`<button type="button" @click=${() => this.isReady() && conversation.sendWaiting()}>${t("Run the waiting prompts")}</button>`}`;
  }

  private clear(conversation: Conversation): void {
    conversation.draft = conversation.draft.editing?.before ?? { text: "", images: [] };
    this.trouble = "";
    this.host.requestUpdate();
  }

  private chip(words: string, remove: () => void): TemplateResult {
    return html`<div class="chip"><span>${words}</span>${iconButton(crossIcon, t("Cancel"), remove)}</div>`;
  }

  private attachment(images: string[], index: number): TemplateResult {
    const remove = (): void => {
      images.splice(index, 1);
      this.host.requestUpdate();
    };
    return html`<span><img src=${images[index]} alt=${t("Attached picture")} />${iconButton(crossIcon, t("Remove the picture"), remove)}</span>`;
  }

  private async paste(event: ClipboardEvent, images: string[]): Promise<void> {
    const files = [...(event.clipboardData?.files ?? [])].filter(({ type }) =>
      type.startsWith("image/"),
    );
    // A copy from a spreadsheet holds its text and a picture of it; the text is what is meant.
    if (files.length === 0 || event.clipboardData?.getData("text/plain").includes("\t")) return;
    event.preventDefault();
    this.trouble = "";
    for (const file of files) {
      const picture = await toAttachment(file).catch((error: Error) => error);
      if (picture instanceof Error) this.trouble = picture.message;
      else if (images.length < MOST_PICTURES) images.push(picture);
      else this.trouble = t("A prompt may have {count} pictures.", { count: MOST_PICTURES });
    }
    this.host.requestUpdate();
  }
}
