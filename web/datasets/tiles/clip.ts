/** Cuts rows' geometries to a tile. */

import { GeoJSONVT, type GeoJSONVTTile, geoJSONToTile } from "@maplibre/geojson-vt";
import type { Feature, FeatureCollection, Geometry } from "geojson";
import { unwrapped } from "../geo/bounds.ts";
import type { Footprints } from "../geo/footprints.ts";
import { cached, geometryAt, type Places } from "../table/table.ts";
import { EXTENT, type TileFeature } from "./encode.ts";
import { MAX_ZOOM, type Sample, type TileId } from "./thinning.ts";

/** Beyond the tile's edge, as a share of its width, so that wide lines join up. */
export const MARGIN = 1 / 32;

const OPTIONS = { extent: EXTENT, buffer: EXTENT * MARGIN, maxZoom: MAX_ZOOM, tolerance: 3 };

/** Circles, symbols and heat are drawn past a tile's edge, so points need no margin. */
export function* clipPoints({ left, top }: Footprints, sample: Sample, { z, x, y }: TileId) {
  const scale = 2 ** z;
  const position = [0, 0];
  const feature: TileFeature = { row: 0, weight: 1, type: 1, paths: [[position]] };
  for (let at = 0; at < sample.rows.length; at++) {
    feature.row = sample.rows[at] ?? 0;
    feature.weight = sample.weights[at] ?? 1;
    position[0] = Math.floor(((left[feature.row] ?? 0) * scale - x) * EXTENT);
    position[1] = Math.floor(((top[feature.row] ?? 0) * scale - y) * EXTENT);
    yield feature;
  }
}

function continuous(geometry: Geometry): Geometry {
  switch (geometry.type) {
    case "LineString":
      return { ...geometry, coordinates: unwrapped(geometry.coordinates) };
    case "MultiLineString":
    case "Polygon":
      return { ...geometry, coordinates: geometry.coordinates.map(unwrapped) };
    case "MultiPolygon":
      return {
        ...geometry,
        coordinates: geometry.coordinates.map((rings) => rings.map(unwrapped)),
      };
    case "GeometryCollection":
      return { ...geometry, geometries: geometry.geometries.map(continuous) };
    default:
      return geometry;
  }
}

function collect(places: Places, rows: number[], weights: number[] = []): FeatureCollection {
  const features = rows.flatMap((row, at): Feature[] => {
    const geometry = geometryAt(places, row);
    if (!geometry) return [];
    const properties = { row, weight: weights[at] ?? 1 };
    return [{ type: "Feature", geometry: continuous(geometry), properties }];
  });
  return { type: "FeatureCollection", features };
}

function featuresOf(tile: GeoJSONVTTile | null): TileFeature[] {
  return (tile?.features ?? []).map((feature) => ({
    row: feature.tags?.row,
    weight: feature.tags?.weight,
    type: feature.type,
    paths: feature.type === 1 ? [feature.geometry] : feature.geometry,
  }));
}

const indexOf = cached((places: Places) => {
  const length = places.kind === "shapes" ? places.shapes.length : 0;
  return new GeoJSONVT(collect(places, [...Array(length).keys()]), OPTIONS);
});

/** For detailed shapes that are all drawn: each is projected and simplified only once. */
export function clipIndexed(places: Places, { z, x, y }: TileId): TileFeature[] {
  return featuresOf(indexOf(places).getTile(z, x, y));
}

export function clipSample(places: Places, { rows, weights }: Sample, { z, x, y }: TileId) {
  const options = { ...OPTIONS, wrap: true, clip: true };
  return featuresOf(geoJSONToTile(collect(places, rows, weights), z, x, y, options));
}
