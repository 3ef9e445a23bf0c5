/** Finds every colour of a style, and changes one wherever it stands. No I/O. */

import type { Style } from "tabwire/maplibre";
import { isRecord } from "tabwire/maps/style";
import type { Change } from "../changes.ts";
import { canonical } from "./colors.ts";

/** Gives what is to stand in a colour's place. `color` is canonical; `spelt` is as written. */
type Visit = (color: string, spelt: unknown) => unknown;

/** Which arguments of an operator are its results. A `match` label "tan" is no colour. */
function isResult(operator: unknown, index: number, length: number): boolean {
  const isLast = index === length - 1;
  switch (operator) {
    case "case":
    case "let":
      return isLast || index % 2 === 0;
    case "match":
      return isLast || (index > 1 && index % 2 === 1);
    case "step":
    case "at":
      return index % 2 === 0;
    case "interpolate":
    case "interpolate-hcl":
    case "interpolate-lab":
      return index > 2 && index % 2 === 0;
    default:
      return operator === "coalesce" || operator === "to-color" || operator === "literal";
  }
}

export function mapColors(value: unknown, visit: Visit): unknown {
  const color = canonical(value);
  if (color) return visit(color, value);
  const inner = (item: unknown): unknown => mapColors(item, visit);
  if (isRecord(value) && Array.isArray(value.stops)) {
    const stops = value.stops.map((stop) =>
      Array.isArray(stop) ? [stop[0], inner(stop[1])] : stop,
    );
    return { ...value, stops, ...("default" in value && { default: inner(value.default) }) };
  }
  if (!Array.isArray(value)) return value;
  if (canonical(value[0])) return value.map(inner);
  return value.map((item, i) =>
    i > 0 && isResult(value[0], i, value.length) ? inner(item) : item,
  );
}

/** A label's text holds colours only in the options of `format`. */
function mapTextColors(value: unknown, visit: Visit): unknown {
  if (Array.isArray(value)) return value.map((item) => mapTextColors(item, visit));
  if (!isRecord(value) || !("text-color" in value)) return value;
  return { ...value, "text-color": mapColors(value["text-color"], visit) };
}

const mapIn = ({ name, value }: Change, visit: Visit): unknown =>
  (name === "text-field" ? mapTextColors : mapColors)(value, visit);

function colorProperties(style: Style): Change[] {
  const of = (group: unknown) =>
    Object.entries(isRecord(group) ? group : {})
      .filter(([name]) => /(color|gradient|^text-field)$/.test(name))
      .map(([name, value]) => ({ name, value }));
  return [
    ...style.layers.flatMap((layer) =>
      (["paint", "layout"] as const).flatMap((part) =>
        of(layer[part]).map((property) => ({ ...property, part, layer: layer.id })),
      ),
    ),
    ...(["light", "sky"] as const).flatMap((part) =>
      of(style[part]).map((property) => ({ ...property, part })),
    ),
  ];
}

/** The properties that hold each colour, from the bottom layer up. */
export function paletteOf(style: Style): Map<string, Change[]> {
  const palette = new Map<string, Change[]>();
  for (const property of colorProperties(style)) {
    mapIn(property, (color) => {
      const uses = palette.get(color) ?? [];
      if (!uses.includes(property)) palette.set(color, [...uses, property]);
    });
  }
  return palette;
}

/** `uses` with `to` in the place of `from`. Other colours keep their spelling. */
export function recolored(uses: Change[], from: string, to: string): Change[] {
  return uses.map((use) => ({
    ...use,
    value: mapIn(use, (color, spelt) => (color === from ? to : spelt)),
  }));
}
