/** Gives each column its type, from all of its rows, and says where that took a guess. */

import type { Column, Texts } from "../../columns/column.ts";
import { counted, listed, quoted } from "../../wording.ts";
import type { DateOrder, Decimal, Progress, ReadOptions } from "../options.ts";
import { coordinateColumns, namedPairs } from "../place/coordinate-names.ts";
import type { RawColumn } from "../source.ts";
import { parseCompactDate, parseDate } from "../values/dates.ts";
import { parseNumber } from "../values/numbers.ts";
import {
  fits,
  type Scan,
  scanBooleans,
  scanDates,
  scanDecimals,
  scanDegrees,
} from "../values/scan.ts";
import { asText } from "../values/text.ts";

type Convention = Decimal | DateOrder;

/** A column reads one way, or two ways between which the rest of the file must decide. */
type Verdict =
  | { column: Column; shows?: Convention | undefined }
  | { either: Map<Convention, Column>; usual: Convention };

export interface Typing {
  options: ReadOptions;
  /** The convention to expect where nothing shows it: a semicolon suggests a decimal comma. */
  usualDecimal: Decimal;
  /** The file's own numbers were written out with a point, so that point is beyond doubt. */
  nativeNumbers?: boolean;
  notes: string[];
  onProgress: Progress;
}

const DATE_NAME = /date|datum|fecha|day|дата|日期|日付|날짜/i;
const DOUBTS: Record<Convention, string> = {
  ".": "the point was taken as the decimal mark, so 1,234 is over a thousand and 1.234 is not",
  ",": "the comma was taken as the decimal mark, so 1.234 is over a thousand and 1,234 is not",
  "day-first": "the day was taken to come first, so 03/04 is 3 April",
  "month-first": "the month was taken to come first, so 03/04 is March 4",
};

function scanNumbers(cells: Texts, decimal: Decimal, forced: boolean) {
  const units = new Set<string>();
  let hasCodes = false;
  const slow = (cell: string) => {
    const written = parseNumber(cell, decimal);
    if (written?.unit) units.add(written.unit);
    hasCodes ||= written?.isCode === true;
    return written?.isCode && !forced ? undefined : written?.value;
  };
  return { ...scanDecimals(cells, decimal, slow, forced), units, hasCodes };
}

function differ(a: Scan, b: Scan): boolean {
  return a.values.some((value, row) => !Object.is(value, b.values[row]));
}

function noteLoss(name: string, scan: Scan, noun: string, notes: string[]): void {
  if (scan.misfits === 0) return;
  notes.push(
    `${quoted(name)} has ${counted(scan.misfits, "cell")} with no ${noun}, taken as missing ` +
      `(the first in row ${scan.firstMisfit}).`,
  );
}

/** The best of the ways to read a column, and whether another fits as well with other values. */
function contest<Way extends Convention, Result extends Scan>(
  ways: readonly [Way, Way?],
  read: (way: Way) => Result,
) {
  const [firstWay, secondWay] = ways;
  const first = { way: firstWay, scan: read(firstWay) };
  if (!secondWay) return { ...first, telling: false };
  const second = { way: secondWay, scan: read(secondWay) };
  if (second.scan.read > first.scan.read) return { ...second, telling: true };
  if (second.scan.read < first.scan.read) return { ...first, telling: true };
  const tied = !first.scan.abandoned && differ(first.scan, second.scan);
  return { ...first, telling: false, rival: tied ? second : undefined };
}

