import { html, nothing } from "lit";
import { t } from "tabwire/ui";
import { plainWords } from "../../plain-words.ts";
import type { Editor } from "../../style-editor/editor.ts";

const MOST_SHOWN = 50;

/** What in the style cannot be drawn or loaded, each with the way to where it is mended. */
export function problemList(editor: Editor): unknown {
  const { studio } = editor;
  if (studio.troubles.length === 0) return nothing;
  const retry = () => studio.attempt(() => studio.edit(t("Load again"), "retryLoading"));
  return html`<details class="troubles">
    <summary>${t("Not drawn or not loaded: {count}", { count: studio.troubles.length })}</summary>
    <ul>${studio.troubles.slice(0, MOST_SHOWN).map((trouble) => {
      const { layer } = trouble;
      const mend = (): void =>
        typeof layer === "string" ? editor.select([layer]) : studio.show("style");
      return html`<li class="row"><p>${plainWords(trouble)}</p><button @click=${mend}>${t("Mend")}</button></li>`;
    })}</ul>
    ${studio.troubles.some(({ layer }) => layer === undefined) ? html`<button @click=${retry}>${t("Load again")}</button>` : nothing}
  </details>`;
}
