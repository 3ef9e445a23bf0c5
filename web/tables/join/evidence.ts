/** Weighs one reading of a table: that this column names places of this list. */

import { sumBy } from "es-toolkit";
import { type Column, cellAt } from "../columns/column.ts";
import { groupsOfAll, sizesOf } from "../columns/groups.ts";
import { rangeOf } from "../columns/stats.ts";
import type { Table } from "../columns/table.ts";
import { isTerm, PLACE_TOPICS, says, type Topic } from "../headers.ts";
import { keyAt, type PlaceList, RIVAL_CODES } from "./lists.ts";
import { isCode, type Match, matchRows, type Reading } from "./match.ts";
import { placeKey } from "./place-names.ts";
import { isTwin, shareOf, witnessesOf } from "./witnesses.ts";

const SAMPLED_KEYS = 300;
/** So many different codes do not all fit a list by chance. */
const MANY_CODES = 10;
/** About one in fifty unknown towns has a namesake that would be taken for it. */
const FEW_UNKNOWN_TOWNS = 8;
const CITY = 50_000;

export interface Weighed extends Reading {
  /** Of the different keys: how many there are, and the share that means one place. */
  keys: number;
  share: number;
  /** The share of the rows that have a key. */
  filled: number;
  /** The place of each sampled key, where it has one. */
  places: (number | undefined)[];
  /** How the readings of one column rank. */
  score: number;
  /** Whether it may be drawn unasked. */
  isSure: boolean;
  /** Whether another column speaks against it, or its keys are numbers that call themselves no code. */
  isRefuted: boolean;
  /** Whether it is likely enough to be offered. */
  isPossible: boolean;
  /** Whether the list's shapes are older than the keys seem to be. */
  isOutdated: boolean;
}

const TOPICS: Record<string, Topic[]> = {
  countries: ["country"],
  "us-states": ["region"],
  regions: ["region", "county"],
  "us-counties": ["county"],
  cities: ["city"],
  airports: ["airport"],
  postcodes: ["postcode"],
};

/** Whether the key's name says that it is of this list. For numbers it must name the very codes. */
function isNamed({ list, key: [column] }: Reading, isNumbers: boolean): boolean {
  const { join, to: [kind = ""] = [] } = list.placing;
  if (!column) return false;
  if (!list.atlas && join !== "postcodes")
    return placeKey(column.name) === placeKey(kind) && !(isNumbers && isTerm(kind, "identifier"));
  if (join === "countries" && says(column, "fips", "ioc"))
    return RIVAL_CODES.includes(kind) && says(column, kind as Topic);
  if (!isNumbers || join === "postcodes") return says(column, ...(TOPICS[join] ?? []));
  if (join === "countries") return says(column, "iso");
  return (
    join.startsWith("us-") &&
    says(column, "fips") &&
    !says(column, join === "us-states" ? "county" : "region")
  );
}

/** Whether the numbers after these fit as well, as they do where a list is simply numbered through. */
const fitsAnyNumbers = ({ find }: PlaceList, matches: Match[]): boolean =>
  shareOf(matches, ({ key }) => find([String(Number(key[0]) + 1)]).rows.length > 0) > 0.5;

