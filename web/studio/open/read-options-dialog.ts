import { html } from "lit";
import type { ReadOptions } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { ENCODINGS, separatorNames } from "../panels/data/read-options.ts";
import { askInDialog } from "../widgets/dialog.ts";
import { field, type Options, pairsOf } from "../widgets/fields.ts";

/** Asks how to read a text file that was refused. What is left open is guessed. */
export function askHowToRead(
  name: string,
  refusal: string,
  open: (options: ReadOptions) => unknown,
): void {
  const select = (key: string, items: Options) => html`<select name=${key}>
    <option value="">${t("Guess")}</option>
    ${pairsOf(items).map(([value, words]) => html`<option value=${value}>${words}</option>`)}
  </select>`;
  const fields = html`
    <p class="hint">${refusal}</p>
    ${field(t("Encoding"), select("encoding", ENCODINGS))}
    ${field(t("Separator"), select("delimiter", separatorNames()))}
    <label class="row"><input type="checkbox" name="plain" />${t("Quotation marks are plain text")}</label>
    <div class="actions"><button class="primary">${t("Try again")}</button></div>`;
  askInDialog(t("Open {name}", { name }), fields, (form) => {
    const [encoding, delimiter] = ["encoding", "delimiter"].map((key) => String(form.get(key)));
    open({
      ...(encoding && { encoding }),
      ...(delimiter && { delimiter }),
      ...(form.has("plain") && { quotes: false }),
    });
  });
}
