/** The lists of places that keys are looked up in: built-in ones, and the person's own datasets. */

import { countBy, maxBy, memoize, minBy, uniq } from "es-toolkit";
import { suggest } from "../../library/runtime/nearest.ts";
import { type Cell, type Column, cellAt } from "../columns/column.ts";
import { hasWholeNumbers } from "../columns/stats.ts";
import { objectAt, type Table } from "../columns/table.ts";
import { footprintsOf } from "../geometry/footprints.ts";
import { folded } from "../wording.ts";
import { type Atlas, addTo, lookUp, regionsCalled } from "./atlas.ts";
import { bareKey, placeKey } from "./place-names.ts";

export const JOINT = "\x1f";

/** Of two keys that claim one place, the one that is further down here gives way. */
export const MAINLAND = 0;
export const EXACT = 1;
export const LOOSE = 2;

export interface Found {
  rows: number[];
  fit: number;
  /** Of several rows, the one that is meant unless another key has it. */
  usual?: number | undefined;
}

/** What the cell of another column says of a row that a key may mean. Undefined for an unknown cell. */
export interface Check {
  role: "name" | "region";
  fits(cell: string, row: number): boolean | undefined;
}

export interface PlaceList {
  /** The arguments of a join that mean this list. */
  placing: { join: string; to?: string[] | undefined; country?: string | undefined };
  table: Table;
  atlas?: Atlas;
  /** How many places it has. */
  size: number;
  /** The ways in which a column with these cells could speak of its places. */
  checks(cells: string[]): Check[];
  find(key: string[], isWanted?: (row: number) => boolean): Found;
  /** A key that means this row alone, for a person to choose. Empty for a row outside the list. */
  label(row: number): string;
  /** All that the row goes by. */
  names(row: number): string[];
  /** Whether a key is known to be of none of its places, as a total's is, and so is no miss. */
  skips?(key: string[]): boolean;
  /** The labels that a key may have meant, if the list knows better than their spelling. */
  suggest?(key: string): string[];
}

const always = (): boolean => true;

export const keyAt = (columns: Column[], row: number): string[] =>
  columns.map((column) => String(cellAt(column, row) ?? ""));

/** A row's key as `unmatched` lists it. */
export const shownKey = (columns: Column[], row: number): Cell =>
  columns[0] && columns.length === 1 ? cellAt(columns[0], row) : keyAt(columns, row).join(", ");

export const mayBeKey = (column: Column): boolean =>
  column.type === "text" ? column.text.length > 0 : hasWholeNumbers(column);

/** Codes of countries that clash with ISO's, so that a column is read by one list or the other. */
export const RIVAL_CODES = ["ioc", "fips"];

/** A stray number or a short code must not pass for a name in some language, nor "Men" for a code. */
function kindsFor(key: string, kinds: string[]): string[] {
  if (/^\d+$/.test(key)) return kinds.filter((kind) => /^(numeric|fips|short)/.test(kind));
  if (!/\p{L}/u.test(key)) return [];
  if (/^(\d\w|[a-z]{1,2}|[A-Z]{1,3})$/.test(key))
    return kinds.filter((kind) => kind !== "translation");
  const isWord = /\p{Lu}\p{Ll}/u.test(key);
  return kinds.filter(
    (kind) => kind !== "short" && !(isWord && /^(iso[23]|ioc|fips|iata|icao)$/.test(kind)),
  );
}

function kindsOf(atlas: Atlas, to: string | undefined): string[] {
  const all = [...atlas.keys.keys()].filter((kind) => kind !== "bare" && kind !== "mainland");
  if (to !== undefined && !all.includes(to))
    throw new Error(`"${to}" is no kind of key here. ${suggest(to, all)} Or omit "to".`);
  if (!all.includes("ioc")) return to ? [to, ...all] : all;
  if (to && RIVAL_CODES.includes(to)) return [to, "name", "translation"];
  return [to ?? [], all.filter((kind) => !RIVAL_CODES.includes(kind))].flat();
}

/** A column of regions is of one list: where most are US states, "DE" is not Germany, nor "CA" Cádiz. */
function regionCheck(atlas: Atlas, cells: string[]): Check {
  const listOf = (id: string): string => (id.includes("-") ? id.slice(0, 2) : "countries");

  const counts = countBy(
    uniq(cells).flatMap((cell) => uniq(regionsCalled(atlas, cell).map(listOf))),
    (list) => list,
  );
  const most = Math.max(...Object.values(counts));
  const called = memoize((cell: string) => {
    const ids = regionsCalled(atlas, cell);
    const listed = ids.filter((id) => counts[listOf(id)] === most);
    return new Set(listed.length > 0 ? listed : ids);
  });
  const fits = (cell: string, row: number): boolean =>
    Boolean(atlas.entries[row]?.within?.some((id) => called(cell).has(id)));
  return {
    role: "region",
    fits: (cell, row) => (called(cell).size > 0 ? fits(cell, row) : undefined),
  };
}

