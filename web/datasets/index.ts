/** Tables for a MapLibre map: reading files, typed columns, joins, and tiles cut on demand. */

import type { Map as MapLibre } from "maplibre-gl";
import { assemble, type Datasets, type DatasetsOptions } from "./assemble.ts";

export type { Datasets } from "./assemble.ts";
export type { Saved as SavedDataset, Snapshot as DatasetsSnapshot } from "./catalog.ts";
export type { Drawn } from "./draw/draw.ts";
export type { Drawing } from "./draw/drawings.ts";
export type { Block, BlockRequest, DatasetInfo } from "./files.ts";
export { rootsOf } from "./lineage/making.ts";
export type { ReadOptions } from "./read/options.ts";
export type { CoordinateSystem } from "./read/place/crs.ts";
export type { Cell, ColumnType } from "./table/column.ts";
export type { Thinning } from "./tiles/server.ts";
export type { Warp } from "./tiles/warp.ts";

/** @experimental The conversions that files are read with. It loads proj4. */
export const coordinateSystems = () => import("./read/place/crs.ts");

export function createDatasets(map: MapLibre, options: DatasetsOptions): Datasets {
  // The reader loads when the first file does.
  const reader = async () => (await import("./read/in-worker.ts")).workerReader(options.loadAsset);
  return assemble(map, options, {
    one: async (...request) => (await reader()).one(...request),
    all: async (...request) => (await reader()).all(...request),
  });
}
