/** Tells what came with an opened style from what the person has added since. No I/O. */

import { pickBy } from "es-toolkit";
import { addressOf, isDataLayer, type Style } from "../adapter/style.ts";

export interface Brought {
  /** The ids of the sources of its data layers. */
  sources: string[];
  /** Its `tabwire:` keys, such as that of titles and legends. */
  metadata: string[];
}

/** A table is the person's, whichever style draws it. */
export function broughtBy(style: Style): Brought {
  const used = style.layers.flatMap((layer) => (isDataLayer(layer, style) && layer.source) || []);
  return {
    sources: [...new Set(used)].filter(
      (id) => !addressOf(style.sources[id]).startsWith("tabwire://dataset/"),
    ),
    metadata: Object.keys(style.metadata ?? {}).filter((key) => key.startsWith("tabwire:")),
  };
}

/** Titles and legends stay for as long as some data does, since they may be about that by now. */
export function withoutBrought(style: Style, brought: Brought | undefined): Style {
  if (!brought) return style;
  const layers = style.layers.filter(({ source = "" }) => !brought.sources.includes(source));
  if (layers.some((layer) => isDataLayer(layer, style))) return { ...style, layers };
  const metadata = pickBy(style.metadata ?? {}, (_, key) => !brought.metadata.includes(key));
  return { ...style, layers, metadata };
}
