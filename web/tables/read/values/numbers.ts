/** Numbers as people write them. */

import { withoutFootnotes } from "../../wording.ts";
import type { Decimal } from "../options.ts";

const POWERS = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/**
 * The fast way for a bare number such as -12.5, without making a string; NaN for anything else.
 * Up to 15 digits, the division is exact to the last bit.
 */
export function parseBare(text: string, start: number, end: number, mark: number): number {
  const negative = text.charCodeAt(start) === 45;
  const first = negative ? start + 1 : start;
  let whole = 0;
  let markAt = -1;
  for (let at = first; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) whole = whole * 10 + (code - 48);
    else if (code === mark && markAt < 0) markAt = at;
    else return NaN;
  }
  const integerDigits = (markAt < 0 ? end : markAt) - first;
  const decimals = markAt < 0 ? 0 : end - markAt - 1;
  if (integerDigits <= 0 || markAt === end - 1) return NaN;
  if (integerDigits > 1 && text.charCodeAt(first) === 48) return NaN;
  if (integerDigits + decimals > 15) {
    return markAt < 0 ? NaN : Number(text.slice(start, end).replace(",", "."));
  }
  return (negative ? 0 - whole : whole) / (POWERS[decimals] ?? 1);
}

const CURRENCIES =
  "USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|INR|BRL|RUB|SEK|NOK|DKK|PLN|CZK|KRW|MXN|" +
  "kr\\.?|zł|Kč|Ft|руб\\.?|円|元|원";
const UNIT = `(?:US|[RACS]|HK|NZ|NT)?\\p{Sc}|[%‰]|${CURRENCIES}`;
const WRAPPED = new RegExp(
  `^([-+]?) ?(${UNIT})? ?([-+]?)([\\d.,](?:[\\d.,' ]*[\\d.,])?)(e[-+]?\\d{1,3})? ?(${UNIT})?(-?)$`,
  "iu",
);

// Groups of three, or the Indian groups of two before the last.
const DIGITS: Record<Decimal, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/,
  ",": /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d*))?$/,
};

export interface Written {
  value: number;
  unit: string | undefined;
  /** As a number it would lose something: a leading zero, a dialling plus or its last digits. */
  isCode: boolean;
}

/** Typographic signs, spaces and full-width digits as their ASCII kin. */
export function plainSigns(cell: string): string {
  if (/^[ -~]*$/.test(cell)) return cell.trim();
  return cell
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−‐‑‒–—]/g, "-")
    .replace(/[’‘′´]/g, "'")
    .replace(/[\u200b-\u200f\ufeff]/g, "")
    .replace(/\s/g, " ")
    .trim();
}

export function parseNumber(cell: string, decimal: Decimal): Written | undefined {
  if (cell.length > 64) return undefined;
  const text = withoutFootnotes(plainSigns(cell));
  // Accountants put a loss in brackets.
  const bracketed = text.startsWith("(") && text.endsWith(")");
  const parts = WRAPPED.exec(bracketed ? text.slice(1, -1).trim() : text);
  if (!parts) return undefined;
  const [, outerSign = "", before, innerSign = "", digits = "", exponent = "", after, minus] =
    parts;
  const sign = outerSign + innerSign + minus + (bracketed ? "-" : "");
  const [, grouped, fraction] = DIGITS[decimal].exec(digits) ?? [];
  if (grouped === undefined || !(grouped || fraction) || sign.length > 1) return undefined;
  const integer = grouped.replace(/\D/g, "");
  const size = Number(`${integer || 0}.${fraction || 0}${exponent}`);
  if (!Number.isFinite(size)) return undefined;
  const isWhole = fraction === undefined && exponent === "";
  // A round sum in a small currency passes the safe range too, and loses nothing.
  const isLong = !Number.isSafeInteger(size) && !(integer.endsWith("000") && `${size}` === integer);
  const isPhone = sign === "+" && /^\d{10,}$/.test(digits);
  return {
    value: sign === "-" ? 0 - size : size,
    unit: before ?? after,
    isCode: /^0\d/.test(integer) || (isWhole && (isLong || isPhone)),
  };
}
