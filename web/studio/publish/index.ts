/** Finishing a map and taking it out of the studio. The views load when first they are opened. */

import { html, nothing } from "lit";
import exportIcon from "lucide-static/icons/download.svg?raw";
import galleryIcon from "lucide-static/icons/images.svg?raw";
import codeIcon from "lucide-static/icons/square-terminal.svg?raw";
import finishIcon from "lucide-static/icons/type.svg?raw";
import { icon, t } from "../../chat/index.ts";
import type { Feature } from "../feature.ts";
import type { Studio } from "../studio.ts";
import { lazily } from "../ui/lazily.ts";
import { moveCode } from "./edits.ts";
import { isRecipe } from "./recipes/format.ts";
import { settingsOf } from "./settings.ts";
import words from "./zh.json";
import "./publish.css";

async function openRecipe(studio: Studio, file: File): Promise<string[]> {
  if (studio.headless) {
    throw new Error(`${file.name} is a recipe. Run it with: tabwire replay ${file.name}`);
  }
  const { showRecipeFile } = await import("./recipes/recipe-dialog.ts");
  showRecipeFile(studio, await file.text());
  return [];
}

export const publish: Feature = {
  words,
  panels: [
    {
      id: "finish",
      label: () => t("Finish"),
      icon: finishIcon,
      view: lazily(
        () => import("./finish/finish-panel.ts"),
        (studio) => html`<finish-panel .studio=${studio}></finish-panel>`,
      ),
    },
    {
      id: "recipes",
      label: () => t("Recipes"),
      icon: galleryIcon,
      view: lazily(
        () => import("./recipes/recipes-panel.ts"),
        (studio) => html`<recipes-panel .studio=${studio}></recipes-panel>`,
      ),
    },
    {
      id: "code",
      label: () => t("Code"),
      icon: codeIcon,
      view: lazily(
        () => import("./console/console-panel.ts"),
        (studio) => html`<console-panel .studio=${studio}></console-panel>`,
      ),
    },
  ],

  start(studio) {
    studio.onStage("placed", (move) => {
      // Run code could send this too; only a real hand activates the page.
      const code =
        navigator.userActivation?.isActive !== false && moveCode(move, settingsOf(studio.style));
      if (code) void studio.run(t("Move on the map"), code);
    });
  },

  async open(studio, file) {
    if (/\.(svg|png)$/i.test(file.name))
      return (await import("./own-icons.ts")).openIcon(studio, file);
    const isOne = /\.recipe$/i.test(file.name) || isRecipe(await file.slice(0, 64).text());
    return isOne ? openRecipe(studio, file) : undefined;
  },

  barEnd(studio) {
    const show = async () => (await import("./export/export-dialog.ts")).showExport(studio);
    return html`<button class="primary" aria-label=${t("Export")} @click=${() => studio.attempt(show)}>
      ${icon(exportIcon)}<span class="roomy">${t("Export")}</span>
    </button>`;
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
