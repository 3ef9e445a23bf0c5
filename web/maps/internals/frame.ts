/** What a map drew its last frame from: the camera, and the tiles with their features. */

import { GEOJSON_TILE_LAYER_NAME } from "@maplibre/vt-pbf";
import type { Map as MapLibre } from "maplibre-gl";
import type { Layer } from "../adapter/style.ts";
import { checked } from "./check.ts";

export const isRound = (map: MapLibre): boolean =>
  map._camera.projectedCamera.projection !== "mercator";

export function cameraOf(map: MapLibre) {
  let camera = map._camera.projectedCamera;
  if (camera.projection === "globe")
    camera =
      checked("GlobeCamera", camera).globeness > 0 ? camera.verticalPerspective : camera.mercator;
  const { width, height, worldSize, center, cameraToCenterDistance } = camera;
  return {
    ...{ width, height, worldSize, center, cameraToCenterDistance },
    matrix: camera.modelViewProjectionMatrix,
    /** The plane of the globe's horizon. None on a flat map. */
    horizon: camera.projection === "mercator" ? undefined : [...camera.clippingPlane],
  };
}

/** The tiles in view that hold any of a layer's source layer. */
export function tilesOf(map: MapLibre, layer: Layer) {
  const manager = map.style.tileManagers[layer.source ?? ""];
  if (!manager) return [];
  const ids = checked("TileManager", manager).getVisibleCoordinates(layer.type === "symbol");
  return ids.flatMap((id) => {
    const tile = manager.getTile(id);
    const index = tile?.latestFeatureIndex;
    const layers = index && checked("FeatureIndex", index).rawTileData ? index.loadVTLayers() : {};
    const features = layers[GEOJSON_TILE_LAYER_NAME] ?? layers[layer["source-layer"] ?? ""];
    if (!tile || !index || !features) return [];
    const featureAt = (at: number) => {
      const feature = features.feature(at);
      return { feature, id: index.getId(feature, features.name) };
    };
    return { tile, id, length: features.length, featureAt };
  });
}

/**
 * For a map that nobody sees. Its frames still load tiles and place labels, but only `redraw` paints
 * pixels, which is most of a frame's cost in software WebGL.
 */
export function paintOnDemand(map: MapLibre): void {
  const { painter } = map;
  const [paint, redraw] = [painter.render.bind(painter), map.redraw.bind(map)];
  let isDemanded = false;
  painter.render = (...given) => {
    // Terrain finds the ground under a pixel by what was painted.
    if (isDemanded || map.getTerrain()) return paint(...given);
    for (const manager of Object.values(map.style.tileManagers))
      if (checked("TileManager", manager).used) manager.prepare(painter.context);
  };
  map.redraw = () => {
    isDemanded = true;
    try {
      return redraw();
    } finally {
      isDemanded = false;
    }
  };
}

/** From now on the map draws only these layers. Gives what undoes that. */
export function drawOnly(map: MapLibre, layers: Layer[], hasSky: boolean): () => void {
  const { painter } = map;
  const { renderLayer, drawFunctions } = painter;
  const skip = () => {};
  painter.renderLayer = (...given) => {
    if (layers.some(({ id }) => id === given[2].id)) renderLayer.apply(painter, given);
  };
  if (!hasSky) painter.drawFunctions = { ...drawFunctions, sky: skip, fog: skip, atmosphere: skip };
  return () => void Object.assign(painter, { renderLayer, drawFunctions });
}
