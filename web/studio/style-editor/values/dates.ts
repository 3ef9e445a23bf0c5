/** Dates in filters and labels. To a style they are milliseconds since 1970, in UTC. No I/O. */

import { DAY, equal } from "tabwire/maps/style";
import type { Rule } from "./filters.ts";

/** A field of a layer. Only a table's columns have more than a name. */
export interface Column {
  name: string;
  type?: string;
  min?: number | null;
  max?: number | null;
}

/** "After" and "on or before" a day are about its last moment. */
const offsetOf = (operator: string): number =>
  operator === ">" || operator === "<=" ? DAY - 1 : 0;

/** The value of a rule as a person writes it: a day, unless it is about a time within one. */
export function dateText(time: unknown, operator: string): string {
  const iso = typeof time === "number" ? new Date(time).toJSON() : null;
  if (!iso) return String(time);
  if ((Number(time) - offsetOf(operator)) % DAY === 0) return iso.slice(0, 10);
  return iso.replace("T", " ").replace(/(:00)?(\.000)?Z$/, "");
}

/** Reads `2024-05-01`, with or without a time. */
export function timeOf(text: string, operator: string): number | undefined {
  const [, day, clock] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:[\d:.]+))?$/.exec(text.trim()) ?? [];
  const time = Date.parse(`${day}T${clock ?? "00:00"}Z`);
  // The parser takes the 31st of February for a day in March.
  if (!day || !new Date(time).toJSON()?.startsWith(day)) return undefined;
  return clock ? time : time + offsetOf(operator);
}

/** `rule` on a column of dates, about the days that `old` was about or else about one of the column's. */
export function datedRule(rule: Rule, old: Rule, { min, max }: Column): Rule {
  const { operator } = rule;
  const days = rule.field === old.field ? old.values.map((it) => dateText(it, old.operator)) : [];
  const values = days.flatMap((day) => timeOf(day, operator) ?? []);
  const some = Math.floor(((operator.startsWith("<") ? max : min) ?? 0) / DAY) * DAY;
  return { ...rule, values: values.length > 0 ? values : [some + offsetOf(operator)] };
}

/** Expressions know no dates, so this counts out the calendar, in years that begin in March. */
function dayLabel(name: string): unknown {
  const v = (variable: string) => ["var", variable];
  const whole = (number: unknown, divisor: number) => ["floor", ["/", number, divisor]];
  const twoDigits = (number: unknown) => ["slice", ["to-string", ["+", 100, number]], 1];
  const steps = {
    days: ["+", whole(["number", ["get", name]], DAY), 719_468],
    century: whole(["+", ["*", 4, v("days")], 3], 146_097),
    ofCentury: ["-", v("days"), whole(["*", 146_097, v("century")], 4)],
    year: whole(["+", ["*", 4, v("ofCentury")], 3], 1461),
    ofYear: ["-", v("ofCentury"), whole(["*", 1461, v("year")], 4)],
    month: whole(["+", ["*", 5, v("ofYear")], 2], 153),
  };
  const text = [
    ...["concat", ["+", ["*", 100, v("century")], v("year"), whole(v("month"), 10)]],
    ...["-", twoDigits(["+", ["%", ["+", v("month"), 2], 12], 1])],
    ...["-", twoDigits(["-", ["+", v("ofYear"), 1], whole(["+", ["*", 153, v("month")], 2], 5)])],
  ];
  const counted = Object.entries(steps).reduceRight<unknown>(
    (inner, [variable, value]) => ["let", variable, value, inner],
    text,
  );
  return ["case", ["==", ["typeof", ["get", name]], "number"], counted, ""];
}

/** The `text-field` that shows a column. A date reads as 2024-05-01. */
export const labelOf = ({ name, type }: Column): unknown =>
  type === "date" ? dayLabel(name) : ["to-string", ["get", name]];

/** The column that a `text-field` shows as it should be read, if that is all that it shows. */
export function labelledBy(value: unknown, columns: Column[]): Column | undefined {
  return columns.find((column) => {
    const { name, type } = column;
    const plain = type === "date" ? [] : [["get", name], `{${name}}`];
    return [labelOf(column), ...plain].some((spelling) => equal(spelling, value));
  });
}

/** Typed text, in which `{column}` stands for a cell. It stays text unless one of those is a date. */
export function withDates(text: string, columns: Column[]): unknown {
  const parts = text.split(/\{([^{}]+)\}/);
  const named = (name: string): Column => columns.find((one) => one.name === name) ?? { name };
  if (!parts.some((part, index) => index % 2 === 1 && named(part).type === "date")) return text;
  const pieces = parts.map((part, index) => (index % 2 === 1 ? labelOf(named(part)) : part));
  const said = pieces.filter((piece) => piece !== "");
  return said.length > 1 ? ["concat", ...said] : said[0];
}
