/** Decides what a mark stands for where rows share a place. Nothing is summed or averaged unasked. */

import { maxBy } from "es-toolkit";
import { choice, question } from "../../../tables/choices.ts";
import { type Cell, type Column, cellAt } from "../../../tables/columns/column.ts";
import { combined, type Groups, groupsOf } from "../../../tables/columns/groups.ts";
import { rangeOf } from "../../../tables/columns/stats.ts";
import { columnOf, type Table } from "../../../tables/columns/table.ts";
import { tableOf } from "../../../tables/dataset.ts";
import { INNER_TOPICS, says } from "../../../tables/headers.ts";
import { choicesOf } from "../../../tables/join/choose.ts";
import type { Gather } from "../../../tables/lineage/lineage.ts";
import { quoted } from "../../../tables/wording.ts";
import { fact } from "../../codes.ts";
import type { DrawOptions } from "../options.ts";
import { isAmount } from "./columns.ts";
import { isPeriod, seriesOf } from "./periods.ts";
import { differing, dimensionsOf, isRegular, repeatsIn, sliceOf } from "./rows.ts";
import type { Subject } from "./subject.ts";
import { totalsOf } from "./totals.ts";

/** So few places with rows that disagree are a slip in the table, and are shown without a value. */
const FEW = 0.1;

export interface Marks {
  /** The cells that a row must have to be shown. */
  slice: Map<Column, Cell>;
  /** What becomes of the rows that still share a place. Left out where each is a mark. */
  gather?: Pick<Gather, "op" | "totals">;
}

export const weightFor = ({ measures }: Subject, rate: Column): Column | undefined =>
  isAmount(rate)
    ? undefined
    : // Of a rate's two counts, the one that it is a share of is the larger.
      maxBy(
        measures.filter((it) => it !== rate && says(it, "count") && isAmount(it)),
        (it) => Number(rangeOf(it).max),
      );

/** A column that names smaller places than those that the rows were matched to. */
function finerPlaces({ located, places, columns, measures }: Subject): Column | undefined {
  const isTown = (column: Column) =>
    located.towns.some(
      ({ key, keys }) => keys >= places.firsts.length && key[0]?.name === column.name,
    );
  const named = columns.filter(
    (it) => !measures.includes(it) && (says(it, ...INNER_TOPICS) || isTown(it)),
  );
  const finer = named.filter((it) => differing(places, it) > (rangeOf(it).missing > 0 ? 0 : FEW));
  return finer.find(({ type }) => type === "text") ?? finer[0];
}

