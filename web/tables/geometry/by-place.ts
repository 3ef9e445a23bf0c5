/** Joins and counts by where rows are. Loaded when first used. */

import { pointOnFeature } from "@turf/turf";
import { fact } from "../codes.ts";
import { placesFrom } from "../columns/geometry.ts";
import { geometryAt, type Points, type Table, withNumbers } from "../columns/table.ts";
import { type Outcome, paired } from "../join/join.ts";
import { counted } from "../wording.ts";
import { OPERATIONS } from "./bin.ts";
import { nearestFinder } from "./nearest.ts";
import { areaFinder } from "./within.ts";

/** A line or an area stands at one point on it, near its middle. */
function pointsOf({ places, length }: Table): Points {
  if (!places) throw new Error("This dataset has no locations. Join it by a name or a code first.");
  if (places.kind === "points") return places;
  const points = Array.from({ length }, (_, row) => {
    const shape = geometryAt(places, row);
    return shape && pointOnFeature(shape).geometry;
  });
  return placesFrom(points) as Points;
}

function areasIn({ places }: Table, id: string) {
  const find = places && areaFinder(places);
  if (find) return find;
  throw new Error(
    `"${id}" has no areas. Write points.join(areas, {by: "within"}), or geo.count(points, areas).`,
  );
}

function forEachPoint(table: Table, visit: (row: number, lon: number, lat: number) => void): void {
  const { lon, lat } = pointsOf(table);
  for (let row = 0; row < table.length; row++) {
    const [x = NaN, y = NaN] = [lon[row], lat[row]];
    if (!Number.isNaN(x + y)) visit(row, x, y);
  }
}

export function joinByPlace(
  table: Table,
  other: { id: string; table: Table },
  by: "within" | "nearest",
  prefix: string,
) {
  const [ours, theirs] = [new Uint32Array(table.length), new Uint32Array(table.length)];
  const distances = new Float64Array(by === "nearest" ? table.length : 0);
  const areasAt = by === "within" ? areasIn(other.table, other.id) : undefined;
  const nearestTo = by === "nearest" ? nearestFinder(other.table) : undefined;
  if (!areasAt && !nearestTo) throw new Error(`No row of "${other.id}" has a location.`);
  let [matched, overlaps] = [0, 0];
  forEachPoint(table, (row, lon, lat) => {
    const [found, second] = areasAt?.(lon, lat) ?? nearestTo?.(lon, lat) ?? [];
    if (found === undefined) return;
    if (nearestTo) distances[matched] = second ?? NaN;
    else if (second !== undefined) overlaps++;
    ours[matched] = row;
    theirs[matched++] = found;
  });
  const [left, right] = [ours.subarray(0, matched), theirs.subarray(0, matched)];
  let joined: Table = paired(table, other, left, right, prefix);
  if (nearestTo) joined = withNumbers(joined, `${prefix}distance_km`, distances.slice(0, matched));
  const outside = table.length - matched;
  const doubts = [
    outside > 0 && `left out ${counted(outside, "row")} in no area, or with no location`,
    overlaps > 0 && `took the first of several areas for ${counted(overlaps, "row")}`,
  ].filter(Boolean);
  const counts = { other: other.id, outside, overlaps, doubts: doubts.join(", and ") };
  const problem = doubts[0] ? fact("place-join-doubts", counts) : undefined;
  const outcome: Outcome = { matched, unmatched: [], ambiguous: [], assumed: [] };
  return { table: joined, outcome, problem };
}

/** `areas` with a `count` for each, and a `value` if `values` are given. A point counts in each area that holds it. */
export function countIn(
  points: Table,
  areas: { id: string; table: Table },
  values: Float64Array | undefined,
  op: keyof typeof OPERATIONS,
) {
  const areasAt = areasIn(areas.table, areas.id);
  const counts = new Float64Array(areas.table.length);
  const gathered = Array.from(counts, (): number[] => []);
  let inside = 0;
  forEachPoint(points, (row, lon, lat) => {
    const found = areasAt(lon, lat);
    const value = values?.[row] ?? NaN;
    if (found.length > 0) inside++;
    for (const area of found) {
      counts[area] = (counts[area] ?? 0) + 1;
      if (!Number.isNaN(value)) gathered[area]?.push(value);
    }
  });
  const table = withNumbers(areas.table, "count", counts);
  const ofNone = op === "sum" || op === "count" ? 0 : NaN;
  const results = Float64Array.from(gathered, (own) =>
    own.length > 0 ? OPERATIONS[op](own) : ofNone,
  );
  return {
    table: values ? withNumbers(table, "value", results) : table,
    outside: points.length - inside,
  };
}
