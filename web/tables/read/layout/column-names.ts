/** Gives each column of a file a name of its own, from the header and the line above it. */

import { freeColumnName } from "../../columns/column.ts";
import { listed } from "../../wording.ts";

export function tidied(names: string[]): string[] {
  return names.map((name) => name.replace(/\s+/g, " ").trim());
}

/** Tells repeated names apart by the merged cells above them: "2019 Men" and "2020 Men". */
function withGroups(names: string[], above: string[]): string[] {
  const repeats = (list: string[], name: string) =>
    name !== "" && list.indexOf(name) !== list.lastIndexOf(name);
  if (!names.some((name) => repeats(names, name))) return names;
  let group = "";
  const grouped = names.map((name, at) => {
    group = above[at] || group;
    return repeats(names, name) ? `${group} ${name}`.trim() : name || (above[at] ?? "");
  });
  return grouped.some((name) => repeats(grouped, name)) ? names : grouped;
}

/** `filled` tells which columns have any text. An empty one with no name gets none, and is left out. */
export function columnNames(header: string[], above: string[], filled: boolean[], notes: string[]) {
  const given = withGroups(tidied(header), tidied(above));
  const taken = new Set(given);
  const seen = new Set<string>();
  const renamed: string[] = [];
  const names = filled.map((isFilled, field) => {
    let name = given[field] ?? "";
    if (name === "" && isFilled) name = freeColumnName(`column_${field + 1}`, taken);
    else if (name === "" && field < filled.length - 1) return undefined;
    else if (seen.has(name)) {
      name = freeColumnName(name, taken);
      renamed.push(name);
    }
    taken.add(name);
    seen.add(name);
    return name;
  });
  if (renamed.length > 0) notes.push(`Repeated column names became ${listed(renamed)}.`);
  return names;
}
