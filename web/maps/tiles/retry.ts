/** Asks again for a tile that failed. MapLibre leaves a hole there for as long as it is in view. */

import type { ErrorEvent, Map as MapLibre, Tile } from "maplibre-gl";
import { reloadFailedTile } from "../internals/style.ts";

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

/** A host that has refused the request will refuse it again. */
const isFinal = (status: number): boolean =>
  status >= 400 && status < 500 && status !== 408 && status !== 429;

export function retryTiles(map: MapLibre, onMended: () => void): void {
  const failures = new WeakMap<Tile, number>();
  map.on("sourcedata", ({ tile }) => failures.delete(tile) && onMended());
  map.on("error", ({ error, tile, sourceId }: ErrorEvent & { tile?: Tile; sourceId?: string }) => {
    if (!tile || sourceId === undefined || isFinal(Object(error).status)) return;
    const [source, count] = [map.getSource(sourceId), failures.get(tile) ?? 0];
    failures.set(tile, count + 1);
    // Only tiles in view are loaded again, so the tries end when the person looks elsewhere.
    const retry = (): void => {
      if (map.getSource(sourceId) === source) reloadFailedTile(map, sourceId, tile);
    };
    setTimeout(retry, Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** count));
  });
}
