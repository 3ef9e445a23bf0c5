/** How a derived dataset was made, as data that a project can store. */

import type { Asset } from "../../library/runtime/adapter.ts";
import type { BinOptions, CountOptions, JoinOptions, Operation } from "../options.ts";

/** A dataset of the catalog, as it was when something was made from it. */
export interface Root {
  how: "listed";
  id: string;
  version: string;
  /** The asset of its file: another file that takes the id later is no correction of this one. */
  file?: string | undefined;
}

/** What a filter kept, for one whose function cannot be stored. */
export interface Verdict {
  rows: Asset;
  /** The columns that the function read, and a digest of what they held. */
  read: string[];
  digest: string;
}

type Value = string | number | boolean;
/** For each column, the value, values or range that a row must have. */
export type Where = Record<
  string,
  Value | Value[] | { min?: number | string; max?: number | string }
>;

/** What a drawing does to its rows. */
export type Step =
  | { step: "where"; where: Where }
  | { step: "gather"; columns: string[]; op: Operation }
  | { step: "days"; column: string }
  | { step: "centers" };

export type Making =
  | Root
  | { how: "filter"; of: Making; test: string | Verdict }
  /** A string names built-in boundaries. */
  | { how: "join"; of: Making; other: Making | string; options: JoinOptions }
  | { how: "bin"; of: Making; options: BinOptions; zoom: number }
  | { how: "count"; of: Making; other: Making | string; options: CountOptions }
  | { how: "draw"; of: Making; step: Step }
  | { how: "buffer"; of: Making; km: number }
  | { how: "dissolve"; of: Making; by: string[] }
  /** `names` are those of the tables in `from`, as the query has them. */
  | { how: "sql"; from: Making[]; names: string[]; text: string }
  /** Rows that code worked out in a run that read these. It cannot be done again from here. */
  | { how: "code"; from: Making[] };

/** With `change` applied to each of its roots. */
export function withRoots(making: Making, change: (root: Root) => Root): Making {
  const inner = (part: Making): Making => withRoots(part, change);
  if (making.how === "listed") return change(making);
  if ("from" in making) return { ...making, from: making.from.map(inner) };
  if (!("other" in making) || typeof making.other === "string")
    return { ...making, of: inner(making.of) };
  return { ...making, of: inner(making.of), other: inner(making.other) };
}

/**
 * @experimental The listed datasets that something was made from.
 *
 * @example
 * const ids = saved.making ? rootsOf(saved.making).map(({ id }) => id) : [];
 */
export function rootsOf(making: Making): Root[] {
  const roots: Root[] = [];
  withRoots(making, (root) => {
    roots.push(root);
    return root;
  });
  return roots;
}
