/** Reads a whole column of raw text in one way, and counts the cells that do not fit. */

import { startOf, type Texts } from "../../columns/column.ts";
import type { Decimal } from "../options.ts";
import { parseIso, type Time } from "./dates.ts";
import { parseDegrees } from "./degrees.ts";
import { isMissingWord } from "./missing-words.ts";
import { parseBare } from "./numbers.ts";

export interface Scan {
  values: Float64Array;
  /** Of times, if any clock is not at UTC. */
  offsets?: Float64Array | undefined;
  read: number;
  misfits: number;
  /** The first row that did not fit, from 1. */
  firstMisfit: number;
  /** The scan gave up early: the column is clearly something else. */
  abandoned: boolean;
}

type Fast = (text: string, start: number, end: number) => number;
/** Gives null for a cell that says it has no value, and undefined for one that does not fit. */
type Slow = (cell: string, row: number) => number | null | undefined;

function scan(cells: Texts, fast: Fast, slow: Slow, forced: boolean): Scan {
  const { text, ends } = cells;
  const values = new Float64Array(ends.length);
  let read = 0;
  let misfits = 0;
  let firstMisfit = 0;
  for (let row = 0; row < ends.length; row++) {
    const start = startOf(cells, row);
    const end = ends[row] ?? 0;
    let value = start === end ? NaN : fast(text, start, end);
    if (start < end && Number.isNaN(value)) {
      const cell = text.slice(start, end);
      const parsed = slow(cell, row);
      value = parsed ?? NaN;
      if (Number.isNaN(value) && parsed !== null && !isMissingWord(cell)) {
        firstMisfit ||= row + 1;
        if (++misfits > 200 + read && !forced) {
          return { values, read, misfits, firstMisfit, abandoned: true };
        }
      }
    }
    if (!Number.isNaN(value)) read++;
    values[row] = value;
  }
  return { values, read, misfits, firstMisfit, abandoned: false };
}

export function fits({ read, misfits }: Omit<Scan, "values">): boolean {
  return read > 0 && misfits === 0;
}

/** Bare numbers take the fast way, and `slow` gets every other cell. */
export function scanDecimals(cells: Texts, decimal: Decimal, slow: Slow, forced: boolean): Scan {
  const mark = decimal.charCodeAt(0);
  return scan(cells, (text, start, end) => parseBare(text, start, end, mark), slow, forced);
}

export function scanDegrees(cells: Texts, forced: boolean, parse: Slow = parseDegrees): Scan {
  return scanDecimals(cells, cells.text.includes(".") ? "." : ",", parse, forced);
}

/** The values are each cell's own clock if they are `local`, and otherwise in UTC. */
export function scanDates(
  cells: Texts,
  parse: (cell: string) => Time | undefined,
  forced: boolean,
  local: boolean,
): Scan {
  // Dates repeat, and parsing one is slow.
  const known = new Map<string, Time | undefined>();
  let offsets: Float64Array | undefined;
  const slow = (cell: string, row: number) => {
    const time = known.has(cell) ? known.get(cell) : parse(cell);
    if (known.size < 50_000) known.set(cell, time);
    if (!time?.offset) return time?.clock;
    if (!local) return time.clock - time.offset;
    offsets ??= new Float64Array(cells.ends.length);
    offsets[row] = time.offset;
    return time.clock;
  };
  const scanned = scan(cells, parseIso, slow, forced);
  // Midnights with an offset are how many programs write plain days.
  const areDays = offsets && !scanned.values.some((clock) => clock % 86_400_000);
  return areDays ? scanned : { ...scanned, offsets };
}

const TRUTHS = new Map(
  Object.entries({
    true: 1,
    wahr: 1,
    vrai: 1,
    verdadero: 1,
    false: 0,
    falsch: 0,
    faux: 0,
    falso: 0,
  }),
);
const CHOSEN_TRUTHS = new Map([
  ...TRUTHS,
  ...Object.entries({ yes: 1, y: 1, t: 1, 1: 1, no: 0, n: 0, f: 0, 0: 0 }),
]);

export function scanBooleans(cells: Texts, forced: boolean): Scan {
  const truths = forced ? CHOSEN_TRUTHS : TRUTHS;
  const slow = (cell: string) => truths.get(cell.trim().toLowerCase());
  return scan(cells, () => NaN, slow, forced);
}
