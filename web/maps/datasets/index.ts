/** Tables for a MapLibre map: reading files, typed columns, joins, and tiles cut on demand. */

import type { Map as MapLibre } from "maplibre-gl";
import { assemble, type Datasets, type DatasetsOptions } from "./assemble.ts";

export type { Saved as SavedDataset } from "../../tables/catalog.ts";
export type { Cell, ColumnType } from "../../tables/columns/column.ts";
export type { Block, BlockRequest, DatasetInfo } from "../../tables/files.ts";
export { rootsOf } from "../../tables/lineage/lineage.ts";
export { FORMAT_1_OPTIONS, type ReadOptions } from "../../tables/read/options.ts";
export type { Candidate, Services } from "../../tables/remote/services.ts";
export type { Drawn } from "../drawing/draw.ts";
export type { Drawing } from "../drawing/drawings.ts";
export type { CoordinateSystem } from "../projections/plane/system.ts";
export type { Thinning } from "../tiles/server.ts";
export type { Warp } from "../tiles/warp.ts";
export type { Datasets, DatasetsSnapshot } from "./assemble.ts";

/**
 * @experimental The formulas that maps are projected with. It loads proj4.
 *
 * @example
 * const { systemFrom } = await coordinateSystems();
 * const [x, y] = systemFrom("+proj=utm +zone=32 +datum=WGS84").project(9, 48);
 */
export const coordinateSystems = () => import("../projections/plane/system.ts");

/**
 * Gives a map tables: `datasets` and `geo` for run code, `files` for the app, and their tiles.
 *
 * @example
 * const loadAsset = async (path) => (await fetch(`/tabwire/assets/${path}`)).arrayBuffer();
 * const { datasets, geo, tiles, files, describeSource } = createDatasets(map, { loadAsset });
 * addProtocol("tabwire", tiles);
 * connect({ expose: { datasets, geo, map: maplibre(map, { describeSource }) } });
 * await files.open(file, file.name);
 */
export function createDatasets(map: MapLibre, options: DatasetsOptions): Datasets {
  // The reader loads when the first file does.
  const reader = async () =>
    (await import("../../tables/read/in-worker.ts")).workerReader(options.loadAsset);
  return assemble(map, options, {
    one: async (...request) => (await reader()).one(...request),
    all: async (...request) => (await reader()).all(...request),
  });
}
