/** The steps that give a drawing's rows other shapes. Loaded when first needed. */

import type { Table } from "../../tables/columns/table.ts";
import { type Dataset, derived, tableOf } from "../../tables/dataset.ts";
import { type Banding, banded } from "../../tables/geometry/density.ts";
import { type Scatter, scattered } from "../../tables/geometry/scatter.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { captions, inPanels, type Panels, type Tiles, tiled } from "./sheet.ts";

export type Reshaping =
  | ({ step: "dots" } & Scatter)
  | ({ step: "heat" } & Banding)
  | ({ step: "tiles" } & Tiles)
  | ({ step: "panels" | "captions" } & Panels)
  /** In place of the rows: built-in places, by which to tell where those are. */
  | ({ step: "land"; atlas: "countries" | "us-states" } & Panels);

export async function tableAfter(
  { atlases }: Workspace,
  table: Table,
  step: Reshaping,
): Promise<Table> {
  if (step.step === "dots") return scattered(table, step);
  if (step.step === "heat") return banded(table, step);
  if (step.step === "tiles") return tiled(table, step);
  if (step.step === "land")
    return inPanels({ ...(await atlases.load(step.atlas)).table, columns: [] }, step);
  return step.step === "panels" ? inPanels(table, step) : captions(step);
}

export async function reshaped(workspace: Workspace, ds: Dataset, given: Reshaping) {
  const step: Reshaping = JSON.parse(JSON.stringify(given));
  const table = await tableAfter(workspace, tableOf(ds), step);
  return derived(workspace, ds, table, { how: "reshape", step });
}
