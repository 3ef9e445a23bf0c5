/** Wraps a map's editing methods, so that they work on the document and their refusals are heard. */

import type { Map as MapLibre, StyleSpecification, StyleSwapOptions } from "maplibre-gl";
import { equal, isRecord } from "../../library/runtime/compare.ts";
import { namedError } from "../../library/runtime/errors.ts";
import type { Message } from "../../library/runtime/facts.ts";
import { isAnotherBasemap, withDataLayers } from "./data-layers.ts";
import type { StyleDocument } from "./document.ts";
import { unknownProjection } from "./faults.ts";
import { override } from "./override.ts";
import { type Group, misplacedKeys, unknownProperty } from "./properties.ts";
import { assertStyle, type Layer, type Style } from "./style.ts";
import { fetchStyle } from "./style-file.ts";

type Method = (...args: unknown[]) => unknown;

/** The methods that refuse by an `error` event, in place of a throw. */
const REFUSING =
  "addImage addLayer addSource addSprite getFeatureState isSourceLoaded moveLayer queryRenderedFeatures " +
  "querySourceFeatures removeFeatureState removeImage removeLayer removeSource removeSprite " +
  "setFeatureState setFilter setGlyphs setLayerZoomRange setLayoutProperty setLight " +
  "setPaintProperty setProjection setSky setSprite setStyle setTerrain updateImage";

const CAMERA_KEYS = ["center", "zoom", "bearing", "pitch"] as const;

function place(layers: Layer[], layer: Layer, before: unknown): Layer[] {
  const others = layers.filter((other) => other !== layer);
  const index = others.findIndex(({ id }) => id === before);
  return others.toSpliced(index < 0 ? others.length : index, 0, layer);
}

const setIn = (group: Group) => (layer: Layer, name: unknown, value: unknown) => {
  layer[group] = { ...layer[group], [String(name)]: value ?? undefined };
};

/** The same edits on the document, for a layer that MapLibre does not have since it is broken. */
const MENDING: Record<string, (layer: Layer, ...args: unknown[]) => unknown> = {
  setPaintProperty: setIn("paint"),
  setLayoutProperty: setIn("layout"),
  setFilter: (layer, filter) => Object.assign(layer, { filter: filter ?? undefined }),
  setLayerZoomRange: (layer, minzoom, maxzoom) => Object.assign(layer, { minzoom, maxzoom }),
};

export class Edits {
  /** Whether a run is in progress. The app's own calls between runs keep MapLibre's ways. */
  inRun = false;
  /** Styles that code asked for by their address, and that are still on their way. */
  readonly loading = new Set<Promise<unknown>>();
  /** Called with the cause when a style that was on its way is refused. */
  onLateRefusal: (error: unknown) => void = () => {};
  /** The layer that is being added, which the document does not have yet. */
  adding: Layer | undefined;
  private depth = 0;
  private readonly handedOut = new WeakSet<object>();

  constructor(
    private readonly map: MapLibre,
    private readonly document: StyleDocument,
  ) {
    this.wrapStyle();
    this.wrapLayers();
    this.wrap("setProjection", (native, projection) => {
      const unknown = this.inRun && unknownProjection(projection);
      return unknown ? this.refuse(unknown) : native(projection);
    });
    this.wrap("remove", (native) => {
      if (this.inRun) throw new Error("The map belongs to the app and cannot be removed.");
      return native();
    });
    for (const name of REFUSING.split(" ")) {
      this.wrap(name, (native, ...args) => {
        this.depth++;
        try {
          return native(...args);
        } finally {
          this.depth--;
          document.touch();
        }
      });
    }
  }

  /** Whether an `error` event, now, answers a call, and is not about something that loads. */
  isAnswering(): boolean {
    return this.depth > 0;
  }

  private wrap(name: string, wrapper: (native: Method, ...args: unknown[]) => unknown): void {
    const methods = this.map as unknown as Record<string, Method>;
    const native = methods[name]?.bind(this.map);
    if (native) override(methods, { [name]: (...args: unknown[]) => wrapper(native, ...args) });
  }

  private refuse(message: Message | undefined): MapLibre {
    if (message) this.map.fire("error", { error: namedError("Error", message) });
    return this.map;
  }

