/** Decides what a mark stands for where rows share a place. Nothing is summed or averaged unasked. */

import { choice, question } from "../../../tables/choices.ts";
import { type Cell, type Column, cellAt } from "../../../tables/columns/column.ts";
import { combined, type Groups, groupsOf } from "../../../tables/columns/groups.ts";
import { rangeOf } from "../../../tables/columns/stats.ts";
import { says } from "../../../tables/headers.ts";
import { choicesOf } from "../../../tables/join/choose.ts";
import type { Gather } from "../../../tables/lineage/lineage.ts";
import { quoted } from "../../../tables/wording.ts";
import { fact } from "../../codes.ts";
import type { DrawOptions } from "../options.ts";
import { isAmount } from "./columns.ts";
import { isPeriod } from "./periods.ts";
import type { Located } from "./places.ts";
import { differing, dimensionsOf, repeatsIn, sliceOf, totalsOf } from "./rows.ts";

/** So few places with rows that disagree are a slip in the table, and are shown without a value. */
const FEW = 0.1;

export interface Subject {
  located: Located;
  /** The rows that would be drawn on top of each other. */
  places: Groups;
  /** The table's own columns, without those that say where a row is. */
  columns: Column[];
  /** Those that measure something, the likeliest first. */
  measures: Column[];
  /** The column that was asked for, if one was. */
  asked: Column | undefined;
  /** Whether the rows are points of their own, and not matched to anything. */
  isFree: boolean;
  options: DrawOptions;
}

export interface Marks {
  /** The cells that a row must have to be shown. */
  slice: Map<Column, Cell>;
  /** What becomes of the rows that still share a place. Left out where each is a mark. */
  gather?: Pick<Gather, "op" | "totals">;
}

export const weightFor = ({ measures }: Subject, rate: Column): Column | undefined =>
  isAmount(rate)
    ? undefined
    : measures.find((it) => it !== rate && says(it, "count") && isAmount(it));

/** A column that names smaller places than those that the rows were matched to. */
function finerPlaces({ located, places, columns, measures }: Subject): Column | undefined {
  const isTown = (column: Column) =>
    located.doubtful.some(
      ({ key, keys, share }) =>
        share >= 0.3 && keys >= places.firsts.length && key[0]?.name === column.name,
    );
  const named = columns.filter(
    (it) =>
      !measures.includes(it) && (says(it, "district", "city", "region", "postcode") || isTown(it)),
  );
  const finer = named.filter((it) => differing(places, it) > (rangeOf(it).missing > 0 ? 0 : FEW));
  return finer.find(({ type }) => type === "text") ?? finer[0];
}

function ask(subject: Subject, shown: Column | undefined, finer: Column | undefined): Error {
  const { located, asked } = subject;
  const { placing, doubtful } = located;
  const column = quoted(shown?.name ?? "");
  const of = (options: DrawOptions) => ({
    ...placing,
    ...(!asked && { color: shown?.name }),
    ...options,
  });
  const weight = shown?.type === "number" ? weightFor(subject, shown) : undefined;
  const isWhole =
    shown?.type === "number" && !says(shown, "rate") && !shown.values.some((value) => value % 1);
  const choices = [
    choicesOf(doubtful.filter(({ key }) => key[0]?.name === finer?.name).slice(0, 1)),
    weight
      ? choice(
          fact("choose-weighted", { column, weight: quoted(weight.name) }),
          of({ op: "mean", weight: weight.name }),
        )
      : [],
    shown && (isWhole || isAmount(shown))
      ? choice(fact("choose-sum", { column }), of({ op: "sum" }))
      : [],
    shown?.type === "number" ? choice(fact("choose-mean", { column }), of({ op: "mean" })) : [],
    shown && shown.type !== "number"
      ? choice(fact("choose-commonest", { column }), of({ op: "max" }))
      : [],
    choice(fact("choose-count"), { ...placing, op: "count" }),
  ].flat();
  return question(
    finer
      ? fact("finer-shapes-missing", { column: quoted(finer.name) })
      : fact("rows-share-places"),
    choices,
  );
}

/** Events have a time of their own, where the rows of a statistic share theirs. */
const areEvents = ({ columns, places }: Subject): boolean =>
  columns.some((it) => isPeriod(it) && differing(places, it) > FEW);

export function marksOf(subject: Subject): Marks {
  const { places, columns, measures, asked, isFree, options } = subject;
  const { op, filter = {}, kind, label } = options;
  const length = places.ids.length;
  const isCrowded = repeatsIn(places) > length / 3;
  const each = { slice: new Map() };
  if (!op && (repeatsIn(places) === 0 || (isFree && !isCrowded))) return each;

  const found =
    op === "count"
      ? []
      : dimensionsOf(
          places,
          columns.filter((it) => it !== asked),
          measures,
        );
  const shown =
    asked ??
    measures.find((it) => !found.includes(it) && differing(places, it) > 0) ??
    measures.find((it) => !found.includes(it));
  const totals = totalsOf(places, columns, found, shown);
  const labels = Object.fromEntries([...totals].map(([{ name }, cell]) => [name, cell]));
  if (op) {
    // Periods are put together only where the filter names them.
    const periods = periodsIn(subject, found).filter(({ name }) => !(name in filter));
    return {
      slice: op === "count" ? new Map() : sliceOf(periods, totals, shown, length),
      gather: { op, totals: labels },
    };
  }

  const hasOwnRow = (column: Column): boolean =>
    totals.has(column) && coversAll(places, column, totals.get(column) ?? null);
  const finer = isFree ? undefined : finerPlaces(subject);
  const whole = finer && hasOwnRow(finer) ? [finer] : [];
  const dimensions = [
    ...new Set([...whole, ...(whole.length > 0 ? periodsIn(subject, found) : []), ...found]),
  ];
  const isSplit =
    finer && whole.length === 0 && (differing(places, finer) > FEW || totals.has(finer));
  if (dimensions.length > 0 && !isSplit && (shown || !isFree))
    return { slice: sliceOf(dimensions, totals, shown, length), gather: {} };

  const count = { ...each, gather: { op: "count", totals: labels } } as const;
  if (isFree) return asked || kind || label || options.color ? each : count;
  const isSettled = shown && differing(places, shown) <= FEW;
  if (
    asked
      ? isSettled
      : isSettled && !(isCrowded && columns.some((it) => differing(places, it) > FEW))
  )
    return { ...each, gather: {} };
  const isStatistic =
    (finer || (shown && says(shown, "count", "value") && !isSettled)) &&
    (found.length > 0 || !areEvents(subject) || periodsIn(subject, found).length > 0);
  if (asked || places.firsts.length === 1 || (shown && isStatistic))
    throw ask(subject, shown, finer);
  return count;
}

/** Whether nearly every place has a row with this cell. */
function coversAll(places: Groups, column: Column, cell: Cell): boolean {
  const rows = combined(places, groupsOf(column)).firsts;
  return rows.filter((row) => cellAt(column, row) === cell).length >= places.firsts.length * 0.99;
}

/** The periods for which the table says the same things again, also where those things are too small to be placed. */
function periodsIn({ places, columns, measures }: Subject, dimensions: Column[]): Column[] {
  if (dimensions.length > 0) return dimensions.filter(isPeriod);
  const things = columns.filter(
    (it) =>
      !measures.includes(it) && !isPeriod(it) && says(it, "district", "city", "region", "name"),
  );
  const inner = combined(places, ...things.map(groupsOf));
  return things.length > 0 && repeatsIn(inner) > 0
    ? dimensionsOf(inner, columns, measures).filter(isPeriod)
    : [];
}