/** Any small numbers and any two letters are somebody's codes, so they need more than a fit. */
function judgeCodes(
  reading: Reading,
  table: Table,
  matches: Match[],
  share: number,
  covered: number,
) {
  const { list, key, witnesses } = reading;
  const isNumbers = shareOf(matches, ({ key }) => /^\d/.test(key.join())) > 0.5;
  const isLetters = shareOf(matches, ({ key }) => /^\D+$/.test(key.join())) > 0.5;
  const isMany =
    matches.length >= MANY_CODES &&
    share >= 0.9 &&
    (isLetters || (isNumbers && !fitsAnyNumbers(list, matches)));
  // A second column of numbers, or of the same letters as flags have, confirms nothing.
  const differs = (column: Column) =>
    /\p{L}/u.test(keyAt([column], 0).join()) &&
    String(keyAt([column], 0)) !== String(keyAt(key, 0));
  const hasName = witnesses.some(
    ({ role, column }) => role === "name" && column.type === "text" && differs(column),
  );
  const isUnconfirmed = table.columns.some(
    (it) =>
      it.type === "text" &&
      !key.includes(it) &&
      says(it, "name", ...PLACE_TOPICS) &&
      isTwin(groupsOfAll(key), it) &&
      !witnesses.some(({ column }) => column === it),
  );
  const named = isNamed(reading, isNumbers) && (isNumbers || isLetters || !list.atlas);
  const isMeasure = key.some(
    (it) =>
      it.type === "number" &&
      !named &&
      (!says(it, "identifier", ...PLACE_TOPICS) || says(it, "count", "rate")),
  );
  const isRefuted =
    !hasName && (isMeasure || (!isLetters && !isMany && isUnconfirmed && Boolean(list.atlas)));
  // Names of places beside the numbers would have told their country.
  const hasNames = table.columns.some(
    (it) =>
      it.type === "text" &&
      !key.includes(it) &&
      says(it, ...PLACE_TOPICS) &&
      !isCode(keyAt([it], 0).join()),
  );
  const isAboutPlaces = key.some((it) => says(it, "fips", "ioc", ...PLACE_TOPICS));
  const isPossible =
    share >= 0.6 &&
    (isLetters
      ? matches.filter(({ key, rows }) => key.join().length > 1 && rows.length === 1).length > 1 &&
        (isAboutPlaces || matches.length >= 3)
      : named ||
        ((isAboutPlaces || key[0]?.type === "text") &&
          !hasNames &&
          share >= 0.9 &&
          covered >= (matches.every(({ key }) => /^\d+$/.test(key.join())) ? 0.99 : 0.85) &&
          matches.length >= 40));
  return {
    named,
    isRefuted,
    isPossible,
    isSure: hasName ? share >= 0.5 : isMany || (named && share >= 0.8),
  };
}

function judgeNames(reading: Reading, matches: Match[], share: number) {
  const { list, key, witnesses } = reading;
  // Among the regions of all countries, any name of a place is some region's.
  const isAnywhere =
    list.placing.join === "regions" && !list.placing.country && witnesses.length === 0;
  const isNames = shareOf(matches, ({ key }) => /^[A-Z]{2}-\w{1,3}$/.test(key.join())) < 0.5;
  const isLetters = shareOf(matches, ({ key }) => /^[A-Z]{3}$/.test(key.join())) > 0.5;
  // Three letters are often some airport's code.
  const isChance =
    list.placing.join === "airports" &&
    matches.length < MANY_CODES &&
    !key.some((it) => says(it, "airport", "start", "end"));
  const isHeaded = key.some((it) => says(it, "name", ...PLACE_TOPICS));
  const isPossible = isHeaded
    ? share >= 0.5
    : shareOf(matches, ({ rows, key }) => rows.length === 1 && !isCode(key.join())) >= 0.55 &&
      matches.length >= 3;
  const isWhole =
    matches.filter(({ rows }) => rows.length === 1).length >= Math.max(10, list.size * 0.85);
  // Two of five breeds of cattle are islands.
  const isFew = matches.length < MANY_CODES && Boolean(list.atlas) && !isHeaded;
  const least = isAnywhere && isNames ? 0.9 : isLetters || isFew ? 0.75 : isWhole ? 0.5 : 0.6;
  return {
    isPossible: isPossible && (!isAnywhere || share >= least),
    isSure: share >= least && !isChance,
  };
}

/**
 * Most words are some town's name. A district is often called after one, and a municipality whose
 * seat has another name may share its own with a village. `step` keys are behind each match.
 */
function judgeTowns(reading: Reading, matches: Match[], share: number, step: number) {
  const { list, key } = reading;
  if (isNamed(reading, false))
    return { isPossible: share >= 0.6, isSure: share >= (matches.length >= 30 ? 0.8 : 0.6) };
  const areMunicipalities = key.some((it) => says(it, "municipality"));
  if (!areMunicipalities && key.some((it) => says(it, "district", "region")))
    return { isPossible: false, isSure: false };
  const isCity = ({ rows: [row = -1, other] }: Match): boolean =>
    other === undefined && Number(list.atlas?.populations?.[row]) >= CITY;
  const isClear = (it: Match): boolean => isCity(it) || (it.rows.length === 1 && it.isConfirmed);
  const unknown = matches.filter(({ rows }) => rows.length === 0).length * step;
  const fits = shareOf(matches, isCity) >= 0.7 || (unknown <= FEW_UNKNOWN_TOWNS && share >= 0.6);
  return {
    isPossible: fits && (matches.length >= 3 || key.some((it) => says(it, "name"))),
    isSure: fits && (areMunicipalities || shareOf(matches, isClear) >= 0.8),
  };
}