function judge(name: string, cells: Texts, isCoordinate: boolean, typing: Typing): Verdict {
  const { options, notes } = typing;
  const chosen = Object.hasOwn(options.types ?? {}, name) ? options.types?.[name] : undefined;
  const forced = chosen !== undefined;
  if (chosen === "text") return { column: asText(name, cells) };

  if (isCoordinate && (!chosen || chosen === "number")) {
    const scan = scanDegrees(cells, forced);
    if (!scan.abandoned && scan.read > 0 && scan.read >= scan.misfits) {
      noteLoss(name, scan, "coordinate", notes);
      const shows = ([",", "."] as const).find((mark) => cells.text.includes(mark));
      return { column: { name, type: "number", values: scan.values }, shows };
    }
  }

  const tries: [scan: Scan, noun: string][] = [];
  const accepts = (scan: Scan, noun: string) => {
    tries.push([scan, noun]);
    if (forced) noteLoss(name, scan, noun, notes);
    return forced || fits(scan);
  };
  const compact = chosen === "date" || (DATE_NAME.test(name) && /^\d{8}/.test(cells.text));
  const tryDates = (): Verdict | undefined => {
    const slashed = /\d\/\d/.test(cells.text.slice(0, 200));
    const usual = slashed && typing.usualDecimal === "." ? "month-first" : "day-first";
    const other = usual === "day-first" ? "month-first" : "day-first";
    const ways: [DateOrder, DateOrder?] = options.dateOrder ? [options.dateOrder] : [usual, other];
    const best = contest(ways, (order) => {
      const parse = (cell: string) =>
        parseDate(cell, order) ?? (compact ? parseCompactDate(cell) : undefined);
      return scanDates(cells, parse, forced);
    });
    if (!accepts(best.scan, "date")) return undefined;
    return verdictOf(best, ({ values }) => ({ name, type: "date", values }), usual);
  };
  const tryNumbers = (): Verdict | undefined => {
    const marked = /[.,]/.test(cells.text);
    const ways: [Decimal, Decimal?] = options.decimal
      ? [options.decimal]
      : marked
        ? [".", ","]
        : ["."];
    const best = contest(ways, (decimal) => scanNumbers(cells, decimal, forced));
    const { units, hasCodes } = best.scan;
    if ((hasCodes && !forced) || !accepts(best.scan, "number")) return undefined;
    if (units.size > 1)
      notes.push(`${quoted(name)} mixes units or currencies; none was converted.`);
    const [unit] = units;
    const extra = unit && units.size === 1 ? { unit } : {};
    const build = ({ values }: Scan): Column => ({ name, type: "number", values, ...extra });
    if (typing.nativeNumbers && best.way === "." && !cells.text.includes(",")) {
      return { column: build(best.scan) };
    }
    return verdictOf(best, build, typing.usualDecimal);
  };
  const tryBooleans = (): Verdict | undefined => {
    const scan = scanBooleans(cells, forced);
    if (!accepts(scan, "truth value")) return undefined;
    return { column: { name, type: "boolean", values: scan.values } };
  };

  const attempts = { number: tryNumbers, date: tryDates, boolean: tryBooleans };
  const order = compact ? [tryDates, tryNumbers] : Object.values(attempts);
  for (const attempt of chosen ? [attempts[chosen]] : order) {
    const verdict = attempt?.();
    if (verdict) return verdict;
  }
  const [near, noun] =
    tries.find(([scan]) => !scan.abandoned && scan.read > 2 * scan.misfits) ?? [];
  if (near) {
    notes.push(
      `${quoted(name)} stays text: it has ${counted(near.misfits, "cell")} with no ${noun} ` +
        `(the first in row ${near.firstMisfit}). Changing its type makes those missing.`,
    );
  }
  return { column: asText(name, cells) };
}

function verdictOf(
  best: ReturnType<typeof contest<Convention, Scan>>,
  build: (scan: Scan) => Column,
  usual: Convention,
): Verdict {
  const column = build(best.scan);
  const rival = "rival" in best ? best.rival : undefined;
  if (!rival) return { column, shows: best.telling ? best.way : undefined };
  return { either: new Map([[best.way, column]]).set(rival.way, build(rival.scan)), usual };
}

export function typeColumns(raw: (RawColumn | Column)[], typing: Typing) {
  const { options, notes } = typing;
  const coordinates = coordinateColumns(namedPairs(raw.map(({ name }) => name)), options.location);
  const verdicts = raw.map((column, at): Verdict => {
    typing.onProgress(at / raw.length);
    if ("type" in column) return { column };
    return judge(column.name, column.take(), coordinates.has(column.name), typing);
  });

  const shown = new Set(
    verdicts.map((verdict) => ("shows" in verdict ? verdict.shows : undefined)),
  );
  const doubted = new Map<Convention, string[]>();
  const columns = verdicts.map((verdict) => {
    if ("column" in verdict) return verdict.column;
    const [evident, contrary] = [...verdict.either.keys()].filter((way) => shown.has(way));
    const way = evident && !contrary ? evident : verdict.usual;
    const column = verdict.either.get(way) as Column;
    // Other columns settle what a decimal mark is, but not that a mark groups thousands.
    const grouped = column.type === "number" && !column.values.some((value) => value % 1);
    if (!evident || contrary || grouped)
      doubted.set(way, [...(doubted.get(way) ?? []), column.name]);
    return column;
  });
  for (const [way, names] of doubted) notes.push(`Ambiguous in ${listed(names)}: ${DOUBTS[way]}.`);

  const taken = <Way extends Convention>(...ways: Way[]) =>
    ways.find((way) => doubted.has(way)) ?? ways.find((way) => shown.has(way));
  const decimal = options.decimal ?? taken(".", ",") ?? ".";
  return { columns, decimal, dateOrder: options.dateOrder ?? taken("day-first", "month-first") };
}
