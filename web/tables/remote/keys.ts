/** Finds addresses, and the codes of a source of shapes, in a table. It fetches nothing. */

import { groupBy, maxBy, range, uniq } from "es-toolkit";
import type { Entry } from "../catalog.ts";
import { type Choice, choice } from "../choices.ts";
import { fact, factError } from "../codes.ts";
import type { Column } from "../columns/column.ts";
import { groupsOf } from "../columns/groups.ts";
import { columnOf, type Table } from "../columns/table.ts";
import { isTerm, says, type Topic } from "../headers.ts";
import { addTo } from "../join/atlas.ts";
import { EXACT, keyAt, type PlaceList } from "../join/lists.ts";
import type { Reading } from "../join/match.ts";
import { listed } from "../wording.ts";
import { asSent } from "./geocoder.ts";
import SOURCES from "./sources.json";

export type Source = (typeof SOURCES)["nuts"];
export const sources: Record<string, Source> = SOURCES;

const SAMPLE = 5000;
const ADDRESS_PARTS: Topic[] = ["postcode", "city", "municipality", "region", "country"];

const cellsOf = (column: Column): string[] =>
  [...groupsOf(column).firsts.slice(0, SAMPLE)]
    .flatMap((row) => keyAt([column], row))
    .filter(Boolean);

export const textOf = (key: string[]): string => asSent(key.filter(Boolean).join(", "));

const codeOf = (cell: string): string => cell.trim().toUpperCase();

/** The columns that make up an address, in the order in which one is written. */
function addressColumns({ columns }: Table): Column[] | undefined {
  const isPostal = (it: Column) =>
    it.type === "text" &&
    says(it, "address") &&
    !says(it, "number") &&
    cellsOf(it).filter(
      (cell) => /^[^@]*\p{L}{2}[^@]*$/u.test(cell) && !/^(www\.|https?:|[\da-f.:]+$)/.test(cell),
    ).length >
      cellsOf(it).length / 2;
  const street = columns.find(isPostal);
  if (!street) return undefined;
  const number = columns.find((it) => isTerm(it.name, "number"));
  const parts = ADDRESS_PARTS.flatMap(
    (topic) => columns.find((it) => says(it, topic) && !says(it, "count", "rate")) ?? [],
  );
  return uniq([street, number ?? [], parts].flat());
}

export function addressKey(table: Table, on?: string[]): Column[] {
  const key = on?.map((name) => columnOf(table, name)) ?? addressColumns(table);
  if (key?.length) return key;
  const columns = listed(
    table.columns.map(({ name }) => name),
    12,
  );
  throw factError("no-key-column", { other: "addresses", columns, hint: "" });
}

/** The codes of a source in a column, by level. */
export function codesIn(column: Column, { codes, lengths }: Source): Record<string, string[]> {
  const pattern = new RegExp(codes);
  const own = uniq(cellsOf(column).map(codeOf)).filter((cell) => pattern.test(cell));
  return groupBy(own, ({ length }) => lengths.indexOf(length));
}

const countIn = (column: Column, source: Source): number =>
  Object.values(codesIn(column, source)).flat().length;

export function codeKey(table: Table, source: Source, on?: string[]): Column {
  if (on && on.length !== 1)
    throw new Error(`"on" must name the one column of ${source.title} codes.`);
  const columns =
    on?.map((name) => columnOf(table, name)) ?? table.columns.filter(({ type }) => type === "text");
  const best = maxBy(columns, (it) => countIn(it, source));
  if (best && countIn(best, source) > 0) return best;
  throw factError("no-codes", { title: source.title });
}

/** The joins by another host that a table's columns call for. */
export function remoteChoices(table: Table): Choice[] {
  const byCodes = Object.entries(sources).flatMap(([join, source]) => {
    // Three letters alone may be any code, such as a country's or an airport's.
    const isOfCodes = (it: Column) =>
      it.type === "text" &&
      countIn(it, source) >= cellsOf(it).length * 0.7 &&
      cellsOf(it).filter((cell) => /\d/.test(cell)).length >= cellsOf(it).length * 0.3;
    const column = maxBy(table.columns.filter(isOfCodes), (it) => countIn(it, source));
    if (!column) return [];
    const levels = Object.entries(codesIn(column, source)).reverse();
    return levels.map(([level, { length: count }]) => {
      const params = { column: listed([column.name]), title: source.title, level, count };
      return choice(fact("choose-source", params), { join, on: [column.name], level: +level });
    });
  });
  const on = addressColumns(table)?.map(({ name }) => name);
  if (!on) return byCodes;
  return [
    ...byCodes,
    choice(fact("choose-addresses", { column: listed(on) }), { join: "addresses", on }),
  ];
}

function listOf({ id, table }: Entry, keys: Column[]) {
  const index = new Map<string, number[]>();
  for (const row of range(table.length)) for (const key of keyAt(keys, row)) addTo(index, key, row);
  const list = {
    placing: { join: id },
    table,
    size: table.length,
    checks: () => [],
    names: () => [],
  };
  return { list, rowsOf: (key: string) => index.get(key) ?? [] };
}

/** A text has its own row, unless that is unconfirmed. The person accepts such a row by its label. */
export function addressList(answers: Entry): PlaceList {
  const [query, found, precision] = answers.table.columns as [Column, Column, Column];
  const [{ list, rowsOf }, labelled] = [listOf(answers, [query]), listOf(answers, [found]).rowsOf];
  const label = (row: number) => keyAt([found], row).join();
  const isPlaced = (row: number) => label(row) && keyAt([precision], row)[0] !== "unconfirmed";
  return {
    ...{ ...list, label, table: { ...list.table, columns: [found, precision] } },
    find(key) {
      const text = textOf(key);
      const rows = [...rowsOf(text).filter(isPlaced), ...(text ? labelled(text) : [])];
      return { rows: rows.slice(0, 1), fit: EXACT };
    },
    suggest: (key) =>
      rowsOf(textOf(key.split(", ")))
        .map(label)
        .filter(Boolean),
  };
}

/** For a dataset of places that were fetched. */
export function readingOf(table: Table, other: Entry, on?: string[]): Reading {
  const source = sources[other.fetched?.source ?? ""];
  if (!source) return { list: addressList(other), key: addressKey(table, on), witnesses: [] };
  const [code] = other.table.columns as [Column];
  const { list, rowsOf } = listOf(other, [code]);
  const label = (row: number) => keyAt([code], row).join();
  const [codes, totals] = [new RegExp(source.codes), new RegExp(source.totals)];
  const skips = ([cell = ""]: string[]) =>
    totals.test(codeOf(cell)) ||
    (codes.test(codeOf(cell)) && codeOf(cell).length !== label(0).length);
  const find = ([cell = ""]: string[]) => ({ rows: rowsOf(codeOf(cell)), fit: EXACT });
  return {
    list: { ...list, label, find, skips },
    key: [codeKey(table, source, on)],
    witnesses: [],
  };
}