  private wrapStyle(): void {
    const { map, document } = this;
    this.wrap("getStyle", () => {
      if (!document.isLoaded()) return undefined;
      const style = document.read();
      this.handedOut.add(style);
      return style;
    });
    this.wrap("setStyle", (_, next, options) => {
      const byAddress = typeof next === "string";
      if (!document.isLoaded() || (!this.inRun && (byAddress || next === null))) {
        document.forget(next as string, options as StyleSwapOptions);
      } else if (byAddress) {
        const loading = this.load(next, options as StyleSwapOptions).catch(this.onLateRefusal);
        this.loading.add(loading);
        void loading.then(() => this.loading.delete(loading));
      } else this.setStyle(next, options as StyleSwapOptions);
      return map;
    });
  }

  private async load(address: string, options?: StyleSwapOptions): Promise<void> {
    const { onLateRefusal } = this;
    const style = (await fetchStyle(address)) as StyleSpecification;
    if (this.inRun && onLateRefusal === this.onLateRefusal) this.map.setStyle(style, options);
  }

  private setStyle(given: unknown, options?: StyleSwapOptions): void {
    const { map, document } = this;
    const transform = options?.transformStyle as Method | undefined;
    let next = transform ? transform(document.read(), given) : given;
    if (isRecord(next) && Object.keys(next).some((key) => key.endsWith("-color"))) {
      throw new TypeError(
        'setStyle takes a whole style. For one layer, use map.setPaintProperty(layerId, "fill-color", value).',
      );
    }
    assertStyle(next);
    const current = document.outline();
    const moved = CAMERA_KEYS.filter((key) => next && !equal((next as Style)[key], current[key]));
    const camera = Object.fromEntries(
      moved.map((key) => [key, (next as Style)[key]]).filter(([, value]) => value !== undefined),
    );
    if (this.inRun && !transform && !this.handedOut.has(next) && isAnotherBasemap(current, next)) {
      next = withDataLayers(next, document.read());
    }
    const refusal = document.edit(next);
    if (!refusal && this.inRun && Object.keys(camera).length > 0) map.jumpTo(camera);
    this.refuse(refusal);
  }

  private wrapLayers(): void {
    const { map, document } = this;
    const rewrite = (change: (layers: Layer[]) => Layer[]): MapLibre => {
      const style = document.read();
      return this.refuse(document.edit({ ...style, layers: change(style.layers) }));
    };
    const find = (layers: Layer[], id: unknown): Layer =>
      layers.find((layer) => layer.id === id) as Layer;
    const exists = (id: unknown): boolean =>
      document.outline().layers.some((layer) => layer.id === id);

    this.wrap("addSource", (native, id, source) => {
      native(id, source);
      document.inline.of(String(id));
      return map;
    });
    this.wrap("addLayer", (native, given, before) => {
      const layer = given as Layer;
      const [misplaced] = this.inRun ? misplacedKeys(layer) : [];
      if (misplaced) return this.refuse(misplaced);
      const keys = Object.keys({ ...layer.paint, ...layer.layout });
      const isForeign = keys.some((key) => document.hasForeignKey(key));
      if (isForeign || document.isWithheld(layer.id) || document.isWithheld(before)) {
        return rewrite((layers) => place(layers, layer, before));
      }
      const isNew = !map.getLayer(layer.id);
      this.adding = layer;
      try {
        native(layer, before);
      } finally {
        this.adding = undefined;
      }
      document.inline.of(layer.id);
      if (isNew) document.added(layer);
      return map;
    });
    this.wrap("removeLayer", (native, id) =>
      document.isWithheld(id) || document.faults.some(({ layer }) => layer && layer.id === id)
        ? rewrite((layers) => layers.filter((layer) => layer.id !== id))
        : native(id),
    );
    this.wrap("moveLayer", (native, id, before) =>
      document.faults.length > 0 &&
      exists(id) &&
      (before === undefined || exists(before)) &&
      id !== before
        ? rewrite((layers) => place(layers, find(layers, id), before))
        : native(id, before),
    );
    for (const [name, mend] of Object.entries(MENDING)) {
      const group =
        name === "setPaintProperty" ? "paint" : name === "setLayoutProperty" && "layout";
      this.wrap(name, (native, id, ...args) => {
        if (document.isWithheld(id)) {
          return rewrite((layers) => {
            mend(find(layers, id), ...args);
            return layers;
          });
        }
        const layer = map.getLayer(String(id));
        const unknown = group && layer && unknownProperty(layer, group, String(args[0]));
        return unknown ? this.refuse(unknown) : native(id, ...args);
      });
    }
  }
}
