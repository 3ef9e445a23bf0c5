/** Shows all of a recipe's code, asks how it is to meet the person's tables, and runs it when they say so. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import playIcon from "lucide-static/icons/play.svg?raw";
import type { DatasetInfo } from "tabwire/datasets";
import { download, highlighted, icon, t } from "tabwire/ui";
import { pickFiles } from "../../open/files.ts";
import { plainWords } from "../../plain-words.ts";
import type { Studio } from "../../studio.ts";
import { showDialog } from "../../widgets/dialog.ts";
import { choice, field } from "../../widgets/fields.ts";
import { Panel } from "../../widgets/panel.ts";
import { fileNameOf } from "../export/files.ts";
import { type Written, withTexts, writtenIn } from "./annotation-texts.ts";
import { columnChoices } from "./columns.ts";
import { type Input, type Recipe, recipeText } from "./format.ts";
import { isOtherFile, proposed, savedIn } from "./inputs.ts";
import { type Choices, replacedSamples, tablesIn } from "./replay.ts";
import { runRecipe } from "./run.ts";
import { mayReplace, sampleFor } from "./samples.ts";
import { inWords } from "./translation.ts";

type Origin = "gallery" | "file" | "history";

/** A recipe reorders the tables that it takes, so the history says which was opened last. */
function inOrderOfOpening({ session, datasets }: Studio): DatasetInfo[] {
  const assetsIn = (state: typeof session.state) =>
    savedIn(state?.datasets).map(({ data }) => data?.asset);
  const states = session.history.steps.flatMap(({ before, after }) => [before, after]);
  const order = [...new Set([...states, session.state].flatMap(assetsIn))];
  const rank = ({ id }: DatasetInfo): number =>
    order.indexOf(savedIn(session.state?.datasets).find((saved) => saved.id === id)?.data?.asset);
  return tablesIn(datasets).sort((a, b) => rank(a) - rank(b));
}

@customElement("recipe-view")
class RecipeView extends Panel {
  recipe!: Recipe;
  origin: Origin = "file";
  close = (): void => {};
  /** The tables that were open before the dialog. Any other was opened for the recipe. */
  earlier: string[] = [];
  written: Written[] = [];
  /** What the person has said. Columns go by input, table and the recipe's name for them. */
  private readonly picked = new Map<string, string>();
  private readonly columns = new Map<string, string>();
  private readonly texts = new Map<string, string>();
  private tables = new Map<string, string>();
  private seen = "";
  @state() private replacesSample = false;

  protected override willUpdate(): void {
    const { studio, recipe, picked } = this;
    const open = inOrderOfOpening(studio);
    const fresh = open.filter(({ id }) => !this.earlier.includes(id));
    this.earlier = open.map(({ id }) => id);
    for (const [input, table] of proposed(recipe.inputs, fresh)) picked.set(input, table);
    const unsaid = recipe.inputs.filter((input) => !sampleFor(input) && !picked.has(input.id));
    const free = open.filter(({ id }) => ![...picked.values()].includes(id));
    const all = [...proposed(unsaid, free), ...picked];
    const [first] = recipe.inputs;
    const own = first && !picked.has(first.id) && free.findLast((it) => mayReplace(first, it));
    if (own) all.push([first.id, own.id]);
    this.tables = new Map(all.filter(([, table]) => this.earlier.includes(table)));

    const seen = JSON.stringify([...this.tables]);
    if (seen === this.seen) return;
    this.seen = seen;
    void studio.attempt(async () => {
      const replaced = await replacedSamples(studio, recipe, this.tables);
      if (seen === this.seen) this.replacesSample = replaced.length > 0;
    });
  }

  protected override render(): TemplateResult {
    const { studio, recipe, origin, tables } = this;
    const choices = this.choices();
    const isReady = recipe.inputs.every((input) => tables.has(input.id) || sampleFor(input));
    const run = (): void => {
      this.close();
      void runRecipe(studio, recipe, this.choices(), () => this.open());
    };
    const save = () =>
      download(`${fileNameOf(recipe.title)}.recipe`, new Blob([recipeText(recipe)]));
    const { steps } = withTexts(recipe, choices.texts);
    return html`
      ${recipe.about ? html`<p>${inWords(recipe.about)}</p>` : nothing}
      <p class="hint">${
        origin === "file"
          ? t("This is someone's code. Read it first: it runs with access to your open tables.")
          : t("A saved script: no model takes part.")
      } ${t("It draws on a clean map, and can be undone.")}</p>
      ${recipe.gaps.map((gap) => html`<p class="error">${plainWords(gap)}</p>`)}
      <ol class="steps" tabindex="0" aria-label=${t("Steps")}>
        ${steps.map(({ label, code }) => html`<li><b>${inWords(label)}</b><pre class="script">${highlighted(code)}</pre></li>`)}
      </ol>
      ${
        recipe.inputs.length > 0
          ? html`<div class="row ends">
              ${recipe.inputs.map((input) => this.inputField(input))}
              <button @click=${() => pickFiles(studio, false, false)}>${t("Open a table")}</button>
            </div>`
          : nothing
      }
      ${studio.notices.map(({ kind, text, madeAt }) => (kind === "error" && madeAt ? html`<p class="error">${plainWords(text)}</p>` : nothing))}
      ${recipe.inputs.map((input) => this.columnFields(input))}
      ${this.textFields()}
      <div class="actions">
        <button class=${origin === "history" ? "" : "primary"} ?disabled=${!isReady} @click=${run}>${icon(playIcon)}${t("Run recipe")}</button>
        ${origin === "file" ? nothing : html`<button class=${origin === "history" ? "primary" : ""} @click=${save}>${t("Save recipe")}</button>`}
      </div>`;
  }

