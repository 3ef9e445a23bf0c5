/** Runs a recipe for a person: with progress, and a notice of how it ended. */

import { t } from "tabwire/ui";
import { plainWords } from "../../plain-words.ts";
import type { Notice, Studio } from "../../studio.ts";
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
  const offer = (text: string, kind: Notice["kind"], label: string, act?: () => unknown): void => {
    const accept = (): void => {
      studio.dismiss(notice);
      void studio.attempt(() => act?.());
    };
    const notice = studio.tell(text, kind, act && { label, act: accept });
  };
  studio.dismissErrors();
  studio.show("map");
  const busy = studio.tell(
    t("Running the saved script “{name}”…", { name: inWords(recipe.title) }),
    "busy",
  );
  await studio.attempt(async () => {
    const { failure } = await replay(studio, recipe, choices, (index) => {
      busy.progress = index / recipe.steps.length;
      studio.changed();
    });
    if (failure)
      return offer(
        `${plainWords(failure)}\n${t("Nothing was changed.")}`,
        "error",
        t("Back to the recipe"),
        retry,
      );
    const names = files.map(({ name }) => name).join(", ");
    const lines = [
      t("A saved script drew this, with no model."),
      names && t("Data: {names}", { names }),
    ];
    offer(lines.join("\n").trim(), "info", t("Undo"), () =>
      studio.session.goTo(steps[position - 1]?.id ?? null),
    );
  });
  studio.dismiss(busy);
  isRunning = false;
}
