/** Tries each column of a table against each list of places that it may name. */

import { countBy, maxBy, sortBy } from "es-toolkit";
import type { Entry } from "../catalog.ts";
import { factError } from "../codes.ts";
import type { Column } from "../columns/column.ts";
import { combined, groupsOf } from "../columns/groups.ts";
import { columnOf, objectAt, rowsWhere, type Table, takeRows } from "../columns/table.ts";
import { PLACE_TOPICS, says, TOWN_TOPICS } from "../headers.ts";
import type { JoinOptions } from "../options.ts";
import type { Workspace } from "../workspace.ts";
import { type Atlas, groupIn, lookUp } from "./atlas.ts";
import { isSampled, type Weighed, weigh } from "./evidence.ts";
import { atlasList, datasetLists, keyAt, mayBeKey, type PlaceList, RIVAL_CODES } from "./lists.ts";
import { isCode } from "./match.ts";
import { likelyCountries, postcodeList } from "./postcodes.ts";
import type { Other } from "./sides.ts";

const SAMPLED_ROWS = 20_000;
const MOST_KEY_COLUMNS = 16;

export type Keys = Pick<JoinOptions, "on" | "to" | "country">;

/** Rows from all over the table. */
export function sampleOf(table: Table): Table {
  const share = SAMPLED_ROWS / table.length;
  if (share >= 1) return table;
  return takeRows(
    { ...table, places: null },
    rowsWhere(table.length, (row) => isSampled(row, share)),
  );
}

function keyColumns({ columns }: Table): Column[] {
  // A data frame's index only numbers its rows.
  const isNamed = (column: Column) =>
    column.name !== "index" && says(column, "identifier", ...PLACE_TOPICS);
  const possible = columns.filter((it) => (it.type === "text" || isNamed(it)) && mayBeKey(it));
  const kept = sortBy(possible, [
    (it) => Number(!says(it, "name", "fips", ...PLACE_TOPICS)),
    (it) => Number(says(it, "identifier")),
  ]).slice(0, MOST_KEY_COLUMNS);
  return possible.filter((it) => kept.includes(it));
}

/** One name seldom tells whose region it is, so the countries that know most of the column's are tried. */
function regionLists(atlas: Atlas, key: Column[], country: string | undefined): PlaceList[] {
  const groupOf = (row: number) => groupIn(atlas, row);
  const rows = groupsOf(key[0] as Column).firsts.slice(0, 300);
  const groups = rows.flatMap((row) => [
    ...new Set(
      [...atlas.keys.keys()].flatMap((kind) => lookUp(atlas, [kind], keyAt(key, row))).map(groupOf),
    ),
  ]);
  const counts = sortBy(Object.entries(countBy(groups, (it) => it)), [([, count]) => -count]);
  const most = counts[0]?.[1] ?? 0;
  const tried = country
    ? [`${country} 1`, `${country} 2`]
    : counts
        .filter(([, count]) => count >= most * 0.8)
        .slice(0, 30)
        .map(([group]) => group);
  const lists = tried.map((group) =>
    atlasList(
      atlas,
      { join: "regions", country: group.slice(0, 2) },
      (row) => groupOf(row) === group,
    ),
  );
  const isSpread =
    !country &&
    counts.length > 1 &&
    most < rows.length * 0.9 &&
    !rows.some((row) => /^\d+$/.test(keyAt(key, row).join()));
  if (isSpread)
    lists.push(atlasList(atlas, { join: "regions" }, (row) => atlas.entries[row]?.level === 1));
  return lists.filter(({ size }) => size > 0);
}

function datasetKeys({ table }: Entry, { on, to }: Keys): Column[][] {
  const isShared = on?.every((name) => table.columns.some((column) => column.name === name));
  const names = to ?? (isShared || (on && on.length > 1) ? on : undefined);
  if (on && names && on.length !== names.length)
    throw new Error('"on" and "to" must name the same number of columns.');
  return names
    ? [names.map((name) => columnOf(table, name))]
    : table.columns.filter(mayBeKey).map((it) => [it]);
}

/** The country that most places of a reading are in. */
function countryOf({ list, places }: Weighed): string[] {
  if (list.placing.join.startsWith("us-")) return ["US"];
  const cells = places.flatMap((row) =>
    row === undefined || !list.atlas ? [] : [objectAt(list.table, row)],
  );
  const counts = Object.entries(countBy(cells, ({ country, iso2 }) => String(country ?? iso2)));
  return (
    maxBy(counts, ([, count]) => count)
      ?.slice(0, 1)
      .map(String) ?? []
  );
}

