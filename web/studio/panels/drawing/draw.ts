/** The panel's hand edits, each of which is one call of `geo.draw`. */

import type { DatasetInfo } from "tabwire/datasets";
import { errorOf } from "tabwire/facts";
import { t } from "tabwire/ui";
import { literal } from "../../edit-code.ts";
import type { Studio } from "../../studio.ts";

/** The panel shows what did not match, so only an error is told. */
export async function draw(studio: Studio, label: string, dataset: string, options?: object) {
  const given = [`datasets.get(${literal(dataset)})`, ...(options ? [literal(options)] : [])];
  const error = errorOf(await studio.session.run(`await geo.draw(${given.join(", ")});`, label));
  if (error) studio.tell(error, "error");
  studio.changed();
}

export const drawFirst = (studio: Studio, { id, name }: DatasetInfo, options?: object) =>
  draw(studio, t("Draw {name}", { name }), id, options);

/** A file that is opened from a dialog is for that dialog, as a recipe's table is. */
export async function drawIfClear(studio: Studio, table: DatasetInfo): Promise<void> {
  if (document.querySelector("dialog[open]")) return;
  const isClear = table.located > 0 || (await studio.call("placings", table.id)).length === 1;
  if (isClear) await drawFirst(studio, table);
  studio.show("data");
}
