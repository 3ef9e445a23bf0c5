/** Chooses the map that a cartographer would make first of some located rows. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { upperFirst } from "es-toolkit";
import type { Fact } from "../../library/runtime/facts.ts";
import type { Column } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { rangeOf } from "../../tables/columns/stats.ts";
import { columnOf, countLocated, numbersOf, type Table } from "../../tables/columns/table.ts";
import { type Dataset, entryOf, tableOf } from "../../tables/dataset.ts";
import { binned } from "../../tables/geometry/arguments.ts";
import { binPlaces } from "../../tables/geometry/bin.ts";
import { EQUATOR_KM } from "../../tables/geometry/mercator.ts";
import { afterStep, groupsOf } from "../../tables/lineage/steps.ts";
import { counted } from "../../tables/wording.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { fact, factError } from "../codes.ts";
import {
  categoryAmong,
  isAmount,
  isTelling,
  measureAmong,
  nameAmong,
  periodAmong,
  titleOf,
} from "./columns.ts";
import type { Chosen, DrawOptions, Kind } from "./options.ts";
import { type Located, located } from "./rows.ts";
import { type View, viewOf } from "./view.ts";

const FEWEST_TO_BIN = 8000;
const MOST_TOOLTIP_COLUMNS = 5;

const POSSIBLE: Record<string, Kind[]> = {
  Point: ["points", "symbols", "categories", "bins"],
  LineString: ["lines", "flows", "categories"],
  Polygon: ["choropleth", "categories", "symbols", "points"],
  mixed: ["categories", "choropleth", "symbols", "points"],
};

export interface Plan extends Pick<Located, "unmatched" | "assumed"> {
  /** All the located rows that pass the filter, and what is drawn of them: a row for each mark. */
  all: Dataset;
  rows: Dataset;
  /** The column of `rows` with the name of the place that each was matched to. */
  place: string | undefined;
  /** The areas that have no row. */
  absent: Dataset | undefined;
  /** How many rows found no place. */
  lost: number;
  chosen: Chosen;
  /** The options about places, rows and columns that give this plan again, with nothing guessed. */
  resolved: DrawOptions;
  /** What a mark stands for. */
  meaning: Fact;
  hints: string[];
  view: View;
}

/** Those of the table itself, without what only says where a row is. */
function ownColumns(ds: Dataset, { rows, placing }: Located): Column[] {
  const where = JSON.stringify([entryOf(ds).file?.guesses.location, placing?.on, placing?.from]);
  const own = tableOf(rows).columns.slice(0, tableOf(ds).columns.length);
  return own.filter(({ name }) => !where.includes(JSON.stringify(name)));
}

function hideEachOther(table: Table, { bounds: [west, south, east, north] }: View): boolean {
  const count = countLocated(table);
  if (!table.places || count < FEWEST_TO_BIN) return false;
  const width = Math.max(east - west, north - south, 1e-4) / 360 / 200;
  return (
    binPlaces(table.places, { shape: "square", width, values: undefined, op: "count" }).length <
    count / 3
  );
}

function binKm({ bounds: [west, south, east, north] }: View): number {
  const squeeze = Math.cos(((south + north) / 2) * (Math.PI / 180));
  return Number(
    (
      ((Math.max((east - west) * squeeze, north - south, 1e-3) / 360) * EQUATOR_KM) /
      48
    ).toPrecision(1),
  );
}

/** Which columns give colour and size: those asked for, or else the most telling one. */
function channelsOf(table: Table, own: Column[], options: DrawOptions) {
  const { color, size, kind } = options;
  const isColumn =
    typeof color === "string" &&
    (table.columns.some(({ name }) => name === color) || !Color.parse(color));
  let colorColumn = isColumn ? columnOf(table, color) : undefined;
  let sizeColumn = typeof size === "string" ? columnOf(table, size) : undefined;
  if (sizeColumn) numbersOf(table, size);
  const geometry = kindOf(table.places);
  const [measure, category] = [measureAmong(own, table.length), categoryAmong(own, table.length)];
  const isSizeFree = size === undefined && geometry !== "mixed";
  if (kind === "symbols" && isSizeFree)
    sizeColumn = colorColumn?.type === "number" ? colorColumn : measure;
  else if (color === undefined && kind === "categories") colorColumn = category ?? nameAmong(own);
  else if (color === undefined && !sizeColumn) {
    const isMark = geometry !== "Polygon" && kind !== "points";
    if (measure && isMark && isSizeFree && isAmount(measure, titleOf(measure, table)))
      sizeColumn = measure;
    else colorColumn = measure ?? category;
  }
  if (color === undefined && sizeColumn && (rangeOf(sizeColumn).min ?? 0) < 0)
    colorColumn = sizeColumn;
  return { color: colorColumn?.name, size: sizeColumn?.name };
}

