/** `geo.count`, `geo.buffer` and `geo.dissolve`, which give datasets that remember their making. */

import { checkOptions } from "../../library/runtime/options.ts";
import { fact } from "../codes.ts";
import { numbersOf, type Table } from "../columns/table.ts";
import { Dataset, entryOf, otherOf } from "../dataset.ts";
import { shapesOf } from "../join/sides.ts";
import type { Making } from "../lineage/making.ts";
import { COUNT_RULES, type CountOptions } from "../options.ts";
import { counted } from "../wording.ts";
import { makingOf, type Workspace } from "../workspace.ts";

function located(ds: Dataset): Table {
  const { table } = entryOf(ds);
  if (!table.places)
    throw new Error('No row has a location. Join first, as in await ds.join("countries").');
  return table;
}

export function overlays(workspace: Workspace) {
  const made = (ds: Dataset, how: string, table: Table, making: (of: Making) => Making) =>
    new Dataset(
      workspace,
      workspace.derive(ds.id, how, table, () => making(makingOf(entryOf(ds)))),
    );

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
      const result = countIn(
        table,
        { id, table: await shapesOf(workspace, other, country) },
        values,
        op,
      );
      if (result.outside > 0)
        workspace.problem(
          fact("rows-outside", { rows: counted(result.outside, "row"), count: result.outside }),
        );
      return made(points, "count", result.table, (of) => ({
        how: "count",
        of,
        options: asked,
        other: typeof other === "string" ? other : makingOf(other),
      }));
    },

    async buffer(ds: Dataset, km: number): Promise<Dataset> {
      const { buffered } = await import("./reshape.ts");
      return made(ds, "buffer", buffered(located(ds), km), (of) => ({ how: "buffer", of, km }));
    },

    async dissolve(ds: Dataset, columns: string | string[] = []): Promise<Dataset> {
      const by = [columns].flat().map(String);
      const { dissolved } = await import("./reshape.ts");
      return made(ds, "dissolve", dissolved(located(ds), by), (of) => ({
        how: "dissolve",
        of,
        by,
      }));
    },
  };
}
