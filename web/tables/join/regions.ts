/** Finds out whose regions a column names. One name seldom says so, but the column as a whole does. */

import { factError } from "../codes.ts";
import type { Column } from "../columns/column.ts";
import type { Table } from "../columns/table.ts";
import { listed } from "../wording.ts";
import { type Atlas, lookUp } from "./atlas.ts";
import { keySets, labelIn, sampleKeys, type Target } from "./match.ts";
import { isPostcodeColumn } from "./postcodes.ts";

/** In the order in which they are trusted, each with what a match counts for. */
const KINDS = {
  code: 1,
  name: 1,
  english: 1,
  other: 0.95,
  former: 0.95,
  translation: 0.9,
  bare: 0.85,
  short: 0.8,
};
const SAMPLED_KEYS = 400;

interface Guess {
  columns: Column[];
  /** A country and a level, as "FR 2". None for a column of several countries' regions. */
  group: string | undefined;
  score: number;
  rivals: string[];
}

const groupOf = ({ entries }: Atlas, row: number): string =>
  `${entries[row]?.within} ${entries[row]?.level}`;

/** Any small numbers are the codes of some country's regions, and any few letters a name in some language. */
function kindsFor([key = ""]: string[], isSure: boolean): string[] {
  if (/^\d+$/.test(key)) return isSure ? ["short"] : [];
  const kinds = Object.keys(KINDS);
  return /^[A-Z]{1,3}$/.test(key) ? ["name", "short", "other"] : kinds.slice(0, -1);
}

function guess(atlas: Atlas, table: Table, columns: Column[], country: string | undefined): Guess {
  const all = sampleKeys(columns, table.length);
  const keys = all.filter((_, at) => at % Math.ceil(all.length / SAMPLED_KEYS) === 0);
  const isWanted = (row: number) => !country || atlas.entries[row]?.within?.[0] === country;
  const scores = new Map<string, number>();
  let named = 0;
  for (const key of keys) {
    const found = new Map<string, number>();
    for (const kind of kindsFor(key, Boolean(country)).toReversed()) {
      for (const row of lookUp(atlas, [kind], key, isWanted))
        found.set(groupOf(atlas, row), KINDS[kind as keyof typeof KINDS]);
    }
    for (const [group, weight] of found) scores.set(group, (scores.get(group) ?? 0) + weight);
    if ([...found].some(([group, weight]) => group.endsWith("1") && weight > KINDS.bare)) named++;
  }
  const ranked = [...scores].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
  const [[group, best] = [undefined, 0]] = ranked;
  const share = (score: number) =>
    (score / Math.max(1, keys.length)) * (1 + Math.log10(1 + score) / 10);
  if (!country && best < named * 0.7 && named >= keys.length * 0.6)
    return { columns, group: undefined, score: share(named), rivals: [] };
  // Two countries that know the same keys are a tie, also if one knows them by second names.
  const level = ranked.filter(([, score]) => score > best * 0.94 && best - score < 0.5);
  const rivals = [...new Set(level.map(([name]) => name.slice(0, 2)))];
  return { columns, group, score: share(best), rivals: rivals.length > 1 ? rivals : [] };
}

export function regionsFor(
  atlas: Atlas,
  table: Table,
  on: string[] | undefined,
  country: string | undefined,
) {
  const sets = keySets(table, on).filter(
    ([column]) => on || (column?.type === "text" && !isPostcodeColumn(column.name)),
  );
  const [best] = sets
    .map((columns) => guess(atlas, table, columns, country))
    .sort((a, b) => b.score - a.score);
  if (!best || (best.score === 0 && !(on && country))) {
    const names = listed(
      table.columns.map(({ name }) => name),
      12,
    );
    throw factError("no-region-column", { of: country ? ` of ${country}` : "", columns: names });
  }
  if (best.rivals.length > 0)
    throw factError("regions-rival", {
      countries: listed(best.rivals, 8),
      first: String(best.rivals[0]),
    });
  const group = best.group ?? (country && `${country} 1`);
  const isWanted = (row: number) =>
    group ? groupOf(atlas, row) === group : atlas.entries[row]?.level === 1;
  const find = (key: string[]) => lookUp(atlas, kindsFor(key, Boolean(country)), key, isWanted);
  const target: Target = {
    name: group ? `the regions of ${group.slice(0, 2)}` : "the regions of any country",
    strict: find,
    lenient: group ? find : (key) => amongAll(atlas, key, isWanted, find),
    label: (row) => (isWanted(row) ? labelIn(atlas, row) : ""),
    names: (row) => atlas.entries[row]?.keys.slice(1, 4).flat() ?? [],
  };
  return { table: atlas.table, targets: [target], on: best.columns.map(({ name }) => name) };
}

/** Across countries, one's first name does not outrank another's English one. */
function amongAll(
  atlas: Atlas,
  key: string[],
  isWanted: (row: number) => boolean,
  find: Target["strict"],
): number[] {
  const named = ["name", "english"].flatMap((kind) => lookUp(atlas, [kind], key, isWanted));
  const countries = new Set(named.map((row) => groupOf(atlas, row)));
  return countries.size > 1 ? [...new Set(named)] : find(key);
}