function ask(subject: Subject, shown: Column | undefined, finer: Column | undefined): Error {
  const { located, asked } = subject;
  const { placing, towns } = located;
  const column = quoted(shown?.name ?? "");
  const of = (options: DrawOptions) => ({
    ...placing,
    ...(!asked && { color: shown?.name }),
    ...options,
  });
  const weight = shown?.type === "number" ? weightFor(subject, shown) : undefined;

  const choices = [
    choicesOf(
      towns.filter(({ key, isPossible }) => isPossible && key[0]?.name === finer?.name).slice(0, 1),
    ),
    weight
      ? choice(
          fact("choose-weighted", { column, weight: quoted(weight.name) }),
          of({ op: "mean", weight: weight.name }),
        )
      : [],
    shown?.type === "number" &&
    !says(shown, "rate") &&
    shown.unit !== "%" &&
    Number(rangeOf(shown).max) > 1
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

/** What the rows of one place are: told apart by `dimensions`, some of them totals. */
function analysed({ places, columns, measures, asked, options }: Subject) {
  const others = columns.filter((it) => it !== asked);
  const dimensions = options.op === "count" ? [] : dimensionsOf(places, others, measures);
  const left = measures.filter((it) => !dimensions.includes(it));
  const shown = asked ?? left.find((it) => differing(places, it) > 0) ?? left[0];
  const totals = totalsOf(places, columns, dimensions, shown);
  const labels = Object.fromEntries([...totals].map(([{ name }, cell]) => [name, cell]));
  return { dimensions, shown, totals, labels };
}

type Analysis = ReturnType<typeof analysed>;

/** The columns by which one row of each place can be picked, if there are such. */
function slicersOf(
  subject: Subject,
  { dimensions, totals }: Analysis,
  finer: Column | undefined,
): Column[] {
  const { places } = subject;
  if (!finer) return dimensions;
  // One district must not stand for its state.
  if (!totals.has(finer))
    return dimensions.includes(finer) || differing(places, finer) > FEW ? [] : dimensions;
  const periods = periodsIn(subject, dimensions);
  const isWhole = coversAll(
    combined(places, ...periods.map(groupsOf)),
    finer,
    totals.get(finer) ?? null,
  );
  return isWhole ? [...new Set([finer, ...periods, ...dimensions])] : [];
}

/** Whether the rows hold figures about their places, so that to count them would mean nothing. */
function isStatistic(
  subject: Subject,
  { dimensions, shown }: Analysis,
  finer: Column | undefined,
): boolean {
  if (!shown) return false;
  if (isRegular(subject.places) || (says(shown, "tally") && differing(subject.places, shown) > FEW))
    return true;
  const isFigure =
    (says(shown, "count", "value") || seriesOf(shown) !== undefined) &&
    differing(subject.places, shown) > FEW;
  const isDated = dimensions.length > 0 || periodsIn(subject, dimensions).length > 0;
  return (finer !== undefined || isFigure) && (isDated || !areEvents(subject));
}

/** The one period that is left of the table's several, once the rows without a place are gone. */
function solePeriod({ columns, located }: Subject): Map<Column, Cell> {
  const [source, rows] = [tableOf(located.source), tableOf(located.rows)];
  const kindsIn = (table: Table, { name }: Column) => groupsOf(columnOf(table, name)).firsts.length;
  const isSole = (it: Column) =>
    source.columns.some(({ name }) => name === it.name) &&
    isPeriod(it) &&
    kindsIn(rows, it) === 1 &&
    kindsIn(source, it) > 2;
  const sole = source.length > rows.length ? columns.filter(isSole) : [];
  return new Map(sole.map((it) => [it, cellAt(it, 0)]));
}

export function marksOf(subject: Subject): Marks {
  const { places, columns, asked, isFree, options } = subject;
  const { filter = {}, kind, label } = options;
  // In bins, `op` is about the rows of a hexagon.
  const op = kind === "bins" ? undefined : options.op;
  const isCrowded = repeatsIn(places) > places.ids.length / 3;
  const each = { slice: solePeriod(subject) };
  if (!op && (repeatsIn(places) === 0 || (isFree && !isCrowded))) return each;

  const analysis = analysed(subject);
  const { dimensions, shown, totals, labels } = analysis;
  if (op) {
    // Periods are put together only where the filter names them.
    const periods =
      op === "count" ? [] : periodsIn(subject, dimensions).filter(({ name }) => !(name in filter));
    return { slice: sliceOf(periods, totals, shown, places), gather: { op, totals: labels } };
  }
  const finer = isFree ? undefined : finerPlaces(subject);
  const slicers = slicersOf(subject, analysis, finer);
  if (slicers.length > 0 && (shown || !isFree))
    return { slice: sliceOf(slicers, totals, shown, places), gather: {} };

  const count = { ...each, gather: { op: "count", totals: labels } } as const;
  if (isFree || kind === "bins") return asked || kind || label || options.color ? each : count;
  const isByYear = shown && seriesOf(shown) !== undefined;
  const areThings =
    !asked && !isByYear && isCrowded && columns.some((it) => differing(places, it) > FEW);
  const isSlip = shown
    ? differing(places, shown) <= FEW
    : repeatsIn(places) < places.ids.length / 50;
  if (isSlip && !areThings) return { ...each, gather: {} };
  if (asked || places.firsts.length === 1 || isStatistic(subject, analysis, finer))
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
    (it) => !measures.includes(it) && !isPeriod(it) && says(it, ...INNER_TOPICS, "name"),
  );
  const inner = combined(places, ...things.map(groupsOf));
  return things.length > 0 && repeatsIn(inner) > 0
    ? dimensionsOf(inner, columns, measures).filter(isPeriod)
    : [];
}