  /** It comes back as it was left. */
  open(): void {
    this.studio.dismissErrors();
    this.earlier = this.studio.datasets.map(({ id }) => id);
    showDialog(inWords(this.recipe.title), (close) => Object.assign(this, { close }), "recipe");
    this.requestUpdate();
  }

  private choices(): Required<Choices> {
    const columns = this.recipe.inputs.map((input): [string, Record<string, string>] => {
      const chosen = this.columnsOf(input).filter(({ value }) => value);
      return [input.id, Object.fromEntries(chosen.map(({ name, value }) => [name, value]))];
    });
    const left = this.replacesSample ? this.written : this.asked().filter((one) => one.hasFigures);
    const said = [...this.texts].filter(([id]) => this.asked().some((one) => one.id === id));
    const texts = new Map([...left.map(({ id }): [string, string] => [id, ""]), ...said]);
    return { tables: this.tables, columns: new Map(columns), texts };
  }

  private tableOf({ id }: Input): DatasetInfo | undefined {
    return this.studio.datasets.find((table) => table.id === this.tables.get(id));
  }

  private columnsOf(input: Input) {
    const table = this.tableOf(input);
    return (table ? columnChoices(input, table) : []).map((column) => {
      const key = JSON.stringify([input.id, table?.id, column.name]);
      return { ...column, key, value: this.columns.get(key) ?? column.guess ?? "" };
    });
  }

  private say(answers: Map<string, string>, key: string, value: string): void {
    answers.set(key, value);
    this.requestUpdate();
  }

  private inputField(input: Input): TemplateResult {
    const open = inOrderOfOpening(this.studio);
    const tables = open.map(({ id, name, rows }): [string, string] => {
      const namesakes = open.filter((other) => other.name === name);
      const number = namesakes.findIndex((other) => other.id === id) + 1;
      const words = { name: number > 1 ? `${name} (${number})` : name, rows };
      return [id, t("{name} · rows: {rows}", words)];
    });
    const options = [["", sampleFor(input) ? t("The sample") : t("None")] as const, ...tables];
    const label = t("In place of {name}", { name: input.file });
    return choice(label, options, this.tables.get(input.id) ?? "", (id) =>
      this.say(this.picked, input.id, id),
    );
  }

  private columnFields(input: Input): unknown {
    const [table, columns] = [this.tableOf(input), this.columnsOf(input)];
    if (!table || columns.length === 0) return nothing;
    const missing = columns.filter(({ value }) => !value).map(({ name }) => `“${name}”`);
    return html`<fieldset class="asked">
      <legend>${t("Which columns of {name} stand for the recipe's?", { name: table.name })}</legend>
      ${columns.map(({ name, candidates, guess, key, value }) => {
        const options = candidates.map((own): [string, string] => [
          own,
          own === guess ? t("{name} (a guess)", { name: own }) : own,
        ]);
        const label = t("Column for {name}", { name });
        return choice(label, [["", t("None")], ...options], value, (own) =>
          this.say(this.columns, key, own),
        );
      })}
      ${missing[0] ? html`<p class="error" role="status">${t("{name} has no column for {columns}.", { name: table.name, columns: missing.join(", ") })}</p>` : nothing}
    </fieldset>`;
  }

  /** None while each table is the very file that the recipe was made from. */
  private asked(): Written[] {
    const isOther = (input: Input, table = this.tableOf(input)): boolean =>
      !sampleFor(input) && table !== undefined && isOtherFile(input, table);
    if (!this.replacesSample && !this.recipe.inputs.some((input) => isOther(input))) return [];
    const isPrompted = this.replacesSample || this.origin !== "history" || this.picked.size > 0;
    return this.written.filter(
      (one) =>
        (/^(title|subtitle|source)$/.test(one.type) && isPrompted) ||
        (this.replacesSample ? one.type === "legend" : one.hasFigures),
    );
  }

  private textFields(): unknown {
    const asked = this.asked();
    if (asked.length === 0) return nothing;
    const labels: Record<string, string> = {
      title: t("Title"),
      subtitle: t("Subtitle"),
      source: t("Source line"),
      legend: t("Legend title"),
    };
    const heading = this.replacesSample
      ? t("The sample's words do not fit your table. Write your own; what stays empty is left out.")
      : t(
          "These words were written for another table. Those with figures are left out, unless you write them anew.",
        );
    return html`<fieldset class="asked texts">
      <legend>${heading}</legend>
      ${asked.map((one) => {
        const { id, type, text } = one;
        const isUntrue = this.replacesSample || one.hasFigures;
        const value = this.texts.get(id) ?? (isUntrue ? "" : text.replaceAll("\n", " "));
        const write = ({ target }: { target: HTMLInputElement }) =>
          this.say(this.texts, id, target.value);
        return field(
          labels[type] ?? t("Note"),
          html`<input maxlength="2000" placeholder=${this.replacesSample ? "" : t("Left out: {text}", { text })} .value=${live(value)} @input=${write} />`,
        );
      })}
    </fieldset>`;
  }
}

export function showRecipe(studio: Studio, recipe: Recipe, origin: Origin): void {
  Object.assign(new RecipeView(), { studio, recipe, origin, written: writtenIn(recipe) }).open();
}
