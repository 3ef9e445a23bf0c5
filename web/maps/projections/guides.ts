/** The graticule and the outline of the world, as layers of the built-in basemap. No I/O. */

import type { Layer, Style } from "../adapter/style.ts";
import { isBuiltIn } from "../basemap/built-in.ts";

export const GUIDES = ["graticule", "outline"] as const;
export type Guides = Record<(typeof GUIDES)[number], boolean>;

/** A thin grey shows on a light look and on a dark one. */
const PAINT = {
  graticule: { "line-color": "rgba(120,135,150,0.3)", "line-width": 0.6 },
  outline: { "line-color": "rgba(120,135,150,0.85)", "line-width": 1 },
};

export const builtInSourceOf = ({ sources }: Style): string | undefined =>
  Object.keys(sources).find((id) => isBuiltIn(sources[id]));

function find(style: Style, guide: string): Layer | undefined {
  const source = builtInSourceOf(style);
  return style.layers.find((layer) => layer.source === source && layer["source-layer"] === guide);
}

export const guidesOf = (style: Style): Guides => ({
  graticule: Boolean(find(style, "graticule")),
  outline: Boolean(find(style, "outline")),
});

/** The graticule goes under the land, and the outline over it. One that is there keeps its paint. */
export function withGuides(style: Style, wanted: Guides): Style {
  const source = builtInSourceOf(style);
  if (source === undefined) return style;
  let { layers } = style;
  for (const guide of GUIDES) {
    const present = find(style, guide);
    if (!wanted[guide]) layers = layers.filter((layer) => layer !== present);
    if (!wanted[guide] || present) continue;
    const id = layers.some((layer) => layer.id === guide) ? `${source}-${guide}` : guide;
    const under = guide === "graticule" ? /^water$/ : /^(water|land|lakes|graticule)$/;
    const at = layers.findLastIndex(
      (layer) => layer.source === source && under.test(layer["source-layer"] ?? ""),
    );
    const layer = { id, type: "line", source, "source-layer": guide, paint: PAINT[guide] };
    layers = layers.toSpliced(at + 1, 0, layer);
  }
  return { ...style, layers };
}