function kindFor(table: Table, color: string | undefined, size: string | undefined): Kind {
  const geometry = kindOf(table.places);
  if (geometry === "LineString") return table.places?.kind === "flows" ? "flows" : "lines";
  if (size) return "symbols";
  const type = color && columnOf(table, color).type;
  if (type === "text" || type === "boolean") return "categories";
  return geometry === "Point" ? "points" : "choropleth";
}

/** A table in long form has a row for each place and year, and the last year is the one to show. */
function latestOf(table: Table): DrawOptions["filter"] {
  const period = periodAmong(table.columns);
  const groups = period ? groupsOf(table) : [];
  if (!period || groups.length === countLocated(table)) return undefined;
  const [values, { max }] = [numbersOf(table, period.name), rangeOf(period)];
  const isLong = groups.every(
    (rows) => new Set(rows.map((row) => values[row])).size === rows.length,
  );
  const latest = groups.filter((rows) => rows.some((row) => values[row] === max));
  if (max === null || !isLong || latest.length < groups.length / 2) return undefined;
  return {
    [period.name]:
      period.type === "date" ? new Date(max).toJSON().replace("T00:00:00.000Z", "") : max,
  };
}

function planFor(workspace: Workspace, ds: Dataset, place: Located, options: DrawOptions) {
  const sharesPlaces =
    place.placing !== undefined ||
    ds.matched !== undefined ||
    kindOf(tableOf(ds).places) === "Polygon";
  const filter = options.filter ?? (sharesPlaces ? latestOf(tableOf(place.rows)) : undefined);
  const isFiltered = filter && Object.keys(filter).length > 0;
  const all = isFiltered
    ? afterStep(workspace, place.rows, { step: "where", where: filter })
    : place.rows;
  let [rows, table] = [all, tableOf(all)];
  const view = viewOf(table);
  if (!view) throw factError(isFiltered ? "none-pass" : "none-located");
  const geometry = kindOf(table.places) ?? "mixed";
  if (options.kind && !POSSIBLE[geometry]?.includes(options.kind)) {
    const hint =
      geometry === "Point"
        ? " To shade areas by the points in them, draw await geo.count(ds, areas)."
        : "";
    throw factError("kind-impossible", {
      possible: [...(POSSIBLE[geometry] ?? [])],
      kind: options.kind,
      hint,
    });
  }

  const own = ownColumns(ds, { ...place, rows: all });
  let { color, size } = channelsOf(table, own, options);
  const isOpen =
    ![options.kind, options.size, options.label].some(Boolean) &&
    kindFor(table, options.color ? color : undefined, undefined) === "points";
  const isBins = options.kind === "bins" || (isOpen && !sharesPlaces && hideEachOther(table, view));
  let kind = isBins ? "bins" : kindFor(table, color, size);
  if (geometry !== "LineString" && /^(points|symbols)$/.test(options.kind ?? ""))
    kind = size ? "symbols" : "points";
  const shown = columnOf(table, color ?? size ?? table.columns[0]?.name ?? "");
  let title =
    (color ?? size)
      ? titleOf(shown, table)
      : upperFirst(ds.name.replace(/\.\w+$|~.*/, "").replace(/[-_]+/g, " "));
  let isCounts = Boolean(color) && isAmount(shown, title);
  let op: Chosen["op"];
  const repeats = sharesPlaces ? countLocated(table) - groupsOf(table).length : 0;

  if (isBins) {
    const value = options.color ? color : undefined;
    const km = binKm(view);
    op = value ? (options.op ?? (isCounts ? "sum" : "mean")) : "count";
    rows = binned(
      workspace,
      all,
      JSON.parse(JSON.stringify({ shape: "hexagon", km, value, op })),
      0,
    );
    [color, size, title] = [
      value ? "value" : "count",
      undefined,
      value ? `${title} (${op})` : "Count",
    ];
  } else if (repeats > 0 && (options.op || repeats > table.length / 20)) {
    const columns = [color, size].filter((name) => name !== undefined);
    const isCounted =
      (!options.color && !options.size && shown.type !== "number") || columns.length === 0;
    op = isCounted ? "count" : (options.op ?? (isAmount(shown, title) ? "sum" : "mean"));
    rows = afterStep(workspace, all, { step: "gather", columns: isCounted ? [] : columns, op });
    const count = tableOf(rows).columns.at(-1)?.name;
    if (isCounted) {
      [color, size] =
        geometry === "Polygon" && !/^(points|symbols)$/.test(kind)
          ? [count, undefined]
          : [undefined, count];
      [kind, title, isCounts] = [kindFor(tableOf(rows), color, size), "Count", true];
    } else if (shown.type === "number") title += ` (${op})`;
  }
  table = tableOf(rows);
  if (isFiltered && !options.filter) title += `, ${Object.values(filter)}`;

  const has = (name: string | undefined): name is string =>
    table.columns.some((it) => it.name === name);
  const label = options.label ? columnOf(table, options.label).name : undefined;
  const ends = place.placing?.from
    ? [place.placing.from, ...(place.placing.on ?? [])]
    : [nameAmong(table.columns)?.name];
  const telling = [
    ...ends,
    label,
    color,
    size,
    "count",
    ...own.filter(isTelling).map(({ name }) => name),
  ];
  const tooltip =
    options.tooltip === undefined
      ? [...new Set(telling.filter(has))].slice(0, MOST_TOOLTIP_COLUMNS)
      : options.tooltip || [];
  const chosen: Chosen = {
    ...{ kind, color, size, label, op, filter, title: options.title ?? title, ...place.placing },
    sizeTitle: color && size && size !== color ? titleOf(columnOf(table, size), table) : undefined,
    tooltip: tooltip.map((name) => columnOf(table, name).name),
    hidden: (!op && repeats) || undefined,
    shadesCounts: (kind === "choropleth" && isCounts) || undefined,
  };
  return { all, rows, chosen, view };
}

