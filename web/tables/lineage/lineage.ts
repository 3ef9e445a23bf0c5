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
export interface KeptRows {
  rows: Asset;
  /** The columns that the function read, and a digest of what they held. */
  read: string[];
  digest: string;
}

type Value = string | number | boolean | null;
/** For each column, the value, values or range that a row must have. */
export type Where = Record<
  string,
  Value | Value[] | { min?: number | string; max?: number | string }
>;

export interface Gather {
  columns: string[];
  op?: Operation | undefined;
  weight?: string;
  /** Columns whose cells keep the rows at one spot apart. */
  by?: string[];
  /** For some columns, the cell that marks a total of the other rows. */
  totals?: Record<string, Value>;
}

/** What a drawing does to its rows. */
export type Step =
  | { step: "where"; where: Where }
  | ({ step: "gather" } & Gather)
  /** `cells` gives, for each column that becomes rows, what those rows have in the new column `key`. */
  | { step: "unpivot"; cells: Record<string, number | string>; key: string; value: string }
  | { step: "retype"; columns: string[] }
  | { step: "days"; column: string }
  | { step: "borders"; column: string }
  /** `order` has the cells of a column of text, the earliest first. */
  | { step: "moments"; column: string; order: string[] }
  | { step: "centers" };

/** What makes one dataset of another. A string for `other` names built-in boundaries. */
export type LineageStep =
  | { how: "filter"; test: string | KeptRows }
  | { how: "join"; other: Lineage | string; options: JoinOptions }
  | { how: "bin"; options: BinOptions; zoom: number }
  | { how: "count"; other: Lineage | string; options: CountOptions }
  | { how: "absent"; other: Lineage | string }
  | { how: "draw"; step: Step }
  /** A step that `Workspace.reshape` knows. */
  | { how: "reshape"; step: { step: string } }
  | { how: "buffer"; km: number }
  | { how: "dissolve"; by: string[] };

export type Lineage =
  | Root
  | (LineageStep & { of: Lineage })
  /** `names` are those of the tables in `from`, as the query has them. */
  | { how: "sql"; from: Lineage[]; names: string[]; text: string }
  /** Rows that code worked out in a run that read these. It cannot be done again from here. */
  | { how: "code"; from: Lineage[] };

/** With `change` applied to each of its roots. */
export function withRoots(lineage: Lineage, change: (root: Root) => Root): Lineage {
  const inner = (part: Lineage): Lineage => withRoots(part, change);
  if (lineage.how === "listed") return change(lineage);
  if ("from" in lineage) return { ...lineage, from: lineage.from.map(inner) };
  if (!("other" in lineage) || typeof lineage.other === "string")
    return { ...lineage, of: inner(lineage.of) };
  return { ...lineage, of: inner(lineage.of), other: inner(lineage.other) };
}

/**
 * @experimental The listed datasets that something was made from.
 *
 * @example
 * const ids = saved.making ? rootsOf(saved.making).map(({ id }) => id) : [];
 */
export function rootsOf(lineage: Lineage): Root[] {
  const roots: Root[] = [];
  withRoots(lineage, (root) => {
    roots.push(root);
    return root;
  });
  return roots;
}
