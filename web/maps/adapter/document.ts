/** Keeps a map's style document, and puts a new one in force without ever reloading the style. */

import { pick, pickBy } from "es-toolkit";
import type { Map as MapLibre, StyleSpecification } from "maplibre-gl";
import { equal } from "../../library/runtime/compare.ts";
import { messageOf } from "../../library/runtime/errors.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import { fact } from "../codes.ts";
import { faultsOf, withoutForeignKeys } from "./faults.ts";
import {
  Inline,
  InlineData,
  NO_DATA,
  type SourceData,
  withLazyData,
  withoutData,
} from "./inline-data.ts";
import type { Fault } from "./maplibre-messages.ts";
import { merged, mergedLayers } from "./merge.ts";
import { misplacedKeys } from "./properties.ts";
import { assertStyle, type Layer, type Style } from "./style.ts";

const EMPTY: Style = { version: 8, sources: {}, layers: [] };
/** MapLibre's diff cannot unset a light, only set these again. */
const NO_LIGHT = {
  anchor: "viewport",
  position: [1.15, 210, 30],
  color: "#ffffff",
  intensity: 0.5,
};
/** The other root keys mean nothing to the diff, or make it fall back to a full reload. */
const DRAWN_KEYS = [
  "glyphs",
  "font-faces",
  "sprite",
  "light",
  "sky",
  "terrain",
  "projection",
  "state",
  "transition",
];

const DRAWN_LAYER_KEYS = /^(id|type|source|source-layer|ref|minzoom|maxzoom|filter|layout|paint)$/;

/** A difference in any other key of a layer makes the diff fall back to a full reload. */
function diffable(layer: Layer, live: Layer | undefined): Layer {
  const drawn = pickBy(layer, (_, key) => DRAWN_LAYER_KEYS.test(String(key)));
  return { ...drawn, metadata: (live ?? layer).metadata } as Layer;
}

export class StyleDocument {
  /** Why parts of the document are not drawn. */
  faults: Fault[] = [];
  readonly inline: InlineData;
  private kept: Style = EMPTY;
  private base: Style = EMPTY;
  private withheld = new Set<Layer>();
  private last: { live: Style; style: Style } | undefined;
  private isCurrent = false;
  private readonly getNative: () => Style | undefined;
  private readonly setNative: MapLibre["setStyle"];

  constructor(private readonly map: MapLibre) {
    this.getNative = map.getStyle.bind(map) as unknown as () => Style | undefined;
    this.setNative = map.setStyle.bind(map);
    this.inline = new InlineData(map);
    for (const event of ["render", "data", "dataloading"] as const)
      map.on(event, () => this.touch());
  }

  /** Says that MapLibre's own style may have changed. */
  touch(): void {
    this.isCurrent = false;
  }

  isLoaded(): boolean {
    return this.isCurrent || this.getNative() !== undefined;
  }

  /** The document without inline data. It is shared, and stays the same object until it changes. */
  outline(): Style {
    // Any edit asks for a new frame, and until that is drawn the map does not count as loaded.
    const isAtRest = this.map.loaded();
    if (this.last && this.isCurrent && isAtRest) return this.last.style;
    this.isCurrent = isAtRest;
    const live = this.live();
    if (!this.last || !equal(this.last.live, live)) {
      const { base, kept, withheld } = this;
      const layers = mergedLayers(base.layers, kept.layers, live.layers, withheld);
      const style = merged(
        { ...base, layers: [] },
        { ...kept, layers: [] },
        { ...live, layers: [] },
      );
      this.last = { live, style: { ...style, layers } };
    }
    return this.last.style;
  }

  /** A copy of the whole document, free to be changed. */
  read(): Style {
    const style = structuredClone(this.outline());
    for (const [id, source] of Object.entries(style.sources)) {
      const data = this.inline.of(id);
      if (data instanceof Inline) style.sources[id] = withLazyData(source, data);
      else if (data !== undefined) source.data = data;
    }
    return style;
  }

  isWithheld(id: unknown): boolean {
    return [...this.withheld].some((layer) => layer.id === id) && !this.map.getLayer(String(id));
  }

  /** A key that came with the style may go along with a layer that is renamed or copied. */
  hasForeignKey(key: string): boolean {
    return this.faults.some(({ foreign }) => foreign?.key === key);
  }

