/** Reads a column's cells in one given way, and tells what it met. Nothing is guessed here. */

import type { Bound, Column, Texts } from "../../columns/column.ts";
import type { ColumnReading } from "../options.ts";
import { parseCompactDate, parseTime, type Time } from "./dates.ts";
import { parseDegrees } from "./degrees.ts";
import { type Marked, parseMarked } from "./marks.ts";
import { parseNumber, plainSigns } from "./numbers.ts";
import { type Scan, scanBooleans, scanDates, scanDecimals, scanDegrees } from "./scan.ts";
import { asText, composed, withoutIndents } from "./text.ts";
import { parseZoned } from "./zones.ts";

/** What stood beside the values. */
export class Marks {
  readonly units = new Set<string>();
  readonly magnitudes = new Set<string>();
  readonly zones = new Set<string>();
  /** The rows of each flag, from 0. */
  readonly flags = new Map<string, number[]>();
  /** The sizes of the numbers that end in a minus. */
  readonly trailing: number[] = [];
  /** The bounds by row. Until the column's type is settled, its value is the limit. */
  readonly bounds = new Map<number, Bound>();
  /** How many cells have any mark, and start with a needless zero. */
  marked = 0;
  zeroLed = 0;
  widestZeroLed = 0;
}

export interface Attempt {
  how: ColumnReading;
  column: Column;
  scan: Omit<Scan, "values">;
  marks: Marks;
}

export const DAY = 86_400_000;
/** A spreadsheet's number for 1 January 1970. */
export const SERIAL_EPOCH = 25_569;
const TO_TIME = {
  serial: (days: number) => Math.round(((days - SERIAL_EPOCH) * DAY) / 1000) * 1000,
  seconds: (seconds: number) => Math.round(seconds * 1000),
  milliseconds: Math.round,
};

function scanNumbers(cells: Texts, how: ColumnReading, marks: Marks, forced: boolean): Scan {
  const { decimal = ".", form, plain } = how;
  const slow = (cell: string, row: number) => {
    // Weather records write M for missing and T for a trace.
    const isLetter = how.asWritten && (cell === "M" || cell === "T");
    const read: Marked | undefined = isLetter
      ? { flag: cell }
      : (plain ? parseNumber : parseMarked)(cell, decimal);
    if (!read) return undefined;
    const { value, unit, flag, magnitude } = read;
    if (flag) marks.flags.get(flag)?.push(row) ?? marks.flags.set(flag, [row]);
    if (value === undefined) return null;
    if (read.isCode) {
      const isZeroLed = /^\D*0\d/.test(cell) && Math.abs(value) < 1e14;
      if (isZeroLed) marks.widestZeroLed = Math.max(marks.widestZeroLed, cell.length);
      // A column that is plainly codes is not worth reading to its end.
      if (!forced && (plain || !isZeroLed || ++marks.zeroLed > 200 + row / 4)) return undefined;
    }
    if (unit) marks.units.add(unit);
    if (magnitude) marks.magnitudes.add(magnitude);
    if (read.isMarked) marks.marked++;
    const isTrailing = value < 0 && /\d ?-$/.test(plainSigns(cell));
    if (isTrailing) marks.trailing.push(-value);
    const isBottom = isTrailing && form === "bottom-coded";
    const [limit, side] = isBottom ? [-value, "<=" as const] : [value, read.side];
    // Exports have a decimal point, beside which a decimal comma would be misread.
    const text = decimal === "," && /\d[.,]\d/.test(cell) ? `${side}${limit}` : cell.trim();
    if (side) marks.bounds.set(row, { text, side, limit });
    return limit;
  };
  return scanDecimals(cells, decimal, slow, forced);
}

/** Accounting software writes negative coordinates as it does losses. */
function parseSignedDegrees(cell: string): number {
  const [, bracketed, trailing] = /^\((.+)\)$|^(.+?) ?-$/.exec(plainSigns(cell)) ?? [];
  const size = bracketed ?? trailing;
  return size === undefined
    ? parseDegrees(cell.replace(/^\[(.*)\]$/, "$1"))
    : -Math.abs(parseDegrees(size));
}

function scanTimes(cells: Texts, how: ColumnReading, marks: Marks, forced: boolean): Scan {
  const { form, dateOrder = "day-first" } = how;
  if (form === "serial" || form === "seconds" || form === "milliseconds") {
    const scan = scanNumbers(cells, how, new Marks(), forced);
    return { ...scan, values: scan.values.map(TO_TIME[form]) };
  }
  const parse = (cell: string): Time | undefined => {
    const clock = form === "compact" && /^\d{8}$/.test(cell) ? parseCompactDate(cell) : undefined;
    if (clock !== undefined) return { clock, offset: 0 };
    return how.plain ? parseTime(cell, dateOrder, true) : parseZoned(cell, dateOrder, marks.zones);
  };
  return scanDates(cells, parse, forced, how.asWritten === true);
}

/** Unless it is `forced`, it gives up early on a column that is clearly something else. */
export function readColumn(cells: Texts, how: ColumnReading, forced: boolean): Attempt {
  const { name, type, form, plain } = how;
  const marks = new Marks();
  if (type === "text") {
    const texts = form === "indented" ? withoutIndents(cells) : cells;
    const column = asText(name, plain ? cells : composed(texts));
    return { how, column, marks, scan: { read: 0, misfits: 0, firstMisfit: 0, abandoned: false } };
  }
  const scanners = { number: scanNumbers, date: scanTimes };
  const { values, offsets, ...scan } =
    type === "boolean"
      ? scanBooleans(cells, forced)
      : form === "degrees"
        ? scanDegrees(cells, forced, plain ? parseDegrees : parseSignedDegrees)
        : scanners[type](cells, how, marks, forced);
  const [unit] = marks.units.size === 1 ? marks.units : [];
  return {
    how,
    column: { name, type, values, ...(unit && { unit }), ...(offsets && { offsets }) },
    scan,
    marks,
  };
}
