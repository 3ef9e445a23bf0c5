/** The tables that a drawing makes for itself. Each is a step of a `Lineage`, so it follows corrections. */

import { maxBy, partition } from "es-toolkit";
import type { Geometry } from "geojson";
import polylabel from "polylabel";
import {
  boundAt,
  type Column,
  cellAt,
  liesWithin,
  type NumericColumn,
  packTexts,
  takeCells,
  withBounds,
} from "../columns/column.ts";
import { pathsOf, placesFrom, polygonsOf, wrapLongitude } from "../columns/geometry.ts";
import { columnFrom } from "../columns/objects.ts";
import {
  columnOf,
  geometryAt,
  numbersOf,
  rowsWhere,
  type Table,
  takeRows,
  withNumbers,
} from "../columns/table.ts";
import { type Dataset, derived, tableOf } from "../dataset.ts";
import { boundsOfPath, unwrapped } from "../geometry/bounds.ts";
import { parseTime } from "../read/values/dates.ts";
import { guessType } from "../read/values/guess.ts";
import type { Workspace } from "../workspace.ts";
import { bordersIn } from "./borders.ts";
import { gathered } from "./gather.ts";
import type { Step, Where } from "./lineage.ts";

export const ROOM = "_room";
export const DAY = "_day";
export const MOMENT = "_period";

/** Not Z, which is how a `Date` spells the time on a column's own clock. */
const OFFSET = /:\d\d(\.\d+)? ?[-+]\d\d(:?\d\d)?$/;

/** `Date.parse` would read a time with no offset in the viewer's zone. */
function timeIn(text: string): number {
  const time = parseTime(text, "month-first");
  return time ? time.clock - time.offset : Date.parse(text);
}

function testFor(column: Column, wanted: Where[string]): (row: number) => boolean {
  const typed = (value: unknown): unknown => {
    if (value === null) return null;
    if (column.type === "text" || column.type === "boolean") return String(value);
    const number =
      column.type === "date" && typeof value === "string" ? timeIn(value) : Number(value);
    if (Number.isNaN(number))
      throw new Error(
        `filter: ${JSON.stringify(value)} is no ${column.type}, as "${column.name}" needs.`,
      );
    return number;
  };
  const offsets = column.type === "date" ? column.offsets : undefined;
  const isMoment = (value: unknown) => offsets !== undefined && OFFSET.test(String(value));
  /** A time with an offset is one moment, whatever the row's clock read then. */
  const cellOf = (row: number, asMoment: boolean) => {
    const cell = cellAt(column, row);
    return asMoment && cell !== null ? Number(cell) - (offsets?.[row] || 0) : typed(cell);
  };
  if (typeof wanted !== "object" || wanted === null || Array.isArray(wanted)) {
    const [given, others] = partition([wanted].flat(), isMoment);
    const [moments, values] = [new Set(given.map(typed)), new Set(others.map(typed))];
    return (row) =>
      values.has(cellOf(row, false)) || (moments.size > 0 && moments.has(cellOf(row, true)));
  }
  if (column.type === "text" || Object.keys(wanted).some((key) => key !== "min" && key !== "max"))
    throw new Error(
      `filter: "${column.name}" takes a value, an array of them, or for numbers and dates {min, max}.`,
    );
  const ends = [wanted.min ?? -Infinity, wanted.max ?? Infinity];
  const [min, max] = ends.map(typed) as [number, number];
  const [fromMoment = false, toMoment = false] = ends.map(isMoment);
  return (row) => {
    const bound = boundAt(column, row);
    if (bound) return liesWithin(bound, min, max, true);
    return (
      Number(cellOf(row, fromMoment) ?? NaN) >= min && Number(cellOf(row, toMoment) ?? NaN) <= max
    );
  };
}

export function rowsPassing(table: Table, where: Where): Uint32Array {
  const tests = Object.entries(where).map(([name, it]) => testFor(columnOf(table, name), it));
  return rowsWhere(table.length, (row) => tests.every((test) => test(row)));
}

