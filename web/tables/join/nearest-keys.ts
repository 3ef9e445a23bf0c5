/** What a key that matched no one row may have meant. */

import { range, uniq } from "es-toolkit";
import { distance } from "fastest-levenshtein";
import type { Cell } from "../columns/column.ts";
import { folded } from "../wording.ts";
import type { PlaceList } from "./lists.ts";

const MOST_KEYS = 200;
const MOST_NAMES = 5;
/** Each key is compared with each of these. */
const MOST_COMPARED = 200_000;

export function nearestKeys(keys: Cell[], list: PlaceList): Record<string, string[]> {
  const known = range(Math.min(list.table.length, MOST_COMPARED)).flatMap((row) => {
    const label = list.label(row);
    const names = label
      ? [label.split(", ")[0] ?? "", ...(list.atlas ? list.names(row).slice(0, 8) : [])]
      : [];
    return names.map((name) => ({ label, name: folded(name) }));
  });
  const namesFor = (key: string): string[] => {
    const namesakes = list.find([key]).rows.map(list.label);
    if (namesakes.length > 0) return [...new Set(namesakes)];
    const wanted = folded(key.split(", ")[0] ?? "");
    const costOf = (name: string): number => {
      const isPart =
        Math.min(name.length, wanted.length) > 3 &&
        (name.includes(wanted) || wanted.includes(name));
      return Math.min(
        isPart ? 0.3 : 1,
        distance(wanted, name) / Math.max(wanted.length, name.length),
      );
    };
    const near = known
      .map(({ label, name }) => ({ label, cost: costOf(name) }))
      .filter(({ cost }) => cost <= 0.45);
    return uniq(near.sort((a, b) => a.cost - b.cost).map(({ label }) => label)).slice(
      0,
      MOST_NAMES,
    );
  };
  const asked = keys
    .filter((key) => key !== null)
    .slice(0, MOST_KEYS)
    .map(String);
  return Object.fromEntries(asked.map((key) => [key, list.suggest?.(key) ?? namesFor(key)]));
}
