/** Gives each column of a table its type, and says where that took a guess. */

import type { Message } from "../../../library/runtime/facts.ts";
import { type Column, type Texts, withBounds } from "../../columns/column.ts";
import { hasWholeNumbers } from "../../columns/stats.ts";
import type { ColumnReading, Decimal, PriorGuesses, Progress, ReadOptions } from "../options.ts";
import type { RawColumn } from "../source.ts";
import { type Attempt, Marks, readColumn } from "./column.ts";
import { type Convention, guessType, type TypeGuess, wordsOf } from "./guess.ts";
import { noDataIn } from "./missing-numbers.ts";
import { flagsOf, misfitsOf, notesOf, type Remark, remarksOn } from "./remarks.ts";

export interface Typing {
  options: ReadOptions;
  /** How these very columns were read before. */
  pinned?: ColumnReading[] | undefined;
  /** How another file of the same kind was. */
  like?: PriorGuesses | undefined;
  delimiter?: string | undefined;
  /** The columns of degrees, in which 48,137 is never forty-eight thousand, and of any coordinates. */
  degrees: Set<string>;
  coordinates: Set<string>;
  notes: Message[];
  captions: Message[];
  onProgress: Progress;
}

const COUNT_NAME = /\b(n|count|number|total|pop|population|people|income|reports|cases|votes)\b/;
const ISO_DAY = /^\d{4}-\d\d-\d\d/;

interface ColumnGuess extends TypeGuess {
  /** The start of its cells, end to end. */
  start: string;
  /** The first point or comma that has three digits after it. */
  mark?: string | undefined;
}

const wayOf = ({ how }: Attempt) =>
  (how.type === "date" ? how.dateOrder : how.decimal) as Convention;

function guessFor(raw: RawColumn | Column, typing: Typing): ColumnGuess {
  const { name } = raw;
  if ("type" in raw) {
    const scan = { read: 0, misfits: 0, firstMisfit: 0, abandoned: false };
    const how = { name, type: raw.type };
    return { attempts: [{ how, column: raw, scan, marks: new Marks() }], start: "" };
  }
  const cells: Texts = raw.take();
  const start = cells.text.slice(0, 200);
  const pinned = typing.pinned?.find((how) => how.name === name);
  if (pinned) return { attempts: [readColumn(cells, pinned, true)], start };
  const isCoordinate = typing.degrees.has(name);
  const before = typing.like?.columns?.find((how) => how.name === name);
  const isDeclared = raw.declaredText && !isCoordinate && !ISO_DAY.test(start);
  // A recipe that was made with numbers or dates here needs them from the next file too.
  const isText = before ? before.type === "text" && (isDeclared || !before.form) : isDeclared;
  const { options } = typing;
  const types = isText ? { [name]: "text" as const, ...options.types } : (options.types ?? {});
  const hints = { name, options: { ...options, types }, isCoordinate, exact: raw.exact === true };
  const guess = guessType(cells, hints);
  return { ...guess, start, mark: guess.attempts[1] && /[.,](?=\d{3})/.exec(cells.text)?.[0] };
}

/**
 * The decimal mark that a column's own values speak for, where its marks could also group
 * thousands. Counts are whole, and come in all sizes; a measure seldom ends in two zeros.
 */
function markOf(attempts: Attempt[], delimiter: string | undefined): Decimal | undefined {
  const valuesOf = ({ column }: Attempt) =>
    column.type === "text" ? [] : [...column.values.subarray(0, 2000)];
  const sizeOf = (attempt: Attempt) =>
    valuesOf(attempt).reduce((sum, one) => sum + (Math.abs(one) || 0), 0);
  const [decimal, grouped] = attempts.toSorted((a, b) => sizeOf(a) - sizeOf(b)) as [
    Attempt,
    Attempt,
  ];
  const [small, large] = [valuesOf(decimal), valuesOf(grouped)];
  const marked = large.filter((value, row) => !Number.isNaN(value) && value !== small[row]);
  const hasHundreds = large.some((value, row) => value === small[row] && Math.abs(value) >= 100);
  const isRound = marked.every((value) => value % 100 === 0);
  const isCount =
    hasHundreds ||
    COUNT_NAME.test(wordsOf(grouped.how.name)) ||
    /[$£]/.test([...grouped.marks.units].join());
  // Each separator has its usual mark. Only a column that agrees with it is beyond doubt.
  const usual = delimiter === ";" ? "," : ".";
  if (grouped.how.decimal === usual) return isCount || isRound ? usual : undefined;
  return !isCount && (delimiter === "," || delimiter === ";") ? usual : undefined;
}

