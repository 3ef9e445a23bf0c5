/** Gives each column of a file a name of its own, from the header and the lines above it. */

import type { Message } from "../../../library/runtime/facts.ts";
import { freeColumnName } from "../../columns/column.ts";
import { listed } from "../../wording.ts";
import { note } from "../notes.ts";

export function tidied(names: string[]): string[] {
  return names.map((name) => name.replace(/\s+/g, " ").trim());
}

/**
 * A name that is missing comes from above it, and one that repeats gains its group's: "2019 Men".
 * With `wholeGroups`, so do then all names under a heading that stands over several columns.
 */
export function namesOf(header: string[][], wholeGroups = false): string[] {
  return header.map(tidied).reduceRight((names, above, level) => {
    const hasRepeats = wholeGroups && names.some((name) => isRepeated(name, names));
    const startsHigher = (at: number) =>
      header.slice(0, level).some((cells) => cells[at] && cells[at] !== cells[at - 1]);
    let group = "";
    return names.map((name, at) => {
      group = above[at] || (wholeGroups && startsHigher(at) ? "" : group);
      const isMerged =
        above[at] && group !== name && [above[at - 1], above[at + 1]].includes(group);
      const gains = isRepeated(name, names) || (hasRepeats && isMerged);
      return gains ? `${group} ${name}`.trim() : name || (above[at] ?? "");
    });
  });
}

export const isRepeated = (name: string, names: string[]): boolean =>
  name !== "" && names.indexOf(name) !== names.lastIndexOf(name);

/** `filled` tells which columns have any text. An empty one with no name gets none, and is left out. */
export function columnNames(given: string[], filled: boolean[], notes: Message[]) {
  const taken = new Set(given);
  const seen = new Set<string>();
  const renamed: string[] = [];
  const names = filled.map((isFilled, field) => {
    let name = given[field] ?? "";
    if (name === "" && isFilled) name = freeColumnName(`column_${field + 1}`, taken);
    else if (name === "") return undefined;
    else if (seen.has(name)) {
      name = freeColumnName(name, taken);
      renamed.push(name);
    }
    taken.add(name);
    seen.add(name);
    return name;
  });
  if (renamed.length > 0) notes.push(note("names-repeated", { columns: listed(renamed) }));
  return names;
}
