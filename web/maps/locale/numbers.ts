/** Numbers and dates as a map's reader sees them. They follow the map's locale, never the browser's. */

import { formatLocale } from "d3-format";
import { memoize } from "es-toolkit";
import type { Locale } from "./locale.ts";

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
  brief: {
    maximumSignificantDigits: 3,
    maximumFractionDigits: 2,
    roundingPriority: "morePrecision",
  },
  exact: { maximumSignificantDigits: 12 },
  "0": decimals(0),
  "0.0": decimals(1),
  "0.00": decimals(2),
} as const;

type Format = keyof typeof OPTIONS;

/** Four digits go without a separator, since they are often years. */
const numbersIn = memoize((locale: Locale) =>
  memoize(
    (format: Format) =>
      new Intl.NumberFormat([locale ?? "en", "en"], { useGrouping: "min2", ...OPTIONS[format] }),
  ),
);

const datesIn = memoize((locale: string) =>
  memoize((withTime: boolean) => {
    const timeStyle = withTime ? "short" : undefined;
    return new Intl.DateTimeFormat([locale, "en"], {
      dateStyle: "medium",
      timeStyle,
      timeZone: "UTC",
    });
  }),
);

export function numberText(value: number, locale: Locale, format: Format = "plain"): string {
  return numbersIn(locale)(format).format(value).replace("-", "−");
}

const formatsIn = memoize((locale: Locale) => {
  const parts = numbersIn(locale)("0.0").formatToParts(123_456_789);
  const [thousands = ",", decimal = "."] = ["group", "decimal"].map(
    (wanted) => parts.find(({ type }) => type === wanted)?.value,
  );
  const groups = parts.flatMap(({ type, value }) => (type === "integer" ? value.length : []));
  // India groups by two after the first three.
  const grouping = groups.at(-2) === 2 ? [3, ...Array(12).fill(2)] : [3];
  return formatLocale({ decimal, thousands, grouping, currency: ["$", ""] });
});

/** By one of d3-format's specifiers, with the locale's separators. */
export const formatted = (value: number, locale: Locale, specifier: string): string =>
  formatsIn(locale).format(specifier)(value);

/** In UTC, as the datasets keep dates. */
export function dateText(time: number, locale: Locale, withTime = time % DAY !== 0): string {
  const iso = new Date(time).toJSON() ?? "";
  if (iso && locale) return datesIn(locale)(withTime).format(time);
  return withTime ? `${iso.slice(0, 10)} ${iso.slice(11, 16)}` : iso.slice(0, 10);
}

/** The largest of 1, 2 or 5 times a power of ten that is not above `limit`. */
export function roundBelow(limit: number): number {
  const power = 10 ** Math.floor(Math.log10(limit));
  const digit = [5, 2].find((candidate) => candidate * power <= limit) ?? 1;
  return Number((digit * power).toPrecision(1));
}
