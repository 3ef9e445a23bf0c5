/** The questions that belong to no run's card. */

import { html, nothing, type TemplateResult } from "lit";
import type { Question } from "../client/questions.ts";
import { t } from "../controls/words.ts";
import { list } from "./report-lists.ts";
import { singly } from "./run-card.ts";

const SHOWN_CONFLICTS = 30;
/** About as many as fit without scrolling, in a narrow chat. */
const SHOWN_CHARACTERS = 300;

function hostQuestion(question: Question & { kind: "host" }): TemplateResult {
  const { url, note, isRedirect, answer } = question;
  const { host } = new URL(url);
  const words = isRedirect
    ? t("{host} redirects to another host, whose name shows only afterwards. Follow it?", { host })
    : t("Allow loading from {host}?", { host });
  return html`<section class="question" role="alertdialog" aria-label=${words}>
    <b>${words}</b>
    <pre tabindex="0">${url}</pre>
    ${note ? html`<p>${note}</p>` : nothing}
    <p class="hint">${t("That host will see this address and any that follow. They could carry your data.")}</p>
    <div class="actions">
      <button class="primary" @click=${() => answer(true)}>${t("Allow")}</button>
      <button @click=${() => answer(false)}>${t("Don't allow")}</button>
    </div>
  </section>`;
}

function callQuestion(question: Question & { kind: "call" }): TemplateResult {
  const { name, summary, given, answer } = question;
  const count = given.join("").length;
  const words = t("Call {name} on the server?", { name });
  return html`<section class="question" role="alertdialog" aria-label=${words}>
    <b>${words}</b>
    ${summary ? html`<p>${summary}</p>` : nothing}
    <pre class="arguments" tabindex="0">${given.join("\n")}</pre>
    ${count > SHOWN_CHARACTERS ? html`<p class="problems">${t("The arguments have {count} characters. Scroll to read them all.", { count })}</p>` : nothing}
    <p class="hint">${t("Undo cannot take this back.")}</p>
    <div class="actions">
      <button class="primary" @click=${singly(() => answer(true))}>${t("Approve")}</button>
      <button @click=${() => answer(false)}>${t("Reject")}</button>
    </div>
  </section>`;
}

function conflictQuestion({ conflicts, answer }: Question & { kind: "conflict" }): TemplateResult {
  const words = t("This would overwrite later edits");
  const more = conflicts.length - SHOWN_CONFLICTS;
  return html`<section class="question" role="alertdialog" aria-label=${words}>
    <b>${words}</b>
    <ul class="changes" tabindex="0">
      ${conflicts.slice(0, SHOWN_CONFLICTS).map((line) => html`<li>${line}</li>`)}
      ${more > 0 ? html`<li>${t("and {count} more", { count: more })}</li>` : nothing}
    </ul>
    <p class="hint">${t("Nothing has changed yet. If you keep them, the rest still goes ahead.")}</p>
    <div class="actions">
      <button class="primary" @click=${() => answer(false)}>${t("Keep the edits")}</button>
      <button @click=${() => answer(true)}>${t("Overwrite them")}</button>
      <button @click=${() => answer(undefined)}>${t("Cancel")}</button>
    </div>
  </section>`;
}

function laterQuestion(question: Question & { kind: "later" }): TemplateResult {
  const { turns, edits, bound, spares, isTooOld, answer } = question;
  const words = t("Later work would go too");
  const part = (lead: string, lines: string[]) =>
    lines.length > 0 ? html`<p>${lead}</p>${list("later", lines)}` : nothing;
  const hasChoice = edits.length > 0;
  return html`<section class="question" role="alertdialog" aria-label=${words}>
    <b>${words}</b>
    <div class="matter" tabindex="0">
      ${part(t("These turns are put aside. The arrows under the new answer lead back to them."), turns)}
      ${part(t("These changes edit what it made, and go with it:"), bound)}
      ${part(t("These changes came after it, and may build on it:"), edits)}
      ${isTooOld ? html`<p>${t("Some of its changes are too old to be undone, and stay.")}</p>` : nothing}
      ${spares ? html`<p class="hint">${t("Files and their corrections stay.")}</p>` : nothing}
    </div>
    <div class="actions">
      <button class="primary" @click=${() => answer(false)}>${hasChoice ? t("Keep these changes") : t("Go ahead")}</button>
      ${hasChoice ? html`<button @click=${() => answer(true)}>${t("Undo them too")}</button>` : nothing}
      <button @click=${() => answer(undefined)}>${t("Cancel")}</button>
    </div>
  </section>`;
}

export function questionView(question: Question): unknown {
  if (question.kind === "later") return laterQuestion(question);
  if (question.kind === "call") return callQuestion(question);
  if (question.kind === "host") return hostQuestion(question);
  return question.kind === "conflict" ? conflictQuestion(question) : nothing;
}
