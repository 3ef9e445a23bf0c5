/** Dot density: points strewn over each area, as many as its amount. */

import { chunk, sum } from "es-toolkit";
import type { Geometry, Position } from "geojson";
import { placesFrom, polygonsOf, wrapLongitude } from "../columns/geometry.ts";
import { combined, groupsByPlace, groupsOf, groupsOfAll } from "../columns/groups.ts";
import { columnOf, geometryAt, numbersOf, type Table, takeRows } from "../columns/table.ts";
import { boundsOfPath, unwrapped } from "./bounds.ts";
import { isInRing } from "./rings.ts";

export interface Scatter {
  /** The column of amounts, and how much of it a dot stands for. */
  size: string;
  per: number;
  /** The column of kinds, each of which has spots of its own. */
  kinds?: string | undefined;
  /** Columns for each of whose cells the dots add up to the total. */
  by: string[];
  /** Those that a dot keeps of its row. */
  columns: string[];
}

/** Tiles thin out a table with more rows, so beyond this a row holds several dots. */
const MOST_ROWS = 50_000;
const MOST_TRIES = 2000;
const RADIANS = Math.PI / 180;

/** The same numbers from 0 to 1 for the same seed. */
function randomFrom(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x85ebca6b);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let hash = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    hash = Math.imul(hash ^ (hash >>> 15), 0x735a2d97);
    return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Each part of the earth's surface within the shape is as likely as any other. */
function spotsIn(shape: Geometry | null, count: number, random: () => number): Position[] {
  const parts = polygonsOf(shape).map((polygon) => {
    const [outline = [], ...holes] = polygon.map(unwrapped);
    const [west, south, east, north] = boundsOfPath(outline);
    const [low, high] = [Math.sin(south * RADIANS), Math.sin(north * RADIANS)];
    return { outline, holes, west, east, low, high, size: (east - west) * (high - low) };
  });
  const whole = sum(parts.map(({ size }) => size));
  const spot = (): Position => {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      let left = random() * whole;
      const part = parts.find(({ size }) => {
        left -= size;
        return left <= 0;
      });
      if (!part) continue;
      const { outline, holes, west, east, low, high } = part;
      const lon = west + random() * (east - west);
      const at = [lon, Math.asin(low + random() * (high - low)) / RADIANS];
      if (isInRing(at, outline) && !holes.some((hole) => isInRing(at, hole))) return at;
    }
    return parts[0]?.outline[0] ?? [];
  };
  return Array.from({ length: parts[0] ? count : 0 }, spot).map(([lon = NaN, lat = NaN]) => [
    wrapLongitude(lon),
    lat,
  ]);
}

/** What one area has left over goes to the next of its group, or small areas would never count. */
function countsOf(table: Table, { size, per, by }: Scatter): number[] {
  const groups = by[0] ? groupsOfAll(by.map((name) => columnOf(table, name))).ids : [];
  const sums: number[] = [];
  return Array.from(numbersOf(table, size), (amount, row) => {
    const [group = 0] = [groups[row]];
    const before = sums[group] ?? 0;
    sums[group] = before + Math.max(0, amount || 0);
    return Math.round(sums[group] / per) - Math.round(before / per);
  });
}

export function scattered(table: Table, scatter: Scatter): Table {
  const [{ places }, { kinds, columns }] = [table, scatter];
  if (!places) return table;
  const counts = countsOf(table, scatter);
  // An area has the same spots in each period, so that only the dots that it gains or loses change.
  const own = kinds === undefined ? [] : [groupsOf(columnOf(table, kinds))];
  const seeds = combined(groupsByPlace(places), ...own).ids;
  const room = Math.max(1, MOST_ROWS - counts.filter(Boolean).length);
  const together = sum(counts) <= MOST_ROWS ? 1 : Math.ceil(sum(counts) / room);
  const order = randomFrom(-2);
  const dots = counts
    .flatMap((count, row) => {
      if (count === 0) return [];
      const spots = spotsIn(geometryAt(places, row), count, randomFrom(seeds[row] ?? 0));
      return chunk(spots, together).map((spots) => ({ row, spots, turn: order() }));
    })
    // In the table's order, the last kind would cover the others.
    .sort((one, other) => one.turn - other.turn);
  const kept = table.columns.filter(({ name }) => columns.includes(name));
  const rows = Uint32Array.from(dots, ({ row }) => row);
  const shapes = dots.map(
    ({ spots }): Geometry =>
      together > 1
        ? { type: "MultiPoint", coordinates: spots }
        : { type: "Point", coordinates: spots[0] ?? [] },
  );
  return {
    ...takeRows({ ...table, columns: kept, places: null }, rows),
    places: placesFrom(shapes),
  };
}
