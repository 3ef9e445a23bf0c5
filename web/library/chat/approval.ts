/** A run's card while the person is asked about it: before it runs, or whether to keep it. */

import { html, nothing, type TemplateResult } from "lit";
import type { Question } from "../client/questions.ts";
import { highlighted } from "../controls/highlight.ts";
import { t } from "../controls/words.ts";
import { changeList, inWords, list } from "./report-lists.ts";

export type RunQuestion = Question & { kind: "run" | "keep" };

const LONGEST = 400;

/** The comment that the model is asked to begin with, or else its short message before the code. */
function sentenceOf(code: string, said = ""): string {
  const [, comment] = code.match(/^\s*(?:```\w*\s*)?\/\/+(.*)/) ?? [];
  // These could reorder what is read.
  const sentence = (comment ?? said).replace(/\p{Bidi_Control}/gu, "").trim();
  return sentence.length > LONGEST ? "" : sentence;
}

export const unsealedWords = (): string =>
  t("Here the browser cannot guarantee that code keeps your data from other hosts.");

export function approvalView(question: RunQuestion, said?: string): TemplateResult {
  const { code, answer } = question;
  const sentence = sentenceOf(code, said);
  const isTrial = question.kind === "keep";
  const names = isTrial ? "" : question.irreversible?.join(", ");
  return html`
    ${sentence ? html`<figure class="claim"><figcaption>${t("The model says, in its own words:")}</figcaption><q>${sentence}</q></figure>` : nothing}
    ${isTrial ? changeList(question) : nothing}
    ${
      isTrial
        ? list(
            "problems",
            question.lasting.map((what) =>
              t("Discarding cannot take this back: {what}", { what: inWords(what) }),
            ),
          )
        : nothing
    }
    ${names ? html`<p class="problems">${t("You are asked first, because changes to these cannot be taken back: {names}", { names })}</p>` : nothing}
    ${!isTrial && question.isUnsealed ? html`<p class="hint">${unsealedWords()}</p>` : nothing}
    <details ?open=${!sentence && !isTrial}>
      <summary>${t("The code")}</summary>
      <pre class="code whole" tabindex="0"><code>${highlighted(code)}</code></pre>
    </details>
    <div class="actions">
      <button class="primary" @click=${() => answer(true)}>${isTrial ? t("Keep") : t("Approve")}</button>
      <button @click=${() => answer(false)}>${isTrial ? t("Discard") : t("Reject")}</button>
    </div>`;
}