/** A row for each cell of some columns, such as those of years. */
function unpivoted(table: Table, { cells, key, value }: Step & { step: "unpivot" }): Table {
  const [names, { length }] = [Object.keys(cells), table];
  const rows = Uint32Array.from({ length: length * names.length }, (_, at) => at % length);
  const from = rows.map((_, at) => Math.floor(at / length));
  const columns = table.columns.filter(({ name }) => !names.includes(name) && name !== value);
  const sources = names.map((name) => columnOf(table, name) as NumericColumn);
  const sourceAt = (at: number) => sources[from[at] ?? 0] as NumericColumn;
  const values = Float64Array.from(rows, (row, at) => sourceAt(at).values[row] ?? NaN);
  const long = takeRows({ ...table, columns }, rows);
  const added = [
    takeCells(columnFrom(key, Object.values(cells)), from),
    withBounds({ name: value, type: "number", values }, (at) => boundAt(sourceAt(at), at % length)),
  ];
  return { ...long, columns: [...long.columns, ...added] };
}

/** With these columns of text as numbers or dates, where the rows that are left allow one reading. */
function retyped(table: Table, names: string[]): Table {
  const columns = table.columns.map((column) => {
    const { name, type } = column;
    if (type !== "text" || !names.includes(name)) return column;
    const [{ column: typed }, rival] = guessType(column, {
      name,
      options: {},
      isCoordinate: false,
      exact: false,
    }).attempts;
    return rival || typed.type === "text" ? column : typed;
  });
  return { ...table, columns };
}

/** The point furthest inside the largest part, and how many degrees it is from the edge. */
export function centerOf(shape: Geometry): [lon: number, lat: number, room: number] {
  const boxed = polygonsOf(shape).map((rings) => {
    const [west, south, east, north] = boundsOfPath(rings[0] ?? []);
    const squeeze = Math.max(0.05, Math.cos(((south + north) / 2) * (Math.PI / 180)));
    return { rings, squeeze, size: (east - west) * squeeze * (north - south) };
  });
  const largest = maxBy(boxed, ({ size }) => size);
  if (!largest?.size) {
    const path = maxBy(pathsOf(shape), ({ length }) => length) ?? [];
    const [lon = NaN, lat = NaN] = path[path.length >> 1] ?? [];
    return [lon, lat, 0];
  }
  const { rings, squeeze, size } = largest;
  const flat = rings.map((ring) =>
    unwrapped(ring).map(([lon = 0, lat = 0]): [number, number] => [lon * squeeze, lat]),
  );
  const pole = polylabel(flat, Math.sqrt(size) / 30);
  return [wrapLongitude((pole[0] ?? NaN) / squeeze), pole[1] ?? NaN, pole.distance];
}

function centers(table: Table): Table {
  const found = Array.from({ length: table.length }, (_, row) => {
    const shape = geometryAt(table.places, row);
    return shape && centerOf(shape);
  });
  const rooms = Float64Array.from(found, (it) => it?.[2] ?? NaN);
  const points = found.map(
    (it): Geometry | null => it && { type: "Point", coordinates: it.slice(0, 2) },
  );
  const columns = table.columns.filter(({ name }) => name !== ROOM);
  return withNumbers({ ...table, columns, places: placesFrom(points) }, ROOM, rooms);
}

/** With a column of dates as text too, since a label would show their milliseconds. */
function withDays(table: Table, name: string): Table {
  const times = numbersOf(table, name);
  const dayAt = (row: number) => new Date(times[row] ?? NaN).toJSON()?.slice(0, 10) ?? "";
  const days = { name: DAY, type: "text", ...packTexts(table.length, dayAt) } as const;
  return { ...table, columns: [...table.columns, days] };
}

/** With the number of each row's period, since a slider cannot move through text. */
function withMoments(table: Table, { column, order }: Step & { step: "moments" }): Table {
  const [cells, numbers] = [columnOf(table, column), new Map(order.map((it, at) => [it, at]))];
  const numberAt = (row: number) => numbers.get(String(cellAt(cells, row))) ?? NaN;
  const columns = table.columns.filter(({ name }) => name !== MOMENT);
  const values = Float64Array.from({ length: table.length }, (_, row) => numberAt(row));
  return withNumbers({ ...table, columns }, MOMENT, values);
}

function stepped(table: Table, step: Step): Table {
  if (step.step === "where") return takeRows(table, rowsPassing(table, step.where));
  if (step.step === "retype") return retyped(table, step.columns);
  if (step.step === "days") return withDays(table, step.column);
  if (step.step === "borders") return bordersIn(table, step.column);
  if (step.step === "moments") return withMoments(table, step);
  if (step.step === "unpivot") return unpivoted(table, step);
  return step.step === "gather" ? gathered(table, step) : centers(table);
}

export function afterStep(workspace: Workspace, ds: Dataset, step: Step): Dataset {
  return derived(workspace, ds, stepped(tableOf(ds), step), { how: "draw", step });
}
