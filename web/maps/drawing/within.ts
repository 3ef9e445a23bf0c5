/** Plans a drawing of areas by the points that lie in them. */

import { omit, pick } from "es-toolkit";
import { type Dataset, tableOf } from "../../tables/dataset.ts";
import { overlays } from "../../tables/geometry/overlay.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { fact } from "../codes.ts";
import { type DrawOptions, isSized, PLACING } from "./options.ts";
import { type Plan, planned } from "./plan.ts";

/** The points are chosen, and their values combined, just as for hexagons. */
export async function plannedWithin(
  workspace: Workspace,
  ds: Dataset,
  { within = "", ...options }: DrawOptions,
): Promise<Plan> {
  const forPoints = omit(options, ["size", "label", "tooltip", "time", "per"]);
  const { kind } = options;
  const points = await planned(workspace, ds, { ...forPoints, kind: "bins" });
  const { op, filter, title } = points.chosen;
  const value = op === "count" ? undefined : options.color || undefined;
  const country = within === "regions" ? options.country : undefined;
  const asked = JSON.parse(JSON.stringify({ value, op, country }));
  const areas = await overlays(workspace).count(points.all, within, asked);
  const column = tableOf(areas).columns.at(-1)?.name;
  const plan = await planned(workspace, areas, {
    ...pick(options, ["label", "tooltip"]),
    ...(isSized(kind) ? { kind, size: column, ...pick(options, ["per"]) } : { color: column }),
    ...(kind === "grid" && { kind }),
    ...{ title, filter: {} },
  });
  return {
    ...plan,
    ...pick(points, ["all", "lost", "unmatched", "assumed"]),
    chosen: { ...plan.chosen, ...pick(points.chosen, PLACING), op, filter },
    resolved: pick(points.resolved, [...PLACING, "op", "filter"]),
    meaning: fact("meaning", { what: points.meaning.params?.what ?? "", where: fact("at-area") }),
  };
}
