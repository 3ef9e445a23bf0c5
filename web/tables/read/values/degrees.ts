/** Coordinates as people write them. */

import { plainSigns } from "./numbers.ts";

const PART = "(\\d+(?:[.,]\\d+)?)";
const SIDE = "([NSEWO]|[北南东東西][纬緯经經経]?)?";
const ANGLE = new RegExp(
  `^${SIDE} ?([-+]?)${PART}(?:(?: ?[°º˚d度:] ?| )(?:${PART}(?:(?: ?['m分:] ?| )` +
    `(?:${PART} ?(?:["″”秒]|'')?)?)?)?)? ?${SIDE}$`,
  "i",
);

/**
 * Decimal degrees with either mark, or degrees, minutes and seconds with a hemisphere; NaN for
 * anything else. O is refused: it is east in German and west in French and Spanish.
 */
export function parseDegrees(cell: string): number {
  if (cell.length > 48) return NaN;
  const text = plainSigns(cell);
  if (/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?$/i.test(text)) {
    return Number(text.replace(",", "."));
  }
  const parts = ANGLE.exec(text);
  if (!parts) return NaN;
  const [degrees = 0, minutes = 0, seconds = 0] = parts
    .slice(3, 6)
    .map((part) => Number(part?.replace(",", ".") ?? 0));
  const side = parts[1] ?? parts[6] ?? "";
  if (minutes > 60 || seconds > 60 || /o/i.test(side)) return NaN;
  if (parts[4] !== undefined && !Number.isInteger(degrees)) return NaN;
  const size = degrees + minutes / 60 + seconds / 3600;
  return parts[2] === "-" || /[SW南西]/i.test(side) ? -size : size;
}

export interface Pair {
  first: number;
  second: number;
  /** Known when the cell names its hemispheres. */
  order?: "lat-lon" | "lon-lat";
}

const SPLITS = [/\s*[;/|]\s*/, /,\s+/, /,/, /\s+/, /(?<=[NSEW])\s*(?=\d)/i, /\s+(?=[NSEW])/i];

/** Both coordinates in one cell, also in brackets after an address, as open-data portals have it. */
export function parsePair(cell: string): Pair | undefined {
  const text = (/[([]([^()[\]]+)[)\]]\s*$/.exec(cell.slice(-120))?.[1] ?? cell).trim();
  if (text.length > 100) return undefined;
  for (const split of SPLITS) {
    const halves = text.split(split);
    if (halves.length !== 2) continue;
    const [first = NaN, second = NaN] = halves.map(parseDegrees);
    if (Number.isNaN(first + second)) continue;
    const side = /[NSEW]/i.exec(halves[0]?.replace(/\de[-+]?\d/i, "") ?? "")?.[0];
    return side
      ? { first, second, order: /[NS]/i.test(side) ? "lat-lon" : "lon-lat" }
      : { first, second };
  }
  return undefined;
}
