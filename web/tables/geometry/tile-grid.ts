/** Gives each place a cell of a grid, so that neighbours stay neighbours, on their own side. */

import { median, minBy, range, sumBy } from "es-toolkit";

type Pair = [x: number, y: number];
type Link = [one: number, other: number];

const ROUNDS = 400;
/** Places so many times further apart than most get a gap between their cells. */
const FAR = 4;
/** What a hole costs, beside the squares of how far each tile is from where it belongs. */
const HOLE = 3;
const SIDES: Pair[] = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

const squared = (one: Pair, other: Pair): number =>
  (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2;

/** Gabriel's graph, which is connected: two are linked if no other lies in the circle between them. */
function linksOf(points: Pair[]): Link[] {
  return points.flatMap((one, at) =>
    points.slice(0, at).flatMap((other, before): Link[] => {
      const middle: Pair = [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
      const limit = (squared(one, other) / 4) * 0.999;
      return points.some((third) => squared(third, middle) < limit) ? [] : [[at, before]];
    }),
  );
}

/** Moves the points until each link is about a cell long, and points as it did. */
function evenedOut(points: Pair[]): Pair[] {
  const links = linksOf(points).map(([one, other]) => {
    const [from, to] = [points[one], points[other]] as [Pair, Pair];
    const way: Pair = [to[0] - from[0], to[1] - from[1]];
    return { one, other, way, length: Math.hypot(...way) || 1e-9 };
  });
  const usual = median(links.map(({ length }) => length)) || 1;
  const moved = points.map(([x, y], at): Pair => [x / usual + at * 1e-6, y / usual]);
  const shift = (from: Pair, to: Pair, x: number, y: number): void => {
    [from[0], from[1], to[0], to[1]] = [from[0] - x, from[1] - y, to[0] + x, to[1] + y];
  };
  for (let round = 0; round < ROUNDS; round++) {
    for (const { one, other, way, length } of links) {
      const [from, to] = [moved[one], moved[other]] as [Pair, Pair];
      const isFar = length > FAR * usual;
      const [scale, pull] = [(isFar ? 2.2 : 1.1) / length, isFar ? 0.03 : 0.12];
      const off = (axis: 0 | 1) => (way[axis] * scale - (to[axis] - from[axis])) * pull;
      shift(from, to, off(0), off(1));
    }
    for (const [at, from] of moved.entries()) {
      for (let before = 0; before < at; before++) {
        const to = moved[before] as Pair;
        if (squared(from, to) >= 1.1) continue;
        const apart = Math.sqrt(squared(from, to)) || 1e-9;
        const push = ((1.05 - apart) / apart) * 0.3;
        shift(from, to, (to[0] - from[0]) * push, (to[1] - from[1]) * push);
      }
    }
  }
  return moved;
}

/** The nearest free cells, traded for as long as that brings two points nearer to theirs. */
function snapped(points: Pair[]) {
  const around = ([x, y]: Pair, reach: number): Pair[] =>
    range(-reach, reach + 1).flatMap((dx) =>
      range(-reach, reach + 1).map((dy): Pair => [Math.round(x) + dx, Math.round(y) + dy]),
    );
  const [cells, holders] = [[] as Pair[], new Map<string, number>()];
  const put = (at: number, cell: Pair): void => {
    cells[at] = cell;
    holders.set(String(cell), at);
  };
  const nearestFree = (point: Pair, reach = 2): Pair => {
    const free = around(point, reach).filter((cell) => !holders.has(String(cell)));
    return minBy(free, (cell) => squared(cell, point)) ?? nearestFree(point, reach + 1);
  };
  for (const [at, point] of points.entries()) put(at, nearestFree(point));
  for (let hasMoved = true; hasMoved; ) {
    hasMoved = false;
    for (const [at, point] of points.entries()) {
      for (const cell of around(point, 1)) {
        const own = cells[at] as Pair;
        const gain = squared(own, point) - squared(cell, point);
        if (gain <= 0) continue;
        const holder = holders.get(String(cell)) ?? -1;
        const theirs = points[holder];
        const next = theirs && minBy([own, nearestFree(theirs, 1)], (it) => squared(it, theirs));
        const loss = theirs && next ? squared(next, theirs) - squared(cell, theirs) : 0;
        if (gain <= loss + 1e-9) continue;
        holders.delete(String(own));
        put(at, cell);
        if (next) put(holder, next);
        hasMoved = true;
      }
    }
  }
  return {
    cells,
    cost: sumBy(range(cells.length), (at) => squared(cells[at] as Pair, points[at] as Pair)),
  };
}

/** The empty cells that have tiles near by on all four sides, and so look like missing places. */
function holesIn(cells: Pair[]): number {
  const taken = new Set(cells.map(String));
  const isHemmed = ([x, y]: Pair) =>
    SIDES.every(([dx, dy]) =>
      [1, 2, 3].some((far) => taken.has(`${x + far * dx},${y + far * dy}`)),
    );
  const beside = cells.map(([x, y]): Pair => [x + 1, y]);
  return beside.filter((cell) => !taken.has(String(cell)) && isHemmed(cell)).length;
}

/** A cell for each point of a plane, counted from 0 each way. */
export function cellsFor(points: Pair[]): Pair[] {
  const even = evenedOut(points);
  const offsets = range(9).map((at): Pair => [(at % 3) / 3, Math.floor(at / 3) / 3]);
  const tried = [1, 0.92, 0.85].flatMap((scale) =>
    offsets.map(([dx, dy]) => snapped(even.map(([x, y]) => [x * scale + dx, y * scale + dy]))),
  );
  const { cells = [] } = minBy(tried, ({ cells, cost }) => cost + HOLE * holesIn(cells)) ?? {};
  const least = (axis: 0 | 1) => Math.min(...cells.map((cell) => cell[axis]));
  const [left, top] = [least(0), least(1)];
  return cells.map(([x, y]) => [x - left, y - top]);
}
