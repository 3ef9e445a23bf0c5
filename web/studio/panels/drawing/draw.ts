/** The panel's hand edits, each of which is one call of `geo.draw`, and the questions that it asks. */

import { html, nothing } from "lit";
import type { DatasetInfo } from "tabwire/datasets";
import { errorOf, type Fact, toFact } from "tabwire/facts";
import { parsedOrNothing } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { literal } from "../../edit-code.ts";
import { plainWords } from "../../plain-words.ts";
import type { Studio } from "../../studio.ts";

/** Why a call drew nothing, with the options that an answer adds to. */
export interface Refusal {
  cause: Fact;
  options: object;
}

/** Gives the refusal, if there is one. The panel shows what did not match, so no problem is told. */
export async function draw(studio: Studio, label: string, dataset: string, options: object = {}) {
  const given = Object.keys(options).length > 0 ? `, ${literal(options)}` : "";
  const table = `datasets.get(${literal(dataset)})`;
  const error = errorOf(await studio.session.run(`await geo.draw(${table}${given});`, label));
  if (!error) return undefined;
  const [cause, { join, on }] = [toFact(error), Object(options)];
  // The question rolled back the geocoder's answers. The shell still has them, so this sends nothing.
  if (join === "addresses" && choicesOf(cause).length > 0) {
    const code = `await ${table}.join("addresses", ${literal(on ? { on } : {})});`;
    await studio.session.run(code, t("Look up addresses"));
  }
  return { cause, options } satisfies Refusal;
}

/** By the version of a table, why it was not drawn. Its card shows that. */
export const refusals = new Map<string, Refusal>();

/** A choice that failed, as when its host was declined, can be made again. */
function withChoicesOf(earlier: Refusal | undefined, refusal: Refusal): Refusal {
  const [{ cause }, { join }] = [refusal, Object(refusal.options)];
  const offered =
    earlier && choicesOf(earlier.cause).some((it) => Object(it.options).join === join);
  if (!join || !offered || choicesOf(cause).length > 0) return refusal;
  const params = { ...cause.params, choices: earlier.cause.params?.choices ?? [] };
  return { ...earlier, cause: { ...cause, params } };
}

export async function drawFirst(studio: Studio, table: DatasetInfo, options?: object) {
  const refusal = await draw(studio, t("Draw {name}", { name: table.name }), table.id, options);
  if (refusal) refusals.set(table.version, withChoicesOf(refusals.get(table.version), refusal));
  else refusals.delete(table.version);
  studio.changed();
}

/** A file that is opened from a dialog is for that dialog, as a recipe's table is. */
export async function drawDropped(studio: Studio, table: DatasetInfo): Promise<void> {
  if (document.querySelector("dialog[open]")) return;
  studio.show("data");
  await drawFirst(studio, table);
}

export const choicesOf = ({ params }: Fact): { wording?: unknown; options?: object }[] =>
  [params?.choices ?? []].flat().map((text) => Object(parsedOrNothing(String(text))));

/** The cause, with a button for each of its choices. */
export function questionView({ cause, options }: Refusal, answer: (options: object) => unknown) {
  const buttons = choicesOf(cause).map(
    (choice) =>
      html`<button @click=${() => answer({ ...options, ...choice.options })}>${plainWords(choice.wording)}</button>`,
  );
  return html`<div class="choices" role="group" aria-label=${plainWords(cause)}>
    <p role="status">${plainWords(cause)}</p>${buttons.length > 0 ? buttons : nothing}
  </div>`;
}
