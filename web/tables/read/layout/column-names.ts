/** Gives each column of a file a name of its own, from the header and the lines above it. */

import type { Message } from "../../../library/runtime/facts.ts";
import { freeColumnName } from "../../columns/column.ts";
import { listed } from "../../wording.ts";
import { note } from "../notes.ts";

export function tidied(names: string[]): string[] {
  return names.map((name) => name.replace(/\s+/g, " ").trim());
}

/** A name that is missing comes from above it, and one that repeats gains its group's: "2019 Men". */
export function namesOf(header: string[][]): string[] {
  return header.map(tidied).reduceRight((names, above) => {
    let group = "";
    return names.map((name, at) => {
      group = above[at] || group;
      return isRepeated(name, names) ? `${group} ${name}`.trim() : name || (above[at] ?? "");
    });
  });
}

export const isRepeated = (name: string, names: string[]): boolean =>
  name !== "" && names.indexOf(name) !== names.lastIndexOf(name);

/** `filled` tells which columns have any text. An empty one with no name gets none, and is left out. */
export function columnNames(header: string[][], filled: boolean[], notes: Message[]) {
  const given = header.length > 0 ? namesOf(header) : [];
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
