/** Shows all of a recipe's code, and runs it only when the person says so. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import playIcon from "lucide-static/icons/play.svg?raw";
import { highlighted, icon, t } from "tabwire/ui";
import { fileNameOf } from "../export/files.ts";
import { pickFiles } from "../opening.ts";
import type { Studio } from "../studio.ts";
import { showDialog } from "../ui/dialog.ts";
import { download } from "../ui/download.ts";
import { choice } from "../ui/fields.ts";
import { Panel } from "../ui/panel.ts";
import { type Input, type Recipe, recipeText } from "./format.ts";
import { matched } from "./inputs.ts";
import { replay, sampleFor, tablesIn } from "./replay.ts";

type Origin = "gallery" | "file" | "history";

let isRunning = false;

/** `chosen` gives a dataset's id for each input that does not take its sample. */
export async function runRecipe(
  studio: Studio,
  recipe: Recipe,
  chosen = new Map<string, string>(),
) {
  if (isRunning) return;
  isRunning = true;
  const name = recipe.title;
  const { steps, position } = studio.session.history;
  const notice = studio.tell(t("Running the saved script “{name}”…", { name }), "busy");
  await studio.attempt(async () => {
    const { failure } = await replay(studio, recipe, chosen, (index) => {
      notice.progress = index / recipe.steps.length;
      studio.changed();
    });
    if (failure) throw new Error(failure);
    const undo = (): void => {
      studio.dismiss(done);
      void studio.attempt(() => studio.session.goTo(steps[position - 1]?.id ?? null));
    };
    const done = studio.tell(t("A saved script drew this, with no model."), "info", {
      label: t("Undo"),
      act: undo,
    });
  });
  studio.dismiss(notice);
  isRunning = false;
}

@customElement("recipe-view")
class RecipeView extends Panel {
  recipe!: Recipe;
  origin: Origin = "file";
  close = (): void => {};
  @state() private picked = new Map<string, string>();

  protected override render(): TemplateResult {
    const { studio, recipe, origin } = this;
    const chosen = this.chosen();
    const isReady = recipe.inputs.every((input) => chosen.has(input.id) || sampleFor(input));
    const run = (): void => {
      this.close();
      void runRecipe(studio, recipe, chosen);
    };
    const save = () =>
      download(`${fileNameOf(recipe.title)}.recipe`, new Blob([recipeText(recipe)]));
    return html`
      ${recipe.about ? html`<p>${recipe.about}</p>` : nothing}
      <p class="hint">${
        origin === "file"
          ? t("This is someone's code. Read it first: it runs with access to your open tables.")
          : t("A saved script: no model takes part.")
      } ${t("It draws on a clean map, and can be undone.")}</p>
      ${recipe.gaps.map((gap) => html`<p class="error">${gap}</p>`)}
      <ol class="steps" tabindex="0" aria-label=${t("Steps")}>
        ${recipe.steps.map(({ label, code }) => html`<li><b>${label}</b><pre class="script">${highlighted(code)}</pre></li>`)}
      </ol>
      ${
        recipe.inputs.length > 0
          ? html`<div class="row ends">
              ${recipe.inputs.map((input) => this.inputField(input, chosen))}
              <button @click=${() => pickFiles(studio)}>${t("Open a table")}</button>
            </div>`
          : nothing
      }
      <div class="actions">
        <button class=${origin === "history" ? "" : "primary"} ?disabled=${!isReady} @click=${run}>${icon(playIcon)}${t("Run recipe")}</button>
        ${origin === "file" ? nothing : html`<button class=${origin === "history" ? "primary" : ""} @click=${save}>${t("Save recipe")}</button>`}
      </div>`;
  }

  private chosen(): Map<string, string> {
    const inputs = this.recipe.inputs.filter((input) => !sampleFor(input));
    const all = [...matched(inputs, tablesIn(this.studio.datasets)), ...this.picked];
    return new Map([...new Map(all)].filter(([, dataset]) => dataset));
  }

  private inputField(input: Input, chosen: Map<string, string>): TemplateResult {
    const tables = tablesIn(this.studio.datasets).map(({ id }) => id);
    const options = [["", sampleFor(input) ? t("The sample") : t("None")] as const, ...tables];
    const label = t("In place of {name}", { name: input.file });
    return choice(label, options, chosen.get(input.id) ?? "", (id) => {
      this.picked = new Map(this.picked).set(input.id, id);
    });
  }
}

export function showRecipe(studio: Studio, recipe: Recipe, origin: Origin): void {
  const view = (close: () => void) =>
    Object.assign(new RecipeView(), { studio, recipe, origin, close });
  showDialog(recipe.title, view, "recipe");
}
