/** What a dataset is joined to: another one, or places that are built in. */

import { pickBy } from "es-toolkit";
import { suggest } from "../../library/runtime/nearest.ts";
import { checkOptions } from "../../library/runtime/options.ts";
import type { Entry } from "../catalog.ts";
import { factError } from "../codes.ts";
import { rowsWhere, type Table, takeRows } from "../columns/table.ts";
import { JOIN_RULES, type JoinOptions } from "../options.ts";
import type { Workspace } from "../workspace.ts";
import { ATLAS_NAMES } from "./atlas.ts";
import { postcodeList } from "./postcodes.ts";

const BUILT_IN = [...ATLAS_NAMES, "postcodes"] as const;
type BuiltIn = (typeof BUILT_IN)[number];

export type Other = Entry | BuiltIn;

export type Asked = JoinOptions & { prefix: string };

/** The options as they can be stored. */
export function checkedJoin(options: unknown): Asked {
  const { on, to, prefix = "", country, by } = checkOptions("join", JOIN_RULES, options);
  if (by && (on ?? to)) throw new Error("A join goes by place or by keys: give by, or on and to.");
  return { ...pickBy({ on, to, country, by }, Boolean), prefix };
}

/** Whether a join to this name can need no other host. */
export function isAtHand({ catalog }: Workspace, name: string): boolean {
  const { table, fetched } = catalog.find(name) ?? {};
  return BUILT_IN.some((one) => one === name) || Boolean(table?.places && !fetched);
}

/** A located dataset of the person's that has taken one of the newer names keeps it. */
export function otherNamed({ catalog }: Workspace, name: string): Other {
  const builtIn = BUILT_IN.find((one) => one === name);
  const entry = catalog.find(name);
  const other = /^(regions|postcodes|airports)$/.test(name)
    ? entry?.table.places
      ? entry
      : builtIn
    : (builtIn ?? entry);
  if (other) return other;
  const known = [...BUILT_IN, "addresses", "nuts", ...catalog.list().map(({ id }) => id)];
  throw new Error(`There is nothing called "${name}" to join to. ${suggest(name, known)}`);
}

/** For a join by place, where no two built-in shapes may lie on one another. */
export async function shapesOf(
  { atlases }: Workspace,
  other: Other,
  country?: string,
): Promise<Table> {
  if (typeof other !== "string") return other.table;
  const code = country && (await atlases.countryCode(country));
  if (other === "postcodes") {
    if (!code) throw factError("postcodes-need-country");
    const list = await postcodeList(atlases, code);
    if (!list) throw factError("no-postcodes", { country: code });
    return list.table;
  }
  const { table, entries } = await atlases.load(other);
  const isWanted = (row: number): boolean => {
    const { level = 1, within, cells, replaced } = entries[row] ?? {};
    const isThere = !code || other.startsWith("us-") || (within?.[0] ?? cells?.[1]) === code;
    return level === 1 && !replaced && isThere;
  };
  const rows = rowsWhere(table.length, isWanted);
  return rows.length === table.length ? table : takeRows(table, rows);
}
