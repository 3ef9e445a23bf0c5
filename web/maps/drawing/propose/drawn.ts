/** Makes the table that has a row for each mark. */

import { choice, question } from "../../../tables/choices.ts";
import type { Column } from "../../../tables/columns/column.ts";
import { kindOf } from "../../../tables/columns/geometry.ts";
import { columnOf } from "../../../tables/columns/table.ts";
import { type Dataset, tableOf } from "../../../tables/dataset.ts";
import { binned } from "../../../tables/geometry/arguments.ts";
import { afterStep } from "../../../tables/lineage/steps.ts";
import { quoted } from "../../../tables/wording.ts";
import type { Workspace } from "../../../tables/workspace.ts";
import { fact, factError } from "../../codes.ts";
import { type Chosen, isSized } from "../options.ts";
import type { View } from "../view.ts";
import { binKm, channelsOf, hideEachOther, kindFor } from "./channels.ts";
import { gradesAmong, titleOf, varies, withoutGuesses } from "./columns.ts";
import type { Marks } from "./marks.ts";
import { differing, repeatsIn } from "./rows.ts";
import { placesIn, type Subject } from "./subject.ts";

export interface Drawn extends Pick<Chosen, "kind" | "color" | "size" | "op" | "title"> {
  rows: Dataset;
  /** Of bins: the column that their values come from. */
  value?: string | undefined;
}

/** Without what is undefined, as it is stored. */
export const plain = <Data>(data: Data): Data => JSON.parse(JSON.stringify(data));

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

const whichColumn = (columns: Column[], { located: { placing } }: Subject): Error =>
  question(fact("measure-doubtful"), [
    ...columns
      .slice(0, 4)
      .map(({ name }) =>
        choice(fact("choose-column", { column: quoted(name) }), { ...placing, color: name }),
      ),
    choice(fact("choose-no-column"), { ...placing, color: false }),
  ]);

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
  // A figure of the place alone, or of the slice alone, is not what the rows are about.
  const isOwn = (column: Column) =>
    slice.size === 0 || (differing(places, column) > 0 && varies(columnOf(table, column.name)));
  // Points of their own are a map without any measure, so none is guessed at.
  const isPlain = subject.isFree && slice.size === 0 && !options.kind;
  const left = subject.measures.filter(isLeft);
  const measures = isPlain ? withoutGuesses(left) : left;
  const measure = table.columns.find(
    ({ name }) => name === (measures.find(isOwn) ?? measures[0])?.name,
  );
  const channels = channelsOf(table, table.columns.filter(isLeft), measure, options);
  const columns = [channels.color, channels.size].filter((name) => name !== undefined);
  const grades =
    subject.located.placing && options.color === undefined && columns.length === 0 && !gather?.op
      ? gradesAmong(table.columns.filter(isLeft))
      : [];
  if (grades.length > 0) throw whichColumn(grades, subject);
  const op = gather?.op && columns.length === 0 ? "count" : gather?.op;
  const isGathered = op || (gather && repeatsIn(placesIn(table, subject.apart)) > 0);
  const step = {
    ...gather,
    op,
    columns: op === "count" ? [] : columns,
    by: subject.apart,
    weight: (op === "mean" && options.weight) || undefined,
  };
  const rows = isGathered ? afterStep(workspace, all, plain({ step: "gather", ...step })) : all;
  if (op === "count") {
    const name = tableOf(rows).columns.at(-1)?.name;
    const isArea =
      kindOf(table.places) === "Polygon" && options.kind !== "points" && !isSized(options.kind);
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
    ? titleOf(shown, table, subject.title) + (op && shown.type === "number" ? ` (${op})` : "")
    : subject.title;
  return { rows, op, ...channels, kind: kindFor(table, channels, options.kind), title };
}

/** Points that would hide each other become bins, unless something was asked that needs each of them. */
export function drawnOf(
  workspace: Workspace,
  all: Dataset,
  view: View,
  subject: Subject,
  decided: Marks,
): Drawn {
  const { kind, size, label, time, facet } = subject.options;
  const table = tableOf(all);
  const isOpen =
    subject.isFree &&
    kindOf(table.places) === "Point" &&
    ![kind, size, label, time, facet, subject.asked].some(Boolean);
  if (kind === "bins" && facet) throw factError("facets-of-bins");
  const isBins = kind === "bins" || (isOpen && hideEachOther(table, view));
  return isBins ? bins(workspace, all, view, subject) : marks(workspace, all, subject, decided);
}
