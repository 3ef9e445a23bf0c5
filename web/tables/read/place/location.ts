/** Works out where a table's rows are. */

import { wktToGeoJSON } from "betterknown";
import type { Geometry } from "geojson";
import type { Message } from "../../../library/runtime/facts.ts";
import { factError } from "../../codes.ts";
import { type Column, type TextColumn, textAt } from "../../columns/column.ts";
import { asGeometry, onEarth, placesFrom, pointsFrom } from "../../columns/geometry.ts";
import {
  columnOf,
  countLocated,
  type Places,
  type Points,
  rowsWhere,
} from "../../columns/table.ts";
import { counted, quoted } from "../../wording.ts";
import { note } from "../notes.ts";
import type { ColumnPair, Location } from "../options.ts";
import { parsePair } from "../values/degrees.ts";
import { scanDegrees } from "../values/scan.ts";
import { type NamedPair, originAndDestination, pairsIn } from "./coordinate-names.ts";

type Columns = readonly Column[];

const GEOMETRY = /^\s*(SRID=\d+;|(MULTI)?(POINT|LINESTRING|POLYGON)\b|GEOMETRYCOLLECTION|\{)/i;
const PLACE_NAME = /coord|koord|lat|loc|pos|geo|gps|point|коорд|坐标|座標|经纬|位置|좌표/i;

function degreesOf(columns: Columns, name: string): Float64Array {
  const column = columnOf({ columns }, name);
  return column.type === "text" ? scanDegrees(column, true).values : column.values;
}

/** Several rows at 0, 0, far from all others, stand for "unknown". */
function withoutUnknown(x: Float64Array, y: Float64Array): Float64Array {
  const offAt = (row: number): number => Math.abs(x[row] ?? NaN) + Math.abs(y[row] ?? NaN);
  const near = rowsWhere(x.length, (row) => offAt(row) < 3);
  const isUnknown =
    near.length > 1 && near.length < x.length && near.every((row) => offAt(row) === 0);
  return isUnknown ? x.map((value, row) => (offAt(row) === 0 ? NaN : value)) : x;
}

type Convert = (x: number, y: number) => [number, number];

function pointsOf(columns: Columns, pair: ColumnPair, convert?: Convert): Points {
  const y = degreesOf(columns, pair.lat);
  const x = withoutUnknown(degreesOf(columns, pair.lon), y);
  if (!convert) return pointsFrom(x, y);
  const [lon, lat] = [x.slice(), y.slice()];
  for (let row = 0; row < lon.length; row++)
    [lon[row], lat[row]] = convert(x[row] ?? NaN, y[row] ?? NaN);
  return pointsFrom(lon, lat);
}

export function parseGeometry(cell: string): Geometry | null {
  if (!GEOMETRY.test(cell)) return null;
  try {
    const text = cell.trim();
    return asGeometry(
      text[0] === "{" ? JSON.parse(text) : wktToGeoJSON(text.replace(/^SRID=\d+;/i, "")),
    );
  } catch {
    return null;
  }
}

/** The places that a location names. `convert` brings two columns of another system to degrees. */
export function placesAt(columns: Columns, location: Location, convert?: Convert): Places | null {
  const at = (pair: ColumnPair) => pointsOf(columns, pair, convert);
  if (location.kind === "point") return at(location);
  if (location.kind === "flow")
    return { kind: "flows", from: at(location.from), to: at(location.to) };
  if (location.kind !== "cell") return null;
  const column = columnOf({ columns }, location.column);
  if (column.type !== "text") throw factError("no-geometry", { column: quoted(column.name) });
  return placesFrom(
    Array.from(column.ends, (_, row): Geometry | null => {
      const cell = textAt(column, row);
      const pair = GEOMETRY.test(cell) ? undefined : parsePair(cell);
      if (!pair) return parseGeometry(cell);
      const { first, second, order = location.order } = pair;
      return {
        type: "Point",
        coordinates: order === "lon-lat" ? [first, second] : [second, first],
      };
    }),
  );
}

export const namesOf = ({ lon, lat }: ColumnPair) => ({ lon: quoted(lon), lat: quoted(lat) });

/** Checks a named pair against the range of its values. */
function confirm(columns: Columns, pair: NamedPair, notes: Message[]): NamedPair[] {
  const [lon, lat] = [degreesOf(columns, pair.lon), degreesOf(columns, pair.lat)];
  let [present, straight, swapped, large, zeros] = [0, 0, 0, 0, 0];
  for (let row = 0; row < lon.length; row++) {
    const x = lon[row] ?? NaN;
    const y = lat[row] ?? NaN;
    if (Number.isNaN(x + y)) continue;
    present++;
    if (x === 0 && y === 0) zeros++;
    if (onEarth(x, y) && !(pair.plane && Math.abs(x) > 180)) straight++;
    if (onEarth(y, x) && Math.abs(y) <= 180) swapped++;
    if (Math.abs(x) > 1000 || Math.abs(y) > 1000) large++;
  }
  const names = namesOf(pair);
  if (present === 0) return [];
  if (swapped === present && straight < present * 0.7) {
    notes.push(note("columns-swapped", names));
    return [{ ...pair, lon: pair.lat, lat: pair.lon }];
  }
  // Zeros stand in for missing coordinates of any kind, so they do not show these to be degrees.
  if (straight - zeros >= (present - zeros) * (pair.plane ? 0.9 : 0.1)) return [pair];
  notes.push(note(large > present / 2 ? "columns-projected" : "columns-out-of-range", names));
  return [];
}

export const bare = ({ lon, lat }: ColumnPair): ColumnPair => ({ lon, lat });

function byNames(columns: Columns, named: NamedPair[], notes: Message[]): Location | undefined {
  const remarks = new Map<NamedPair | undefined, Message[]>();
  const pairs = named.flatMap((pair) => {
    const said: Message[] = [];
    const confirmed = confirm(columns, pair, said);
    remarks.set(confirmed[0] ?? pair, said);
    return confirmed;
  });
  const [first, second] = pairs;
  notes.push(...(remarks.get(first ?? named[0]) ?? []));
  if (!first) return undefined;
  const [from, to] = originAndDestination(pairs) ?? [];
  if (from && to) {
    notes.push(...(remarks.get(first === from ? to : from) ?? []));
    return { kind: "flow", from: bare(from), to: bare(to) };
  }
  if (first.plane || (second && !second.plane)) {
    notes.push(note("columns-taken", namesOf(first)));
  }
  return { kind: "point", ...bare(first) };
}

/** Up to 500 cells from all over the column. */
export function sampleOf(column: TextColumn): string[] {
  const cells: string[] = [];
  const step = Math.ceil(column.ends.length / 500);
  for (let row = 0; row < column.ends.length; row++) {
    const cell = textAt(column, row);
    if (!cell) continue;
    cells.push(cell);
    row += step - 1;
  }
  return cells;
}

function byGeometryCell(column: TextColumn): Location | undefined {
  const sample = sampleOf(column).slice(0, 20);
  const found = sample.filter(parseGeometry).length;
  return found > 0 && found >= sample.length / 2
    ? { kind: "cell", column: column.name }
    : undefined;
}

function byPairCell(column: TextColumn, notes: Message[]): Location | undefined {
  const { name } = column;
  const sample = sampleOf(column);
  // Without a telling name, "3, 4" is more likely a list than a place.
  const telling = PLACE_NAME.test(name) ? /\d/ : /[.,]\d{3}.*[.,]\d{3}|°/s;
  const pairs = sample.flatMap((cell) => (telling.test(cell) && parsePair(cell)) || []);
  if (pairs.length === 0 || pairs.length < sample.length / 2) return undefined;
  const latFirst = pairs.filter(({ first, second }) => onEarth(second, first)).length;
  const lonFirst = pairs.filter(({ first, second }) => onEarth(first, second)).length;
  if (Math.max(latFirst, lonFirst) < pairs.length / 2) return undefined;
  let order: "lat-lon" | "lon-lat" = lonFirst > latFirst ? "lon-lat" : "lat-lon";
  if (latFirst === lonFirst && !pairs[0]?.order) {
    if (/(lon|lng).*lat|x.?y|经纬/i.test(name)) order = "lon-lat";
    else if (!/lat.*(lon|lng)/i.test(name)) {
      if (sample[0]?.startsWith("[")) order = "lon-lat";
      notes.push(
        note(order === "lat-lon" ? "latitude-first" : "longitude-first", { column: quoted(name) }),
      );
    }
  }
  return { kind: "cell", column: name, order };
}

/** The only two columns of precise numbers, side by side and within range, with names such as "column_2". */
function byRange(columns: Columns, notes: Message[]): Location | undefined {
  const precise = columns.flatMap((column, at) => {
    if (column.type !== "number" || column.unit) return [];
    const sample = column.values.subarray(0, 2000).filter((value) => !Number.isNaN(value));
    const fine = sample.filter((value) => Number(value.toFixed(3)) !== value).length;
    const most = column.values.reduce((max, value) => Math.max(max, Math.abs(value) || 0), 0);
    return fine > sample.length / 2 && most > 1 && most <= 180 ? [{ ...column, at, most }] : [];
  });
  const [a, b] = precise;
  if (!a || !b || precise.length > 2 || b.at !== a.at + 1) return undefined;
  const [lat, lon] = a.most > 90 ? [b, a] : [a, b];
  // A column with a name of its own says that it is something else.
  const [stem, other] = [a, b].map(({ name }) => /^(?:\p{L}|(\p{L}+)[ _]?\d{1,3})$/u.exec(name));
  if (lat.most > 90 || !stem || !other || stem[1] !== other[1]) return undefined;
  const pair = { lon: lon.name, lat: lat.name };
  notes.push(note("columns-by-range", namesOf(pair)));
  return { kind: "point", ...pair };
}

/** With `namesOnly`, it does not guess from the range of numbers alone. */
export function guessLocation(
  columns: Columns,
  pairs: NamedPair[],
  notes: Message[],
  namesOnly = false,
): Location {
  const texts = columns.filter((column) => column.type === "text");
  const firstOf = (guess: (column: TextColumn) => Location | undefined) =>
    texts.reduce<Location | undefined>((found, column) => found ?? guess(column), undefined);
  return (
    firstOf(byGeometryCell) ??
    byNames(columns, pairs, notes) ??
    firstOf((column) => byPairCell(column, notes)) ??
    (namesOnly ? undefined : byRange(columns, notes)) ?? { kind: "none" }
  );
}

export const unlocated = (count: number) =>
  note("some-unlocated", { count, rows: counted(count, "row") });

/** The places of rows that came from code or a query, with these `geometries` or in their columns. */
export function locate(
  columns: Columns,
  length: number,
  notes: Message[],
  geometries?: (Geometry | null)[],
) {
  const location = geometries ? undefined : guessLocation(columns, pairsIn(columns), notes, true);
  const places = location ? placesAt(columns, location) : placesFrom(geometries ?? []);
  const located = countLocated({ columns, length, places });
  if (places && located === 0) {
    const parsed = geometries ? geometries.some(Boolean) : location?.kind === "cell";
    notes.push(note(parsed ? "shapes-projected" : "no-usable-location"));
  } else if (places && located < length) {
    notes.push(unlocated(length - located));
  }
  return located > 0 ? places : null;
}
