/** From some marks of a drawing to the rows of the person's own table that they stand for. No I/O. */

import { booleanPointInPolygon } from "@turf/boolean-point-in-polygon";
import type { Geometry, MultiPolygon, Polygon } from "geojson";
import type { Datasets } from "tabwire/datasets";

export type Rows = ReturnType<Datasets["files"]["rows"]>;

const numbersOf = ({ length }: Rows): number[] => Array.from({ length }, (_, row) => row);
const isArea = (shape: Geometry): shape is Polygon | MultiPolygon => /Polygon/.test(shape.type);

/** Gives, for a row of either table, a text that is equal where the cells of these columns are. */
function keysBy(tables: [Rows, Rows], names: unknown[], withShape: boolean) {
  const named = ({ columns }: Rows, name: unknown) => columns.find((it) => it.name === name);
  const shared = names.filter((name) => tables.every((table) => named(table, name)));
  return tables.map((table) => {
    const columns = shared.map((name) => named(table, name)?.cells);
    return (row: number): string =>
      JSON.stringify([columns.map((it) => it?.at(row)), withShape && table.geometries?.at(row)]);
  }) as [(row: number) => string, (row: number) => string];
}

function alike(from: Rows, rows: number[], to: Rows, names: unknown[], withShape: boolean) {
  const [fromKey, toKey] = keysBy([from, to], names, withShape);
  const wanted = new Set(rows.map(fromKey));
  return numbersOf(to).filter((row) => wanted.has(toKey(row)));
}

/** With its box, outside which a point is passed over at once. */
function boxed(area: Polygon | MultiPolygon): Polygon | MultiPolygon {
  const bbox: [number, number, number, number] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [at, degrees] of (area.coordinates.flat(3) as number[]).entries()) {
    bbox[at % 2] = Math.min(bbox[at % 2] as number, degrees);
    bbox[2 + (at % 2)] = Math.max(bbox[2 + (at % 2)] as number, degrees);
  }
  return { ...area, bbox };
}

/** A cell or an area stands for the points in it, and a symbol for the area that it is in. */
function overlapping(marks: Rows, picked: number[], located: Rows, names: unknown[]): number[] {
  const [markKey, rowKey] = keysBy([marks, located], names, false);
  const shapes = picked.flatMap((row) => {
    const shape = marks.geometries?.at(row);
    return shape ? { shape: isArea(shape) ? boxed(shape) : shape, key: markKey(row) } : [];
  });
  return numbersOf(located).filter((row) => {
    const own = located.geometries?.at(row);
    return shapes.some(({ shape, key }) => {
      const [point, area] = own?.type === "Point" ? [own, shape] : [shape, own];
      const isInside =
        point.type === "Point" && area && isArea(area) && booleanPointInPolygon(point, area);
      return isInside && key === rowKey(row);
    });
  });
}

/**
 * `marks` are made of the `located` rows, and those of the `own`. Two that are one table must be one
 * object. `apart` names the columns that tell marks at one place apart.
 */
export function rowsBehind(
  { marks, located, own }: Record<"marks" | "located" | "own", Rows>,
  picked: number[],
  apart: unknown[],
): number[] {
  let rows = picked;
  if (marks !== located) {
    rows = alike(marks, picked, located, apart, true);
    if (rows.length === 0) rows = overlapping(marks, picked, located, apart);
  }
  if (located === own) return rows;
  // Rows that are alike in every cell were joined and filtered alike.
  const names = own.columns.map(({ name }) => name);
  const first = rows[0] ?? 0;
  const hasOwnShapes = own.geometries && alike(located, [first], own, names, true).length > 0;
  return alike(located, rows, own, names, Boolean(hasOwnShapes));
}