function hintsFor(
  { all, chosen, view }: ReturnType<typeof planFor>,
  options: DrawOptions,
): string[] {
  const unlocated = all.length - countLocated(tableOf(all));
  return [
    chosen.shadesCounts &&
      `"${chosen.color}" looks like a count, so large or populous areas will stand out. A rate is usually fairer, or use {kind: "symbols"}.`,
    chosen.op &&
      chosen.kind !== "bins" &&
      `Several rows share a place, so the map shows their ${chosen.op}. Change that with op or filter.`,
    chosen.filter &&
      !options.filter &&
      "Each place has several periods, so the last one is shown. Change that with filter.",
    chosen.hidden &&
      `${counted(chosen.hidden, "row")} cannot be seen under another in the same place. Check their keys, or give op.`,
    unlocated > 0 && `${counted(unlocated, "row")} without a location cannot be drawn.`,
    view.leavesOutStrays && "A few far rows, under 2%, lie outside the view.",
  ].filter((hint) => typeof hint === "string");
}

/** Throws an error with `choices` where the table can be read in several ways. */
export async function planned(
  workspace: Workspace,
  ds: Dataset,
  options: DrawOptions,
): Promise<Plan> {
  const stillRuns = workspace.guard();
  const found = await located(workspace, ds, options);
  stillRuns();
  const plan = planFor(workspace, ds, found, options);
  const { kind, filter, op } = plan.chosen;
  const { color = options.color ?? false, size = options.size ?? false } =
    op === "count" ? {} : plan.chosen;
  const added = tableOf(found.rows).columns.slice(tableOf(ds).columns.length);
  const name = nameAmong(found.placing ? added : tableOf(ds).columns)?.name;
  return {
    ...plan,
    place: tableOf(plan.rows).columns.find((it) => it.name === name)?.name,
    absent: undefined,
    lost: ds.length - found.rows.length,
    unmatched: found.unmatched,
    assumed: found.assumed,
    resolved: JSON.parse(JSON.stringify({ ...found.placing, kind, color, size, filter, op })),
    meaning: fact("mark-row"),
    hints: hintsFor(plan, options),
  };
}
