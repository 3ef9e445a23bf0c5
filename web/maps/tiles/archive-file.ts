import { PMTiles } from "pmtiles";

export { PMTiles, Protocol, TileType } from "pmtiles";

/** Reads a PMTiles file in place. */
export function archiveIn(blob: Blob, key: string): PMTiles {
  const getBytes = async (offset: number, length: number) => ({
    data: await blob.slice(offset, offset + length).arrayBuffer(),
  });
  return new PMTiles({ getKey: () => key, getBytes });
}
