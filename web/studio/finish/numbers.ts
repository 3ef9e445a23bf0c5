/** Numbers and dates as a map's reader sees them. The same in every browser's locale. */

import { memoize } from "es-toolkit";
import type { LegendOptions } from "./settings.ts";

export const DAY = 86_400_000;

const decimals = (digits: number) => ({
  minimumFractionDigits: digits,
  maximumFractionDigits: digits,
});

const OPTIONS = {
  plain: {
    maximumSignificantDigits: 7,
    maximumFractionDigits: 0,
    roundingPriority: "morePrecision",
  },
  compact: { notation: "compact", maximumSignificantDigits: 3 },
  percent: { style: "percent", maximumSignificantDigits: 4 },
  "0": decimals(0),
  "0.0": decimals(1),
  "0.00": decimals(2),
} as const;

/** Four digits go without a comma, since they are often years. */
const formatterOf = memoize(
  (format: keyof typeof OPTIONS) =>
    new Intl.NumberFormat("en", { useGrouping: "min2", ...OPTIONS[format] }),
);

export function numberText(value: number, format: LegendOptions["format"] = "plain"): string {
  return formatterOf(format).format(value).replace("-", "−");
}

/** In UTC, as the datasets keep dates. */
export function dateText(time: number, withTime = time % DAY !== 0): string {
  const iso = new Date(time).toJSON() ?? "";
  return withTime ? `${iso.slice(0, 10)} ${iso.slice(11, 16)}` : iso.slice(0, 10);
}

/** The largest of 1, 2 or 5 times a power of ten that is not above `limit`. */
export function roundBelow(limit: number): number {
  const power = 10 ** Math.floor(Math.log10(limit));
  const digit = [5, 2].find((candidate) => candidate * power <= limit) ?? 1;
  return Number((digit * power).toPrecision(1));
}