/** A capital and the region round it may share a name. Words such as "oblast" or "city" tell them apart. */
function amongNamesakes({ table }: Atlas, name: string, named: number[], all: number[]): Found {
  const { left, right } = footprintsOf(table.places as NonNullable<Table["places"]>);
  const width = (row: number): number => (right[row] ?? 0) - (left[row] ?? 0);
  if (bareKey(name) === placeKey(name)) {
    const usual = named.length === 1 ? named[0] : undefined;
    return { rows: [...new Set([...named, ...all])], fit: named.length > 0 ? EXACT : LOOSE, usual };
  }
  if (named.length > 0) return { rows: named, fit: EXACT };
  const pick = /city|ciudad|grad|город|市/.test(folded(name)) ? minBy : maxBy;
  return { rows: all.length === 2 ? [pick(all, width) as number] : all, fit: LOOSE };
}

/** `has` narrows the atlas, as to the regions of one country. */
export function atlasList(
  atlas: Atlas,
  placing: PlaceList["placing"],
  has: (row: number) => boolean = always,
): PlaceList {
  const kinds = kindsOf(atlas, placing.to?.[0]);
  const find: PlaceList["find"] = (key, isWanted = always) => {
    const [name = ""] = key;
    const among = (some: string[]) => lookUp(atlas, some, key, (row) => has(row) && isWanted(row));
    // "Bamberg, Stadt" beside "Bamberg" is the town beside its district.
    const [, town] = (atlas.populations && /^(.+), (kreisfreie )?\p{L}*stadt$/iu.exec(name)) || [];
    if (town) return { ...find(key.with(0, town), isWanted), fit: MAINLAND };
    // Russia's tables have two regions both with and without their okrugs, which have shapes of their own.
    const [, without] = /^(.+?)[\s(,]+(без|кроме)\s/.exec(name) ?? [];
    if (without) return { ...find(key.with(0, without), isWanted), fit: MAINLAND };
    const [, beforeNote] =
      (placing.join === "countries" &&
        /^(.{4,}?)\s*\(([A-Z]{3}\)|[Ff]ormerly |FORMERLY |[Ii]ncl|INCL|until )/.exec(name)) ||
      [];
    if (beforeNote) return find([beforeNote], isWanted);
    const [mainland, named] = [among(["mainland"]), among(kindsFor(name, kinds))];
    if (mainland.length > 0) return { rows: mainland, fit: MAINLAND };
    const bare = /\p{Ll}|\p{Lo}|\p{L}{4}/u.test(name) ? among(["bare"]) : [];
    if (placing.country && bare.length > 1) return amongNamesakes(atlas, name, named, bare);
    return named.length > 0 ? { rows: named, fit: EXACT } : { rows: bare, fit: LOOSE };
  };
  const meant = memoize((cell: string) =>
    [...atlas.keys.keys()].flatMap((kind) => lookUp(atlas, [kind], [cell], has)),
  );
  const name: Check = {
    role: "name",
    fits: (cell, row) => (meant(cell).length > 0 ? meant(cell).includes(row) : undefined),
  };
  return {
    ...{ placing, atlas, table: atlas.table, find },
    size: atlas.entries.reduce((count, _, row) => count + Number(has(row)), 0),
    checks: (cells) => [regionCheck(atlas, cells), name],
    label(row) {
      const { name, state, country } = objectAt(atlas.table, row);
      return has(row) ? [name, state ?? country].filter(Boolean).join(", ") : "";
    },
    names: (row) => atlas.entries[row]?.keys?.flat() ?? [],
  };
}

const looseKey = (key: string[]): string =>
  key
    .map((part) => (/^[ -~]*$/.test(part) ? part.toLowerCase() : folded(part)))
    .map((part) =>
      part
        .trim()
        .replace(/\s+/g, " ")
        .replace(/^0+(?=\d+$)/, ""),
    )
    .join(JOINT);

function finder({ length }: Table, columns: Column[]): (key: string[]) => number[] {
  let index: Map<string, number[]> | undefined;
  return (given) => {
    if (!index) {
      index = new Map();
      for (let row = 0; row < length; row++) addTo(index, looseKey(keyAt(columns, row)), row);
    }
    const key = given.length < columns.length ? given.join().split(", ") : given;
    const rows = index.get(looseKey(key)) ?? [];
    const isExact = (row: number) => keyAt(columns, row).join(JOINT) === key.join(JOINT);
    return rows.length > 1 && rows.some(isExact) ? rows.filter(isExact) : rows;
  };
}

/** A list for each set of a dataset's columns that may be its key. */
export function datasetLists(join: string, table: Table, keys: Column[][]): PlaceList[] {
  const finderOf = memoize((column: Column) => memoize((cell: string) => indexOf(column)([cell])));
  const indexOf = memoize((column: Column) => finder(table, [column]));
  const checkOf = (column: Column): Check => ({
    role: "name",
    fits(cell, row) {
      const rows = finderOf(column)(cell);
      return rows.length > 0 ? looseKey(keyAt([column], row)) === looseKey([cell]) : undefined;
    },
  });
  return keys.map((columns) => {
    const [only] = columns;
    const find = only && columns.length === 1 ? indexOf(only) : finder(table, columns);
    const others = table.columns.filter((it) => it.type === "text" && !columns.includes(it));
    return {
      placing: { join, to: columns.map(({ name }) => name) },
      ...{ table, size: table.length, checks: () => others.map(checkOf) },
      find: (key, isWanted = always) => ({ rows: find(key).filter(isWanted), fit: EXACT }),
      label: (row) => keyAt(columns, row).join(", "),
      names: (row) => keyAt(others, row),
    };
  });
}
