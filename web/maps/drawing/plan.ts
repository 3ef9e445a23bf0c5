/** From a table and what was asked to the marks of its map: the places, then the rows, then the columns. */

import { upperFirst } from "es-toolkit";
import type { Fact } from "../../library/runtime/facts.ts";
import { choice, question } from "../../tables/choices.ts";
import type { Cell, Column } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { combined, groupsByPlace, groupsOf } from "../../tables/columns/groups.ts";
import { columnOf, countLocated, type Places } from "../../tables/columns/table.ts";
import { Dataset, entryOf, tableOf } from "../../tables/dataset.ts";
import { binned } from "../../tables/geometry/arguments.ts";
import { absentFrom } from "../../tables/join/absent.ts";
import { otherNamed } from "../../tables/join/sides.ts";
import type { Where } from "../../tables/lineage/lineage.ts";
import { afterStep } from "../../tables/lineage/steps.ts";
import { counted, quoted } from "../../tables/wording.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { fact, factError } from "../codes.ts";
import type { Chosen, DrawOptions } from "./options.ts";
import {
  askedChannels,
  binKm,
  channelsOf,
  checkKind,
  hideEachOther,
  kindFor,
} from "./propose/channels.ts";
import { isAmount, measuresAmong, nameAmong, titleOf } from "./propose/columns.ts";
import { type Marks, marksOf, type Subject, weightFor } from "./propose/marks.ts";
import { periodsOf, seriesOf, timeOf } from "./propose/periods.ts";
import { type Located, located } from "./propose/places.ts";
import { differing, repeatsIn } from "./propose/rows.ts";
import { meaningOf, tooltipFor } from "./propose/words.ts";
import { type View, viewOf } from "./view.ts";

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

/** The marks of some rows, and what they show. `value` is the table's column that this comes from. */
type Drawn = Pick<Chosen, "kind" | "color" | "size" | "op" | "title"> & {
  rows: Dataset;
  value?: string | undefined;
};

const plain = <Data>(data: Data): Data => JSON.parse(JSON.stringify(data));

const written = ({ type }: Column, cell: Cell): Cell =>
  type === "date" && cell !== null
    ? new Date(Number(cell)).toJSON().replace("T00:00:00.000Z", "")
    : cell;

function subjectOf(ds: Dataset, found: Located, rows: Dataset, options: DrawOptions): Subject {
  const { placing } = found;
  const table = tableOf(rows);
  const { lon, lat, column, from, to } = Object(entryOf(ds).file?.guesses.location);
  const where = [
    lon,
    lat,
    column,
    from?.lon,
    from?.lat,
    to?.lon,
    to?.lat,
    placing?.on,
    placing?.from,
    options.time,
  ].flat();
  const added = tableOf(found.rows)
    .columns.slice(tableOf(ds).columns.length)
    .map(({ name }) => name);
  const own = table.columns.filter(({ name }) => !added.includes(name));
  const columns = own.filter(({ name }) => !where.includes(name));
  const { color, size } = askedChannels(table, options);
  const periods = options.time ? [groupsOf(columnOf(table, options.time))] : [];
  return {
    ...{ located: found, columns, options, measures: measuresAmong(columns, own) },
    places: combined(groupsByPlace(table.places as Places), ...periods),
    asked: table.columns.find(({ name }) => name === (size ?? color)),
    isFree: !placing && !Dataset.placedBy(ds) && kindOf(table.places) !== "Polygon",
  };
}

/** Where `time` is no column, the years that the table has as columns become one. */
function withPeriods(
  workspace: Workspace,
  rows: Dataset,
  options: DrawOptions,
): [Dataset, DrawOptions] {
  const { time, color, size } = options;
  const { columns } = tableOf(rows);
  if (!time || columns.some(({ name }) => name === time)) return [rows, options];
  const nameOf = (column: Column) => seriesOf(column)?.match(/\p{L}{3}.*\p{L}/u)?.[0] ?? "value";
  const isAsked = (it: Column) =>
    seriesOf(it) !== undefined &&
    [color, size].some((name) => name === it.name || name === nameOf(it));
  const shown = columns.find(isAsked) ?? measuresAmong([...columns], columns)[0];
  const periods = shown ? periodsOf(shown, columns) : [];
  if (!shown || periods.length < 2) return [rows, options];
  const [years, value] = [
    Object.fromEntries(periods.map(({ name }) => [name, timeOf(name)])),
    nameOf(shown),
  ];
  const renamed = {
    ...options,
    ...(color === shown.name && { color: value }),
    ...(size === shown.name && { size: value }),
  };
  return [afterStep(workspace, rows, { step: "periods", years, time, value }), renamed];
}

