/** Decides which place of a list each key means, in the light of the row's other cells and the other keys. */

import { countBy, groupBy, median, minBy } from "es-toolkit";
import type { Column } from "../columns/column.ts";
import { folded } from "../wording.ts";
import type { Atlas } from "./atlas.ts";
import { type Check, type Found, JOINT, keyAt, type PlaceList } from "./lists.ts";

/** A column that names the same place as the key does, or a larger one round it. */
export interface Witness extends Check {
  column: Column;
}

export interface Reading {
  list: PlaceList;
  key: Column[];
  witnesses: Witness[];
}

export interface Match extends Found {
  key: string[];
  /** Whether another cell of its row agrees. */
  isConfirmed: boolean;
  /** Whether it was taken for the largest of several cities. */
  isAssumed?: boolean;
}

/** Smaller towns have so many namesakes that one counts only where its region is known. */
const SMALLEST_CITY = 5000;
const SMALL_CITY = 20_000;
const LARGE_CITY = 100_000;
const UNCOUNTED = 10_000;

/** A number or a few letters, which fit some list by chance. */
export const isCode = (cell: string): boolean =>
  /^(\d+\w?|\p{sc=Latin}{1,2}|[A-Z]{2}\d\w{0,2})$/u.test(cell);

function resembles(cell: string, names: string[]): boolean {
  const known = folded(names.join("|"));
  const runs = folded(cell).matchAll(/(?=(\p{sc=Han}{2}|\p{L}{4}))/gu);
  return [...runs].some(([, run = ""]) => known.includes(run) && !"county|district".includes(run));
}

function matchRow({ list, key: columns, witnesses }: Reading, row: number): Match {
  const key = keyAt(columns, row);
  const said = witnesses
    .map((it) => ({ ...it, cell: keyAt([it.column], row).join() }))
    .filter(({ cell }) => cell);
  const allows = (place: number) =>
    said.every(({ role, fits, cell }) => {
      const verdict = fits(cell, place);
      if (verdict !== undefined) return verdict;
      // A town in a region that we do not know may be a namesake of ours.
      if (role === "region" && list.atlas?.populations)
        return (list.atlas.populations[place] ?? 0) >= LARGE_CITY;
      // An unknown name says nothing against a name, but a bare code needs one that is at least alike.
      const needsName = role === "name" && isCode(key.join("")) && !isCode(cell);
      return !needsName || resembles(cell, list.names(place));
    });
  // Among the regions of all countries, "Luxembourg" beside "Luxembourg" is the country itself.
  const isCountry =
    list.placing.join === "regions" &&
    !list.placing.country &&
    said.some(({ role, cell }) => role === "region" && cell === key.join());
  const found = key.some(Boolean) && !isCountry ? list.find(key, allows) : { rows: [], fit: 0 };
  const isConfirmed = found.rows.some((place) => said.some(({ fits, cell }) => fits(cell, place)));
  return { ...found, key, isConfirmed };
}

/** In a column that has accents, "Munster" is not Münster, nor "Håbo" Habo. */
function bySpelling({ entries, populations }: Atlas, matches: Match[]): void {
  const hasAccents = (text: unknown): boolean => /[À-ž]/.test(String(text));
  if (!populations || !matches.some(({ key }) => hasAccents(key))) return;
  for (const match of matches) {
    const alike = match.rows.filter(
      (row) => hasAccents(entries[row]?.cells[0]) === hasAccents(match.key[0]),
    );
    // The list's own spelling of a large city may be the English one.
    const isSure = (row: number) =>
      !hasAccents(match.key[0]) || (populations[row] ?? 0) >= SMALL_CITY;
    match.rows = alike.length > 0 ? alike : match.rows.filter(isSure);
  }
}

/** The one city that is far larger than its namesakes. In a list of large cities, less is far. */
function largest(rows: number[], peopleIn: (row: number) => number, typical = 0): number[] {
  const sizeOf = (row: number): number => peopleIn(row) || UNCOUNTED;
  const [first, second] = rows.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  if (first === undefined || second === undefined) return rows;
  const factor = sizeOf(second) < typical / 5 ? 3 : 10;
  return sizeOf(first) > Math.max(factor * sizeOf(second), LARGE_CITY / 2) ? [first] : rows;
}