/** Picks this share of a run of numbers, in no cycle that a table's own could share. */
export const isSampled = (at: number, share: number): boolean => (at * 0.618_033_988_7) % 1 < share;

export function weigh(list: PlaceList, table: Table, key: Column[]): Weighed {
  const isPlace = (cell: string) =>
    cell !== "" && (cell.length < 3 || !isTerm(cell, "total", "nowhere"));
  // A footnote stands alone in its row.
  const others = table.columns.filter(
    (it) => !key.includes(it) && rangeOf(it).missing < table.length,
  );
  const isNote = (row: number) =>
    others.length > 1 && others.every((it) => cellAt(it, row) === null);
  const groups = groupsOfAll(key);
  const { firsts } = groups;
  const step = Math.max(1, firsts.length / SAMPLED_KEYS);
  const rows = firsts.filter(
    (row, at) => isSampled(at, 1 / step) && !isNote(row) && isPlace(keyAt(key, row).join("")),
  );
  const { witnesses, isContradicted } = witnessesOf(list, table, key, rows);
  const reading = { list, key, witnesses };
  const matches = matchRows(reading, rows);
  const places = matches.map(({ rows }) => (rows.length === 1 ? rows[0] : undefined));
  const share = shareOf(places, (place) => place !== undefined);
  const isCodes = shareOf(matches, ({ key }) => isCode(key[0] ?? "")) > 0.5;

  const covered = Math.min(
    1,
    (new Set(places.filter((it) => it !== undefined)).size * step) / list.size,
  );
  // Under a name that says what they are, a long tail of odd keys weighs no more than its rows.
  const sizes = sizesOf(groups);
  const rowsIn = (some: number[]) => sumBy(some, (row) => sizes[groups.ids[row] ?? 0] ?? 0);
  const rowShare = rowsIn(rows.filter((_, at) => places[at] !== undefined)) / rowsIn(rows);
  const fit = rowShare > share && isNamed(reading, false) ? rowShare : share;
  const ofNames = () => ({
    ...(list.placing.join === "cities" ? judgeTowns : judgeNames)(reading, matches, fit, step),
    named: isNamed(reading, false),
    // "North" and "Central" are the regions of too many countries.
    isRefuted:
      Boolean(list.atlas) &&
      shareOf(matches, ({ key }) => isTerm(key.join(), "compass")) > 0.5 &&
      !matches.some(({ isConfirmed }) => isConfirmed),
  });
  const judged = isCodes ? judgeCodes(reading, table, matches, share, covered) : ofNames();
  const isOutdated =
    places.some((place) => list.atlas?.entries[place ?? -1]?.redrawn === "country") &&
    list.placing.country !== undefined &&
    (share < 0.98 || covered < 0.85);
  const isRefuted = isContradicted || judged.isRefuted;
  const isRival =
    RIVAL_CODES.includes(list.placing.to?.[0] ?? "") && list.placing.join === "countries";
  const bonuses = [
    [judged.named, 0.25],
    [witnesses.some(({ column }) => column.type === "text"), 0.1],
    [!list.atlas, 0.15],
    [isRival, -0.07],
  ] as const;
  return {
    ...{ ...reading, share, places, isRefuted, isOutdated, keys: Math.round(rows.length * step) },
    filled: 1 - rangeOf(key[0] as Column).missing / table.length,
    score:
      share * (1 + 0.15 * covered + sumBy(bonuses, ([applies, bonus]) => (applies ? bonus : 0))),
    isPossible: (judged.isPossible || judged.isSure) && !isRefuted && !(isOutdated && isCodes),
    isSure: judged.isSure && !isRefuted && !isOutdated,
  };
}
