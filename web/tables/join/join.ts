/** Joins a table by its keys, once it is known how to read them. */

import { omit } from "es-toolkit";
import type { MultiPolygon } from "geojson";
import { question } from "../choices.ts";
import { fact, factError } from "../codes.ts";
import { type Cell, freeColumnName, takeCells } from "../columns/column.ts";
import { groupsOfAll } from "../columns/groups.ts";
import {
  columnOf,
  type Places,
  rowsWhere,
  type Table,
  takePlaces,
  takeRows,
} from "../columns/table.ts";
import { says } from "../headers.ts";
import { counted, listed } from "../wording.ts";
import type { Workspace } from "../workspace.ts";
import { choicesOf, doubtfulAmong, finestOf, nameOfList } from "./choose.ts";
import { type PlaceList, shownKey } from "./lists.ts";
import { matchRows, type Reading } from "./match.ts";
import { nearestKeys } from "./nearest-keys.ts";
import { type Keys, readingsAs, sampleOf } from "./readings.ts";
import type { Other } from "./sides.ts";

export interface Outcome {
  /** How many rows matched. */
  matched: number;
  /** Each key that matched no row, or several. */
  unmatched: Cell[];
  /** Those of `unmatched` that matched several. */
  ambiguous: Cell[];
  /** Keys that were taken for a city far larger than its namesakes. */
  assumed: Cell[];
}

/** Whose geometry the result gets. "flow" draws from each row's point to the other side's. */
export type Geometry = "ours" | "theirs" | "flow";

/** For a key that matches no one row, the key that the person has said it stands for. */
export type Settled = Readonly<Record<string, string>>;

/** The caller has named the list, which is evidence enough for keys that nothing refutes. */
export async function readingFor(
  workspace: Workspace,
  table: Table,
  other: Other,
  asked: Keys,
): Promise<Reading> {
  if (typeof other !== "string" && other.fetched)
    return (await import("../remote/keys.ts")).readingOf(table, other, asked.on);
  const [id, names] = [
    typeof other === "string" ? other : other.id,
    table.columns.map(({ name }) => name),
  ];
  if (asked.country && other !== "regions" && other !== "postcodes")
    throw new Error(
      'country is an option for "regions" and "postcodes". Give a column of countries in on.',
    );
  const all = await readingsAs(workspace, sampleOf(table), other, asked);
  const isTold = asked.on && asked.country;
  const possible = all.filter(
    (it) => it.share > 0 && (asked.on || !it.isRefuted) && (isTold || !it.isOutdated),
  );
  const best = Math.max(...possible.map(({ share }) => share));
  const sure = possible.filter(({ isSure }) => isSure);
  const likely = possible.some(({ isPossible }) => isPossible)
    ? possible.filter(({ isPossible }) => isPossible)
    : possible;
  const fullest = Math.max(...likely.map(({ share }) => share));
  const [first = asked.on && (isTold || other !== "regions") ? all[0] : undefined, ...rivals] =
    finestOf(sure.length > 0 ? sure : likely.filter(({ share }) => share >= fullest * 0.9), names);
  const ask = (asking: Parameters<typeof question>[0], readings: typeof all) =>
    question(
      asking,
      choicesOf(readings).map((it) => ({ ...it, options: omit(it.options, ["join"]) })),
    );
  const outdated = doubtfulAmong(all).find(({ isOutdated, share }) => isOutdated && share > best);
  if (outdated && !isTold)
    throw ask(fact("regions-redrawn", { list: nameOfList(outdated.list) }), [outdated]);
  if (first && rivals.length > 0) throw ask(fact("keys-rival"), [first, ...rivals]);
  if (first) {
    const witnesses = first.witnesses.map((it) => ({
      ...it,
      column: columnOf(table, it.column.name),
    }));
    return { list: first.list, key: first.key.map(({ name }) => columnOf(table, name)), witnesses };
  }
  if (other === "postcodes" && !asked.country) throw factError("postcodes-need-country");
  if ((asked.on ?? names).some((name) => says({ name }, "postcode")) && typeof other === "string")
    throw factError("postcodes-misjoined", { other });
  const hint =
    id === "countries" ? ' If the rows are parts of a country, join them to "regions".' : "";
  throw factError("no-key-column", { other: id, columns: listed(names, 12), hint });
}