/** `known` are the readings so far, which may tell the country of postcodes. */
export async function readingsAs(
  { atlases }: Workspace,
  sample: Table,
  other: Other,
  asked: Keys,
  known: Weighed[] = [],
): Promise<Weighed[]> {
  const { on, to } = asked;
  const keys = on
    ? [on.map((name) => columnOf(sample, name))]
    : keyColumns(sample).map((it) => [it]);
  const tried = (lists: PlaceList[], key: Column[]) =>
    lists.map((list) => weigh(list, sample, key));
  if (typeof other !== "string") {
    const lists = datasetLists(other.id, other.table, datasetKeys(other, asked));
    const isShared = (it: Column) =>
      it.type === "number" &&
      !keys.flat().includes(it) &&
      other.table.columns.some(({ name }) => name.toLowerCase() === it.name.toLowerCase());
    const more = on
      ? []
      : sample.columns.filter((it) => isShared(it) && mayBeKey(it)).map((it) => [it]);
    return [...keys, ...more].flatMap((key) => tried(lists, key));
  }
  const country = asked.country && (await atlases.countryCode(asked.country));
  const isPostcodes = ([column]: Column[]) => Boolean(column && says(column, "postcode"));
  if (other === "postcodes") {
    const named =
      keys.some(isPostcodes) || !country ? keys.filter((key) => on || isPostcodes(key)) : keys;
    const isTelling = ({ isSure, list, share }: Weighed) =>
      isSure || (list.placing.join === "cities" && share >= 0.6);
    const told = [...new Set(known.filter(isTelling).flatMap(countryOf))];
    const readings = named.map(async (key) => {
      const countries = country ? [country] : told.length > 0 ? told : likelyCountries(key);
      const lists = await Promise.all(countries.map((code) => postcodeList(atlases, code)));
      if (country && !lists[0]) throw factError("no-postcodes", { country });
      return tried(
        lists.filter((list) => list !== undefined),
        key,
      );
    });
    return (await Promise.all(readings)).flat();
  }
  // A postal code of two letters is a state's.
  const possible = keys.filter(
    (key) => to || !isPostcodes(key) || /^\D+$/.test(keyAt(key, 0).join()),
  );
  if (possible.length === 0) return [];
  const atlas = await atlases.load(other);
  // Two key columns may come in either order: a county then its state, or the reverse.
  return possible
    .flatMap((key) => (key.length === 2 && !to ? [key, key.toReversed()] : [key]))
    .flatMap((key) => {
      if (other === "regions") return tried(regionLists(atlas, key, country), key);
      const kinds = other === "countries" && !to ? RIVAL_CODES.map((kind) => [kind]) : [];
      return tried(
        [to, ...kinds].map((to) => atlasList(atlas, { join: other, to })),
        key,
      );
    });
}

/** Whether no other list could do better: the keys are telling, and no column could name a finer place. */
function isSettled(sample: Table, { isSure, share, keys, key, witnesses, list }: Weighed): boolean {
  const [column] = key as [Column];
  const own = groupsOf(column);
  const isFiner = (other: Column): boolean => {
    const { length } = groupsOf(other).firsts;
    const isInside =
      other.type === "text" &&
      length >= keys &&
      combined(own, groupsOf(other)).firsts.length <= length * 2;
    const isKnown = other === column || witnesses.some((it) => it.column === other);
    return (
      !isKnown && length > 1 && (isInside || says(other, ...TOWN_TOPICS, "postcode", "region"))
    );
  };
  const isTelling =
    keys >= 20 || (!isCode(keyAt(key, 0).join()) && says(column, "country")) || !list.atlas;
  return isSure && share >= 0.75 && isTelling && !keyColumns(sample).some(isFiner);
}

/** Every reading against every list. The large lists load only where the small ones leave doubt. */
export async function readingsOf(
  workspace: Workspace,
  { id, table }: Pick<Entry, "id" | "table">,
  asked: Keys,
): Promise<Weighed[]> {
  const open = workspace.catalog
    .list()
    .filter((it) => it.table.places && it.origin !== "drawn" && !it.fetched && it.id !== id);
  const rounds: Other[][] = asked.country
    ? [["regions", "postcodes"]]
    : [
        open.reverse(),
        ["countries", "us-states", "us-counties"],
        ["regions", "cities", "airports", "postcodes"],
      ];
  const [sample, readings] = [sampleOf(table), [] as Weighed[]];
  for (const round of rounds) {
    for (const other of round)
      readings.push(...(await readingsAs(workspace, sample, other, asked, readings)));
    if (readings.some((it) => isSettled(sample, it))) break;
  }
  // The states have a list of their own.
  return readings.filter(
    ({ list: { placing } }) =>
      asked.country || placing.join !== "regions" || placing.country !== "US",
  );
}
