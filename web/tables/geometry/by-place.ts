/** Joins and counts by where rows are. Loaded when first used. */

import { fact } from "../codes.ts";
import { geometryAt, type Table, withNumbers } from "../columns/table.ts";
import { type Outcome, paired } from "../join/join.ts";
import { counted } from "../wording.ts";
import { OPERATIONS } from "./bin.ts";
import { nearestFinder } from "./nearest.ts";
import { areaFinder } from "./within.ts";

interface Other {
  id: string;
  table: Table;
}

/** Two drawings of one border never quite agree, so a share this small is no crossing. */
const SLIVER = 0.02;

function placesOf({ places }: Table) {
  if (places) return places;
  throw new Error("This dataset has no locations. Join it by a name or a code first.");
}

/**
 * Visits each row that lies in some areas, with the share of it that the first holds. A line or an
 * area lies in the one that holds most of it, unless most of it is in none.
 */
function forEachInside(
  table: Table,
  other: Other,
  visit: (row: number, areas: number[], share: number) => void,
) {
  const [places, areas] = [placesOf(table), other.table.places && areaFinder(other.table.places)];
  if (!areas) {
    throw new Error(
      `"${other.id}" has no areas. Write points.join(areas, {by: "within"}), or geo.count(points, areas).`,
    );
  }
  let crossing = 0;
  for (let row = 0; row < table.length; row++) {
    const shape = geometryAt(places, row);
    if (shape?.type === "Point") {
      const found = areas.at(...(shape.coordinates as [number, number]));
      if (found.length > 0) visit(row, found, 1);
    } else if (shape) {
      const { shares, outside } = areas.sharesOf(shape);
      const most = shares[0]?.[1];
      if (most === undefined || outside > 0.5) continue;
      // Only areas that overlap can each hold more than half.
      const found = shares.filter(([, share], at) => at === 0 || share > 0.5).map(([area]) => area);
      if (most < 1 - outside - SLIVER) crossing++;
      visit(row, found, most);
    }
  }
  const rows = counted(crossing, "row");
  return crossing > 0 ? fact("rows-cross", { other: other.id, rows, count: crossing }) : undefined;
}

export function joinByPlace(table: Table, other: Other, by: "within" | "nearest", prefix: string) {
  const [ours, theirs] = [new Uint32Array(table.length), new Uint32Array(table.length)];
  const measures = new Float64Array(table.length);
  const places = placesOf(table);
  let [matched, overlaps] = [0, 0];
  function match(row: number, found: number, measure: number): void {
    [ours[matched], theirs[matched], measures[matched]] = [row, found, measure];
    matched++;
  }
  let warning: ReturnType<typeof forEachInside>;
  if (by === "within") {
    warning = forEachInside(table, other, (row, [found = 0, second], share) => {
      if (second !== undefined) overlaps++;
      match(row, found, share);
    });
  } else {
    const nearestTo = nearestFinder(other.table);
    if (!nearestTo) throw new Error(`No row of "${other.id}" has a location.`);
    for (let row = 0; row < table.length; row++) {
      const shape = geometryAt(places, row);
      if (shape) match(row, ...nearestTo(shape));
    }
  }
  const [left, right] = [ours.subarray(0, matched), theirs.subarray(0, matched)];
  let joined: Table = paired(table, other, left, right, prefix);
  const measure = by === "nearest" ? "distance_km" : places.kind !== "points" && "share_within";
  if (measure) joined = withNumbers(joined, prefix + measure, measures.slice(0, matched));
  const outside = table.length - matched;
  const where = places.kind === "points" ? "in no area" : "mostly in no area";
  const doubts = [
    outside > 0 && `left out ${counted(outside, "row")} ${where}, or with no location`,
    overlaps > 0 && `took the first of several areas for ${counted(overlaps, "row")}`,
  ].filter(Boolean);
  const counts = { other: other.id, outside, overlaps, doubts: doubts.join(", and ") };
  const problem = doubts[0] ? fact("place-join-doubts", counts) : undefined;
  const outcome: Outcome = { matched, unmatched: [], ambiguous: [], assumed: [] };
  return { table: joined, outcome, problem, warning };
}

/** `areas` with a `count` for each, and a `value` if `values` are given. A point counts in each area that holds it. */
export function countIn(
  points: Table,
  areas: Other,
  values: Float64Array | undefined,
  op: keyof typeof OPERATIONS,
) {
  const counts = new Float64Array(areas.table.length);
  const gathered = Array.from(counts, (): number[] => []);
  let inside = 0;
  const warning = forEachInside(points, areas, (row, found) => {
    const value = values?.[row] ?? NaN;
    inside++;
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
    warning,
  };
}
