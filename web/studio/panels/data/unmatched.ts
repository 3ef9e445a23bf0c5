/** The keys that a join left out, for the person to say what each stands for. */

import { html } from "lit";
import type { DatasetInfo } from "tabwire/datasets";
import { t } from "tabwire/ui";
import { call, literal } from "../../edit-code.ts";
import type { Studio } from "../../studio.ts";
import { askInDialog } from "../../widgets/dialog.ts";

export function unmatchedButton(studio: Studio, dataset: DatasetInfo): unknown {
  const ask = () => studio.attempt(() => askAboutUnmatched(studio, dataset));
  const label = t("Not matched: {count}", { count: dataset.unmatched });
  return dataset.unmatched > 0 ? html`<button class="doubts" @click=${ask}>${label}</button>` : "";
}

const settle = (studio: Studio, id: string, keys: [string, string | null][]) =>
  keys.length > 0 &&
  studio.run(
    t("Match keys by hand"),
    call(`datasets.get(${literal(id)}).settle`, Object.fromEntries(keys)),
  );

/** Shows what the person has said before, for them to change it or take it back. */
export function settledButton(studio: Studio, { id, settled }: DatasetInfo): unknown {
  const all = Object.entries(settled);
  const fields = html`
    <p class="hint">${t("Change what a key stands for, or empty its field to take that back.")}</p>
    <div class="unmatched">${all.map(([key, name], at) => html`<label>${key}<input name="key-${at}" autocomplete="off" value=${name} /></label>`)}</div>
    <div class="actions"><button class="primary">${t("Match them")}</button></div>`;
  const ask = () =>
    askInDialog(t("Match keys by hand"), fields, (form) => {
      const changed = all.flatMap(([key, name], at): [string, string | null][] => {
        const meant = String(form.get(`key-${at}`)).trim();
        return meant === name ? [] : [[key, meant || null]];
      });
      void settle(studio, id, changed);
    });
  const label = t("Matched by hand: {count}", { count: all.length });
  return all.length > 0 ? html`<button @click=${ask}>${label}</button>` : "";
}

async function askAboutUnmatched(studio: Studio, { id, unmatched }: DatasetInfo): Promise<void> {
  const { source, keys } = await studio.call("unmatchedKeys", id);
  const rows = Object.entries(keys).map(([key, names]) => ({
    key,
    names: [names].flat().map(String),
  }));
  const fields = html`
    <p class="hint">${t("These matched nothing, or more than one place, so their rows are left out. Choose or type what each stands for.")}</p>
    ${unmatched > rows.length ? html`<p class="hint">${t("These are the first {count}.", { count: rows.length })}</p>` : ""}
    <div class="unmatched">${rows.map(({ key, names }, at) => {
      const take = ({ currentTarget }: Event, name: string): void => {
        const input = (currentTarget as Element).closest("form")?.elements.namedItem(`key-${at}`);
        if (input instanceof HTMLInputElement) input.value = name;
      };
      return html`<label>${key}<input name="key-${at}" autocomplete="off" /></label>
        <div class="row">${names.map((name) => html`<button type="button" @click=${(event: Event) => take(event, name)}>${name}</button>`)}</div>`;
    })}</div>
    <div class="actions"><button class="primary">${t("Match them")}</button></div>`;
  askInDialog(t("Keys that did not match"), fields, (form) => {
    const chosen = rows
      .map(({ key }, at): [string, string] => [key, String(form.get(`key-${at}`)).trim()])
      .filter(([, name]) => name);
    void settle(studio, String(source), chosen);
  });
}
