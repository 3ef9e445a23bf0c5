/** Finds every colour of a style, and changes one wherever it stands. No I/O. */

import type { Style } from "tabwire/maplibre";
import { isRecord, mapColors } from "tabwire/maps/style";
import type { Change } from "../changes.ts";

type Visit = Parameters<typeof mapColors>[1];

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
