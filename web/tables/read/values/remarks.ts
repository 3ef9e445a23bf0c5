/** What the person should know of a table's columns. One cause gets one note, whatever it touches. */

import { groupBy, minBy, sumBy, uniq } from "es-toolkit";
import type { Fact } from "../../../library/runtime/facts.ts";
import { listed, quoted } from "../../wording.ts";
import { type codes, note } from "../notes.ts";
import type { Attempt } from "./column.ts";
import { AMBIGUOUS_ZONES, offsetText } from "./zones.ts";

const LISTED_ROWS = 50;

/** Of one column. Those with the same code and the same `params` make one note. */
export interface Remark {
  code: keyof typeof codes;
  column: string;
  params?: Record<string, string>;
  count?: number;
  /** The first that it concerns, from 1. */
  row?: number;
}

export function notesOf(remarks: Remark[]): Fact[] {
  const groups = groupBy(remarks, ({ code, params }) => JSON.stringify([code, params]));
  return Object.values(groups).map((alike) => {
    const { code, params } = alike[0] as Remark;
    const columns = listed(uniq(alike.map(({ column }) => column)));
    const count = sumBy(alike, (one) => one.count ?? 0);
    const row = String(minBy(alike, (one) => one.row ?? 0)?.row ?? 0);
    return note(code as "misfits", { ...params, columns, count, row });
  });
}

export const misfitsOf = (code: Remark["code"], { how, scan }: Attempt): Remark => ({
  code,
  column: how.name,
  count: scan.misfits,
  row: scan.firstMisfit,
});

export function remarksOn(attempt: Attempt): Remark[] {
  const { how, column, scan, marks } = attempt;
  const remarks = scan.misfits > 0 ? [misfitsOf("misfits", attempt)] : [];
  const add = (code: Remark["code"], more?: Partial<Remark>) =>
    remarks.push({ code, column: how.name, ...more });
  if (marks.units.size > 1) add("units-mixed");
  if (how.asWritten && marks.bounds.size > 0) add("bounds", { count: marks.bounds.size });
  if (how.form === "bottom-coded") add("bottom-coded");
  if (marks.magnitudes.size > 0 && marks.units.size === 0) add("magnitudes");
  if (how.form === "serial") add("serial-days");
  for (const zone of marks.zones) {
    if (AMBIGUOUS_ZONES.has(zone))
      add("zone-doubted", { params: { zone, offset: offsetText(zone) } });
  }
  const damaged = column.type === "text" && column.text.match(/\ufffd/g)?.length;
  if (damaged) add("characters-damaged", { count: damaged });
  return remarks;
}

/** One for each flag. These quote cells, so they go with the file's own words, not with the notes. */
export function flagsOf(attempts: Attempt[]): Fact[] {
  const flags = uniq(attempts.flatMap(({ marks }) => [...marks.flags.keys()]));
  return flags.map((flag) => {
    const where = attempts.flatMap(({ how, marks }) => {
      const rows = marks.flags.get(flag) ?? [];
      const shown = rows.slice(0, LISTED_ROWS).map((row) => row + 1);
      if (rows.length === 0) return [];
      return `${quoted(how.name)} ${shown.join(", ")}${rows.length > shown.length ? "…" : ""}`;
    });
    return note("flag", { flag: quoted(flag), where: where.join("; ") });
  });
}
