/** Answers the map's requests for tiles, and has it ask again when the answer would differ. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Catalog, Entry } from "../catalog.ts";
import { cutterOf, WEIGHT } from "./cutter.ts";
import type { Demand, LayerUse } from "./demand.ts";
import { datasetIdOf, parseTileUrl } from "./url.ts";
import { type Warp, warped } from "./warp.ts";

interface Use extends LayerUse {
  id: string;
  source: string;
}

export class TileServer {
  readonly #map: MapLibre;
  readonly #catalog: Catalog;
  readonly #report: (problem: string) => void;
  /** For each dataset, what the tiles that the map holds were cut for. */
  readonly #served = new Map<string, string>();

  constructor(map: MapLibre, catalog: Catalog, report: (problem: string) => void) {
    this.#map = map;
    this.#catalog = catalog;
    this.#report = report;
  }

  layersOf(id: string): Use[] {
    const map = this.#map;
    return (map.style ? map.getLayersOrder() : []).flatMap((name) => {
      const layer = map.getLayer(name);
      const draws = layer?.source && datasetIdOf(map.getSource(layer.source)) === id;
      return draws ? [layer.serialize() as Use] : [];
    });
  }

  #plan(id: string) {
    const entry = this.#catalog.find(id);
    const layers = this.layersOf(id);
    const state = layers.length > 0 ? this.#map.getGlobalState() : {};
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
    if (!this.#served.has(tile.id)) {
      this.#served.set(tile.id, signature);
      if (entry && demand) this.#checkHeat(entry, demand);
    }
    if (!entry || !demand) return { data: new ArrayBuffer(0) };
    return { data: cutterOf(warped(entry.table, warp)).cut(tile, demand) };
  };

  refresh(): void {
    for (const [id, served] of this.#served) {
      const { entry, layers, demand, signature } = this.#plan(id);
      if (signature === served || layers.length === 0) continue;
      this.#served.set(id, signature);
      if (entry && demand) this.#checkHeat(entry, demand);
      for (const source of new Set(layers.map(({ source }) => source)))
        this.#map.refreshTiles(source);
    }
  }

  /** Rows kept whole for one layer's filter would count many times over in another's heat. */
  #checkHeat({ id, table }: Entry, { heat, filters, names }: Demand): void {
    if (!heat || filters.length < 2 || names.includes(WEIGHT)) return;
    const rates = new Set(filters.map((filter) => String(cutterOf(table).strides(filter))));
    if (rates.size === 1) return;
    this.#report(
      `Layers on "${id}" with different filters are thinned at different rates, which skews its ` +
        `heat map. Multiply heatmap-weight by ["get", "${WEIGHT}"] to make it exact.`,
    );
  }
}
