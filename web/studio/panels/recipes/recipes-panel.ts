/** This map's recipe, and the gallery. */

import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import codeIcon from "lucide-static/icons/code.svg?raw";
import { iconButton, t } from "tabwire/ui";
import { pickFiles } from "../../open/files.ts";
import { Panel } from "../../widgets/panel.ts";
import { currentRecipe } from "./current.ts";
import { GALLERY } from "./gallery.ts";
import { showRecipe } from "./recipe-dialog.ts";
import { runRecipe } from "./run.ts";
import { mayReplace } from "./samples.ts";

@customElement("recipes-panel")
export class RecipesPanel extends Panel {
  protected override render(): TemplateResult {
    const { studio } = this;
    const showOwn = async (): Promise<void> => {
      const recipe = await currentRecipe(studio);
      if (recipe.steps.length > 0) showRecipe(studio, recipe, "history");
      else studio.tell(t("Nothing has been done to this map yet."));
    };
    return html`
      <p class="hint">${t("A recipe is the code that made a map. It draws the map again from new data.")}</p>
      <div class="row adding">
        <button @click=${() => studio.attempt(showOwn)}>${t("This map's recipe")}</button>
        <button @click=${() => pickFiles(studio)}>${t("Open a recipe")}</button>
      </div>
      <h3>${t("Gallery: saved scripts, not a model")}</h3>
      <div class="gallery">
        ${GALLERY.map(({ name, recipe }) => {
          const words = { name: t(recipe.title) };
          const isForOwn = studio.datasets.some(
            (it) => recipe.inputs[0] && mayReplace(recipe.inputs[0], it),
          );
          const run = () =>
            isForOwn ? showRecipe(studio, recipe, "gallery") : runRecipe(studio, recipe);
          return html`<div>
            <button class="quiet picture" aria-label=${t("Run {name}", words)} @click=${run}>
              <img src="assets/gallery/${name}.webp" alt="" loading="lazy" />
            </button>
            <div class="row">
              <span class="gap clipped">${words.name}</span>
              ${iconButton(codeIcon, t("Show the code of {name}", words), () => showRecipe(studio, recipe, "gallery"))}
            </div>
          </div>`;
        })}
      </div>`;
  }
}
