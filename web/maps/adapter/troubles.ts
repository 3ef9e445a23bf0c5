/** What stands in a map's style and does not draw or load. */

import type { Map as MapLibre } from "maplibre-gl";
import { observeCalls } from "../../library/runtime/intercept.ts";
import { nearest } from "../../library/runtime/nearest.ts";
import type { StyleDocument } from "./document.ts";
import type { Edits } from "./edits.ts";
import { fieldUsesOf } from "./expressions.ts";
import { type Fault, propertiesOf } from "./faults.ts";
import { missingLetters } from "./letters.ts";
import type { Sources } from "./sources.ts";
import type { Layer, Style } from "./style.ts";
import { isAboutSourceLayer, type MapError } from "./watch.ts";

export interface Trouble {
  message: string;
  layer?: string;
  source?: string;
}

const assetsOf = ({ sprite, glyphs }: Record<string, unknown>): string =>
  JSON.stringify([sprite, glyphs]);

const tileOf = (event: object): string | undefined => Object(event).tile?.tileID.canonical.key;

function troubleOf({ message, layer, source, foreign }: Fault): Trouble {
  if (!foreign) return { message, layer: layer?.id, source };
  const { key, group } = foreign;
  const owner = layer ? `Layer "${layer.id}"` : `Source "${source}"`;
  const meant = layer && group && nearest(key, Object.keys(propertiesOf(layer.type, group)));
  const words = `${owner} is drawn without "${key}", which MapLibre does not know. The style keeps it.`;
  return { message: meant ? `${words} Did you mean "${meant}"?` : words, layer: layer?.id, source };
}

export class Troubles {
  /** The images that layers asked for in vain, since this was last cleared. */
  readonly missingImages = new Set<string>();
  /** By MapLibre's source object and then by tile, so that what is replaced or mended starts clean. */
  private readonly ofSources = new WeakMap<object, Map<string | undefined, string>>();
  private ofAssets: { assets: string; message: string } | undefined;

  constructor(
    private readonly map: MapLibre,
    private readonly document: StyleDocument,
    edits: Edits,
    private readonly sources: Sources,
  ) {
    map.on("styleimagemissing", ({ id }) => this.missingImages.add(id));
    observeCalls(map, "setSprite", () => {
      this.ofAssets = undefined;
    });
    map.on("error", (event: MapError) => {
      const { error, sourceId } = event;
      // Any listener silences MapLibre's own logging, which the app's developer relies on.
      if (!edits.inRun) console.warn(error);
      if (edits.isAnswering() || isAboutSourceLayer(event)) return;
      const source = sourceId === undefined ? undefined : map.getSource(sourceId);
      if (source) {
        const failures = this.ofSources.get(source) ?? new Map();
        this.ofSources.set(source, failures.set(tileOf(event), error.message));
      } else this.ofAssets = { assets: assetsOf(document.outline()), message: error.message };
    });
    map.on("sourcedata", (event) => {
      if (event.tile)
        this.ofSources.get(map.getSource(event.sourceId) ?? {})?.delete(tileOf(event));
    });
  }

  all(): Trouble[] {
    const style = this.document.outline();
    const troubles = this.document.faults.map(troubleOf);
    for (const source of Object.keys(style.sources)) {
      const [cause] = this.ofSources.get(this.map.getSource(source) ?? {})?.values() ?? [];
      if (cause) troubles.push({ source, message: `Source "${source}" failed to load: ${cause}` });
      else troubles.push(...this.lackingLayers(style, source));
    }
    troubles.push(...style.layers.flatMap((layer) => this.misspeltFilter(layer)));
    troubles.push(...missingLetters(this.map, style.layers));
    if (this.ofAssets?.assets === assetsOf(style)) {
      troubles.push({ message: `The sprite or a font failed to load: ${this.ofAssets.message}` });
    }
    return troubles;
  }

  /** Only a near miss counts, since a style may test for a field that other data would have. */
  private misspeltFilter({ id, type, filter, source, "source-layer": name }: Layer): Trouble[] {
    if (!filter || source === undefined) return [];
    const fields = Object.keys(this.sources.facts(source)?.layers[name ?? ""] ?? {});
    for (const { field } of fieldUsesOf({ id, type, filter })) {
      const meant = !fields.includes(field) && nearest(field, fields);
      if (!meant) continue;
      const message = `Layer "${id}": its filter reads "${field}", which no feature has. Did you mean "${meant}"?`;
      return [{ layer: id, message }];
    }
    return [];
  }

  private lackingLayers({ layers }: Style, source: string): Trouble[] {
    const known = this.map.getSource(source)?.vectorLayerIds;
    const wanted = layers.flatMap(
      (layer) => (layer.source === source && layer["source-layer"]) || [],
    );
    const lacking = [...new Set(wanted)].filter((name) => known && !known.includes(name));
    if (lacking.length === 0) return [];
    const message = `Source "${source}" has no source-layer ${lacking.map((name) => `"${name}"`).join(", ")}, so the layers that use it draw nothing.`;
    return [{ source, message }];
  }
}