  /** Applies an edit, unless it has a fault that the document does not have already. */
  edit(next: unknown): Fact | undefined {
    const { style, data, faults } = this.examine(next);
    const misplaced = ({ layers }: Style): string[] => layers.flatMap(misplacedKeys);
    const known = new Set([
      ...this.faults.map(({ message }) => message),
      ...misplaced(this.outline()),
    ]);
    const unmet = faults.filter(({ foreign }) => !foreign || !this.hasForeignKey(foreign.key));
    const all = [...unmet, ...misplaced(style).map((message) => ({ message }))];
    const fresh = all.filter(({ message }) => !known.has(message)).slice(0, 3);
    if (fresh[0])
      return fact("refusals", { first: fresh[0], all: fresh.map(messageOf).join("\n") });
    this.apply(style, data, faults);
    return undefined;
  }

  /** Takes a document whatever its faults: what cannot be drawn is kept aside. */
  open(next: unknown): void {
    const { style, data, faults } = this.examine(next);
    this.apply(style, data, faults);
  }

  /** Notes a layer that was added natively, for the keys that MapLibre dropped from it. */
  added(layer: Layer): void {
    const live = this.live().layers.find(({ id }) => id === layer.id);
    if (!live) return;
    const others = (layers: Layer[]): Layer[] => layers.filter(({ id }) => id !== layer.id);
    const kept = JSON.parse(JSON.stringify({ ...layer, source: live.source }));
    this.kept = { ...this.kept, layers: [...others(this.kept.layers), kept] };
    this.base = { ...this.base, layers: [...others(this.base.layers), live] };
    this.last = undefined;
  }

  /** Hands the style over to MapLibre, for an app that loads one by its address. */
  forget(...args: Parameters<MapLibre["setStyle"]>): void {
    Object.assign(this, {
      kept: EMPTY,
      base: EMPTY,
      withheld: new Set(),
      faults: [],
      last: undefined,
    });
    this.touch();
    this.setNative(...args);
  }

  private live(): Style {
    const style = this.getNative() ?? EMPTY;
    for (const [id, source] of Object.entries(style.sources)) {
      if (source.type === "geojson") style.sources[id] = { ...source, data: NO_DATA };
    }
    // MapLibre changes these in place, which would hide the change from a comparison.
    return { ...structuredClone({ ...style, layers: [] }), layers: style.layers };
  }

  private examine(next: unknown): { style: Style; data: SourceData; faults: Fault[] } {
    assertStyle(next);
    const parted = withoutData(next);
    const style: Style = JSON.parse(JSON.stringify(parted.style));
    return { style, data: parted.data, faults: faultsOf(style) };
  }

  private apply(style: Style, data: SourceData, faults: Fault[]): void {
    const grave = faults.filter(({ foreign }) => !foreign);
    const known = withoutForeignKeys(style, faults);
    const isSound = (part: "source" | "root", name: unknown): boolean =>
      name === undefined || !grave.some((fault) => fault[part] === name);
    const withheld = new Set(grave.flatMap(({ layer }) => layer ?? []));
    for (const layer of style.layers) if (!isSound("source", layer.source)) withheld.add(layer);

    const before = this.live();
    const lives = new Map(before.layers.map((layer) => [layer.id, layer]));
    const drawn: Style = {
      ...pick(
        style,
        DRAWN_KEYS.filter((key) => isSound("root", key)),
      ),
      version: 8,
      sources: pickBy(known.sources, (_, id) => isSound("source", id)) as Style["sources"],
      layers: known.layers
        .filter((_, index) => !withheld.has(style.layers[index] as Layer))
        .map((layer) => diffable(layer, lives.get(layer.id))),
    };
    if (before.light) drawn.light = { ...NO_LIGHT, ...(drawn.light as object) };
    if (before.sky && !equal(before.sky, drawn.sky)) this.map.setSky(undefined as never);
    this.inline.hidden(Object.keys(before.sources), () => {
      this.setNative(drawn as StyleSpecification, { diff: true, validate: false });
    });
    for (const [id, contents] of data) this.inline.set(id, contents);
    // Nor can the diff unset a zoom limit.
    for (const { id, minzoom = 0, maxzoom = 24 } of drawn.layers) {
      const live = this.map.getLayer(id);
      if (live && ((live.minzoom ?? 0) !== minzoom || (live.maxzoom ?? 24) !== maxzoom)) {
        this.map.setLayerZoomRange(id, minzoom, maxzoom);
      }
    }
    Object.assign(this, { kept: style, base: this.live(), withheld, faults, last: undefined });
  }
}
