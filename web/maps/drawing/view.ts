/** What a drawing should bring into view. */

import type { Geometry } from "geojson";
import { pathsOf } from "../../tables/columns/geometry.ts";
import { eachShape } from "../../tables/columns/shape-list.ts";
import { quantileOf } from "../../tables/columns/stats.ts";
import { geometryAt, rowsWhere, type Table, takeRows } from "../../tables/columns/table.ts";
import { type Bounds, boundsOf } from "../../tables/geometry/bounds.ts";
import { mainLandOf } from "../places/main-land.ts";

const SAMPLE = 4000;
const FEW = 300;
/** The share at each edge that may stay out of view, if the rest gains much by it. */
const STRAYS = 0.004;
const WORLD: Bounds = [-180, -57, 180, 79];

export interface View {
  bounds: Bounds;
  /** Some positions of the rows, by which to tell whether a legend covers any. */
  positions: [lon: number, lat: number][];
  leavesOutStrays: boolean;
}

const areaOf = ([west, south, east, north]: Bounds): number => (east - west) * (north - south);

/** Without the far territories of a few countries, if they would make the rest tiny: French Guiana, on a map of Europe. */
function homeBoundsOf({ places, length }: Table): Bounds | null {
  const all = boundsOf(places);
  if (!all || places?.kind !== "shapes" || length > FEW) return all;
  const shapes = Array.from(eachShape(places.shapes), (shape): Geometry | null => {
    const [west, south, east, north] = (shape?.type === "MultiPolygon" && mainLandOf(shape)) || [];
    if (west === undefined) return shape;
    return {
      type: "LineString",
      coordinates: [
        [west, south],
        [east, north],
      ] as number[][],
    };
  });
  const home = boundsOf({ kind: "shapes", shapes });
  return home && areaOf(home) < areaOf(all) * 0.5 ? home : all;
}

/** With `mainland`, a few rows beyond that stay out of view, as Europe's regions overseas do. */
export function viewOf(table: Table, mainland?: number[]): View | undefined {
  const { places, length } = table;
  if (mainland) {
    const [west = 0, south = 0, east = 0, north = 0] = mainland;
    const near = rowsWhere(length, (row) => {
      const shape = geometryAt(places, row);
      const isNear = ([lon = 0, lat = 0]: number[]) =>
        lon >= west && lon <= east && lat >= south && lat <= north;
      return shape && pathsOf(shape).some((path) => path.some(isNear));
    });
    const view = near.length > length / 2 && viewOf(takeRows(table, near));
    if (view && near.length < length) return { ...view, leavesOutStrays: true };
  }
  const all = homeBoundsOf(table);
  if (!all) return undefined;
  const step = Math.ceil(length / SAMPLE);
  const sampled: View["positions"] = [];
  for (let row = 0; row < length; row += step) {
    const shape = geometryAt(places, row);
    const path = (shape ? pathsOf(shape) : []).reduce((a, b) => (b.length > a.length ? b : a), []);
    for (const [lon = 0, lat = 0] of path.filter(
      (_, at) => at % Math.ceil(path.length / 6) === 0 || at === path.length - 1,
    ))
      sampled.push([lon, lat]);
  }
  const turned = (west: number): View["positions"] =>
    sampled.map(([lon, lat]) => [lon < west ? lon + 360 : lon, lat]);
  const coreOf = (positions: View["positions"]): Bounds => {
    const [lons, lats] = [0, 1].map((axis) =>
      Float64Array.from(positions, (it) => it[axis] ?? 0).sort(),
    ) as [Float64Array, Float64Array];
    return [
      quantileOf(lons, STRAYS),
      quantileOf(lats, STRAYS),
      quantileOf(lons, 1 - STRAYS),
      quantileOf(lats, 1 - STRAYS),
    ];
  };
  const [core = all] =
    sampled.length > 0
      ? [-180, 0].map((west) => coreOf(turned(west))).sort((a, b) => areaOf(a) - areaOf(b))
      : [];
  const leavesOutStrays = length > 200 && areaOf(core) > 0 && areaOf(core) < areaOf(all) * 0.5;
  let bounds = leavesOutStrays ? core : all;
  // Mercator would spend most of the view on the far north and south.
  if (bounds[2] - bounds[0] > 300)
    bounds = [bounds[0], Math.max(bounds[1], WORLD[1]), bounds[2], Math.min(bounds[3], WORLD[3])];
  if (bounds[0] > 180) bounds = [bounds[0] - 360, bounds[1], bounds[2] - 360, bounds[3]];
  const [west, south, east, north] = bounds;
  const positions = turned(west).map(([lon, lat]): [number, number] => [
    lon - 360 >= west ? lon - 360 : lon,
    lat,
  ]);
  return {
    bounds,
    leavesOutStrays,
    positions: positions.filter(([lon, lat]) => lon <= east && lat >= south && lat <= north),
  };
}
