/**
 * Lays out what is no longer a map of the earth: a grid of tiles, and small multiples. They are
 * ordinary shapes on a blank layer, so that every export can draw them. No I/O.
 */

import { maxBy, range } from "es-toolkit";
import type { Geometry, Position } from "geojson";
import { type Cell, cellAt, packTexts } from "../../tables/columns/column.ts";
import { compacted, pathsOf, polygonsOf } from "../../tables/columns/geometry.ts";
import { groupsByPlace } from "../../tables/columns/groups.ts";
import { cached, geometryAt, rowsWhere, type Table, takeRows } from "../../tables/columns/table.ts";
import { type Dataset, tableOf } from "../../tables/dataset.ts";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import { latitudeAt, longitudeAt, mercatorX, mercatorY } from "../../tables/geometry/mercator.ts";
import type { Pair } from "../geojson.ts";
import { createPlane } from "../projections/plane/create.ts";
import { boxOf, type Plane } from "../projections/plane/plane.ts";
import type { PlaneSpec } from "../projections/stored.ts";
import type { View } from "./view.ts";

export interface Tiles {
  /** By `keyOf` an area. */
  cells: Record<string, Pair>;
  /** How many cells make the longer side. */
  side: number;
}

export interface Panels {
  /** Without it, each row is in every panel. */
  column?: string;
  cells: Cell[];
  captions: string[];
  /** Left out for shapes that are on a sheet already. */
  plane?: PlaneSpec | undefined;
  /** What a panel shows, on the plane's unit square. */
  box: Bounds;
  across: number;
}

/** On Mercator's unit square, in the South Pacific, where the basemap has nothing to hide. */
const [LEFT, TOP, SIDE] = [0.1, 0.59, 0.1];
/** Between tiles, and between panels, as shares of their width. */
const [SEAM, GAP] = [0.03, 0.05];
/** The shape of the page that panels should fill. */
const LANDSCAPE = 1.6;

/** From shares of the sheet's longer side. */
const onSheet = (x: number, y: number): Position => [
  longitudeAt(LEFT + x * SIDE),
  latitudeAt(TOP + y * SIDE),
];

function viewOnSheet(width: number, height: number): View {
  const positions = range(21).flatMap((x) =>
    range(21).map((y) => onSheet((width * x) / 20, (height * y) / 20) as Pair),
  );
  return { bounds: boxOf(positions), positions, leavesOutStrays: false };
}

/** Each place once. */
export function shapesOf(ds: Dataset | undefined): Geometry[] {
  const places = ds ? tableOf(ds).places : null;
  return places ? groupsByPlace(places).firsts.flatMap((row) => geometryAt(places, row) ?? []) : [];
}

/** Tells an area from those beside it, which share some of its corners. */
export function keyOf(shape: Geometry): string {
  const positions = pathsOf(shape).flat();
  return [...boxOf(positions).map((it) => it.toFixed(5)), positions.length].join();
}

export const tilesView = ({ cells, side }: Tiles): View => {
  const [, , right, bottom] = boxOf(Object.values(cells));
  return viewOnSheet((right + 1) / side, (bottom + 1) / side);
};

export function tiled(table: Table, { cells, side }: Tiles): Table {
  const tileOf = cached((shape: Geometry): Geometry | null => {
    const cell = cells[keyOf(shape)];
    if (!cell) return null;
    const ring = [0, 1, 2, 3, 0].map((corner) => {
      const [dx, dy] = [corner === 1 || corner === 2, corner > 1].map((isFar) =>
        isFar ? 1 - SEAM : SEAM,
      ) as Pair;
      return onSheet((cell[0] + dx) / side, (cell[1] + dy) / side);
    });
    return { type: "Polygon", coordinates: [ring] };
  });
  const shapes = range(table.length).map((row) => {
    const shape = geometryAt(table.places, row);
    return shape && tileOf(shape);
  });
  const rows = rowsWhere(table.length, (row) => shapes[row]);
  return takeRows({ ...table, places: { kind: "shapes", shapes } }, rows);
}

/** In the units of `box`. Each panel has its caption above it. */
function layoutOf({ box: [left, top, right, bottom], across, cells }: Omit<Panels, "captions">) {
  const [width, height] = [right - left, bottom - top];
  const [stepX, down] = [width * (1 + GAP), Math.ceil(cells.length / across)];
  // A caption keeps its size in pixels, so it goes by the size of the whole.
  const head = 0.036 * Math.max(stepX * across, height * down * LANDSCAPE);
  const size: Pair = [stepX * across - width * GAP, (height + head) * down];
  const side = Math.max(...size);
  const at = (panel: number, x: number, y: number): Position =>
    onSheet(
      ((panel % across) * stepX + x - left) / side,
      (Math.floor(panel / across) * (height + head) + head + y - top) / side,
    );
  return { at, size, side };
}

