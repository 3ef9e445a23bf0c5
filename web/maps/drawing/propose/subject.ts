/** What is known of some located rows before anything is decided about them. */

import { upperFirst } from "es-toolkit";
import type { Column } from "../../../tables/columns/column.ts";
import { kindOf } from "../../../tables/columns/geometry.ts";
import { combined, type Groups, groupsByPlace, groupsOf } from "../../../tables/columns/groups.ts";
import {
  columnOf,
  countLocated,
  isLocated,
  type Places,
  rowsWhere,
  type Table,
  takeRows,
} from "../../../tables/columns/table.ts";
import { Dataset, entryOf, tableOf } from "../../../tables/dataset.ts";
import { afterStep } from "../../../tables/lineage/steps.ts";
import type { Workspace } from "../../../tables/workspace.ts";
import type { DrawOptions } from "../options.ts";
import { askedChannels } from "./channels.ts";
import { measuresAmong, nameAmong } from "./columns.ts";
import { periodIn, periodsOf, seriesOf, timeOf } from "./periods.ts";
import type { Located } from "./places.ts";

export interface Subject {
  located: Located;
  /** The name of the file, as a title. */
  title: string;
  /** The rows that would be drawn on top of each other. */
  places: Groups;
  /** The column with the name of each row's place. */
  place: string | undefined;
  /** Columns that keep rows at one spot apart: the slider's, the panels', the kinds of dots, and postcodes that share a centre. */
  apart: string[];
  /** The table's own columns, without those that say where a row is. */
  columns: Column[];
  /** Those that measure something, the likeliest first. */
  measures: Column[];
  /** The column that was asked for, if one was. */
  asked: Column | undefined;
  /** Whether the rows are points of their own, and not matched to anything. */
  isFree: boolean;
  options: DrawOptions;
}

export const placesIn = (table: Table, apart: string[]): Groups =>
  combined(
    groupsByPlace(table.places as Places),
    ...apart.map((name) => groupsOf(columnOf(table, name))),
  );

function locationColumns(ds: Dataset, { placing }: Located): unknown[] {
  const { lon, lat, column, from, to } = Object(entryOf(ds).file?.guesses.location);
  const ends = [from, to].flatMap((end) => [end?.lon, end?.lat]);
  return [lon, lat, column, ...ends, placing?.from, ...(placing?.on ?? [])];
}

/** Many rows without a place would hide the pattern of the others. A few are not worth a copy. */
function withoutUnlocated(table: Table): Table {
  if (countLocated(table) > table.length * 0.99) return table;
  return takeRows(
    table,
    rowsWhere(table.length, (row) => isLocated(table.places as Places, row)),
  );
}

/** `given` has the rows that pass the filter. */
export function subjectOf(located: Located, given: Table, options: DrawOptions): Subject {
  const [{ placing, source: ds }, table] = [located, withoutUnlocated(given)];
  const added = tableOf(located.rows).columns.slice(tableOf(ds).columns.length);
  const own = table.columns.filter(({ name }) => !added.some((it) => it.name === name));
  const used = [...locationColumns(ds, located), options.time, options.facet];
  const columns = own.filter(({ name }) => !used.includes(name));
  const { color, size } = askedChannels(table, options);
  const place = nameAmong(placing ? added : own)?.name;
  const isPostcodes = placing?.join === "postcodes" && !placing.from;
  const isMixed = options.kind === "dots" && color && columnOf(table, color).type === "text";
  const apart = [options.time, options.facet, isMixed && color, isPostcodes && place].flatMap(
    (name) => name || [],
  );
  return {
    ...{ located, columns, options, place, apart, places: placesIn(table, apart) },
    title: upperFirst(ds.name.replace(/\.\w+$|~.*/, "").replace(/[-_]+/g, " ")),
    measures: measuresAmong(columns, own),
    asked: table.columns.find(({ name }) => name === (size ?? color)),
    isFree: !placing && !Dataset.placedBy(ds) && kindOf(table.places) !== "Polygon",
  };
}

/** Where `time` or `facet` is no column, the years that the table has as columns become one. */
export function withPeriods(
  workspace: Workspace,
  rows: Dataset,
  options: DrawOptions,
): [Dataset, DrawOptions] {
  const { color, size } = options;
  const { columns } = tableOf(rows);
  const time = [options.time, options.facet].find(
    (wanted) => wanted && !columns.some(({ name }) => name === wanted),
  );
  if (!time) return [rows, options];
  const nameOf = (column: Column) => seriesOf(column)?.match(/\p{L}{3}.*\p{L}/u)?.[0] ?? "value";
  const isAsked = (it: Column) =>
    seriesOf(it) !== undefined &&
    [color, size].some((name) => name === it.name || name === nameOf(it));
  const shown = columns.find(isAsked) ?? measuresAmong([...columns], columns)[0];
  const periods = shown ? periodsOf(shown, columns) : [];
  if (!shown || periods.length < 2) return [rows, options];
  const areYears = periods.every(({ name }) => Number.isInteger(timeOf(name)));
  const [years, value] = [
    Object.fromEntries(periods.map(({ name }) => [name, areYears ? timeOf(name) : periodIn(name)])),
    nameOf(shown),
  ];
  const renamed = {
    ...options,
    ...(color === shown.name && { color: value }),
    ...(size === shown.name && { size: value }),
  };
  return [afterStep(workspace, rows, { step: "unpivot", cells: years, key: time, value }), renamed];
}
