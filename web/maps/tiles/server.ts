/** Answers the map's requests for tiles, and has it ask again when the answer would differ. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Fact } from "../../library/runtime/facts.ts";
import type { Catalog } from "../../tables/catalog.ts";
import type { Layer } from "../adapter/style.ts";
import { fact } from "../codes.ts";
import { layersWhere } from "../internals/style.ts";
import { cutterOf } from "./cutter.ts";
import { mentions, WEIGHT } from "./demand.ts";
import { timesRows } from "./heat.ts";
import { MAX_ZOOM } from "./tile.ts";
import { datasetIdOf, parseTileUrl } from "./url.ts";
import { type Warp, warped } from "./warp.ts";

type Use = Layer & { source: string };

/** @experimental How a dataset is drawn at the map's zoom, if not row for row. */
export interface Thinning {
  id: string;
  name: string;
  /** Of the rows that pass a layer's filter, from 0 to 1. */
  share: number;
  /** Whether shapes that are smaller than a pixel share pixels. */
  merged: boolean;
}

const weightOf = ({ paint }: Use): unknown => Object(paint)["heatmap-weight"];
const markOf = (layer: Use): string => JSON.stringify([layer.id, layer.source, weightOf(layer)]);

export class TileServer {
  /** For each dataset, what the tiles that the map holds were cut for. */
  readonly #served = new Map<string, string>();
  #warp: Warp | undefined;

  constructor(
    private readonly map: MapLibre,
    private readonly catalog: Catalog,
    private readonly report: (problem: Fact) => void,
  ) {}

  layersOf(id: string): Use[] {
    const { map } = this;
    return layersWhere(
      map,
      ({ source }) => source && datasetIdOf(map.getSource(source)) === id,
    ) as Use[];
  }

  #plan(id: string) {
    const entry = this.catalog.find(id);
    const layers = this.layersOf(id);
    const state = layers.length > 0 ? this.map.getGlobalState() : {};
    const demand = entry && cutterOf(entry.table).demand(layers, state);
    return { entry, layers, demand, signature: JSON.stringify([entry?.version, demand]) };
  }

  /** A dataset that is not there yet, as while a project opens, is empty until `refresh`. */
  readonly handle = async ({ url }: { url: string }, _?: AbortController, warp?: Warp) => {
    const tile = parseTileUrl(url);
    if (!tile || !Number.isInteger(tile.z + tile.x + tile.y)) {
      throw new Error(`${url} is no address of a dataset's tile. Use ds.source() as it is.`);
    }
    const { entry, demand, signature } = this.#plan(tile.id);
    if (!this.#served.has(tile.id)) this.#served.set(tile.id, signature);
    this.#warp = warp;
    if (!entry || !demand) return { data: new ArrayBuffer(0) };
    return { data: cutterOf(warped(entry.table, warp)).cut(tile, demand) };
  };

  refresh(): void {
    for (const [id, served] of this.#served) {
      const { layers, signature } = this.#plan(id);
      if (signature === served || layers.length === 0) continue;
      this.#served.set(id, signature);
      for (const source of new Set(layers.map(({ source }) => source)))
        this.map.refreshTiles(source);
    }
  }

  thinning(): Thinning[] {
    return this.catalog.list().flatMap(({ id, name, table }) => {
      if (!cutterOf(table).mayThin) return [];
      const zoom = this.map.getZoom();
      const layers = this.layersOf(id).filter(
        ({ layout, minzoom = 0, maxzoom = Infinity }) =>
          Object(layout).visibility !== "none" && zoom >= minzoom && zoom < maxzoom,
      );
      const sampled = layers.filter((layer) => !mentions(markOf(layer), WEIGHT));
      if (sampled.length === 0) return [];
      const cutter = cutterOf(warped(table, this.#warp));
      const z = Math.max(0, Math.min(MAX_ZOOM, Math.floor(zoom)));
      const { filters } = cutter.demand(sampled, this.map.getGlobalState());
      const share = 1 / Math.max(...filters.map((filter) => cutter.stride(filter, z)));
      return share < 1 || cutter.merges(z) ? [{ id, name, share, merged: cutter.merges(z) }] : [];
    });
  }

  /** Gives what makes the heat layers that were written meanwhile count the rows that are not drawn. */
  watchHeat(): () => void {
    const known = new Set(this.#uncountedHeat().map(markOf));
    return () => {
      for (const layer of this.#uncountedHeat().filter((one) => !known.has(markOf(one)))) {
        known.add(markOf(layer));
        const weight = timesRows(weightOf(layer));
        if (weight) this.map.setPaintProperty(layer.id, "heatmap-weight", weight as never);
        else this.report(fact("heat-unweighted", { layer: layer.id, weight: WEIGHT }));
      }
    };
  }

  #uncountedHeat(): Use[] {
    return this.catalog
      .list()
      .filter(({ table }) => cutterOf(table).hasWeights)
      .flatMap(({ id }) => this.layersOf(id))
      .filter((layer) => layer.type === "heatmap" && !mentions(markOf(layer), WEIGHT));
  }
}