/** How many panels side by side make each the largest. */
export const acrossFor = (panels: Omit<Panels, "across" | "captions">): number =>
  maxBy(range(panels.cells.length, 0, -1), (across) => {
    const [width, height] = layoutOf({ ...panels, across }).size;
    const spare = (across - (panels.cells.length % across)) % across;
    return Math.min(LANDSCAPE / width, 1 / height) * 0.95 ** spare;
  }) ?? 1;

/** By how much panels shrink what was on a sheet of its own. */
export const shrinkageOf = (panels: Panels): number => SIDE / layoutOf(panels).side;

export function panelsView(panels: Panels): View {
  const { size, side } = layoutOf(panels);
  return viewOnSheet(size[0] / side, size[1] / side);
}

export function captions(panels: Panels): Table {
  const { at } = layoutOf(panels);
  const [left, top, right] = panels.box;
  const points = panels.cells.map(
    (_, panel): Geometry => ({ type: "Point", coordinates: at(panel, (left + right) / 2, top) }),
  );
  const columns = [
    {
      name: "caption",
      type: "text",
      ...packTexts(points.length, (row) => panels.captions[row] ?? ""),
    } as const,
  ];
  return { length: points.length, columns, places: compacted(points) };
}

/** Sutherland and Hodgman's way. An open path is cut into pieces, and a ring follows the edge. */
function clipped(path: Position[], box: Bounds, isRing: boolean): Position[][] {
  return box.reduce(
    (paths, limit, side) => {
      const axis = side % 2;
      const depth = (at: Position) => ((at[axis] ?? 0) - limit) * (side < 2 ? 1 : -1);
      return paths.flatMap((path) => {
        const pieces: Position[][] = [[]];
        for (const [at, to] of path.entries()) {
          const from = path[at - 1] ?? to;
          if (depth(from) < 0 !== depth(to) < 0) {
            const share = depth(from) / (depth(from) - depth(to));
            pieces.at(-1)?.push(from.map((it, axis) => it + ((to[axis] ?? 0) - it) * share));
            if (!isRing && depth(to) < 0) pieces.push([]);
          }
          if (depth(to) >= 0) pieces.at(-1)?.push(to);
        }
        const whole = pieces.filter((piece) => piece[0]);
        return isRing ? whole.map((ring) => [...ring, ...ring.slice(0, 1)]) : whole;
      });
    },
    [path],
  );
}

/** With what `change` makes of each path. Null if it leaves nothing. */
function withPaths(
  shape: Geometry,
  change: (path: Position[], isRing: boolean) => Position[][],
): Geometry | null {
  if (polygonsOf(shape)[0]) {
    const polygons = polygonsOf(shape).map((rings) => rings.flatMap((ring) => change(ring, true)));
    const coordinates = polygons.filter((rings) => rings[0]);
    return coordinates[0] ? { type: "MultiPolygon", coordinates } : null;
  }
  const paths = pathsOf(shape).flatMap((path) => change(path, false));
  const [first] = paths.flat();
  if (!first) return null;
  if (shape.type === "Point") return { type: "Point", coordinates: first };
  return shape.type === "MultiPoint"
    ? { type: "MultiPoint", coordinates: paths.flat() }
    : { type: "MultiLineString", coordinates: paths };
}

const flatly = ([lon = 0, lat = 0]: Position): Pair => [mercatorX(lon), mercatorY(lat)];

/** Gives a shape on the unit square of the plane, or else of Mercator. */
export async function flattener(spec: PlaneSpec | undefined) {
  const plane: Plane | undefined = spec && (await createPlane(spec));
  return cached((shape: Geometry) =>
    plane ? plane.shape(shape) : withPaths(shape, (path) => [path.map(flatly)]),
  );
}

export async function inPanels(table: Table, panels: Panels): Promise<Table> {
  const [flat, { at }] = [await flattener(panels.plane), layoutOf(panels)];
  const column = table.columns.find(({ name }) => name === panels.column);
  const cut = cached((shape: Geometry) =>
    withPaths(shape, (path, isRing) => clipped(path, panels.box, isRing)),
  );
  const placed = range(table.length).flatMap((row) => {
    const given = geometryAt(table.places, row);
    const whole = given && flat(given);
    const shape = whole && cut(whole);
    const own = column ? [panels.cells.indexOf(cellAt(column, row))] : range(panels.cells.length);
    return own.flatMap((panel) => {
      const move = (path: Position[]) => [path.map(([x = 0, y = 0]) => at(panel, x, y))];
      return shape && panel >= 0 ? { row, shape: withPaths(shape, move) } : [];
    });
  });
  const rows = Uint32Array.from(placed, ({ row }) => row);
  const places = compacted(placed.map(({ shape }) => shape));
  return { ...takeRows({ ...table, places: null }, rows), places };
}