/** Without a column of regions, the keys that are clear say where the others are. */
function amongNamesakes({ list: { atlas }, witnesses }: Reading, matches: Match[]): void {
  const hasRegions = witnesses.some(({ role }) => role === "region");
  const sizeOf = (row: number): number => atlas?.populations?.[row] ?? Infinity;
  const within = (row: number): string[] => atlas?.entries[row]?.within ?? [];
  const open = matches.filter(
    ({ isConfirmed, key }) => !(isConfirmed && hasRegions) && !/[,(]\s*\p{L}/u.test(key.join()),
  );
  const known = ({ rows }: Match) => rows.filter((row) => sizeOf(row) >= SMALLEST_CITY);
  const clear = open
    .map((it) => largest(known(it), sizeOf))
    .filter(({ length }) => length === 1)
    .flat();
  const counts = Object.entries(countBy(clear.flatMap(within), (id) => id)).reverse();
  const named = open.filter(({ rows }) => rows.length > 0);
  const mayBeIn = (id: string): number =>
    named.filter(({ rows }) => rows.some((row) => within(row).includes(id))).length / named.length;
  const [home] =
    minBy(
      counts.filter(
        ([id, count]) =>
          count >= Math.max(3, clear.length * 0.75) ||
          (count >= Math.max(5, clear.length / 2) && mayBeIn(id) >= 0.8),
      ),
      ([, count]) => count,
    ) ?? [];
  const isHome = (row: number): boolean => within(row).includes(home ?? "");
  const typical = clear.length >= 3 ? median(clear.map(sizeOf)) : 0;
  // In a long list of one country's towns, a stray match abroad is a namesake of one that we lack.
  const isLong =
    clear.length >= 15 &&
    clear.filter(isHome).length >= clear.length * (clear.length >= 200 ? 0.75 : 0.9);
  const isLargeAbroad = (row: number): boolean =>
    !isHome(row) && sizeOf(row) >= LARGE_CITY && !(isLong && atlas?.populations);
  // Among small towns, a city abroad is more likely the namesake of one that we lack.
  const hasNoStrays = clear.length >= 8 && typical < LARGE_CITY / 2;
  const isDomestic =
    open.length >= 8 && !open.some(({ rows }) => !rows.some(isHome) && rows.some(isLargeAbroad));
  // There, "(FR)" after a name is a canton before it is France.
  for (const match of isLong && atlas?.populations ? matches : [])
    match.rows = match.rows.filter(isHome);
  for (const match of open) {
    const [near, far] = [match.rows.filter(isHome), largest(known(match), sizeOf)];
    const rivals =
      far.length === 1 && !(isDomestic && near.length > 0) ? far.filter(isLargeAbroad) : [];
    if (!home) match.rows = known(match);
    else if (near.length > 0 && rivals.length > 0) match.rows = [...near, ...rivals];
    else match.rows = near.length > 0 || hasNoStrays ? near : match.rows.filter(isLargeAbroad);
    match.isConfirmed = near.length > 0;
    if (near.length > 0 && rivals.length > 0) match.fit = Infinity;
  }
  for (const match of matches.filter(({ rows, fit }) => rows.length > 1 && fit < Infinity)) {
    match.rows = largest(match.rows, sizeOf, typical);
    match.isAssumed = match.rows.length === 1;
  }
}

/** "Congo" beside "DR Congo" is the other one. */
function byElimination(matches: Match[]): void {
  const taken = new Set(matches.flatMap(({ rows }) => (rows.length === 1 ? rows : [])));
  for (const match of matches.filter(({ rows }) => rows.length > 1)) {
    const free = match.rows.filter((row) => !taken.has(row));
    if (free.length === 1) match.rows = free;
    else if (match.usual !== undefined) match.rows = [match.usual];
  }
}

/** Where different keys claim one place, only those that fit it best keep it. */
function settleClaims(matches: Match[]): void {
  const rank = ({ fit, isConfirmed }: Match): number => fit * 2 + Number(!isConfirmed);
  const single = matches.filter(({ rows }) => rows.length === 1);
  for (const claims of Object.values(groupBy(single, ({ rows }) => rows[0] ?? 0))) {
    const best = minBy(claims, rank) as Match;
    const isOther = ({ key }: Match) => key.join(JOINT) !== best.key.join(JOINT);
    for (const claim of claims) if (rank(claim) > rank(best) && isOther(claim)) claim.rows = [];
  }
}

/** Drops the matches that the rest of the column shows to be of another kind or age. */
function dropStrays({ entries, populations }: Atlas, matches: Match[]): void {
  const found = matches.flatMap(({ rows }) => (rows.length === 1 ? rows : []));
  const isSeat = (row: number): boolean => entries[row]?.seat === 1;
  // In a list of municipalities, a village is only the namesake of a seat that goes by another name.
  const areSeats = found.length >= 30 && found.filter(isSeat).length >= found.length * 0.75;
  const isVillage = (row: number): boolean =>
    areSeats && !isSeat(row) && (populations?.[row] ?? 0) < SMALL_CITY;
  // A table of the old regions has those that are no more, too.
  const changed = entries.filter(({ redrawn }) => redrawn === "part");
  const isOld =
    new Set(found.filter((row) => entries[row]?.redrawn === "part")).size === changed.length;
  for (const match of matches)
    match.rows = match.rows.filter(
      (row) => !isVillage(row) && (isOld || entries[row]?.redrawn !== "part"),
    );
}

/** A match for each of these rows. One with several `rows` is ambiguous. */
export function matchRows(reading: Reading, rows: number[]): Match[] {
  const { list } = reading;
  const matches = rows.map((row) => matchRow(reading, row));
  if (list.atlas) bySpelling(list.atlas, matches);
  if (/^(cities|us-counties)$/.test(list.placing.join) && list.atlas)
    amongNamesakes(reading, matches);
  if (list.atlas && !list.atlas.populations) byElimination(matches);
  if (list.atlas) dropStrays(list.atlas, matches);
  if (list.atlas) settleClaims(matches);
  return matches;
}
