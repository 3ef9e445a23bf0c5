/** What the commands ask of publishing, through `window.studio`. */

import type { Studio } from "../studio.ts";
import { parseRecipe } from "./recipes/format.ts";
import { replay } from "./recipes/replay.ts";

export { pageFile, styleFiles } from "./export/files.ts";

export async function replayText(studio: Studio, text: string) {
  const recipe = parseRecipe(text);
  return { gaps: recipe.gaps, ...(await replay(studio, recipe)) };
}
