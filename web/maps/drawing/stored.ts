/** What a drawing keeps in the metadata of its layers. */

import { isString, omit } from "es-toolkit";
import type { LayerSpecification, StyleSpecification } from "maplibre-gl";
import { isObject } from "../../tables/columns/objects.ts";
import type { Chosen, DrawOptions } from "./options.ts";

export const KEY = "tabwire:draw";

/** On each layer of a drawing. A change to its shape needs a new `format` and a migration. */
export interface Stored {
  format: 1;
  id: string;
  part: string;
  /** The layer as it was made, by which later edits are told apart and kept. */
  made: Pick<LayerSpecification, "paint" | "layout">;
  /** On the main layer alone. */
  main?: { dataset: string; rows: string; options: DrawOptions; chosen: Chosen; place?: string };
}

/** Any code or file can write metadata, so a layer with anything else there is no drawing's. */
export function storedIn({ metadata }: LayerSpecification): Stored | undefined {
  const stored = Object(metadata)[KEY];
  const isSound = stored?.format === 1 && isString(stored.id) && isObject(stored.made);
  const { dataset, options, chosen } = Object(stored?.main);
  const isMain = isString(dataset) && isObject(options) && isObject(chosen);
  return isSound && (isMain || !stored.main) ? stored : undefined;
}

export function drawingsIn(style: StyleSpecification | undefined) {
  return (style?.layers ?? []).flatMap((layer) => {
    const stored = storedIn(layer);
    return stored?.main ? [{ id: stored.id, layer, ...stored.main }] : [];
  });
}

/** Takes a drawing out of `style`, with the sources that nothing else reads. */
export function erase(style: StyleSpecification, id: string): void {
  const isOwn = (layer: LayerSpecification): boolean => storedIn(layer)?.id === id;
  const sources = style.layers.filter(isOwn).map((layer): string => Object(layer).source);
  style.layers = style.layers.filter((layer) => !isOwn(layer));
  const isUnread = (source: string) =>
    !style.layers.some((layer) => Object(layer).source === source);
  style.sources = omit(style.sources, sources.filter(isUnread));
}
