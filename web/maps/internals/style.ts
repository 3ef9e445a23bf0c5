/** What a live style holds. The plain adapter uses this too, and so it also works in MapLibre 5.24. */

import type { FeatureIdentifier, Map as MapLibre, StyleLayer, Tile } from "maplibre-gl";
import { keysOf } from "../../library/runtime/compare.ts";
import type { Layer } from "../adapter/style.ts";
import { checked, missing } from "./check.ts";

/** The layers that pass `test`, from the bottom up. Unlike `getStyle`, it copies no others. */
export function layersWhere(map: MapLibre, test: (layer: StyleLayer) => unknown): Layer[] {
  return (map.style ? map.getLayersOrder() : []).flatMap((id) => {
    const layer = map.getLayer(id);
    return layer && test(layer) ? (layer.serialize() as Layer) : [];
  });
}

/** Those that are on at the map's zoom. */
export const shownLayers = (map: MapLibre): Layer[] =>
  layersWhere(map, (layer) => !checked("StyleLayer", layer).isHidden(map.getZoom()));

/** The ids of the features that have a state. */
export function idsWithState(map: MapLibre, { source, sourceLayer }: FeatureIdentifier): string[] {
  if (!map.style.tileManagers) throw missing("Style.tileManagers");
  const tiles = map.style.tileManagers[source];
  if (!tiles) return [];
  const { state, stateChanges } = checked("SourceFeatureState", tiles._state);
  const layer = sourceLayer ?? "_geojsonTileLayer";
  return keysOf(state[layer], stateChanges[layer]);
}

/** Asks again for the tile of an `error` event, unless it has loaded since. */
export function reloadFailedTile(map: MapLibre, source: string, tile: Tile): void {
  if (checked("Tile", tile).state === "errored") map.refreshTiles(source, [tile.tileID.canonical]);
}

/** A key for the tile that an event is about, if any. */
export function tileOf(event: object): string | undefined {
  const { tile } = event as { tile?: Tile };
  return tile && checked("Tile", tile).tileID.canonical.key;
}
