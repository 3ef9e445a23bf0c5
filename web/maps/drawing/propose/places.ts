/** Finds where the rows of a table are, or asks. */

import { maxBy } from "es-toolkit";
import { isQuestion, question } from "../../../tables/choices.ts";
import { fact as tableFact } from "../../../tables/codes.ts";
import type { Column } from "../../../tables/columns/column.ts";
import { groupsOf } from "../../../tables/columns/groups.ts";
import { columnFrom } from "../../../tables/columns/objects.ts";
import type { Table } from "../../../tables/columns/table.ts";
import { Dataset, entryOf, tableOf } from "../../../tables/dataset.ts";
import { isTerm, PLACE_TOPICS, says, TOWN_TOPICS } from "../../../tables/headers.ts";
import {
  choicesOf,
  doubtfulAmong,
  finestOf,
  nameOfList,
  placingOf,
} from "../../../tables/join/choose.ts";
import type { Weighed } from "../../../tables/join/evidence.ts";
import { type Outcome, readingFor } from "../../../tables/join/join.ts";
import { keyAt } from "../../../tables/join/lists.ts";
import { readingsOf } from "../../../tables/join/readings.ts";
import { otherNamed } from "../../../tables/join/sides.ts";
import { shareOf } from "../../../tables/join/witnesses.ts";
import { afterStep } from "../../../tables/lineage/steps.ts";
import { remoteChoices } from "../../../tables/remote/keys.ts";
import { listed, quoted } from "../../../tables/wording.ts";
import type { Workspace } from "../../../tables/workspace.ts";
import { fact } from "../../codes.ts";
import type { DrawOptions, Placing } from "../options.ts";
import { measuresAmong } from "./columns.ts";
import { isPeriod } from "./periods.ts";

export interface Located extends Pick<Outcome, "unmatched" | "assumed"> {
  /** The table that was placed: the one that was given, or that with a row for each of its cells. */
  source: Dataset;
  rows: Dataset;
  placing?: Placing;
  /** Columns that fit towns in part. One may be of the finer places that the rows are about. */
  towns: Weighed[];
}

/** Two columns that both name points, with names that say which way. */
function flowAmong(readings: Weighed[], order: string[]): Placing | undefined {
  const [start, end] = (["start", "end"] as const).map((topic) => {
    const ends = readings.filter(
      ({ list, key }) => list.table.places?.kind === "points" && key.some((it) => says(it, topic)),
    );
    return finestOf(ends, order)[0];
  });
  if (
    !start ||
    !end ||
    start.key[0] === end.key[0] ||
    start.list.placing.join !== end.list.placing.join
  )
    return undefined;
  return { ...placingOf(end), from: start.key[0]?.name };
}

/** More than chance, and so a column of places, if not of those that are built in. */
const fitsInPart = ({ share, keys, isRefuted, key }: Weighed): boolean =>
  !isRefuted && share >= 0.2 && share * keys >= 5 && key.every(holdsNames);

const holdsNames = (column: Column): boolean =>
  shareOf([...groupsOf(column).firsts.slice(0, 20)], (row) =>
    /(\p{L}{4}|\p{Lo}{2})\P{N}*$/u.test(keyAt([column], row).join()),
  ) > 0.5;

/** Why nothing can be drawn, with the readings that are likely enough to be offered. */
function unplaced(table: Table, all: Weighed[]): Error {
  const { columns } = table;
  const isOfPlaces = (it: Column) =>
    (it.type === "text" || says(it, "identifier") || isTerm(it.name, ...PLACE_TOPICS)) &&
    (says(it, ...PLACE_TOPICS) ||
      all.some((one) => one.key[0]?.name === it.name && fitsInPart(one)));
  const named = columns.filter((it) => isOfPlaces(it) && groupsOf(it).firsts.length > 1);
  const finest = maxBy(named, (it) => groupsOf(it).firsts.length * (holdsNames(it) ? 2 : 1));
  // A doubt about a larger place is beside the point.
  const doubtful = doubtfulAmong(all).filter(
    ({ keys }) => !finest || keys >= groupsOf(finest).firsts.length / 2,
  );
  const [choices, [first]] = [choicesOf(doubtful), doubtful];
  if (first?.isOutdated)
    return question(tableFact("regions-redrawn", { list: nameOfList(first.list) }), choices);
  if (first && first.share >= 0.8)
    return question(fact("places-doubtful", { column: listed(placingOf(first).on) }), choices);
  if (remoteChoices(table).length > 0) return question(tableFact("shapes-elsewhere"), choices);
  const column = finest ?? first?.key[0];
  if (column) return question(fact("shapes-missing", { column: quoted(column.name) }), choices);
  const names = columns.find(
    (it) => it.type === "text" && groupsOf(it).firsts.length >= 10 && holdsNames(it),
  );
  if (names) return question(fact("places-perhaps", { column: quoted(names.name) }), choices);
  return question(
    fact("places-unknown", {
      columns: listed(
        columns.map(({ name }) => name),
        12,
      ),
    }),
    choices,
  );
}

