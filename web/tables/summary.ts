/** Datasets in words. All of it reaches the model unasked, so none of it quotes a cell. */

import { equal } from "../library/runtime/compare.ts";
import { messageOf } from "../library/runtime/errors.ts";
import type { Fact } from "../library/runtime/facts.ts";
import type { Entry, Snapshot } from "./catalog.ts";
import { fact } from "./codes.ts";
import type { Column } from "./columns/column.ts";
import { kindOf } from "./columns/geometry.ts";
import { countBounds, rangeOf } from "./columns/stats.ts";
import { cached } from "./columns/table.ts";
import { boundsOf } from "./geometry/bounds.ts";
import { counted, listed, quoted } from "./wording.ts";

const FIRST_COLUMNS = 26;
const LAST_COLUMNS = 4;
const MOST_NOTES = 6;
const CONTEXT_LENGTH = 6000;

function shown(value: number, type: Column["type"]): string {
  if (type === "date") return new Date(value).toISOString().slice(0, 10);
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
}

function columnSummary(column: Column): string {
  const { min, max, missing } = rangeOf(column);
  const parts = [quoted(column.name), column.type];
  if (min !== null && max !== null && column.type !== "boolean") {
    parts.push(`${shown(min, column.type)}..${shown(max, column.type)}`);
  }
  if (column.type === "number" && column.unit) parts.push(column.unit);
  if (column.type === "date" && column.offsets)
    parts.push(
      `(local time in SQL and expressions; UTC in code and in SQL's ${quoted(`${column.name}_utc`)})`,
    );
  const bounds = countBounds(column);
  if (bounds > 0)
    parts.push(
      `(${bounds} open-ended: null in code and SQL, which has their text in ${quoted(`${column.name}_bound`)})`,
    );
  if (missing > 0) parts.push(`(${missing} missing)`);
  return parts.join(" ");
}

function headline({ id, table }: Entry): string {
  const bounds = boundsOf(table.places)?.map((degrees) => Number(degrees.toFixed(2)));
  const where = bounds ? `${kindOf(table.places)} in [${bounds}]` : "no geometry (join to draw)";
  return `${JSON.stringify(id)}: ${counted(table.length, "row")}, ${where}`;
}

export const summaryOf = cached((entry: Entry): string => {
  const { columns } = entry.table;
  const hidden = columns.length - FIRST_COLUMNS - LAST_COLUMNS;
  const described =
    hidden <= 1
      ? columns.map(columnSummary)
      : [
          ...columns.slice(0, FIRST_COLUMNS).map(columnSummary),
          `…${hidden} more in ds.data.columns…`,
          ...columns.slice(-LAST_COLUMNS).map(columnSummary),
        ];
  const notes = entry.notes.slice(0, MOST_NOTES).map((note) => `Note: ${messageOf(note)}`);
  if (entry.notes.length > MOST_NOTES) notes.push(`${entry.notes.length - MOST_NOTES} more notes.`);
  if (entry.captions?.length) notes.push("ds.notes has its titles, units, footnotes or flags.");
  if (entry.outdated) notes.push(`Note: ${entry.outdated}`);
  return [headline(entry), described.join(", "), ...notes].join("\n  ");
});

export function contextOf(entries: Entry[]): string {
  if (entries.length === 0) return "None yet. The person can drop in a table or a GIS file.";
  const lines: string[] = [];
  const rest: string[] = [];
  let room = CONTEXT_LENGTH;
  for (const entry of entries) {
    const full = summaryOf(entry);
    const line = full.length <= room ? full : headline(entry);
    if (room > -1000) lines.push(line);
    else rest.push(entry.id);
    room -= line.length;
  }
  if (rest.length > 0) lines.push(`Also ${listed(rest)}: see datasets.list().`);
  return lines.join("\n");
}

export function changesBetween(before: Snapshot, after: Snapshot): Fact[] {
  const earlier = new Map(before.datasets.map((saved) => [saved.id, saved]));
  const names = new Map([...before.datasets, ...after.datasets].map(({ id, name }) => [id, name]));
  // A table that was made from another has its id, with `~join1` or the like added.
  const about = (id: string) => {
    const [root = id, how = ""] = id.split("~");
    return { id: quoted(id), name: names.get(root) ?? root, how };
  };
  const changes = after.datasets.flatMap(({ id, version, rows, making, outdated, settled }) => {
    const [was, table] = [earlier.get(id), about(id)];
    earlier.delete(id);
    if (was?.version === version) return [];
    if (was && outdated) return fact("table-outdated", table);
    if (was && !equal(was.settled, settled)) return fact("table-settled", table);
    const verb = !was ? "added" : making ? "made again" : "read again";
    const made = table.how.startsWith("join") ? "table-joined" : "table-derived";
    return fact(was ? "table-updated" : table.how ? made : "table-added", { ...table, verb, rows });
  });
  const removals = [...earlier.keys()]
    .map(about)
    .map((table) =>
      fact(table.how ? "derived-table-removed" : "table-removed", { ...table, verb: "removed" }),
    );
  return [...changes, ...removals];
}
