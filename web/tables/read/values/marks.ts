/** What statistical tables write beside a number: flags, bounds, units and magnitudes. */

import type { Bound } from "../../columns/column.ts";
import type { Decimal } from "../options.ts";
import { parseNumber, plainSigns, type Written } from "./numbers.ts";

const SIGNS =
  `mph km/h kph m/s kn kt mm cm m km mi ft in yd m² m2 km² km2 ha m³ m3 l L ml mg g kg t lb
  lbs oz °C °F ° ms s sec min h hr hrs yrs W kW MW GW Wh kWh MWh GWh TWh V kV Pa hPa kPa mb mbar bar
  psi dB Hz ppm ppb µg/m³ μg/m³ ug/m3 mg/l mg/L KB MB GB TB Mbps pp`.split(/\s+/);
/** Each is known with an s, too. */
const WORDS = `inch(?:es)? foot feet yard mile (?:kilo|centi|milli)?met(?:er|re) acre hectare gallon
  lit(?:er|re) ounce pound (?:kilo)?gram ton(?:ne)? knot second minute hour day week month year
  per\\s?cent deg(?:ree|\\.)?`.split(/\s+/);
const WORD = `(?:sq(?:uare|\\.)? |cubic )?(?:${WORDS.join("|")})s?(?: (?:[CF]|Celsius|Fahrenheit)| per (?:hour|second))?`;
const UNIT = new RegExp(
  `(?<=\\d) ?(${SIGNS.join("|")}|${WORD}|sq\\.? ?(?:km|mi|ft|m)|/km[²2]|(?:in|ft|lbs?|oz)\\.)$`,
);

const SINGULAR = new RegExp(`(?<!per )\\b(${WORDS.slice(3, -2).join("|")}|degree)\\b`);

/** So that "1 inch" and "2 inches" have one unit. */
const plural = (unit: string): string =>
  unit
    .replace("foot", "feet")
    .replace(/inch\b/, "inches")
    .replace(SINGULAR, "$1s");

const POWERS = new Map(
  Object.entries({
    3: "k K thousand Tsd. тыс. 千",
    4: "万 萬",
    6: "m M mn MM million millions Million Mio Mio. млн",
    8: "亿 億",
    9: "b B bn Bn billion billions Billion Mrd Mrd. млрд",
    12: "T tn trillion Trillion",
  }).flatMap(([power, words]) => words.split(" ").map((word) => [word, Number(power)] as const)),
);
const MAGNITUDE = /(?<=\d) ?(\p{L}+\.?)(?= ?(?:\p{Sc}| [A-Z]{3})?\)?$)/u;

/** Eurostat's letters, those of the U.S. agencies in brackets, and the printer's marks. */
const FLAG_AFTER =
  /(?: ?[*†‡§]+|(?<=\d)[⁰¹²³⁴-⁹]+| ?\((?:[A-Za-z]{1,2}|\d)\)| [bcdefnprsuz]{1,3}| [EPR])$/;
const FLAG_BEFORE = /^(?:[*†‡~≈]+|ca?\.|approx\.) ?/;
const FLAG_ALONE = /^(?:(?::|\.\.+|-) ?([a-z]{1,3})|(\([A-Za-z]{1,2}\)|\[[a-z]{1,3}\]|[†‡]))$/;
const BOUND =
  /^(?:[<>≤≥]=?|under|over|below|above|(?:less|fewer|more|greater) than) ?|\+$| (?:or|and) (?:more|less|fewer|over|under|above|below|later|earlier)$/i;

function sideOf(words: string | undefined): Bound["side"] | undefined {
  if (words === undefined) return undefined;
  const direction = /[<≤]|under|less|fewer|below|earlier/i.test(words) ? "<" : ">";
  return /[=≤≥+]|^(or|and) /i.test(words) ? `${direction}=` : direction;
}

export interface Marked extends Partial<Written> {
  flag?: string | undefined;
  /** On which side of this value the true one lies, if it is a bound. */
  side?: Bound["side"] | undefined;
  /** It is more than a plain number. */
  isMarked?: boolean;
  /** The word or letter that multiplied it. */
  magnitude?: string;
}

/** Without a `value`, the cell is a flag that stands for a missing one. */
export function parseMarked(cell: string, decimal: Decimal): Marked | undefined {
  if (cell.length > 64) return undefined;
  const plain = parseNumber(cell, decimal);
  if (plain) return plain;
  let text = plainSigns(cell);
  const alone = FLAG_ALONE.exec(text);
  if (alone) return { flag: alone[1] ?? alone[2] };
  if (!/\d/.test(text)) return undefined;
  const strip = (pattern: RegExp) => {
    const found = pattern.exec(text)?.[0];
    text = text.replace(pattern, "");
    return found?.trim();
  };
  const flag = strip(FLAG_BEFORE) ?? (UNIT.test(text) ? undefined : strip(FLAG_AFTER));
  const side = sideOf(strip(BOUND));
  const word = MAGNITUDE.exec(text)?.[1] ?? "";
  // A lone m is metres, and a lone b a house's letter, unless they follow money.
  const power = /^[mb]$/.test(word) && !/\p{Sc}/u.test(text) ? undefined : POWERS.get(word);
  const unit = power ? void strip(MAGNITUDE) : strip(UNIT);
  const number = parseNumber(text, decimal);
  if (!number) return undefined;
  const marked = { ...number, unit: unit ? plural(unit) : number.unit, flag, side, isMarked: true };
  if (!power) return marked;
  return {
    ...marked,
    value: Number((number.value * 10 ** power).toPrecision(15)),
    magnitude: word,
  };
}

/**
 * A line's marked numbers as plain ones, for telling rows from headers. Several bounds, or one
 * beside a range, are the names of bands, as in "<5", "5-17" and "65+".
 */
export function withoutMarks(cells: string[]): string[] {
  const parsed = cells.map((cell) => parseMarked(cell, ".") ?? parseMarked(cell, ","));
  const bands = cells.filter((cell, at) => parsed[at]?.side || /^\d+ ?(-|–|to) ?\d+$/.test(cell));
  return cells.map((cell, at) => {
    const { value, flag, side, isMarked } = parsed[at] ?? {};
    if (value === undefined) return flag ? "-" : cell;
    return !isMarked || (side && bands.length > 1) ? cell : String(value);
  });
}
