/** Finds what a table without coordinates can be joined to. */

import { maxBy } from "es-toolkit";
import type { Entry } from "../../tables/catalog.ts";
import type { Column } from "../../tables/columns/column.ts";
import { rowsWhere, type Table, takeRows } from "../../tables/columns/table.ts";
import { choosePairing, JOINT, keyAt, sampleKeys } from "../../tables/join/match.ts";
import { isPostcodeColumn } from "../../tables/join/postcodes.ts";
import { otherNamed, sideOf } from "../../tables/join/sides.ts";
import type { Workspace } from "../../tables/workspace.ts";
import type { Placing } from "../drawing/options.ts";

const SAMPLED_ROWS = 400;
const MOST_KEY_COLUMNS = 12;
/** Small numbers are somebody's codes by chance, so only these names make a number a key. */
const CODE_NAME = /fips|geoid|iso|m49|zip|post|plz|county|state|country/i;
const START = /orig|from|source|start|depart|von|起|出发/i;
const END = /dest|^to\b|_to$|^to_|target|end|arriv|nach|终|到/i;

/** A column that calls itself by one of these finer places wins over a state or a country beside it. */
const FINER = new Map([
  ["us-counties", (name: string) => /county/i.test(name)],
  ["cities", (name: string) => /city|town|stadt|ville|城市/i.test(name)],
  ["postcodes", isPostcodeColumn],
]);

interface Trial extends Placing {
  on: string[];
  /** Of the different keys, those that mean one place. */
  share: number;
  score: number;
  isPoints: boolean;
  rows: (number | undefined)[];
}

async function trial(workspace: Workspace, sample: Table, asked: Placing & { on: string[] }) {
  const { join, on, to, country } = asked;
  // A side refuses keys that cannot be its own, which here is an answer like any other.
  const side = await sideOf(workspace, sample, otherNamed(workspace, join), {
    on,
    to,
    country,
  }).catch(() => {});
  const best = side && choosePairing(sample, on, side.targets)?.best;
  if (!best) return [];
  const { columns, target } = best;
  const rowOf = (key: string[]): number | undefined => {
    const rows = target.lenient(key);
    return rows.length > 1 ? target.dominant?.(rows) : rows[0];
  };
  const keys = sampleKeys(columns, sample.length);
  const found = keys.map(rowOf).filter((row) => row !== undefined);
  const share = found.length / Math.max(1, keys.length);
  // A finer key tells more rows apart, as a city does beside its country.
  const detail = Math.log(1 + new Set(found).size) / Math.log(1 + sample.length);
  const rows = Array.from({ length: sample.length }, (_, row) =>
    rowOf(keyAt(columns, row).split(JOINT)),
  );
  const isPoints = side.table.places?.kind === "points";
  return [
    {
      ...asked,
      share,
      score: share * (0.4 + 0.6 * detail + (FINER.get(join)?.(on[0] ?? "") ? 0.15 : 0)),
      isPoints,
      rows,
    } satisfies Trial,
  ];
}

function keyColumns({ columns, length }: Table, join: string, other: Entry | undefined): string[] {
  const isShared = ({ name }: Column) =>
    other?.table.columns.some((it) => it.name.toLowerCase() === name.toLowerCase());
  const isCountyCode = (column: Column) =>
    sampleKeys([column], length).every(([key = ""]) => /^\d{4,5}$/.test(key));
  const suits = (column: Column): boolean => {
    if (!other && isPostcodeColumn(column.name) !== (join === "postcodes")) return false;
    if (column.type !== "number") return column.type === "text";
    if (other) return Boolean(isShared(column)) || CODE_NAME.test(column.name);
    return (
      CODE_NAME.test(column.name) ||
      (join === "us-counties" && /id|code/i.test(column.name) && isCountyCode(column))
    );
  };
  return columns
    .filter(suits)
    .slice(0, MOST_KEY_COLUMNS)
    .map(({ name }) => name);
}

/** Two columns that both name points, with names that say which way. */
function flowAmong(trials: Trial[]): Placing | undefined {
  const ends = trials.filter(
    ({ isPoints, share, on }) => isPoints && share >= 0.7 && on.length === 1,
  );
  const [start, end] = [START, END].map((name) =>
    maxBy(
      ends.filter(({ on }) => name.test(on[0] ?? "")),
      ({ share }) => share,
    ),
  );
  if (!start || !end || start === end || start.join !== end.join) return undefined;
  return { join: end.join, on: end.on, from: start.on[0], country: end.country };
}

const plain = ({ join, on, country }: Trial): Placing => ({ join, on, country });

/** One placing where that is clear, several where the table could mean either, and else none. */
export async function placingsFor(
  workspace: Workspace,
  { id, table }: Entry,
  asked: Partial<Placing> = {},
): Promise<Placing[]> {
  const step = Math.ceil(table.length / SAMPLED_ROWS);
  const sample = takeRows(
    table,
    rowsWhere(table.length, (row) => row % step === 0),
  );
  const open = workspace.catalog
    .list()
    .filter((it) => it.table.places && it.origin !== "drawn" && it.id !== id);
  // The small and the person's own come first, so that the large ones seldom need to load.
  const rounds = asked.join
    ? [[asked.join]]
    : [
        open.map((it) => it.id).reverse(),
        ["countries", "us-states", "us-counties"],
        ["regions", "postcodes", "cities", "airports"],
      ];
  const trials: Trial[] = [];
  for (const round of rounds) {
    for (const join of round) {
      const other = otherNamed(workspace, join);
      const names = keyColumns(sample, join, typeof other === "string" ? undefined : other);
      const country = /^(regions|postcodes)$/.test(join) ? asked.country : undefined;
      const attempt = async (on: string[]) =>
        trials.push(...(await trial(workspace, sample, { join, on, to: asked.to, country })));
      for (const on of asked.on ? [asked.on] : names.map((name) => [name])) await attempt(on);
      if (asked.on || !/^(cities|us-counties)$/.test(join)) continue;
      const regions = names.filter((name) => /state|country|nation|land|^st$/i.test(name));
      for (const name of names.filter((it) => /city|town|county|name|place/i.test(it)))
        for (const region of regions) if (region !== name) await attempt([name, region]);
    }
    const flow = asked.on ? undefined : flowAmong(trials);
    if (flow) return [flow];
    const mayBeFiner =
      round.includes("countries") &&
      ["cities", "postcodes"].some((join) =>
        table.columns.some(({ name }) => FINER.get(join)?.(name)),
      );
    if (!mayBeFiner && trials.some(({ score }) => score > 0.72)) break;
  }
  const least = asked.join ? 0.01 : 0.6;
  // Of equal scores the earlier wins, and "Texas" is a state before it is a region or a town.
  const ranked = trials
    .filter(({ share }) => share >= least)
    .map((it, at) => ({ ...it, score: it.score - at * 1e-6 - (it.isPoints ? 0.03 : 0) }))
    .sort((a, b) => b.score - a.score);
  const [best] = ranked;
  if (!best) return [];
  const isRival = (other: Trial): boolean => {
    if (other.score < best.score - 0.01) return false;
    if (other.join !== best.join)
      return [best.join, other.join].sort().join() === "countries,us-states";
    const clashes = other.rows.filter(
      (row, at) => row !== undefined && (best.rows[at] ?? row) !== row,
    );
    return clashes.length > sample.length / 4;
  };
  return [best, ...ranked.filter(isRival)].map(plain);
}
