/** Words the warnings of MapLibre's worker, which come from expressions that met real features. */

import { equal } from "../../library/runtime/compare.ts";
import type { Style } from "./style.ts";

const HINT = 'For missing values, wrap it: ["case", ["has", field], expression, fallback].';

/** `found` are the problems known already: a layer that has one needs no second. */
export function warningProblems(
  warnings: Iterable<string>,
  before: Style,
  after: Style,
  found: string[],
): string[] {
  const olds = new Map(before.layers.map((layer) => [layer.id, layer]));
  const edited = after.layers.filter((layer) => !equal(layer, olds.get(layer.id)));
  const unexplained = edited.filter(
    ({ id }) => !found.some((problem) => problem.startsWith(`Layer "${id}"`)),
  );
  return [...warnings].flatMap((warning) => {
    const [, named] = warning.match(/^layers\[(.+?)]\./) ?? [];
    const suspects = unexplained.filter(({ id }) => named === undefined || id === named);
    if (suspects.length === 0) return [];
    // What a warning quotes is a value from the data, which the model must not see unasked.
    const text = warning.replace(/(value|convert|found) (['"]).*\2/s, "$1 “…”");
    return `Layer ${suspects
      .map(({ id }) => `"${id}"`)
      .slice(0, 3)
      .join(" or ")}: ${text}${/found null/.test(text) ? ` ${HINT}` : ""}`;
  });
}
