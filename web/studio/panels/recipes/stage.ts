import { maxBy } from "es-toolkit";
import type { Style } from "tabwire/maplibre";
import type { MapParts } from "tabwire/maps";
import { type Bounds, isNoData, tagOf } from "tabwire/maps/style";
import { areaOf, overlapOf } from "./extent.ts";
import { type BoundInput, rebound, rereading } from "./inputs.ts";

export function recipeActions({ adapted: { adapter: map, object: live }, data }: MapParts) {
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
        if (again) await data.files.reread(binding.id, again.options, { like: again.like });
      }
    },

    /** The widest dataset that is drawn or, before any is, the widest of `tables`. */
    subjectOfMap(tables: string[]) {
      const style = live.getStyle() as unknown as Style;
      const layers = style.layers.flatMap((layer) => {
        const dataset = data.describeSource(style.sources[layer.source ?? ""])?.dataset;
        return dataset && !isNoData(tagOf(layer).part) ? { id: layer.id, dataset } : [];
      });
      const ids = layers.length > 0 ? layers.map(({ dataset }) => dataset) : tables;
      const located = data.files
        .list()
        .flatMap(({ id, bounds }) => (bounds && ids.includes(id) ? { id, bounds } : []));
      const widest = maxBy(located, ({ bounds }) => areaOf(bounds));
      if (!widest) return undefined;
      const view = live.getBounds().toArray().flat() as Bounds;
      const isInView =
        located.some(({ bounds }) => overlapOf(view, bounds) > 0) ||
        live.queryRenderedFeatures({ layers: layers.map(({ id }) => id) }).length > 0;
      return { id: widest.id, isInView };
    },
  };
}
