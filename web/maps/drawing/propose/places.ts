/** Finds where the rows of a table are, or asks. */

import { maxBy } from "es-toolkit";
import { question } from "../../../tables/choices.ts";
import { fact as tableFact } from "../../../tables/codes.ts";
import type { Column } from "../../../tables/columns/column.ts";
import { groupsOf } from "../../../tables/columns/groups.ts";
import type { Table } from "../../../tables/columns/table.ts";
import { Dataset, entryOf } from "../../../tables/dataset.ts";
import { isTerm, says } from "../../../tables/headers.ts";
import {
  choicesOf,
  doubtfulAmong,
  finestOf,
  nameOfList,
  placingOf,
} from "../../../tables/join/choose.ts";
import { PLACE_TOPICS, type Weighed } from "../../../tables/join/evidence.ts";
import { type Outcome, readingFor } from "../../../tables/join/join.ts";
import { readingsOf } from "../../../tables/join/readings.ts";
import { otherNamed } from "../../../tables/join/sides.ts";
import { listed, quoted } from "../../../tables/wording.ts";
import type { Workspace } from "../../../tables/workspace.ts";
import { fact } from "../../codes.ts";
import type { DrawOptions, Placing } from "../options.ts";

export interface Located extends Pick<Outcome, "unmatched" | "assumed"> {
  rows: Dataset;
  placing?: Placing;
  /** Columns that fit towns only in part. One may be of the finer places that the rows are about. */
  doubtful: Weighed[];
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

/** Why nothing can be drawn, with the readings that fit in part. */
function unplaced(columns: readonly Column[], all: Weighed[]): Error {
  const named = columns.filter(
    (it) =>
      (it.type === "text" || says(it, "identifier") || isTerm(it.name, ...PLACE_TOPICS)) &&
      says(it, ...PLACE_TOPICS) &&
      groupsOf(it).firsts.length > 1,
  );
  const finest = maxBy(named, (it) => groupsOf(it).firsts.length * (it.type === "text" ? 2 : 1));
  // A doubt about a larger place is beside the point.
  const doubtful = all.filter(({ keys }) => !finest || keys >= groupsOf(finest).firsts.length / 2);
  const [choices, [first]] = [choicesOf(doubtful), doubtful];
  if (first?.isOutdated)
    return question(tableFact("regions-redrawn", { list: nameOfList(first.list) }), choices);
  if (first && first.share >= 0.8)
    return question(fact("places-doubtful", { column: listed(placingOf(first).on) }), choices);
  const column = finest ?? first?.key[0];
  if (column) return question(fact("shapes-missing", { column: quoted(column.name) }), choices);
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
    it.type === "text" && says(it, "city", "district") && !says(it, "seat", "identifier");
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
    return { placing: { ...list.placing, on: key.map(({ name }) => name), from }, doubtful: [] };
  }
  const readings = await readingsOf(workspace, entry, { on, to, country });
  const order = entry.table.columns.map(({ name }) => name);
  const [sure, doubtful] = [readings.filter(({ isSure }) => isSure), doubtfulAmong(readings)];
  const flow = flowAmong(sure, order);
  if (flow) return { placing: flow, doubtful: [] };
  const [best, ...rivals] = finestOf(sure, order);
  if (!best) throw unplaced(entry.table.columns, doubtful);
  // A reading that is not sure may still fit the same column better.
  const better = doubtful.filter((it) => it.key[0] === best.key[0] && it.score > best.score + 0.05);
  if (rivals.length + better.length > 0)
    throw question(tableFact("keys-rival"), choicesOf([...better, best, ...rivals]));
  const towns = doubtful.filter(({ list }) => list.placing.join === "cities");
  const finer = soleFinerPlaces(entry.table, best, sure);
  if (!finer) return { placing: { ...placingOf(best), from }, doubtful: towns };
  const choices = choicesOf([...towns.filter(({ key }) => key[0]?.name === finer.name), best]);
  throw question(fact("finer-shapes-missing", { column: quoted(finer.name) }), choices);
}

export async function located(
  workspace: Workspace,
  ds: Dataset,
  asked: DrawOptions,
): Promise<Located> {
  if (entryOf(ds).table.places && !asked.join)
    return { rows: ds, unmatched: ds.unmatched ?? [], assumed: ds.assumed ?? [], doubtful: [] };
  const { placing, doubtful } = await placingFor(workspace, ds, asked);
  const { join, from, on, to, country } = placing;
  const joined = async (rows: Dataset, on: string[] | undefined, prefix: string) =>
    (await Dataset.joined(rows, join, JSON.parse(JSON.stringify({ on, to, country, prefix }))))
      .joined;
  const start = from ? await joined(ds, [from], "from_") : undefined;
  const rows = await joined(start ?? ds, on, from ? "to_" : "");
  const both = (list: "unmatched" | "assumed") => [
    ...new Set([...(start?.[list] ?? []), ...(rows[list] ?? [])]),
  ];
  return { rows, placing, doubtful, unmatched: both("unmatched"), assumed: both("assumed") };
}
