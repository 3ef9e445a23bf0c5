/** What a drawing says of itself: its sentence, its tooltip, and hints for the model. */

import type { Fact } from "../../../library/runtime/facts.ts";
import type { Column } from "../../../tables/columns/column.ts";
import { columnOf, type Table } from "../../../tables/columns/table.ts";
import { listed, quoted } from "../../../tables/wording.ts";
import { fact } from "../../codes.ts";
import type { Chosen, DrawOptions } from "../options.ts";
import { isTelling, nameAmong } from "./columns.ts";

const MOST_TOOLTIP_COLUMNS = 5;

export function tooltipFor(
  table: Table,
  own: Column[],
  chosen: Omit<Chosen, "tooltip">,
  asked: DrawOptions["tooltip"],
): string[] {
  if (asked !== undefined) return (asked || []).map((name) => columnOf(table, name).name);
  const { from, on = [], label, color, size, op } = chosen;
  const ends = from ? [from, ...on] : [nameAmong(table.columns)?.name];
  const wanted = [
    ...ends,
    label,
    color,
    size,
    op && "count",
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

/** `slice` is the rows that were picked, in words. `value` is the column that bins are made of. */
export function meaningOf(chosen: Chosen, slice: string, value?: string): Fact {
  const parts = { what: whatOf(chosen, slice, value), where: whereOf(chosen) };
  if (!chosen.hidden) return fact("meaning", parts);
  return fact("meaning-hidden", { ...parts, count: chosen.hidden });
}
