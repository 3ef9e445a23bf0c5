/** Which rows of a table are alike, as a number for each row. */

import { footprintsOf } from "../geometry/footprints.ts";
import { type Column, lengthOf, shownAt } from "./column.ts";
import { identityAt } from "./shape-list.ts";
import { cached, geometryAt, isLocated, type Places, pointsIn, takePlaces } from "./table.ts";

export interface Groups {
  /** For each row its group. They are numbered in the order in which they first appear. */
  ids: Uint32Array;
  /** For each group its first row. */
  firsts: number[];
}

export function groupsBy(length: number, keyAt: (row: number) => unknown): Groups {
  const [known, ids, firsts] = [
    new Map<unknown, number>(),
    new Uint32Array(length),
    [] as number[],
  ];
  for (let row = 0; row < length; row++) {
    const key = keyAt(row);
    let id = known.get(key);
    if (id === undefined) {
      id = firsts.push(row) - 1;
      known.set(key, id);
    }
    ids[row] = id;
  }
  return { ids, firsts };
}

export const groupsOf = cached((column: Column) =>
  groupsBy(lengthOf(column), (row) => shownAt(column, row)),
);

const pairsWith = cached((a: Groups) =>
  cached((b: Groups): Groups => {
    const [{ length }, width] = [a.ids, b.firsts.length];
    if (a.firsts.length === length || width === 1) return a;
    if (width === length) return b;
    const keyAt = (row: number): number => (a.ids[row] ?? 0) * width + (b.ids[row] ?? 0);
    if (a.firsts.length * width > length * 4) return groupsBy(length, keyAt);
    // An array is several times quicker than a Map, where it is not much larger than the table.
    const [known, ids, firsts] = [
      new Uint32Array(a.firsts.length * width),
      new Uint32Array(length),
      [] as number[],
    ];
    for (let row = 0; row < length; row++) {
      const key = keyAt(row);
      known[key] ||= firsts.push(row);
      ids[row] = (known[key] ?? 0) - 1;
    }
    return { ids, firsts };
  }),
);

/** The rows that are alike in all of these ways. */
export const combined = (first: Groups, ...others: Groups[]): Groups =>
  others.reduce((a, b) => pairsWith(a)(b), first);

/** The rows that are alike in all of these columns, of which there is at least one. */
export const groupsOfAll = (columns: Column[]): Groups =>
  combined(...(columns.map(groupsOf) as [Groups]));

export const sizesOf = ({ ids, firsts }: Groups): Uint32Array => {
  const sizes = new Uint32Array(firsts.length);
  for (const id of ids) sizes[id] = (sizes[id] ?? 0) + 1;
  return sizes;
};

export function rowsOfGroups({ ids, firsts }: Groups): number[][] {
  const rows = firsts.map((): number[] => []);
  ids.forEach((id, row) => {
    rows[id]?.push(row);
  });
  return rows;
}

function sameShapes(places: Places & { kind: "shapes" }): Groups {
  const { length } = places.shapes;

  const shared = groupsBy(length, (row) => identityAt(places.shapes, row) ?? -row - 1);
  const distinct =
    shared.firsts.length < length ? takePlaces(places, Uint32Array.from(shared.firsts)) : places;
  const { left, top, right, bottom } = footprintsOf(distinct ?? places);
  // Only shapes with the same box are worth comparing in full.
  const boxes = shared.firsts.map((_, at) =>
    [left, top, right, bottom].reduce((sum, edge) => sum * 7 + (edge[at] ?? 0), 0),
  );
  const rivals = groupsBy(boxes.length, (at) => boxes[at]);
  const sizes = sizesOf(rivals);
  const keys = shared.firsts.map((row, at) => {
    const shape = (sizes[rivals.ids[at] ?? 0] ?? 0) > 1 && geometryAt(places, row);
    return shape ? JSON.stringify(shape) : row;
  });
  return groupsBy(length, (row) => keys[shared.ids[row] ?? 0]);
}

/** The rows that are drawn on top of each other, to about a metre. One without a location is alone. */
export const groupsByPlace = cached((places: Places): Groups => {
  if (places.kind === "shapes") return sameShapes(places);
  const ends = pointsIn(places).map(({ lon, lat }) =>
    groupsBy(lon.length, (row) =>
      isLocated(places, row)
        ? Math.round((lon[row] ?? 0) * 1e5) * 2e7 + Math.round((lat[row] ?? 0) * 1e5)
        : row + 0.5,
    ),
  );
  return combined(...(ends as [Groups]));
});
