/** What `show` puts in the chat. A report keeps each as JSON text. */

import type { Cell, ColumnType } from "../../tables/columns/column.ts";

export interface ShownTable {
  kind: "table";
  name: string;
  columns: { name: string; type: ColumnType; cells: Cell[] }[];
  /** Of the dataset, which may have more than were kept. */
  rows: number;
  /** By which the stage gives all of them, for as long as it holds them. */
  key: string;
}

export interface ShownChart {
  kind: "chart";
  name: string;
  svg: string;
}

export type Exhibit = ShownTable | ShownChart;
