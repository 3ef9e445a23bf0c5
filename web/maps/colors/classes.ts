/** Remembers which colour expressions in the style came from `geo.colors`, and from what. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { type Lineage, rootsOf } from "../../tables/lineage/lineage.ts";
import type { Coloring } from "./expression.ts";

export interface Classes {
  /** New each time that they are worked out. */
  id: string;
  of: Lineage;
  column: string;
  coloring: Coloring;
  expression: unknown[];
}

const isColor = (part: unknown): part is string =>
  typeof part === "string" && Color.parse(part) !== undefined;

/** The outputs of an expression of `geo.colors`. A category may be named like a colour, but is none. */
function mapColors(part: unknown, change: (color: string) => string): unknown {
  if (!Array.isArray(part)) return isColor(part) ? change(part) : part;
  if (!["case", "match", "step"].includes(part[0])) return part;
  const isOutput = (at: number): boolean =>
    at === part.length - 1 || (at > 1 && at % 2 === (part[0] === "match" ? 1 : 0));
  return part.map((inner, at) => (isOutput(at) ? mapColors(inner, change) : inner));
}

function colorsOf(expression: unknown): string[] {
  const colors: string[] = [];
  mapColors(expression, (color) => {
    colors.push(color);
    return color;
  });
  return colors;
}

/** The same for classes that were only given other colours since. */
const outlineOf = (expression: unknown): string => JSON.stringify(mapColors(expression, () => ""));

/**
 * `value`, with `next` wherever it holds the classes of `old`. Colours that were changed by hand
 * stay; with other limits, the classes are the person's own and do not count as these.
 */
export function reclassed(value: unknown, old: unknown[], next: unknown[]): unknown {
  const outline = outlineOf(old);
  const visit = (part: unknown): unknown => {
    if (!Array.isArray(part)) return part;
    if (part[0] !== old[0] || outlineOf(part) !== outline) return part.map(visit);
    const found = colorsOf(part);
    const chosen = new Map(colorsOf(old).map((color, at) => [color, found[at]]));
    return mapColors(next, (color) => chosen.get(color) ?? color);
  };
  return visit(value);
}

/** Gives a test of whether these paint values hold some classes, in whatever colours. */
export function finderIn(values: unknown[]): (classes: Pick<Classes, "expression">) => boolean {
  const outlines = new Set<string>();
  const visit = (part: unknown): void => {
    if (!Array.isArray(part)) return;
    if (part[0] === "case") outlines.add(outlineOf(part));
    part.forEach(visit);
  };
  values.forEach(visit);
  return ({ expression }) => outlines.has(outlineOf(expression));
}

export const rootIdsOf = (lineage: Lineage): string[] => rootsOf(lineage).map(({ id }) => id);

/** Of those with the same limits and files, which cannot be told apart in the style, the last. */
export const distinct = (all: Classes[]): Classes[] => [
  ...new Map(all.map((one) => [outlineOf(one.expression) + rootIdsOf(one.of), one])).values(),
];

/** Two files may happen to get the same limits. A layer's are then those of the files that it draws. */
export function isFor(drawn: string[], classes: Classes, all: readonly Classes[]): boolean {
  const fits = ({ of }: Classes) => rootIdsOf(of).every((id) => drawn.includes(id));
  const outline = outlineOf(classes.expression);
  return fits(classes) || !all.some((one) => fits(one) && outlineOf(one.expression) === outline);
}
