/** Cuts rows' geometries to a tile. */

import { GeoJSONVT, type GeoJSONVTTile, geoJSONToTile } from "@maplibre/geojson-vt";
import { groupBy } from "es-toolkit";
import type { Feature, FeatureCollection, Geometry, Position } from "geojson";
import { pathsOf } from "../../tables/columns/geometry.ts";
import { typeAt } from "../../tables/columns/shape-list.ts";
import { cached, geometryAt, type Places } from "../../tables/columns/table.ts";
import { unwrapped } from "../../tables/geometry/bounds.ts";
import { type Footprints, footprintsOf } from "../../tables/geometry/footprints.ts";
import { mercatorX, mercatorY } from "../../tables/geometry/mercator.ts";
import { mapPaths } from "../geojson.ts";
import { EXTENT, type TileFeature } from "./encode.ts";
import { speckZoomsOf } from "./subpixel.ts";
import type { Sample } from "./thinning.ts";
import { MAX_ZOOM, type TileId } from "./tile.ts";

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

function collect(places: Places, rows: number[]): FeatureCollection {
  const features = rows.flatMap((row): Feature[] => {
    const geometry = geometryAt(places, row);
    if (!geometry) return [];
    return [{ type: "Feature", geometry: mapPaths(geometry, unwrapped), properties: { row } }];
  });
  return { type: "FeatureCollection", features };
}

function featuresOf(tile: GeoJSONVTTile | null): TileFeature[] {
  return (tile?.features ?? []).map((feature) => ({
    row: feature.tags?.row,
    weight: 1,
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
  const { zooms } = speckZoomsOf(places);
  return featuresOf(indexOf(places).getTile(z, x, y)).filter(({ row }) => (zooms[row] ?? 0) <= z);
}

/** Leaves out the positions that are within the tolerance of the one before. */
function pathIn(path: Position[], scale: number, { x, y }: TileId): number[][] {
  const kept: number[][] = [];
  let [lastX, lastY] = [Infinity, Infinity];
  for (const position of path) {
    const across = Math.round((mercatorX(position[0] ?? 0) * scale - x) * EXTENT);
    const down = Math.round((mercatorY(position[1] ?? 0) * scale - y) * EXTENT);
    const isNear = Math.abs(across - lastX) + Math.abs(down - lastY) < OPTIONS.tolerance;
    if (isNear && position !== path.at(-1)) continue;
    kept.push([across, down]);
    lastX = across;
    lastY = down;
  }
  return kept;
}

/** Positive if it runs clockwise on the screen, as a tile's outer rings must. */
function areaOf(ring: number[][]): number {
  let area = 0;
  for (let at = 1; at < ring.length; at++) {
    const [from, to] = [ring[at - 1] as number[], ring[at] as number[]];
    area += (from[0] ?? 0) * (to[1] ?? 0) - (to[0] ?? 0) * (from[1] ?? 0);
  }
  return area;
}

function ringsIn(polygon: Position[][], scale: number, tile: TileId): number[][][] {
  const rings: number[][][] = [];
  for (const given of polygon) {
    const ring = pathIn(given, scale, tile);
    const isOuter = given === polygon[0];
    const [first, last] = [ring[0] ?? [], ring.at(-1) ?? []];
    if (first[0] !== last[0] || first[1] !== last[1]) ring.push(first);
    const area = areaOf(ring);
    if (area !== 0) rings.push(area > 0 === isOuter ? ring : ring.reverse());
    else if (isOuter) break;
  }
  return rings;
}

/** A line or an area that is small enough to go into the tile whole. */
function unclipped(geometry: Geometry, scale: number, tile: TileId) {
  if (geometry.type === "Polygon") return ringsIn(geometry.coordinates, scale, tile);
  if (geometry.type === "MultiPolygon")
    return geometry.coordinates.flatMap((polygon) => ringsIn(polygon, scale, tile));
  return pathsOf(geometry).map((path) => pathIn(path, scale, tile));
}

/** Only large shapes go through the general clipper, which takes ten times as long. */
export function* clipSample(places: Places, { rows, weights }: Sample, tile: TileId) {
  const { left, top, right, bottom } = footprintsOf(places);
  const scale = 2 ** tile.z;
  const isSmall = (row: number): boolean => {
    const west = left[row] ?? 0;
    const east = right[row] ?? 0;
    const span = Math.max(east - west, (bottom[row] ?? 0) - (top[row] ?? 0));
    const isClearOfSeam = west * scale > MARGIN && (1 - east) * scale > MARGIN;
    const type = places.kind === "shapes" ? typeAt(places.shapes, row) : undefined;
    return span * scale < MARGIN && isClearOfSeam && /(String|Polygon)$/.test(type ?? "");
  };
  const large = collect(
    places,
    rows.filter((row) => !isSmall(row)),
  );
  const options = { ...OPTIONS, wrap: true, clip: true };
  const clipped = groupBy(
    featuresOf(geoJSONToTile(large, tile.z, tile.x, tile.y, options)),
    ({ row }) => row,
  );
  for (const [at, row] of rows.entries()) {
    const weight = weights[at] ?? 1;
    const geometry = isSmall(row) && geometryAt(places, row);
    if (geometry) {
      const paths = unclipped(geometry, scale, tile);
      const type = geometry.type.endsWith("Polygon") ? 3 : 2;
      if (paths.length > 0) yield { row, weight, type, paths } satisfies TileFeature;
    } else for (const feature of clipped[row] ?? []) yield { ...feature, weight };
  }
}
