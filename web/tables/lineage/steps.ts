/** The tables that a drawing makes for itself. Each is a step of a `Lineage`, so it follows corrections. */

import { countBy, maxBy } from "es-toolkit";
import type { Geometry } from "geojson";
import polylabel from "polylabel";
import { type Cell, type Column, cellAt, packTexts, takeCells } from "../columns/column.ts";
import { pathsOf, placesFrom, polygonsOf, wrapLongitude } from "../columns/geometry.ts";
import { identityAt } from "../columns/shape-list.ts";
import {
  columnOf,
  geometryAt,
  isLocated,
  numbersOf,
  pointsIn,
  rowsWhere,
  type Table,
  tableOfGroups,
  takePlaces,
  takeRows,
  withNumbers,
} from "../columns/table.ts";
import { type Dataset, derived, tableOf } from "../dataset.ts";
import { OPERATIONS } from "../geometry/bin.ts";
import { boundsOfPath, unwrapped } from "../geometry/bounds.ts";
import { addTo } from "../join/atlas.ts";
import type { Workspace } from "../workspace.ts";
import type { Step, Where } from "./lineage.ts";

export const ROOM = "_room";
export const DAY = "_day";

function testFor(column: Column, wanted: Where[string]): (cell: Cell) => boolean {
  const typed = (value: unknown): unknown => {
    if (column.type === "text" || column.type === "boolean") return String(value);
    const number =
      column.type === "date" && typeof value === "string" ? Date.parse(value) : Number(value);
    if (Number.isNaN(number))
      throw new Error(
        `filter: ${JSON.stringify(value)} is no ${column.type}, as "${column.name}" needs.`,
      );
    return number;
  };
  if (typeof wanted !== "object" || wanted === null || Array.isArray(wanted)) {
    const values = new Set([wanted].flat().map(typed));
    return (cell) => cell !== null && values.has(typed(cell));
  }
  if (column.type === "text" || Object.keys(wanted).some((key) => key !== "min" && key !== "max"))
    throw new Error(
      `filter: "${column.name}" takes a value, an array of them, or for numbers and dates {min, max}.`,
    );
  const [min, max] = [wanted.min ?? -Infinity, wanted.max ?? Infinity].map(typed) as [
    number,
    number,
  ];
  return (cell) => cell !== null && Number(cell) >= min && Number(cell) <= max;
}

function filtered(table: Table, where: Where): Table {
  const tests = Object.entries(where).map(([name, wanted]) => {
    const column = columnOf(table, name);
    const test = testFor(column, wanted);
    return (row: number) => test(cellAt(column, row));
  });
  return takeRows(
    table,
    rowsWhere(table.length, (row) => tests.every((test) => test(row))),
  );
}

/** The rows of each place. A join gives those that share one the very same shape. */
export function groupsOf({ places, length }: Table): number[][] {
  const groups = new Map<string, number[]>();
  const shapes = new Map<unknown, number>();
  for (let row = 0; places && row < length; row++) {
    if (!isLocated(places, row)) continue;
    if (places.kind === "shapes") {
      const shape = identityAt(places.shapes, row);
      if (!shapes.has(shape)) shapes.set(shape, row);
      addTo(groups, String(shapes.get(shape)), row);
    } else {
      const ends = pointsIn(places).map(({ lon, lat }) => `${lon[row]} ${lat[row]}`);
      addTo(groups, ends.join(), row);
    }
  }
  return [...groups.values()];
}

/** One row for each place, with its `count`: `op` of the named numbers, and the commonest of the named texts. */
function gathered(table: Table, names: string[], op: keyof typeof OPERATIONS): Table {
  const groups = groupsOf(table);
  const firsts = Uint32Array.from(groups, ([row = 0]) => row);
  const columns = table.columns.flatMap((column): Column[] => {
    if (!names.includes(column.name)) {
      const isShared = groups.every((rows) =>
        rows.every((row) => cellAt(column, row) === cellAt(column, rows[0] ?? 0)),
      );
      return isShared ? [takeCells(column, firsts)] : [];
    }
    if (column.type === "number") {
      const known = groups.map((rows) =>
        rows.map((row) => column.values[row] ?? NaN).filter((it) => !Number.isNaN(it)),
      );
      const values = Float64Array.from(known, (own) =>
        own.length > 0 ? OPERATIONS[op](own) : NaN,
      );
      return [{ ...column, values }];
    }
    const commonest = (rows: number[]): number => {
      const counts = countBy(rows, (row) => `=${cellAt(column, row)}`);
      return maxBy(rows, (row) => counts[`=${cellAt(column, row)}`] ?? 0) ?? 0;
    };
    return [takeCells(column, Uint32Array.from(groups, commonest))];
  });
  return tableOfGroups(groups, columns, takePlaces(table.places, firsts));
}

/** The point furthest inside the largest part, and how many degrees it is from the edge. */
function centerOf(shape: Geometry): [lon: number, lat: number, room: number] {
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

function stepped(table: Table, step: Step): Table {
  if (step.step === "where") return filtered(table, step.where);
  if (step.step === "days") return withDays(table, step.column);
  return step.step === "gather" ? gathered(table, step.columns, step.op) : centers(table);
}

export function afterStep(workspace: Workspace, ds: Dataset, step: Step): Dataset {
  return derived(workspace, ds, stepped(tableOf(ds), step), { how: "draw", step });
}