function bins(workspace: Workspace, all: Dataset, view: View, { asked, options }: Subject): Drawn {
  const { op = asked ? undefined : "count" } = options;
  const value = op === "count" ? undefined : asked?.name;
  const column = quoted(value ?? "");
  if (!op)
    throw question(fact("rows-share-bins"), [
      choice(fact("choose-mean", { column }), { op: "mean" }),
      choice(fact("choose-sum", { column }), { op: "sum" }),
    ]);
  const rows = binned(workspace, all, plain({ shape: "hexagon", km: binKm(view), value, op }), 0);
  const title = asked && value ? `${titleOf(asked, tableOf(all))} (${op})` : "Count";
  return { rows, kind: "bins", color: value ? "value" : "count", op, title, value };
}

function marks(
  workspace: Workspace,
  all: Dataset,
  subject: Subject,
  { slice, gather }: Marks,
): Drawn {
  const { options, places } = subject;
  const table = tableOf(all);
  const isLeft = (column: Column) =>
    subject.columns.some((it) => it.name === column.name && !slice.has(it));
  const varies = (column: Column) => slice.size === 0 || differing(places, column) > 0;
  const measures = subject.measures.filter(isLeft);
  const measure = table.columns.find(
    ({ name }) => name === (measures.find(varies) ?? measures[0])?.name,
  );
  const channels = channelsOf(table, table.columns.filter(isLeft), measure, options);
  const columns = [channels.color, channels.size].filter((name) => name !== undefined);
  const op = gather?.op && columns.length === 0 ? "count" : gather?.op;
  const isGathered = op || (gather && repeatsIn(groupsByPlace(table.places as Places)) > 0);
  const step = {
    ...gather,
    op,
    columns: op === "count" ? [] : columns,
    by: options.time || undefined,
    weight: (op === "mean" && options.weight) || undefined,
  };
  const rows = isGathered ? afterStep(workspace, all, plain({ step: "gather", ...step })) : all;
  if (op === "count") {
    const name = tableOf(rows).columns.at(-1)?.name;
    const isArea =
      kindOf(table.places) === "Polygon" && options.kind !== "points" && options.kind !== "symbols";
    const count = { color: isArea ? name : undefined, size: isArea ? undefined : name };
    return {
      rows,
      op,
      ...count,
      kind: kindFor(tableOf(rows), count, options.kind),
      title: "Count",
    };
  }
  const shown = table.columns.find(({ name }) => name === columns[0]);
  const title = shown
    ? titleOf(shown, table) + (op && shown.type === "number" ? ` (${op})` : "")
    : "";
  return { rows, op, ...channels, kind: kindFor(table, channels, options.kind), title };
}

function hintsFor(
  subject: Subject,
  { all, chosen, view }: Pick<Plan, "all" | "chosen" | "view">,
  { slice, gather }: Marks,
): string[] {
  const table = tableOf(all);
  const unlocated = all.length - countLocated(table);
  const shown = table.columns.find(({ name }) => name === (chosen.color ?? chosen.size));
  const weight = shown && chosen.op === "mean" && !chosen.weight && weightFor(subject, shown);
  const isInDoubt =
    shown &&
    gather &&
    !chosen.op &&
    !subject.options.time &&
    differing(groupsByPlace(table.places as Places), shown) > 0;
  return [
    chosen.shadesCounts &&
      `"${chosen.color}" looks like a count, so large or populous areas will stand out. A rate is usually fairer, or use {kind: "symbols"}.`,
    slice.size > 0 &&
      "Each place has several rows, so one slice is shown. Change that with filter, or give time or op.",
    chosen.op === "count" &&
      !subject.options.op &&
      "Rows share places, so they are counted. Give color and op for a column of theirs.",
    weight &&
      `Each row counts the same in this mean. For a rate, add {weight: ${quoted(weight.name)}}.`,
    isInDoubt &&
      "A few places have rows that disagree, and are shown without a value. Check their keys, or give op.",
    unlocated > 0 && `${counted(unlocated, "row")} without a location cannot be drawn.`,
    view.leavesOutStrays && "A few far rows, under 2%, lie outside the view.",
  ].filter((hint) => typeof hint === "string");
}

