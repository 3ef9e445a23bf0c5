/** What a drawing says of itself: its title, its sentence, its tooltip, and hints for the model. */

import type { Fact } from "../../../library/runtime/facts.ts";
import type { Column } from "../../../tables/columns/column.ts";
import { columnOf, countLocated, type Table } from "../../../tables/columns/table.ts";
import { type Dataset, tableOf } from "../../../tables/dataset.ts";
import type { Where } from "../../../tables/lineage/lineage.ts";
import { counted, listed, quoted } from "../../../tables/wording.ts";
import { fact } from "../../codes.ts";
import { columnsIn } from "../../overlay/sentence.ts";
import type { Chosen, DrawOptions } from "../options.ts";
import type { View } from "../view.ts";
import { isTelling, nameAmong } from "./columns.ts";
import { type Marks, weightFor } from "./marks.ts";
import { differing } from "./rows.ts";
import { placesIn, type Subject } from "./subject.ts";

const MOST_TOOLTIP_COLUMNS = 5;

const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::00(?:\.0+)?|(:[\d.]+?)(?:\.0+)?)?(?:Z|([-+][\d:]+))?$/;

/** A time reads as "2020-11-10 17:00", and keeps an offset that it was given with. */
function readable(cell: unknown): string {
  const [, day, clock, seconds = "", offset] = ISO_TIME.exec(`${cell}`) ?? [];
  if (!day) return `${cell}`;
  if (offset) return `${day} ${clock}${seconds} UTC${offset.replace(/\+00:00|:00$/, "")}`;
  return clock === "00:00" && !seconds ? day : `${day} ${clock}${seconds}`;
}

const picksOf = (filter: Where = {}) =>
  Object.entries(filter)
    .filter(([, cell]) => typeof cell !== "object")
    .map(([column, cell]) => [column, readable(cell)] as const);

/** With the slice that shows. A cell such as "T" or 9 says little without its column. */
export function titleWith(name: string, filter: Where | undefined): string {
  const cells = picksOf(filter).map(([column, cell]) =>
    /^(.{1,3}|true|false)$/.test(cell) ? `${column} ${cell}` : cell,
  );
  return [name, ...cells.filter((cell) => !name.startsWith(cell))].join(", ");
}

export function tooltipFor(
  table: Table,
  own: Column[],
  chosen: Omit<Chosen, "tooltip">,
  asked: DrawOptions["tooltip"],
): string[] {
  const named = typeof asked === "string" ? columnsIn(asked, [...table.columns]) : asked;
  if (named !== undefined) return (named || []).map((name) => columnOf(table, name).name);
  const { from, on = [], label, color, size, op } = chosen;
  const ends = from ? [from, ...on] : [nameAmong(table.columns)?.name];
  const isGeocoded = table.columns.some(({ name }) => name === "found_address");
  const wanted = [
    ...ends,
    label,
    color,
    size,
    op && "count",
    ...(isGeocoded ? ["found_address", "precision"] : []),
    ...own.filter(isTelling).map(({ name }) => name),
  ];
  const present = wanted.flatMap(
    (name) => table.columns.find((it) => it.name === name)?.name ?? [],
  );
  return [...new Set(present)].slice(0, MOST_TOOLTIP_COLUMNS);
}

function whatOf(
  { op, kind, color, size, weight }: Chosen,
  slice: string,
  value: string | undefined,
): Fact {
  const column = quoted(value ?? color ?? size ?? "");
  const rows = slice ? fact("rows-of-slice", { slice }) : fact("rows-all");
  if (op === "count") return fact("mark-count", { rows });
  if (op && kind === "categories") return fact("mark-commonest", { column, rows });
  if (weight) return fact("mark-weighted", { column, weight: quoted(weight), rows });
  if (op) return fact(`mark-${op}`, { column, rows });
  return slice && kind !== "bins" ? fact("mark-slice", { slice }) : fact("mark-row");
}

function whereOf({ join, on = [], from, kind }: Chosen): Fact {
  const column = listed(on);
  if (kind === "bins") return fact("at-bin");
  if (from) return fact("at-route", { from: quoted(from), column });
  if (join === "postcodes" || join === "cities" || join === "airports")
    return fact(`at-${join}`, { column });
  return join ? fact("at-place", { column }) : fact("at-own");
}

/** `value` is the column that bins are made of. */
export function meaningOf(chosen: Chosen, value?: string): Fact {
  const slice = picksOf(chosen.filter)
    .map((pick) => pick.join(": "))
    .join(", ");
  const parts = { what: whatOf(chosen, slice, value), where: whereOf(chosen) };
  if (!chosen.hidden) return fact("meaning", parts);
  return fact("meaning-hidden", { ...parts, count: chosen.hidden });
}

/** How many places are shown without a value, because their rows disagree. */
export function disagreeing(
  { apart }: Subject,
  table: Table,
  { color, size, op }: Chosen,
  { gather }: Marks,
): number {
  const shown = table.columns.find(({ name }) => name === (color ?? size));
  if (!shown || !gather || op) return 0;
  const places = placesIn(table, apart);
  return Math.round(differing(places, shown) * places.firsts.length);
}

export function hintsFor(
  subject: Subject,
  { all, chosen, view }: { all: Dataset; chosen: Chosen; view: View },
  { slice }: Marks,
): string[] {
  const table = tableOf(all);
  const unlocated = all.length - countLocated(table);
  const shown = table.columns.find(({ name }) => name === (chosen.color ?? chosen.size));
  const weight = shown && chosen.op === "mean" && !chosen.weight && weightFor(subject, shown);

  return [
    chosen.shadesCounts &&
      `"${chosen.color}" looks like a count, so large or populous areas will stand out. A rate is usually fairer, or use {kind: "symbols"}.`,
    slice.size > 0 &&
      "Each place has several rows, so one slice is shown. Change that with filter, or give time or op.",
    chosen.op === "count" &&
      !subject.options.op &&
      "Rows share places, so they are counted. Give color and op for a column of theirs.",
    weight &&
      `Each row counts the same in this mean. For a rate, add {weight: ${quoted(weight.name)}}.`,
    !chosen.color &&
      chosen.kind === "choropleth" &&
      subject.options.color === undefined &&
      "No column was taken for a measure, so all areas look alike. Give color, or see ds.notes.",

    unlocated > 0 && `${counted(unlocated, "row")} without a location cannot be drawn.`,
    view.leavesOutStrays && "A few far rows lie outside the view.",
  ].filter((hint) => typeof hint === "string");
}
