/** Eurostat's TSV packs several columns into its first, named like `freq,unit,geo\TIME_PERIOD`. */

import { once } from "es-toolkit";
import { packTexts, textAt } from "../../columns/column.ts";
import type { RawColumn } from "../source.ts";

/** What follows the backslash says what the other columns are. */
const PACKED = /^(\w+(?:,\w+)*)\\(?:time|TIME_PERIOD|geo)$/;

/** Its commas may outnumber its tabs. */
export const isPacked = (start: string): boolean => PACKED.test(start.split("\t")[0] ?? "");

export function unpacked(raw: RawColumn[], length: number): RawColumn[] {
  const [first, ...others] = raw;
  const names = PACKED.exec(first?.name ?? "")?.[1]?.split(",");
  if (!first || !names) return raw;
  const cells = once(first.take);
  const parts = names.map((name, at) => ({
    name,
    take: () => packTexts(length, (row) => textAt(cells(), row).split(",")[at]?.trim() ?? ""),
  }));
  return [...parts, ...others];
}
