/** Says, over the map, which datasets it does not draw row for row at its zoom. */

import { html, nothing } from "lit";
import type { Thinning } from "tabwire/datasets";
import { t } from "tabwire/ui";
import type { Studio } from "../studio.ts";

function wordsFor({ name, share }: Thinning): string {
  if (share === 1)
    return t("{name}: shapes smaller than a pixel are merged at this zoom.", { name });
  const percent = Number((share * 100).toPrecision(2));
  return t("{name}: about {percent}% of the rows are drawn at this zoom.", { name, percent });
}

export function thinningNote({ thinning, datasets }: Studio): unknown {
  if (thinning.length === 0) return nothing;
  // A filter or a join goes by the name of the file that it came from.
  const nameOf = ({ id, name }: Thinning) =>
    String(datasets.find((one) => one.id === String(id).split("~")[0])?.name ?? name);
  const lines = thinning.map((one) => wordsFor({ ...one, name: nameOf(one) }));
  return html`<p class="thinning-note hint">${lines.join("\n")}</p>`;
}
