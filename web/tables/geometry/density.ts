/** A heat map as areas: the bands within which points are about equally dense on the ground. */

import { contours } from "d3-contour";
import { clamp, minBy, range } from "es-toolkit";
import type { Geometry, Position } from "geojson";
import { takeCells } from "../columns/column.ts";
import { pathsOf } from "../columns/geometry.ts";
import { groupsBy, groupsOfAll, rowsOfGroups } from "../columns/groups.ts";
import { columnOf, geometryAt, numbersOf, type Table, withNumbers } from "../columns/table.ts";
import { type Bounds, boundsOfPath } from "./bounds.ts";
import { EQUATOR_KM } from "./mercator.ts";
import { isInRing } from "./rings.ts";

export interface Smoothing {
  /** Where the points are. East goes beyond 180 across the antimeridian. */
  bounds: Bounds;
  /** The standard deviation of the bell over which each point is spread. */
  km: number;
  /** The column of amounts. Without it, each row counts as one. */
  size?: string | undefined;
  /** Columns for whose cells there is a surface each. */
  by: string[];
}

export interface Banding extends Smoothing {
  /** The lower limit of each band, in the amount on `area` square kilometres. */
  levels: number[];
  area: number;
}

const DEGREE_KM = EQUATOR_KM / 360;
/** Cells to a standard deviation, and how many of those the bell reaches. */
const [FINENESS, REACH] = [3, 4];
const FARTHEST = 85;

const shrinking = (lat: number): number => Math.cos((lat * Math.PI) / 180);

function latticeOf({ bounds: [west, south, east, north], km }: Smoothing) {
  const down = km / DEGREE_KM / FINENESS;
  const margin = down * (FINENESS * REACH + 2);
  const [low, high] = [Math.max(-FARTHEST, south - margin), Math.min(FARTHEST, north + margin)];
  const aside = margin / shrinking(Math.max(-low, high));
  const isRound = east - west + 2 * aside >= 360;
  const span = isRound ? 360 : east - west + 2 * aside;
  const width = Math.ceil((span * shrinking((low + high) / 2)) / down);
  const height = Math.ceil((high - low) / down);
  return {
    isRound,
    left: isRound ? -180 : west - aside,
    low,
    across: span / width,
    down,
    width,
    height,
  };
}

function bellOf(deviation: number): number[] {
  const reach = Math.ceil(deviation * REACH);
  const bell = range(-reach, reach + 1).map((at) => Math.exp(-((at / deviation) ** 2) / 2));
  const whole = bell.reduce((sum, part) => sum + part);
  return bell.map((part) => part / whole);
}

/** For each group of rows, the amount on a square kilometre in each cell. */
export function surfacesOf(table: Table, smoothing: Smoothing) {
  const { km, size, by } = smoothing;
  const { left, low, across, down, width, height } = latticeOf(smoothing);
  const amounts = size === undefined ? undefined : numbersOf(table, size);
  const cellKm = (y: number) => across * DEGREE_KM * shrinking(low + (y + 0.5) * down);
  const [upright, level] = [bellOf(FINENESS), range(height).map((y) => bellOf(km / cellKm(y)))];
  const columns = by.map((name) => columnOf(table, name));
  const groups = columns[0] ? groupsOfAll(columns) : groupsBy(table.length, () => 0);
  return rowsOfGroups(groups).map((rows) => {
    const [sums, half, values] = range(3).map(() => new Float64Array(width * height)) as [
      Float64Array,
      Float64Array,
      Float64Array,
    ];
    const add = (to: Float64Array, x: number, y: number, amount: number): void => {
      const cell = y * width + (((x % width) + width) % width);
      if (y >= 0 && y < height) to[cell] = (to[cell] ?? 0) + amount;
    };
    for (const row of rows) {
      const shape = geometryAt(table.places, row);
      const spots = shape ? pathsOf(shape).flat() : [];
      for (const [lon = 0, lat = 0] of spots) {
        const x = Math.floor(((((lon - left) % 360) + 360) % 360) / across);
        const amount = amounts ? amounts[row] || 0 : 1;
        if (x < width) add(sums, x, Math.floor((lat - low) / down), amount / spots.length);
      }
    }
    const each = (from: Float64Array, use: (x: number, y: number, amount: number) => void) => {
      for (let cell = 0; cell < from.length; cell++)
        if (from[cell]) use(cell % width, Math.floor(cell / width), from[cell] ?? 0);
    };
    each(sums, (x, y, amount) => {
      for (const [at, part] of upright.entries())
        add(half, x, y + at - (upright.length >> 1), amount * part);
    });
    each(half, (x, y, amount) => {
      const [bell = [], density] = [level[y], amount / (cellKm(y) * down * DEGREE_KM)];
      for (let at = 0; at < bell.length; at++)
        add(values, x + at - (bell.length >> 1), y, density * (bell[at] ?? 0));
    });
    return { row: rows[0] ?? 0, values };
  });
}

/** What lies in `lower` and not in `higher`, which is inside it. `isFree` tells a corner off the lattice's edge. */
function between(lower: Position[][][], higher: Position[][][], isFree: (at: Position) => boolean) {
  const split = (polygons: Position[][][]) => ({
    outlines: polygons.map(([outline = []]) => outline),
    holes: polygons.flatMap((rings) => rings.slice(1)),
  });
  const [outer, inner] = [split(lower), split(higher)];
  const parts = [...outer.outlines, ...inner.holes].map((ring) => {
    const [left, low, right, high] = boundsOfPath(ring);
    return { ring, rings: [ring], size: (right - left) * (high - low) };
  });
  for (const hole of [...outer.holes, ...inner.outlines]) {
    const around = parts.filter(({ ring }) => isInRing(hole.find(isFree) ?? [], ring));
    minBy(around, ({ size }) => size)?.rings.push(hole);
  }
  return parts.map(({ rings }) => rings);
}

/** A row for each band, whose last column has the geometric middle of its limits. */
export function banded(table: Table, banding: Banding): Table {
  const { levels, area, by } = banding;
  const { isRound, left, low, across, down, width, height } = latticeOf(banding);
  // A projection would join shapes that touch the antimeridian, and lose their holes.
  const limit = isRound ? 179.999 : 360;
  const tracer = contours().size([width, height]);
  const placed = ([x = 0, y = 0]: Position) => [
    clamp(left + x * across, -limit, limit),
    low + y * down,
  ];
  const isFree = ([x = 0, y = 0]: Position) => x > 1 && y > 1 && x < width - 1 && y < height - 1;
  const bands = surfacesOf(table, banding).flatMap(({ row, values }) => {
    const cells = Array.from(values);
    const areas = levels.map((level) => tracer.contour(cells, level / area).coordinates);
    return levels.flatMap((level, at) => {
      const polygons = between(areas[at] ?? [], areas[at + 1] ?? [], isFree);
      const coordinates = polygons.map((rings) => rings.map((ring) => ring.map(placed)));
      const shape: Geometry = { type: "MultiPolygon", coordinates };
      const middle = Math.sqrt(level * (levels[at + 1] ?? 2 * level));
      return polygons[0] ? { row, middle, shape } : [];
    });
  });
  const rows = Uint32Array.from(bands, ({ row }) => row);
  const made: Table = {
    length: rows.length,
    columns: by.map((name) => takeCells(columnOf(table, name), rows)),
    places: { kind: "shapes", shapes: bands.map(({ shape }) => shape) },
  };
  return withNumbers(
    made,
    "density",
    Float64Array.from(bands, ({ middle }) => middle),
  );
}