/** Chooses between two readings, by what the other columns show, and says if that left a doubt. */
function settle({ attempts, start }: ColumnGuess, shown: Set<unknown>, typing: Typing) {
  const both = attempts as Attempt[];
  const { delimiter, like } = typing;
  const isDate = attempts[0].how.type === "date";
  const [evident, contrary] = both.map(wayOf).filter((way) => shown.has(way));
  const before = like?.columns?.find(({ name }) => name === attempts[0].how.name);
  const known =
    (contrary ? undefined : evident) ??
    (isDate ? before?.dateOrder : like?.delimiter === delimiter ? before?.decimal : undefined) ??
    (isDate || typing.options.plainCells ? undefined : markOf(both, delimiter));
  const isEuropean = delimiter === ";" || (isDate && !/\d\/\d/.test(start));
  const usual = isDate ? (isEuropean ? "day-first" : "month-first") : isEuropean ? "," : ".";
  const attempt = both.find((one) => wayOf(one) === (known ?? usual)) ?? attempts[0];
  if (!known || attempt.column.type !== "number") return { attempt, isDoubted: !known };
  // Other columns show what the decimal mark is, but hardly that an unusual mark groups thousands.
  const isWhole = hasWholeNumbers(attempt.column);
  const isDoubted = isWhole
    ? known !== usual && !before
    : COUNT_NAME.test(wordsOf(attempt.how.name));
  return { attempt, isDoubted };
}

/** Speaks of the mark that the cells have, which is the decimal one or else groups thousands. */
function doubtOn(attempt: Attempt, { mark }: ColumnGuess): Remark {
  const [way, column] = [wayOf(attempt), attempt.how.name];
  if (way === "day-first" || way === "month-first") return { code: way, column };
  return {
    code: way === mark ? "mark-is-decimal" : "mark-groups",
    column,
    params: { mark: mark ?? way },
  };
}

/** Makes the codes for "no data" missing, in place: the column is not yet anyone's. */
function withoutCodes({ how, column }: Attempt, typing: Typing, remarks: Remark[]): ColumnReading {
  const { name } = how;
  if (column.type !== "number" || typing.coordinates.has(name)) return how;
  const pinned = typing.pinned?.find((one) => one.name === name);
  const { codes, suspect } =
    pinned || typing.options.literal
      ? { codes: pinned?.noData ?? [], suspect: false }
      : noDataIn(column.values);
  if (suspect) remarks.push({ code: "far-out-nines", column: name });
  if (codes.length === 0) return how;
  let count = 0;
  column.values.forEach((value, row) => {
    if (!codes.includes(value)) return;
    column.values[row] = NaN;
    count++;
  });
  remarks.push({ code: "no-data-codes", column: name, count, params: { codes: codes.join(", ") } });
  return { ...how, noData: codes };
}

export function typeColumns(raw: (RawColumn | Column)[], typing: Typing) {
  const { options, notes, captions } = typing;
  const guesses = raw.map((column, at) => {
    typing.onProgress(at / raw.length);
    return guessFor(column, typing);
  });
  const shown = new Set(guesses.map(({ shows }) => shows));
  const remarks: Remark[] = [];
  const taken = new Set<unknown>();
  const attempts = guesses.map((guess) => {
    if (guess.nearly) remarks.push(misfitsOf("stays-text", guess.nearly));
    if (!guess.attempts[1]) return guess.attempts[0];
    const { attempt, isDoubted } = settle(guess, shown, typing);
    taken.add(wayOf(attempt));
    if (isDoubted) remarks.push(doubtOn(attempt, guess));
    return attempt;
  });
  remarks.push(...attempts.flatMap(remarksOn));
  captions.push(...flagsOf(attempts));

  const among = <Way extends Convention>(...ways: Way[]) =>
    ways.find((way) => taken.has(way)) ?? ways.find((way) => shown.has(way));
  const readings = attempts.map((attempt, at) => {
    const { dateOrder, ...how } = withoutCodes(attempt, typing, remarks);
    // An order that no cell needed would mislead a recipe about the next file's dates.
    const { shows, attempts: [, rival] = [] } = guesses[at] ?? {};
    const matters = shows || rival || options.dateOrder || typing.pinned;
    return dateOrder && matters ? { ...how, dateOrder } : how;
  });
  notes.push(...notesOf(remarks));
  return {
    columns: attempts.map(({ how, column, marks }) =>
      how.asWritten && column.type === "number" && marks.bounds.size > 0
        ? withBounds(column, (row) => marks.bounds.get(row))
        : column,
    ),
    readings,
    decimal: options.decimal ?? among(".", ",") ?? ".",
    dateOrder: options.dateOrder ?? among("day-first", "month-first"),
  };
}
