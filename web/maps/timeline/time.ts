/** The time slider's part in a style: a clause in filters, which reads the map's global state. */

import { convertFilter, type FilterSpecification } from "@maplibre/maplibre-gl-style-spec";
import { equal } from "../../library/runtime/compare.ts";
import type { Style } from "../adapter/style.ts";
import type { Pair } from "../geojson.ts";
import type { ColumnFacts, Facts } from "../legend/column-facts.ts";
import type { Locale } from "../locale/locale.ts";
import { DAY, dateText } from "../locale/numbers.ts";
import type { Timeline } from "../overlay/settings.ts";
import { settingsOf } from "../overlay/settings.ts";

export const SINCE = "tabwire:since";
export const UNTIL = "tabwire:until";

/** Beyond any date. While the state is unset, every row passes, those without a date too. */
const NEVER = 1e16;

function clauseFor(column: string): unknown[] {
  const side = (operator: string, name: string, open: number) => [
    operator,
    ["number", ["get", column], open],
    ["number", ["global-state", name], open],
  ];
  return ["all", side(">=", SINCE, -NEVER), side("<=", UNTIL, NEVER)];
}

const mentionsTime = (part: unknown): boolean =>
  [SINCE, UNTIL].some((name) => JSON.stringify(part ?? null).includes(name));

function isSide(part: unknown): boolean {
  const column = Object(part)[1]?.[1]?.[1];
  return clauseFor(column)
    .slice(1)
    .some((side) => equal(side, part));
}

/** Takes the clause out side by side, since code may have put conditions of its own between them. */
export function withoutTime(filter: unknown): unknown {
  if (isSide(filter)) return undefined;
  if (!Array.isArray(filter) || filter[0] !== "all" || !mentionsTime(filter)) return filter;
  const rest = filter.slice(1).flatMap((part) => {
    const kept = withoutTime(part);
    return kept === undefined ? [] : [kept];
  });
  return rest.length > 1 ? ["all", ...rest] : rest[0];
}

/** A layer's own filter, with the clause for `column` or, without a column, with none. */
export function timedFilter(filter: unknown, column: string | undefined): unknown {
  const own = withoutTime(filter);
  if (column === undefined) return own;
  if (own === undefined || own === null) return clauseFor(column);
  return ["all", convertFilter(own as FilterSpecification), clauseFor(column)];
}

const YEAR_NAMES = /year|\byr\b|jahr|jaar|ann[ée]e|\ba[nñ]n?o\b|\brok\b|год|年/i;

/** Whether a column's numbers can be years: by their size, or by the column's name. */
export function holdsYears(
  name: string,
  { type, min, max }: Omit<ColumnFacts, "missing">,
): boolean {
  if (type !== "number" || !Number.isInteger(min) || !Number.isInteger(max)) return false;
  return Number(min) >= (YEAR_NAMES.test(name) ? -9999 : 1000) && Number(max) <= 2999;
}

/** The first and the last moment. Undefined if the column is gone, or is no longer of its kind. */
export function timeSpanOf(style: Style, facts: Facts): Pair | undefined {
  const { timeline } = settingsOf(style);
  if (!timeline) return undefined;
  const { type, min, max } = facts(timeline.source, timeline.column) ?? {};
  if (type !== (timeline.unit ? "number" : "date")) return undefined;
  return typeof min === "number" && typeof max === "number" ? [min, max] : undefined;
}

/** The global state that shows the rows up to `time`, or all of them. With periods, it shows one. */
export function stateAt(
  { days, years, periods }: Timeline,
  time: number | null,
): Record<string, number | null> {
  const period = periods?.findLast((one) => one <= (time ?? Infinity)) ?? periods?.[0];
  if (period !== undefined) return { [SINCE]: period, [UNTIL]: period };
  const reach = years ? years - 1 : days && days * DAY;
  return { [SINCE]: time !== null && reach !== undefined ? time - reach : null, [UNTIL]: time };
}

export function momentText(
  { unit, names }: Timeline,
  time: number,
  locale: Locale,
  withTime: boolean,
) {
  return unit ? (names?.[time] ?? String(time)) : dateText(time, locale, withTime);
}

/** The period that shows, in words. Empty while all rows do. */
export function periodOf(
  timeline: Timeline,
  state: Record<string, unknown>,
  [first, last]: Pair,
  locale: Locale,
): string {
  const [since, until] = [state[SINCE], state[UNTIL]];
  if (typeof until !== "number") return "";
  const say = (time: number): string => momentText(timeline, time, locale, last - first < 60 * DAY);
  if (since === until) return say(until);
  return typeof since === "number" ? `${say(since)} – ${say(until)}` : `≤ ${say(until)}`;
}
