/** Finds the ways in which one column can be read, from all of its rows. */

import { type Column, type ColumnType, startOf, type Texts } from "../../columns/column.ts";
import { folded } from "../../wording.ts";
import type { ColumnReading, DateOrder, Decimal, ReadOptions } from "../options.ts";
import { type Attempt, readColumn } from "./column.ts";
import { fits } from "./scan.ts";
import { isIndented } from "./text.ts";

export type Convention = Decimal | DateOrder;

export interface TypeGuess {
  /** Two, if they fit equally well and give other values. The rest of the file must decide. */
  attempts: [Attempt, Attempt?];
  /** The convention that only this column's cells allow. */
  shows?: Convention | undefined;
  /** The reading that a few cells kept a column of text from having. */
  nearly?: Attempt | undefined;
}

export interface Hints {
  name: string;
  options: ReadOptions;
  isCoordinate: boolean;
  /** Its decimal mark is known to be the point. */
  exact: boolean;
}

const COMPACT_DATE_NAME = /date|datum|fecha|day|дата|日期|日付|날짜/i;
const DATE_NAME =
  /(?<!per )\b(date|datetime|timestamp|time|day|month|when|since|opened|born|created|updated|modified|dob|fecha)\b|^(start|end)$|datum\b|дата|日期|日付|날짜/;
const CODE_NAME =
  /\b(id|no|nr|zip|plz|fips|geoid|iso|key|house|seat|apt|flat|room|gate|phone|tel|ags|insee|tract)\b|code\b|编码|コード/;

export const wordsOf = (name: string): string =>
  folded(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).replace(/[_\d]/g, " ");

const valuesOf = (column: Column): Float64Array =>
  column.type === "text" ? new Float64Array() : column.values;

/** The better of two ways to read a column, or both if neither is. */
function bestOf<Way extends Convention>(ways: Way[], read: (way: Way) => Attempt): TypeGuess {
  const [first, second] = ways.map(read) as [Attempt, Attempt?];
  if (!second) return { attempts: [first] };
  if (first.scan.read > second.scan.read) return { attempts: [first], shows: ways[0] };
  if (second.scan.read > first.scan.read) return { attempts: [second], shows: ways[1] };
  const others = valuesOf(second.column);
  const differ =
    !first.scan.abandoned &&
    valuesOf(first.column).some((one, row) => !Object.is(one, others[row]));
  return { attempts: differ ? [first, second] : [first] };
}

/** Codes have one width, or many zeros. A stray zero among numbers of any width is a typing slip. */
function areCodes(cells: Texts, { marks, scan, how }: Attempt): boolean {
  if (marks.zeroLed === 0) return false;
  let [narrowest, widest] = [Infinity, 0];
  for (let row = 0; row < cells.ends.length; row++) {
    const width = (cells.ends[row] ?? 0) - startOf(cells, row);
    if (width > 0) [narrowest, widest] = [Math.min(narrowest, width), Math.max(widest, width)];
  }
  const isPadded = marks.widestZeroLed >= Math.min(widest, 5) && marks.widestZeroLed > 2;
  const isMany = marks.zeroLed > Math.max(1, scan.read / 4);
  return narrowest === widest || isPadded || isMany || CODE_NAME.test(wordsOf(how.name));
}

/** Seats, flats and age bands have letters and signs beside their digits too. */
function areLabels({ marks, scan, how, column }: Attempt): boolean {
  if (marks.marked === 0) return false;
  const units = [...marks.units];
  const isMoney = units.some((unit) => /\p{Sc}|^[A-Z]{3}$/u.test(unit));
  if (CODE_NAME.test(wordsOf(how.name)) || marks.bounds.size === scan.read) return true;
  if (units.length > 1 && !isMoney) return true;
  const [letter, another] = marks.magnitudes;
  if (!letter || isMoney || another || !/^[A-Za-z]$/.test(letter)) return false;
  const size = { k: 1e3, m: 1e6, b: 1e9 }[letter.toLowerCase()] ?? 1e12;
  return size > 1e3 && !valuesOf(column).some((value) => value > size && value % size !== 0);
}

/** "1939-" means "or earlier" if it is the one least value, and a year or a round sum. */
function isBottomCoded({ marks: { trailing, bounds }, column }: Attempt): boolean {
  const [size] = trailing;
  if (size === undefined || trailing.some((other) => other !== size)) return false;
  const others = valuesOf(column).filter((value) => value !== -size && !Number.isNaN(value));
  const isLikely = bounds.size > 0 || size % 100 === 0 || /^(1[89]|20)\d\d$/.test(String(size));
  return isLikely && others.length > 0 && others.every((value) => value >= size);
}

