/** Runs a recipe for a person: with progress, and a notice of how it ended. */

import { t } from "tabwire/ui";
import { fact } from "../../codes.ts";
import type { Studio } from "../../studio.ts";
import type { Recipe } from "./format.ts";
import { type Choices, replay } from "./replay.ts";
import { inWords } from "./translation.ts";

let isRunning = false;

/** `retry` is offered if it fails. */
export async function runRecipe(
  studio: Studio,
  recipe: Recipe,
  choices: Choices = { tables: new Map() },
  retry?: () => void,
): Promise<void> {
  if (isRunning) return;
  isRunning = true;
  const { steps, position } = studio.session.history;
  const files = studio.datasets.filter(({ id }) => [...choices.tables.values()].includes(id));
  studio.dismissErrors();
  studio.show("map");
  const run = async (progress: (share: number) => void): Promise<void> => {
    const { failure } = await replay(studio, recipe, choices, progress);
    if (failure) {
      const back = retry && { label: t("Back to the recipe"), act: retry, dismisses: true };
      studio.tell(fact("recipe-undone", { cause: failure }), "error", back);
      return;
    }
    const names = files.map(({ name }) => name).join(", ");
    const data = names && `\n${t("Data: {names}", { names })}`;
    const act = () => studio.session.goTo(steps[position - 1]?.id ?? null);
    const undo = { label: t("Undo"), act, dismisses: true };
    studio.tell(t("A saved script drew this, with no model.") + data, "info", undo);
  };
  const busy = t("Running the saved script “{name}”…", { name: inWords(recipe.title) });
  await studio.attempt(() => studio.whileBusy(busy, run));
  isRunning = false;
}
