/** Dates and times in their usual spellings. */

import { memoize } from "es-toolkit";
import { folded, withoutFootnotes } from "../../wording.ts";
import type { DateOrder } from "../options.ts";

/** In milliseconds: what the clock read, since 1970, and how far it was ahead of UTC. */
export interface Time {
  clock: number;
  offset: number;
}

const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "ru"];
/** Their short forms would pass too many other words for months. */
const IN_FULL_ONLY = ["cs", "pl", "uk", "sv", "da", "nb", "fi", "tr", "id", "ro", "hu", "el", "ca"];
/** Format 1 knew fewer, and its columns must keep their types. */
const monthsByName = memoize((isFormat1: boolean) => {
  const months = new Map([["sept", 9]]);
  for (const language of isFormat1 ? LANGUAGES : [...IN_FULL_ONLY, ...LANGUAGES]) {
    // Slavic months change their form after a day.
    const styles: Intl.DateTimeFormatOptions[] = [
      { month: "long" },
      { month: "long", day: "numeric" },
    ];
    if (LANGUAGES.includes(language)) styles.push({ month: "short", day: "numeric" });
    for (const style of styles.slice(isFormat1 ? 1 : 0)) {
      const format = new Intl.DateTimeFormat(language, { ...style, timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        const parts = format.formatToParts(Date.UTC(2001, index, 1));
        const name = parts.find(({ type }) => type === "month")?.value ?? "";
        if (/\p{L}/u.test(name)) months.set(folded(name).replace(".", ""), index + 1);
      }
    }
  }
  return months;
});

function dayOf(year: number, month: number, day: number): number {
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 ? 28 + Number(leap) : 30 + ((month + (month >> 3)) & 1);
  const exists = year >= 1000 && month >= 1 && month <= 12 && day >= 1 && day <= days;
  return exists ? Date.UTC(year, month - 1, day) : NaN;
}

function clockOf(hours: number, minutes: number, seconds: number): number {
  if (!(hours <= 24 && minutes < 60 && seconds < 61)) return NaN;
  return Math.round(((hours * 60 + minutes) * 60 + seconds) * 1000);
}

function digitsAt(text: string, start: number, count: number): number {
  let value = 0;
  for (let at = start; at < start + count; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (!(digit >= 0 && digit <= 9)) return NaN;
    value = value * 10 + digit;
  }
  return value;
}

/** The fast way for ISO dates in UTC, without making a string; NaN for anything else. */
export function parseIso(text: string, start: number, end: number): number {
  const length = end - start - Number(text[end - 1] === "Z");
  if (length !== 10 && length !== 19 && length !== 23) return NaN;
  if (text[start + 4] !== "-" || text[start + 7] !== "-") return NaN;
  const two = (offset: number) => digitsAt(text, start + offset, 2);
  const day = dayOf(digitsAt(text, start, 4), two(5), two(8));
  if (length === 10) return day;
  if (text[start + 10] !== "T" && text[start + 10] !== " ") return NaN;
  if (text[start + 13] !== ":" || text[start + 16] !== ":") return NaN;
  const time = day + clockOf(two(11), two(14), two(17));
  if (length === 19) return time;
  return text[start + 19] === "." ? time + digitsAt(text, start + 20, 3) : NaN;
}

const TIME =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:Z|UTC|GMT)? ?(?:([-+])(\d\d):?(\d\d)?)?$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const YEAR_FIRST = /^(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?|[-/M](\d\d))$/;
const EAST_ASIAN = /^(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_NAME_YEAR =
  /^(?:(\d\d?)(?:st|nd|rd|th|er|\.)?[- /]?(?:de |of )?)?(\p{L}{3,})\.?,?[- /]?(?:de )?(\d{4}|\d\d)$/u;
const NAME_DAY_YEAR = /^(\p{L}{3,})\.?[- ](\d\d?)(?:st|nd|rd|th)?,?[- ](\d{4})$/u;

/** Two-digit years turn at 1969, as in POSIX. */
function yearOf(digits = ""): number {
  const year = Number(digits);
  return digits.length > 2 ? year : year + (year < 69 ? 2000 : 1900);
}

function parseDay(text: string, order: DateOrder, isFormat1: boolean): number {
  const monthOf = (word = ""): number => monthsByName(isFormat1).get(folded(word)) ?? NaN;
  let parts = YEAR_FIRST.exec(text);
  if (parts) return dayOf(Number(parts[1]), Number(parts[3] ?? parts[5]), Number(parts[4] ?? 1));
  parts = YEAR_LAST.exec(text);
  if (parts) {
    // 1.2.10 is a version or a section.
    if (parts[2] === "." && parts[4]?.length === 2 && text.length < 8) return NaN;
    const [day, month] = order === "day-first" ? [parts[1], parts[3]] : [parts[3], parts[1]];
    return dayOf(yearOf(parts[4]), Number(month), Number(day));
  }
  parts = EAST_ASIAN.exec(text);
  if (parts) return dayOf(Number(parts[1]), Number(parts[2]), Number(parts[3] ?? 1));
  parts = NAME_DAY_YEAR.exec(text);
  if (parts) return dayOf(Number(parts[3]), monthOf(parts[1]), Number(parts[2]));
  parts = DAY_NAME_YEAR.exec(text);
  // "Mar 04" may be a day or a month.
  if (!parts || (parts[1] === undefined && parts[3]?.length === 2)) return NaN;
  return dayOf(yearOf(parts[3]), monthOf(parts[2]), Number(parts[1] ?? 1));
}

export function parseTime(cell: string, order: DateOrder, isFormat1 = false): Time | undefined {
  if (cell.length > 64 || !/\d\d/.test(cell)) return undefined;
  const text = withoutFootnotes(cell.trim()).replace(/\s+/g, " ").replace(WEEKDAY, "");
  const time = TIME.exec(text);
  let offset = 0;
  let clock = parseDay(time ? text.slice(0, time.index) : text, order, isFormat1);
  if (time) {
    const [, hours, minutes, seconds = "0", half, sign, zoneHours = 0, zoneMinutes = 0] = time;
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    offset = clockOf(Number(zoneHours), Number(zoneMinutes), 0) * (sign === "-" ? -1 : 1);
    clock += clockOf(hour, Number(minutes), Number(seconds.replace(",", ".")));
  }
  return Number.isNaN(clock + offset) ? undefined : { clock, offset };
}

/** 20240131, which is a date only where the column's name or the person says so. */
export function parseCompactDate(cell: string): number | undefined {
  return parseTime(cell.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3"), "day-first")?.clock;
}