function matchTable(table: Table, reading: Reading, settled: Settled) {
  const { list, key, witnesses } = reading;
  const columns = [...key, ...witnesses.map(({ column }) => column)];
  const { ids, firsts } = groupsOfAll(columns);
  const [unmatched, ambiguous, assumed] = [new Set<Cell>(), new Set<Cell>(), new Set<Cell>()];
  const places = matchRows(reading, firsts).map((match, at) => {
    const shown = shownKey(key, firsts[at] ?? 0);
    const meant = Object.hasOwn(settled, String(shown)) && settled[String(shown)];
    const { rows } = meant && match.rows.length !== 1 ? list.find([meant]) : match;
    if (rows.length !== 1 && !list.skips?.(match.key)) unmatched.add(shown);
    if (rows.length > 1) ambiguous.add(shown);
    if (match.isAssumed) assumed.add(shown);
    return rows.length === 1 ? rows[0] : undefined;
  });
  const ours = rowsWhere(table.length, (row) => places[ids[row] ?? 0] !== undefined);
  const theirs = ours.map((row) => places[ids[row] ?? 0] ?? 0);
  const outcome: Outcome = {
    matched: ours.length,
    unmatched: [...unmatched],
    ambiguous: [...ambiguous],
    assumed: [...assumed],
  };
  return { outcome, ours, theirs };
}

/** The list's places. A territory that has a row of its own is cut from its country. */
function shapesFor({ table: { places }, atlas }: PlaceList, rows: Uint32Array): Places | null {
  const territories = [...new Set(rows)]
    .flatMap((row) => atlas?.entries[row] ?? [])
    .filter(({ parts }) => parts);
  if (!atlas || territories.length === 0) return takePlaces(places, rows);
  const shapes = atlas.entries.map(({ geometry }, row): MultiPolygon => {
    const gone = territories.flatMap(({ partOf, parts = [] }) => (partOf === row ? parts : []));
    const { coordinates } = geometry as MultiPolygon;
    return { type: "MultiPolygon", coordinates: coordinates.filter((_, at) => !gone.includes(at)) };
  });
  return takePlaces({ kind: "shapes", shapes }, rows);
}

function placesFor(
  list: PlaceList,
  geometry: Geometry,
  ours: Places | null,
  rows: Uint32Array,
): Places | null {
  if (geometry === "ours") return ours;
  const theirs = shapesFor(list, rows);
  const isFlow = geometry === "flow" && ours?.kind === "points" && theirs?.kind === "points";
  return isFlow ? { kind: "flows", from: ours, to: theirs } : theirs;
}

/** These reach the model unasked, so they count keys and quote none. */
function doubtsOf({ matched, unmatched, ambiguous, assumed }: Outcome, length: number) {
  const [lost, several, taken] = [length - matched, ambiguous.length, assumed.length];
  const keys = counted(unmatched.length, "key");
  const [first, ...others] = [
    lost > 0 &&
      fact(unmatched.length > 0 ? "rows-unmatched" : "rows-skipped", {
        ...{ count: lost, rows: counted(lost, "row"), keys },
      }),
    several > 0 && fact("keys-ambiguous", { count: several, keys: counted(several, "key") }),
    taken > 0 && fact("cities-assumed", { count: taken, names: counted(taken, "name") }),
  ].filter((doubt) => doubt !== false);
  return (
    first && others.reduce((first, second) => fact("doubt-and-doubt", { first, second }), first)
  );
}

/** The rows `ours` of `table`, each with the columns of its row in `theirs`. */
export function paired(
  table: Table,
  side: { table: Table },
  ours: Uint32Array,
  theirs: Uint32Array,
  prefix = "",
) {
  const left = ours.length === table.length ? table : takeRows(table, ours);
  const taken = new Set(left.columns.map(({ name }) => name));
  const added = side.table.columns.map((column) => {
    const name = freeColumnName(prefix + column.name, taken);
    taken.add(name);
    return { ...takeCells(column, theirs), name };
  });
  return { ...left, columns: [...left.columns, ...added] } satisfies Table;
}

export function joinTables(
  table: Table,
  reading: Reading,
  { geometry, prefix, settled }: { geometry: Geometry; prefix: string; settled: Settled },
) {
  const { list, key } = reading;
  const { outcome, ours, theirs } = matchTable(table, reading, settled);
  const left = paired(table, list, ours, theirs, prefix);
  const doubts = doubtsOf(outcome, table.length);
  const [on, other] = [key.map(({ name }) => name), list.placing.join];
  return {
    table: { ...left, places: placesFor(list, geometry, left.places, theirs) } satisfies Table,
    outcome,
    problem: doubts && fact("join-doubts", { pairing: listed(on), other, doubts }),
    sharesShapes: new Set(theirs).size < theirs.length,
    nearest: () => nearestKeys(outcome.unmatched, list),
  };
}
