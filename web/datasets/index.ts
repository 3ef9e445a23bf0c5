/** Tables for a MapLibre map: reading files, typed columns, joins, and tiles cut on demand. */

import { assemble, type Host } from "./assemble.ts";

export type { Host, SourceDescription } from "./assemble.ts";
export type { ReadControls } from "./catalog.ts";
export type { ColumnInfo, DatasetInfo, Files, Page, PageRequest, Sort } from "./files.ts";
export type { Guesses, Location, ReadOptions } from "./read/options.ts";
export type { Cell, ColumnType } from "./table/column.ts";

export function createDatasets(host: Host) {
  // The reader, with its decoders, loads when the first file does.
  return assemble(host, async (...request) => {
    const { readInWorker } = await import("./read/in-worker.ts");
    return readInWorker(...request);
  });
}
