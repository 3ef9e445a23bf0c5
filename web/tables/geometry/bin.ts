/** Counts rows in squares or hexagons of equal area. They are regular at the rows' middle latitude. */

import { clamp, mean, sum } from "es-toolkit";
import type { Polygon } from "geojson";
import { max, median, min } from "simple-statistics";
import { factError } from "../codes.ts";
import type { Places, Table } from "../columns/table.ts";
import type { Operation } from "../options.ts";
import { boundsOf } from "./bounds.ts";
import { footprintsOf } from "./footprints.ts";
import { latitudeAt, longitudeAt } from "./mercator.ts";

const count = (values: number[]) => values.length;

/** Its type is spelt out, so that the package's types need none of these libraries. */
export const OPERATIONS: Record<Operation, (values: number[]) => number> = {
  count,
  sum,
  mean,
  median,
  min,
  max,
};

export interface Binning {
  shape: "square" | "hexagon";
  /** From one cell's centre to the next, as a share of the world's width. */
  width: number;
  values: Float64Array | undefined;
  op: keyof typeof OPERATIONS;
}

const RADIANS = Math.PI / 180;
const MOST_CELLS = 250_000;

interface Lattice {
  cellAt(x: number, y: number): [column: number, line: number];
  corners(column: number, line: number): [x: number, y: number][];
}

function squares(width: number): Lattice {
  return {
    cellAt: (x, y) => [Math.floor(x / width), Math.floor(y / width)],
    corners(column, line) {
      const [left, right] = [column * width, (column + 1) * width];
      const [top, bottom] = [line * width, (line + 1) * width];
      return [
        [left, bottom],
        [right, bottom],
        [right, top],
        [left, top],
      ];
    },
  };
}

/** Point up, with every other line shifted by half a cell. */
function hexagons(width: number): Lattice {
  const radius = width / Math.sqrt(3);
  const rise = radius * 1.5;
  const centreX = (column: number, line: number) => (column + (line & 1) / 2) * width;
  return {
    cellAt(x, y) {
      const upper = Math.floor(y / rise);
      const lower = upper + 1;
      const a = Math.round(x / width - (upper & 1) / 2);
      const b = Math.round(x / width - (lower & 1) / 2);
      const toUpper = (x - centreX(a, upper)) ** 2 + (y - upper * rise) ** 2;
      const toLower = (x - centreX(b, lower)) ** 2 + (y - lower * rise) ** 2;
      return toUpper <= toLower ? [a, upper] : [b, lower];
    },
    corners: (column, line) =>
      [0, 1, 2, 3, 4, 5].map((corner) => [
        centreX(column, line) + radius * Math.sin((corner * Math.PI) / 3),
        line * rise + radius * Math.cos((corner * Math.PI) / 3),
      ]),
  };
}

/** A line or a polygon counts where the middle of its box is. */
export function binPlaces(places: Places, { shape, width, values, op }: Binning): Table {
  // A whole number of cells round the world, so that they meet at the antimeridian.
  const around = Math.max(2, Math.min(2 ** 26, Math.round(1 / width)));
  const lattice = (shape === "square" ? squares : hexagons)(1 / around);
  // Lambert's cylindrical equal-area projection, with y growing southwards as Mercator's does.
  const [, south = 0, , north = 0] = boundsOf(places) ?? [];
  const middle = clamp((south + north) / 2, -85, 85) * RADIANS;
  const stretch = -1 / (2 * Math.PI * Math.cos(middle) ** 2);
  const yAt = (lat: number): number => Math.sin(lat * RADIANS) * stretch;
  const latAt = (y: number): number => Math.asin(clamp(y / stretch, -1, 1)) / RADIANS;
  const { left, top, right, bottom } = footprintsOf(places);
  const cells = new Map<number, { count: number; values: number[] }>();
  for (let row = 0; row < left.length; row++) {
    const x = ((left[row] ?? NaN) + (right[row] ?? NaN)) / 2;
    if (Number.isNaN(x)) continue;
    const lat = latitudeAt(((top[row] ?? 0) + (bottom[row] ?? 0)) / 2);
    const [column, line] = lattice.cellAt(x, yAt(lat));
    const key = line * around + ((column + around) % around);
    let cell = cells.get(key);
    if (!cell) {
      cell = { count: 0, values: [] };
      if (cells.set(key, cell).size > MOST_CELLS)
        throw factError("too-many-grid-cells", { most: MOST_CELLS });
    }
    cell.count++;
    const value = values?.[row] ?? NaN;
    if (!Number.isNaN(value)) cell.values.push(value);
  }
  const shapes = [...cells.keys()].map((key): Polygon => {
    const line = Math.floor(key / around);
    const corners = lattice.corners(key - line * around, line);
    const ring = [...corners, ...corners.slice(0, 1)];
    return {
      type: "Polygon",
      coordinates: [ring.map(([x, y]) => [longitudeAt(x), latAt(y)])],
    };
  });
  const counts = Float64Array.from(cells.values(), ({ count }) => count);
  const results = Float64Array.from(cells.values(), (cell) => {
    if (!values) return cell.count;
    return cell.values.length > 0 || op === "count" ? OPERATIONS[op](cell.values) : NaN;
  });
  return {
    length: cells.size,
    columns: [
      { name: "count", type: "number", values: counts },
      { name: "value", type: "number", values: results },
    ],
    places: { kind: "shapes", shapes },
  };
}
