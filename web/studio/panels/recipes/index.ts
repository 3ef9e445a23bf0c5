/** Recipes: the code that made a map, to draw it again with no model. */

import { html, nothing } from "lit";
import { t } from "tabwire/ui";
import type { Feature } from "../../studio.ts";
import { isRecipe, parseRecipe } from "./format.ts";

const MOST_MEGABYTES = 128;

export const recipes: Feature = {
  async open(studio, file) {
    const isOne = /\.recipe$/i.test(file.name) || isRecipe(await file.slice(0, 64).text());
    if (!isOne) return undefined;
    if (studio.headless) {
      throw new Error(`${file.name} is a recipe. Run it with: tabwire replay ${file.name}`);
    }
    if (file.size > MOST_MEGABYTES * 2 ** 20) {
      const facts = { name: file.name, size: MOST_MEGABYTES };
      throw new Error(t("{name} is larger than the limit for a recipe, {size} MB.", facts));
    }
    const { showRecipe } = await import("./recipe-dialog.ts");
    showRecipe(studio, parseRecipe(await file.text()), "file");
    return [];
  },

  greeting(studio) {
    if (studio.datasets.length > 0) return nothing;
    return html`<button class="gallery-offer" @click=${() => studio.show("recipes")}>
      <span class="pictures">
        ${["earthquakes", "unemployment", "routes"].map((name) => html`<img src="assets/gallery/${name}.webp" alt="" />`)}
      </span>
      <b>${t("No key? See the gallery")}</b>
      <span class="hint">${t("Saved scripts that run without a model")}</span>
    </button>`;
  },
};
