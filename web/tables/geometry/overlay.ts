/** `geo.count`, `geo.buffer` and `geo.dissolve`, which give datasets that remember their lineage. */

import { checkOptions } from "../../library/runtime/options.ts";
import { fact } from "../codes.ts";
import { numbersOf, type Table } from "../columns/table.ts";
import { type Dataset, derived, entryOf, lineageOfOther, otherOf } from "../dataset.ts";
import { shapesOf } from "../join/sides.ts";
import { COUNT_RULES, type CountOptions } from "../options.ts";
import { counted } from "../wording.ts";
import type { Workspace } from "../workspace.ts";

function located(ds: Dataset): Table {
  const { table } = entryOf(ds);
  if (!table.places)
    throw new Error('No row has a location. Join first, as in await ds.join("countries").');
  return table;
}

export function overlays(workspace: Workspace) {
  return {
    async count(
      points: Dataset,
      areas: Dataset | string,
      options: CountOptions = {},
    ): Promise<Dataset> {
      const asked = checkOptions("geo.count", COUNT_RULES, options);
      const { value, op = value === undefined ? "count" : "sum", country } = asked;
      if (value === undefined && op !== "count")
        throw new Error(`op "${op}" needs value, the name of a numeric column.`);
      const [table, other] = [located(points), otherOf(workspace, areas)];
      const id = typeof other === "string" ? other : other.id;
      const { countIn } = await import("./by-place.ts");
      const values = value === undefined ? undefined : numbersOf(table, value);
      const shapes = await shapesOf(workspace, other, country);
      const result = countIn(table, { id, table: shapes }, values, op);
      if (result.outside > 0)
        workspace.problem(
          fact("rows-outside", { rows: counted(result.outside, "row"), count: result.outside }),
        );
      if (result.warning) workspace.problem(result.warning);
      const step = { how: "count", options: asked, other: lineageOfOther(other) } as const;
      return derived(workspace, points, result.table, step);
    },

    async buffer(ds: Dataset, km: number): Promise<Dataset> {
      const { buffered } = await import("./reshape.ts");
      return derived(workspace, ds, buffered(located(ds), km), { how: "buffer", km });
    },

    async dissolve(ds: Dataset, columns: string | string[] = []): Promise<Dataset> {
      const by = [columns].flat().map(String);
      const { dissolved } = await import("./reshape.ts");
      return derived(workspace, ds, dissolved(located(ds), by), { how: "dissolve", by });
    },
  };
}
