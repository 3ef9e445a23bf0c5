import { headingOf, SAMPLED_LINES } from "../layout/heading.ts";
import { RawRecord } from "../layout/records.ts";
import type { ReadOptions } from "../options.ts";
import { Grid } from "./grid.ts";

/** Reads rows whose cells are already apart, as a sheet's or a JSON array's are. */
export function readRows(
  rows: unknown[][],
  textOf: (cell: unknown) => string,
  options: ReadOptions,
  notes: string[],
) {
  const first = rows.slice(0, SAMPLED_LINES);
  const lines = first.map((row, at) => ({ line: at + 1, cells: row.map(textOf) }));
  const heading = headingOf(lines, options.headerRow);
  const grid = new Grid(heading);
  const record = new RawRecord();
  for (const [at, row] of rows.entries()) grid.add(record.assign(row.map(textOf), at + 1));
  return { raw: grid.finish(notes), length: grid.rows, headerRow: heading.headerRow };
}
