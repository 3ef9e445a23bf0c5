/** Works out labels that pick or cut their text, so that the cells behind them can stay home. No I/O. */

import { CAMERA, isLabels, isNode, uses } from "../../style/expressions.ts";

/** With these, a label may show less than the cells that it reads. */
export const SELECTIVE = [
  "case",
  "match",
  "step",
  "slice",
  "number-format",
  "round",
  "floor",
  "ceil",
];
/** These need the map, or give no plain value. */
const OF_THE_MAP = ["zoom", "global-state", "format", "image", "collator", ...CAMERA];

/** `field`, with each largest part that needs only the row replaced by `stored(part)`. */
export function withStoredParts(field: unknown, stored: (part: unknown[]) => unknown): unknown {
  if (!isNode(field)) return field;
  if (!uses(field, ...OF_THE_MAP)) return stored(field);
  return field.map((part, at) => (isLabels(field, at) ? part : withStoredParts(part, stored)));
}
