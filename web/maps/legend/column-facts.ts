/** What legends, tooltips and the time slider know of a column, beyond what the style says. */

import type { Bound, Cell, ColumnType } from "../../tables/columns/column.ts";

export interface ColumnFacts {
  type: ColumnType;
  /** The name in its file, where a recipe knows it by another. */
  ownName?: string | undefined;
  min: number | null;
  max: number | null;
  missing: number;
  /** Its open-ended values, from the least limit up. Rows hold their texts. */
  bounds?: Bound[] | undefined;
  /** Without it, every class is named by its limits. */
  isWhole?: boolean | undefined;
  /** Its different values, unless there are many. */
  values?: Cell[] | undefined;
}

/** Undefined for a source that is no dataset. */
export type Facts = (source: string, column: string) => ColumnFacts | undefined;