/** A column of towns or districts with one in each area, whose value is not that of the whole area. */
function soleFinerPlaces(
  { columns, length }: Table,
  best: Weighed,
  sure: Weighed[],
): Column | undefined {
  if (best.list.table.places?.kind === "points" || !best.list.atlas || best.keys < length * 0.9)
    return undefined;
  const used = [...sure.flatMap(({ key }) => key), ...best.witnesses.map(({ column }) => column)];
  const isFiner = (it: Column) =>
    it.type === "text" && says(it, ...TOWN_TOPICS, "district") && !says(it, "seat", "identifier");
  return columns.find(
    (it) =>
      isFiner(it) &&
      groupsOf(it).firsts.length >= length * 0.9 &&
      !used.some(({ name }) => name === it.name),
  );
}

async function placingFor(workspace: Workspace, ds: Dataset, asked: DrawOptions) {
  const { join, on, to, country, from } = asked;
  const entry = entryOf(ds);
  if (join) {
    const { list, key } = await readingFor(workspace, entry.table, otherNamed(workspace, join), {
      on,
      to,
      country,
    });
    return { placing: { ...list.placing, on: key.map(({ name }) => name), from }, towns: [] };
  }
  const readings = await readingsOf(workspace, entry, { on, to, country });
  const order = entry.table.columns.map(({ name }) => name);
  const [sure, doubtful] = [readings.filter(({ isSure }) => isSure), doubtfulAmong(readings)];
  const flow = flowAmong(sure, order);
  if (flow) return { placing: flow, towns: [] };
  const [best, ...rivals] = finestOf(sure, order);
  if (!best) throw unplaced(entry.table, readings);
  // A reading that is not sure may still fit the same column better.
  const better = doubtful.filter((it) => it.key[0] === best.key[0] && it.score > best.score + 0.05);
  if (rivals.length + better.length > 0)
    throw question(tableFact("keys-rival"), choicesOf([...better, best, ...rivals]));
  const towns = readings.filter((it) => it.list.placing.join === "cities" && fitsInPart(it));
  const finer = soleFinerPlaces(entry.table, best, sure);
  if (!finer) return { placing: { ...placingOf(best), from }, towns };
  const choices = choicesOf([
    ...towns.filter(({ key, isPossible }) => isPossible && key[0]?.name === finer.name),
    best,
  ]);
  throw question(fact("finer-shapes-missing", { column: quoted(finer.name) }), choices);
}

async function locatedRows(
  workspace: Workspace,
  ds: Dataset,
  asked: DrawOptions,
): Promise<Located> {
  if (entryOf(ds).table.places && !asked.join)
    return {
      source: ds,
      rows: ds,
      unmatched: ds.unmatched ?? [],
      assumed: ds.assumed ?? [],
      towns: [],
    };
  const { placing, towns } = await placingFor(workspace, ds, asked);
  const { join, from, on, to, country } = placing;
  const joined = async (rows: Dataset, on: string[] | undefined, prefix: string) =>
    (await Dataset.joined(rows, join, JSON.parse(JSON.stringify({ on, to, country, prefix }))))
      .joined;
  const start = from ? await joined(ds, [from], "from_") : undefined;
  const rows = await joined(start ?? ds, on, from ? "to_" : "");
  const both = (list: "unmatched" | "assumed") => [
    ...new Set([...(start?.[list] ?? []), ...(rows[list] ?? [])]),
  ];
  // A caption among the rows makes all its columns text, and has no place.
  const texts = tableOf(ds).columns.filter(
    (it) => it.type === "text" && !on?.includes(it.name) && it.name !== from,
  );
  const isSpoilt =
    rows.length < ds.length && measuresAmong([...tableOf(ds).columns], []).length === 0;
  const typed = isSpoilt
    ? afterStep(workspace, rows, { step: "retype", columns: texts.map(({ name }) => name) })
    : rows;
  return {
    source: ds,
    rows: typed,
    placing,
    towns,
    unmatched: both("unmatched"),
    assumed: both("assumed"),
  };
}

const PLACE = "place";

/** With a row for each cell, if the names of the table's columns are surely those of places. */
async function withPlacesAsRows(workspace: Workspace, ds: Dataset): Promise<Dataset | undefined> {
  const { columns } = tableOf(ds);
  const names = columns
    .filter((it) => it.type === "number" && !isPeriod(it))
    .map(({ name }) => name);
  if (names.length < 3 || columns.some(({ name }) => name === PLACE)) return undefined;
  const table = { length: names.length, columns: [columnFrom(PLACE, names)], places: null };
  const readings = await readingsOf(workspace, { id: ds.id, table }, {});
  if (!readings.some(({ isSure, list }) => isSure && list.placing.join !== "airports"))
    return undefined;
  const cells = Object.fromEntries(names.map((name) => [name, name]));
  return afterStep(workspace, ds, { step: "unpivot", cells, key: PLACE, value: "value" });
}

export async function located(
  workspace: Workspace,
  ds: Dataset,
  asked: DrawOptions,
): Promise<Located> {
  return locatedRows(workspace, ds, asked).catch(async (error) => {
    const isOpen = isQuestion(error) ? error.choices.length === 0 : asked.on?.[0] === PLACE;
    const long = isOpen && (await withPlacesAsRows(workspace, ds));
    if (!long) throw error;
    return locatedRows(workspace, long, { ...asked, on: [PLACE] });
  });
}
