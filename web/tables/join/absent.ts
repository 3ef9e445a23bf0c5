/** The areas that a joined table has no row for. */

import { mode } from "simple-statistics";
import { cellAt } from "../columns/column.ts";
import { kindOf } from "../columns/geometry.ts";
import { groupsByPlace } from "../columns/groups.ts";
import { rowsWhere, type Table, takeRows } from "../columns/table.ts";
import { type Dataset, derived, lineageOfOther, tableOf } from "../dataset.ts";
import type { Workspace } from "../workspace.ts";
import { type Atlas, groupIn } from "./atlas.ts";
import type { Other } from "./sides.ts";

/** The last run of a joined table's columns that are named like those of the other side. */
function columnsFrom({ columns }: Table, other: Table): Table["columns"] | undefined {
  const start = columns.findLastIndex((_, from) =>
    other.columns.every(({ name }, at) => columns[from + at]?.name.includes(name)),
  );
  return start < 0 ? undefined : columns.slice(start, start + other.columns.length);
}

/** Those of the same level, in the same countries or states, and of the same age as the ones that are there. */
function besides(atlas: Atlas, other: Other, present: number[]): (row: number) => boolean {
  const { entries } = atlas;
  const groupOf = (row: number): string => groupIn(atlas, row);
  // A region of one part is there at both levels.
  const level = mode(present.map((row) => entries[row]?.level ?? 0));
  const groups = new Set(
    present.filter((row) => (entries[row]?.level ?? 0) === level).map(groupOf),
  );
  const isOld = present.some((row) => entries[row]?.replaced);
  return (row) => {
    const { replaced, added, parts, cells } = entries[row] ?? {};
    const isTerritory = parts || (other === "us-states" && Number(cells?.[2]) > 56);
    return groups.has(groupOf(row)) && !isTerritory && !(isOld ? added : replaced);
  };
}

async function absentRows({ atlases }: Workspace, ours: Table, other: Other): Promise<Table> {
  const none = { length: 0, columns: [], places: null };
  if (other === "postcodes" || !ours.places || kindOf(ours.places) !== "Polygon") return none;
  const atlas = typeof other === "string" ? await atlases.load(other) : undefined;
  const theirs: Table = atlas?.table ?? Object(other).table;
  const taken = columnsFrom(ours, theirs);
  if (!taken) return none;
  const keyAt = (columns: Table["columns"], row: number) =>
    JSON.stringify(columns.map((it) => cellAt(it, row)));
  const keys = new Set(groupsByPlace(ours.places).firsts.map((row) => keyAt(taken, row)));
  const present = new Set(rowsWhere(theirs.length, (row) => keys.has(keyAt(theirs.columns, row))));
  if (present.size === 0) return none;
  const isBeside = atlas && besides(atlas, other, [...present]);
  const rows = rowsWhere(theirs.length, (row) => !present.has(row) && (isBeside?.(row) ?? true));
  return takeRows(theirs, rows);
}

/** `ds` is a join to `other`, or some rows of one. */
export async function absentFrom(
  workspace: Workspace,
  ds: Dataset,
  other: Other,
): Promise<Dataset> {
  const rows = await absentRows(workspace, tableOf(ds), other);
  return derived(workspace, ds, rows, { how: "absent", other: lineageOfOther(other) });
}
