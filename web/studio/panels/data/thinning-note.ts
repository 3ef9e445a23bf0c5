/** Says, over the map, which datasets it does not draw row for row at its zoom. */

import type { Thinning } from "tabwire/datasets";
import { t } from "tabwire/ui";
import type { Studio } from "../../studio.ts";

function wordsFor({ name, share }: Thinning): string {
  if (share === 1)
    return t("{name}: shapes smaller than a pixel are merged at this zoom.", { name });
  const percent = Number((share * 100).toPrecision(2));
  return t("{name}: about {percent}% of the rows are drawn at this zoom.", { name, percent });
}

function noteOf({ thinning, datasets }: Studio): string {
  // A filter or a join goes by the name of the file that it came from.
  const nameOf = ({ id, name }: Thinning) =>
    String(datasets.find((one) => one.id === String(id).split("~")[0])?.name ?? name);
  return thinning.map((one) => wordsFor({ ...one, name: nameOf(one) })).join("\n");
}

export function noteThinning(studio: Studio): void {
  studio.addEventListener("change", () => studio.sync("showNote", noteOf(studio)));
}
