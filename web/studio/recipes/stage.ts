import type { StageParts } from "../stage/parts.ts";
import { type BoundInput, rebound } from "./inputs.ts";

export function recipeActions({ adapted: { adapter: map }, data }: StageParts) {
  const { adapter: catalog } = data.datasets;
  const pristine = map.snapshot?.();
  return {
    /** The clean map that a recipe starts from, with its inputs under the ids that it knows. */
    async startRecipe(bindings: BoundInput[], clearsMap: boolean) {
      if (clearsMap) await map.restore?.(await pristine);
      await catalog.restore?.(rebound(await catalog.snapshot?.(), bindings));
    },
  };
}
