/** Adds one choice to how a file is read, and keeps the earlier ones. No I/O. */

import type { ReadOptions } from "tabwire/datasets";

/** These decide what the columns are called. */
const LAYOUT = ["encoding", "delimiter", "quotes", "headerRow", "sheet", "table"] as const;

export const changesLayout = (change: ReadOptions): boolean => LAYOUT.some((key) => key in change);

export function withChange(options: ReadOptions, change: ReadOptions): ReadOptions {
  const types = change.types ? { types: { ...options.types, ...change.types } } : {};
  return { ...options, ...change, ...types };
}

/**
 * The choices that name columns, for columns that are now called `names`. Another encoding only
 * spells them differently, so then they go by position.
 */
export function carriedOver(
  { types, location }: ReadOptions,
  oldNames: string[],
  names: string[],
  change: ReadOptions,
): Pick<ReadOptions, "types" | "location"> {
  const byPosition = "encoding" in change && names.length === oldNames.length;
  const renamed = (name: string): string | undefined =>
    names.includes(name) ? name : byPosition ? names[oldNames.indexOf(name)] : undefined;
  const typed = Object.entries(types ?? {}).flatMap(([name, type]) => {
    const now = renamed(name);
    return now === undefined ? [] : [[now, type] as const];
  });
  let isWhole = true;
  const placed = JSON.stringify(location, (key, value) => {
    if (!["lon", "lat", "column"].includes(key)) return value;
    isWhole &&= renamed(value) !== undefined;
    return renamed(value);
  });
  return {
    ...(typed.length > 0 && { types: Object.fromEntries(typed) }),
    ...(location && isWhole && { location: JSON.parse(placed) }),
  };
}
