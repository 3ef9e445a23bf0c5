/** From a dataset to the located rows that its drawing shows. */

import { namedError } from "../../library/runtime/errors.ts";
import type { Entry } from "../../tables/catalog.ts";
import { Dataset, entryOf } from "../../tables/dataset.ts";
import type { Outcome } from "../../tables/join/join.ts";
import { listed } from "../../tables/wording.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { fact } from "../codes.ts";
import { placingsFor } from "../places/locate.ts";
import type { DrawOptions, Placing } from "./options.ts";

async function placingFor(
  workspace: Workspace,
  entry: Entry,
  asked: DrawOptions,
): Promise<Placing> {
  const { join, on, to, country, from } = asked;
  if (join && on) return { join, on, to, country, from };
  const [best, ...rivals] = await placingsFor(workspace, entry, asked);
  if (best && rivals.length === 0) return { ...best, to };
  // The join itself says best why it cannot be done.
  if (join && !best) return { join, to, country };
  const columns = listed(
    entry.table.columns.map(({ name }) => name),
    12,
  );
  const ways = [best, ...rivals].map((it) => JSON.stringify(it)).join(" or ");
  const message = best ? fact("places-ambiguous", { ways }) : fact("places-unknown", { columns });
  throw namedError("PlaceError", message);
}

export interface Located extends Pick<Outcome, "unmatched" | "assumed"> {
  rows: Dataset;
  placing?: Placing;
}

export async function located(
  workspace: Workspace,
  ds: Dataset,
  asked: DrawOptions,
): Promise<Located> {
  const entry = entryOf(ds);
  if (entry.table.places && !asked.join)
    return { rows: ds, unmatched: ds.unmatched ?? [], assumed: ds.assumed ?? [] };
  const placing = await placingFor(workspace, entry, asked);
  const { join, from, on, to, country } = placing;
  const keys = (names: string[] | undefined) =>
    JSON.parse(JSON.stringify({ on: names, to, country }));
  const start = from
    ? (await Dataset.joined(ds, join, { ...keys([from]), prefix: "from_" })).joined
    : undefined;
  const { joined } = await Dataset.joined(start ?? ds, join, {
    ...keys(on),
    prefix: from ? "to_" : "",
  });
  const both = (list: "unmatched" | "assumed") => [
    ...new Set([...(start?.[list] ?? []), ...(joined[list] ?? [])]),
  ];
  return { rows: joined, placing, unmatched: both("unmatched"), assumed: both("assumed") };
}