/** Which count of time some numbers are, going by their size. */
function countOf(values: Float64Array, least: number, most: number) {
  const within = (low: number, high: number) => !values.some((one) => one < low || one >= high);
  if (within(least, most)) return "serial";
  if (within(1e8, 1e10)) return "seconds";
  return within(1e11, 1e13) ? "milliseconds" : undefined;
}

export function guessType(cells: Texts, { name, options, isCoordinate, exact }: Hints): TypeGuess {
  const chosen = Object.hasOwn(options.types ?? {}, name) ? options.types?.[name] : undefined;
  const forced = chosen !== undefined;
  const read = (how: Omit<ColumnReading, "name">, force = forced) =>
    readColumn(
      cells,
      { name, ...how, ...(options.plainCells ? { plain: true } : { asWritten: true }) },
      force,
    );
  if (chosen === "text") return { attempts: [read({ type: "text" })] };

  if (isCoordinate && (!chosen || chosen === "number")) {
    const attempt = read({ type: "number", form: "degrees" });
    const { abandoned, read: count, misfits } = attempt.scan;
    const shows = ([",", "."] as const).find((mark) => cells.text.includes(mark));
    // Metres may have their thousands grouped, which degrees never do.
    const first = valuesOf(attempt.column).subarray(0, 100);
    const isGrid = first.filter((value) => Math.abs(value) > 360).length > first.length * 0.9;
    if (!abandoned && !isGrid && count > 0 && count >= misfits)
      return { attempts: [attempt], shows };
  }

  const misses: Attempt[] = [];
  const accepted = (guess: TypeGuess) => {
    misses.push(guess.attempts[0]);
    return forced || fits(guess.attempts[0].scan) ? guess : undefined;
  };
  const numbers = (force: boolean, form?: "bottom-coded") => {
    const given = exact ? "." : options.decimal;
    const ways: Decimal[] = given ? [given] : /[.,]/.test(cells.text) ? [".", ","] : ["."];
    return bestOf(ways, (decimal) =>
      read({ type: "number", decimal, ...(form && { form }) }, force),
    );
  };
  const asCount = ({ how }: Attempt, form: ColumnReading["form"]): TypeGuess | undefined =>
    form && { attempts: [read({ type: "date", decimal: how.decimal ?? ".", form })] };
  const isCompact =
    chosen === "date" || (COMPACT_DATE_NAME.test(name) && /^\d{8}/.test(cells.text));

  const tries: Record<Exclude<ColumnType, "text">, () => TypeGuess | undefined> = {
    number() {
      const guess = numbers(forced);
      const [best] = guess.attempts;
      if (!forced && (areCodes(cells, best) || areLabels(best))) return undefined;
      if (!accepted(guess)) return undefined;
      if (!options.literal && isBottomCoded(best)) return numbers(forced, "bottom-coded");
      if (options.plainCells) return guess;
      // Up to 2064, from 1954, or from 2000 under a vaguer name. Other counts of time stay numbers, unless a date is asked for.
      const isDate = !forced && best.marks.units.size === 0 && DATE_NAME.test(wordsOf(name));
      const isSerial =
        isDate &&
        countOf(valuesOf(best.column), /date|dob|born/i.test(name) ? 20_000 : 36_526, 60_000) ===
          "serial";
      return isSerial ? asCount(best, "serial") : guess;
    },
    date() {
      const ways: DateOrder[] = options.dateOrder
        ? [options.dateOrder]
        : ["day-first", "month-first"];
      const form = isCompact && { form: "compact" as const };
      const guess = bestOf(ways, (dateOrder) => read({ type: "date", dateOrder, ...form }));
      if (!forced || guess.attempts[0].scan.read > 0) return accepted(guess);
      const [counts] = numbers(true).attempts;
      return asCount(counts, countOf(valuesOf(counts.column), 3000, 100_000)) ?? guess;
    },
    boolean: () => accepted({ attempts: [read({ type: "boolean" })] }),
  };
  const order = isCompact ? [tries.date, tries.number] : Object.values(tries);
  for (const attempt of chosen ? [tries[chosen]] : order) {
    const guess = attempt?.();
    if (guess) return guess;
  }
  const nearly = misses.find(({ scan }) => !scan.abandoned && scan.read > scan.misfits);
  return {
    attempts: [read({ type: "text", ...(isIndented(cells) && { form: "indented" }) })],
    nearly,
  };
}
