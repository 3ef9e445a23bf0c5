/** What stands in a map's style and does not draw or load. */

import type { Map as MapLibre } from "maplibre-gl";
import { observeCalls } from "../../library/runtime/effects/intercept.ts";
import { type Fact, toFact } from "../../library/runtime/facts.ts";
import { nearest, suggestion } from "../../library/runtime/nearest.ts";
import { fact } from "../codes.ts";
import { tileOf } from "../internals/style.ts";
import type { StyleDocument } from "./document.ts";
import type { Edits } from "./edits.ts";
import { fieldUsesOf } from "./expressions.ts";
import { missingLetters } from "./letters.ts";
import { type Fault, isAboutSourceLayer } from "./maplibre-messages.ts";
import { propertiesOf } from "./properties.ts";
import type { Sources } from "./sources.ts";
import type { Layer, Style } from "./style.ts";
import type { MapError } from "./watch.ts";

export interface Trouble extends Fact {
  layer?: string;
  source?: string;
}

const assetsOf = ({ sprite, glyphs }: Record<string, unknown>): string =>
  JSON.stringify([sprite, glyphs]);

function troubleOf({ path, root, layer, source, foreign, ...said }: Fault): Trouble {
  const part = { layer: layer?.id, source };
  if (!foreign) return { ...said, ...part };
  const { key, group } = foreign;
  const cause = fact(layer ? "foreign-layer-key" : "foreign-source-key", {
    id: String(layer?.id ?? source),
    key,
  });
  const known = layer && group ? Object.keys(propertiesOf(layer.type, group)) : [];
  const hint = nearest(key, known) && suggestion(key, known);
  return { ...(hint ? fact("with-hint", { cause, hint }) : cause), ...part };
}

export class Troubles {
  /** The images that layers asked for in vain, since this was last cleared. */
  readonly missingImages = new Set<string>();
  /** By MapLibre's source object and then by tile, so that what is replaced or mended starts clean. */
  private readonly ofSources = new WeakMap<object, Map<string | undefined, Fact>>();
  private ofAssets: { assets: string; cause: Fact } | undefined;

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
      if (edits.isAnswering() || isAboutSourceLayer(error)) return;
      const source = sourceId === undefined ? undefined : map.getSource(sourceId);
      if (source) {
        const failures = this.ofSources.get(source) ?? new Map();
        this.ofSources.set(source, failures.set(tileOf(event), toFact(error)));
      } else this.ofAssets = { assets: assetsOf(document.outline()), cause: toFact(error) };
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
      if (cause) troubles.push({ source, ...fact("source-failed", { source, cause }) });
      else troubles.push(...this.lackingLayers(style, source));
    }
    troubles.push(...style.layers.flatMap((layer) => this.misspeltFilter(layer)));
    troubles.push(...missingLetters(this.map, style.layers));
    if (this.ofAssets?.assets === assetsOf(style))
      troubles.push(fact("assets-failed", { cause: this.ofAssets.cause }));
    return troubles;
  }

  /** Only a near miss counts, since a style may test for a field that other data would have. */
  private misspeltFilter({ id, type, filter, source, "source-layer": name }: Layer): Trouble[] {
    if (!filter || source === undefined) return [];
    const fields = Object.keys(this.sources.facts(source)?.layers[name ?? ""] ?? {});
    for (const { field } of fieldUsesOf({ id, type, filter })) {
      if (fields.includes(field) || !nearest(field, fields)) continue;
      const use = { layer: id, where: "its filter", field, feature: "feature" };
      return [{ layer: id, ...fact("no-field", { ...use, hint: suggestion(field, fields) }) }];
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
    const names = lacking.map((name) => `"${name}"`);
    return [{ source, ...fact("source-layers-lacking", { source, names }) }];
  }
}
