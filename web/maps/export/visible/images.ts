/** Which of the images that were added to a map its layers can draw. No I/O. */

import { isDataLayer, type Style } from "../../adapter/style.ts";
import { isNode, looksOf, nodesIn, uses } from "../../style/expressions.ts";
import type { VisibleSource } from "./visible-source.ts";

export function imagesShown(style: Style, sources: Map<string, VisibleSource>, ids: string[]) {
  if (ids.length === 0) return [];
  const written = JSON.stringify(style.layers.map(({ paint, layout }) => [paint, layout]));
  const found = style.layers.flatMap((layer) => {
    if (layer.layout?.visibility === "none" || !isDataLayer(layer, style)) return [];
    const looks = { ...looksOf(layer, "paint"), ...looksOf(layer, "layout") };
    const asked = Object.entries(looks).flatMap(([name, value]) =>
      name === "icon-image" || name.endsWith("-pattern")
        ? [value]
        : nodesIn(value).filter(([operator]) => operator === "image"),
    );
    const source = sources.get(layer.source ?? "");
    return asked.filter(isNode).flatMap((expression) => {
      const results = source?.resultsOf(layer, expression, "resolvedImage");
      if (results) return [...results];
      return uses(expression, "get", "id", "concat", "global-state", "feature-state") ? ids : [];
    });
  });
  const drawn = new Set(found);
  return ids.filter((id) => drawn.has(id) || written.includes(JSON.stringify(id)));
}