/** Throws an error with `choices` where the table can be read in several ways. */
export async function planned(
  workspace: Workspace,
  ds: Dataset,
  asked: DrawOptions,
): Promise<Plan> {
  const stillRuns = workspace.guard();
  const found = await located(workspace, ds, asked);
  stillRuns();
  const passing = (rows: Dataset, where: Where = {}) =>
    Object.keys(where).length > 0 ? afterStep(workspace, rows, { step: "where", where }) : rows;
  const [long, options] = withPeriods(workspace, found.rows, asked);
  const given = passing(long, options.filter);
  if (countLocated(tableOf(given)) === 0)
    throw factError(options.filter ? "none-pass" : "none-located");
  checkKind(tableOf(given), options.kind);

  const subject = subjectOf(ds, found, given, options);
  const decided =
    options.kind === "bins"
      ? marksOf({ ...subject, options: { ...options, op: undefined } })
      : marksOf(subject);
  const slice = [...decided.slice].map(
    ([column, cell]) => [column.name, written(column, cell)] as const,
  );
  const all = passing(given, Object.fromEntries(slice));
  const view = viewOf(tableOf(all));
  if (!view) throw factError("none-pass");
  const isOpen =
    subject.isFree &&
    kindOf(tableOf(all).places) === "Point" &&
    ![options.kind, options.size, options.label, options.time, subject.asked].some(Boolean);
  const isBins = options.kind === "bins" || (isOpen && hideEachOther(tableOf(all), view));
  const { rows, value, ...drawn } = isBins
    ? bins(workspace, all, view, subject)
    : marks(workspace, all, subject, decided);

  const table = tableOf(rows);
  const { kind, color, size, op } = drawn;
  const filter =
    slice.length > 0 ? { ...options.filter, ...Object.fromEntries(slice) } : options.filter;
  const picked = Object.entries(filter ?? {}).filter(([, cell]) => typeof cell !== "object");
  const name = drawn.title || upperFirst(ds.name.replace(/\.\w+$|~.*/, "").replace(/[-_]+/g, " "));
  const cells = picked
    .map(([column, cell]) =>
      /^(.{1,3}|true|false)$/.test(String(cell)) ? `${column} ${cell}` : String(cell),
    )
    .filter((cell) => !name.startsWith(cell));
  const settled = {
    ...{ ...drawn, filter, ...found.placing, title: options.title ?? [name, ...cells].join(", ") },
    weight: (op === "mean" && !isBins && options.weight) || undefined,
    label: options.label ? columnOf(table, options.label).name : undefined,
    sizeTitle: color && size && size !== color ? titleOf(columnOf(table, size), table) : undefined,
    hidden: (rows === all && slice.length === 0 && repeatsIn(subject.places)) || undefined,
    shadesCounts:
      (kind === "choropleth" &&
        op !== "count" &&
        color !== undefined &&
        isAmount(columnOf(table, color), name)) ||
      undefined,
  };
  const chosen: Chosen = {
    ...settled,
    tooltip: tooltipFor(table, subject.columns, settled, options.tooltip),
  };

  const join = found.placing?.join ?? Dataset.placedBy(ds);
  const absent =
    join && kind !== "symbols" && kind !== "points"
      ? await absentFrom(workspace, all, otherNamed(workspace, join))
      : undefined;
  const added = tableOf(found.rows).columns.slice(tableOf(ds).columns.length);
  const place = nameAmong(found.placing ? added : tableOf(ds).columns)?.name;
  const channels = op === "count" ? {} : isBins ? { color: value } : { color, size };
  const constant = (given: DrawOptions["size"]) =>
    op === "count" && subject.asked ? false : (given ?? false);
  return {
    ...{ all, rows, chosen, view, unmatched: found.unmatched, assumed: found.assumed },
    place: table.columns.find((it) => it.name === place)?.name,
    absent: absent?.length ? absent : undefined,
    lost: ds.length - found.rows.length,
    resolved: plain({
      ...{ ...found.placing, kind, filter, op, weight: chosen.weight },
      color: channels.color ?? (constant(options.color) as string | false),
      size: channels.size ?? constant(options.size),
    }),
    meaning: meaningOf(chosen, picked.map((pair) => pair.join(": ")).join(", "), value),
    hints: hintsFor(subject, { all, chosen, view }, decided),
  };
}
