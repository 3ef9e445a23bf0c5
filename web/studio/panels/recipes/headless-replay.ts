/** A recipe's run for `tabwire replay`. */

import { mapKeys } from "es-toolkit";
import type { Studio } from "../../studio.ts";
import { writtenIn } from "./annotation-texts.ts";
import type { Input, Recipe } from "./format.ts";
import { matched } from "./inputs.ts";
import { replay, tablesIn } from "./replay.ts";

/** What a command line says: by the recipe's name for a column, and by an annotation's id. */
export interface Given {
  columns?: Record<string, string>;
  texts?: Record<string, string>;
}

/** With nobody to ask, the open tables are matched to the inputs, and no column is guessed. */
export async function replayAsGiven(studio: Studio, recipe: Recipe, given: Given = {}) {
  const [columns, texts] = [Object.entries(given.columns ?? {}), Object.entries(given.texts ?? {})];
  const refuseUnknown = (kind: string, pairs: [string, string][], known: string[]): void => {
    const [name] = pairs.find(([name]) => !known.includes(name)) ?? [];
    if (name !== undefined)
      throw new Error(
        `The recipe has no ${kind} "${name}". It has: ${known.join(", ") || "none"}.`,
      );
  };
  const knownColumns = recipe.inputs.flatMap((input) => Object.keys(input.columns));
  const knownTexts = writtenIn(recipe).map(({ id }) => id);
  refuseUnknown("column", columns, knownColumns);
  refuseUnknown("written text", texts, knownTexts);
  const aliasesOf = (input: Input) =>
    Object.fromEntries(columns.filter(([name]) => Object.hasOwn(input.columns, name)));
  const renamed = recipe.inputs.map((input) => ({
    ...input,
    columns: mapKeys(input.columns, (_, name) => aliasesOf(input)[name] ?? name),
  }));
  return replay(studio, recipe, {
    tables: matched(renamed, tablesIn(await studio.call("listDatasets"))),
    columns: new Map(recipe.inputs.map((input) => [input.id, aliasesOf(input)])),
    texts: new Map(texts),
  });
}
