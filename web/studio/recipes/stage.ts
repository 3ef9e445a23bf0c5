import type { StageParts } from "../stage/parts.ts";
import { type BoundInput, rebound, rereading } from "./inputs.ts";

export function recipeActions({ adapted: { adapter: map }, data }: StageParts) {
  const { adapter: catalog } = data.datasets;
  const pristine = map.snapshot?.();
  return {
    /** The clean map that a recipe starts from, with its inputs under the ids that it knows. */
    async startRecipe(bindings: BoundInput[], clearsMap: boolean) {
      if (clearsMap) await map.restore?.(await pristine);
      await catalog.restore?.(rebound(await catalog.snapshot?.(), bindings));
      for (const binding of bindings) {
        const table = data.files.list().find(({ id }) => id === binding.id);
        const again = table && rereading(binding, table);
        if (!again) continue;
        await data.files.reread(binding.id, again.options, { like: again.like }).catch((error) => {
          // A file that the first reader refuses was never this recipe's, and is best read as it is.
          if (again.like?.rules !== 1) throw error;
        });
      }
    },
  };
}
