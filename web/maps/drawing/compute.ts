/** Works out all that a drawing shows from its options and the data. */

import { pick, uniq } from "es-toolkit";
import { equal } from "../../library/runtime/compare.ts";
import type { Entry } from "../../tables/catalog.ts";
import type { Column, TextColumn } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { groupsByPlace } from "../../tables/columns/groups.ts";
import { quantileOf, rangeOf, sortedValues } from "../../tables/columns/stats.ts";
import { columnOf, countLocated } from "../../tables/columns/table.ts";
import { type Dataset, entryOf, tableOf } from "../../tables/dataset.ts";
import { rootsOf } from "../../tables/lineage/lineage.ts";
import { afterStep, DAY, MOMENT } from "../../tables/lineage/steps.ts";
import type { Workspace } from "../../tables/workspace.ts";
import type { Style } from "../adapter/style.ts";
import { factError } from "../codes.ts";
import { isWhole } from "../colors/breaks.ts";
import { type Coloring, categoriesOf, colorExpression } from "../colors/expression.ts";
import { inOrder } from "../colors/order.ts";
import { holdsYears } from "../timeline/time.ts";
import { flat } from "./edits.ts";
import { type Chosen, type DrawOptions, isOnSheet } from "./options.ts";
import { partsOf } from "./parts.ts";
import { type Plan, planned } from "./plan.ts";
import { periodsInOrder } from "./propose/periods.ts";
import type { Computed, Part } from "./stored.ts";
import { plannedWithin } from "./within.ts";

const PLAIN = "#0b6e99";
const [SPIKES, CLEAR] = ["#c2362b", "rgba(0,0,0,0)"];
/** For a loss and a gain. Not red and blue, which stand for parties. */
const SIGNS = ["#8061c2", "#d9730d"];
const SHEET =
  "This lies on a blank sheet, where coordinates mean nothing: add no markers, scale bar or other drawing.";
const COMPACT_FROM = 100_000;
const MOST_PERIODS = 10_000;
const MOST_KINDS = 10;
const MOST_LEVELS = 24;
/** The names of columns whose numbers only stand for kinds. */
const NUMBERED =
  /(^|[\W_])(cluster|class|category|type|kind|group|zone|label|segment|klasse|typ|gruppe|classe|groupe|clase|tipo|grupo|categor[ií]a|catégorie)([\W_]?(id|no|nr|number|code))?$|[类组]别?$|类型$/i;

function orderOf({ order }: TextColumn, labels: string[]): string[] | undefined {
  if (labels.length > (order ? MOST_LEVELS : MOST_KINDS)) return undefined;
  return order?.filter((label) => labels.includes(label)) ?? inOrder(labels);
}

function coloringFor(column: Column, { kind, size }: Chosen, options: DrawOptions) {
  const asked = pick(options, ["method", "classes", "breaks", "middle", "ramp", "reverse"]);
  const plain = /^(points|symbols|lines|flows|dots|spikes|arrows|heat)$/.test(kind)
    ? "ylorrd"
    : "orrd";
  const hues: Coloring = { method: "categories", ...pick(asked, ["ramp", "reverse"]) };
  if (column.type === "boolean") return hues;
  if (column.type === "text") {
    const labels = categoriesOf(column);
    const order = asked.method === "categories" ? undefined : orderOf(column, labels);
    return order ? { ...hues, ramp: asked.ramp ?? plain, order } : hues;
  }
  const sorted = sortedValues(column.values);
  const isClassed = [asked.method, asked.classes, asked.breaks, asked.middle].some(Boolean);
  const isKinds =
    NUMBERED.test(column.name) && isWhole(sorted) && new Set(sorted).size <= MOST_KINDS;
  if (!isClassed && (isKinds || kind === "categories")) return hues;
  const isFigure = (kind === "arrows" || kind === "spikes") && size === column.name;
  if (isFigure && !isClassed && Number(sorted[0]) < 0)
    return { ...asked, breaks: [0], ramp: asked.ramp ?? SIGNS };
  const isSigned = quantileOf(sorted, 0.05) < 0 && quantileOf(sorted, 0.95) > 0;
  // Not red and blue, whose pale blue is that of the sea.
  const ramp = asked.ramp ?? (isSigned || asked.middle !== undefined ? "puor" : plain);
  return { method: column.type === "date" ? "equal" : "round", ...asked, ramp } as Coloring;
}

/** Events add up over time. Rows that return to the same places show one period at a time. */
function sliderFor({ rows, moments, levels }: Plan, name: string) {
  const table = tableOf(rows);
  const column = columnOf(table, moments ? MOMENT : name);
  const isYearly = moments || holdsYears(name, { type: column.type, ...rangeOf(column) });
  if (column.type === "text" || (column.type !== "date" && !isYearly))
    throw factError("not-time", { column: name });
  const [periods, marks] = [uniq([...sortedValues(column.values)]), countLocated(table)];
  const places = table.places ? groupsByPlace(table.places).firsts.length : 0;
  // Points may share a spot by chance, but an area would cover its own earlier rows.
  const most = kindOf(table.places) === "Polygon" ? marks : marks * 0.8;
  const repeats = (places < most || Boolean(moments ?? levels)) && periods.length <= MOST_PERIODS;
  return {
    time: {
      column: column.name,
      ...(isYearly && { unit: "year" }),
      ...(repeats && { periods }),
      names: moments,
    },
    hasGaps: repeats && marks < places * periods.length,
  };
}

/** A table that was made just so before keeps its id, and so its tiles. */
function listed(workspace: Workspace, ds: Dataset): string {
  const [entry, all] = [entryOf(ds), workspace.catalog.list()];
  const isTwin = ({ origin, outdated, lineage }: typeof entry): boolean =>
    origin === "drawn" && !outdated && equal(lineage?.(), entry.lineage?.());
  const isNew = entry.origin === "drawn" && !all.includes(entry);
  return workspace.list((isNew && all.find(isTwin)) || entry);
}

export const versionsOf = ({ catalog }: Workspace, ids: (string | undefined)[]) =>
  Object.fromEntries(ids.flatMap((id) => (id ? [[id, catalog.find(id)?.version ?? null]] : [])));

/** It stays the same when they are read in another way, and not when others take their place. */
export function filesOf({ catalog }: Workspace, entry: Entry): string {
  const roots = entry.lineage ? rootsOf(entry.lineage()) : [entry];
  const files = roots.map(({ id }) => catalog.find(id)?.file);
  return files.map((file) => file && `${file.data.asset} ${file.guesses.sheet ?? ""}`).join();
}

/** The plan, whose rows have the columns that a label and a slider need, and the shapes of its kind. */
async function completed(workspace: Workspace, ds: Dataset, options: DrawOptions): Promise<Plan> {
  const plan = await (options.within ? plannedWithin : planned)(workspace, ds, options);
  const { label, time, kind } = plan.chosen;
  let { rows } = plan;
  if (label && columnOf(tableOf(rows), label).type === "date")
    rows = afterStep(workspace, rows, { step: "days", column: label });
  const times = time ? columnOf(tableOf(rows), time) : undefined;
  const moments = times?.type === "text" ? periodsInOrder(categoriesOf(times)) : undefined;
  if (time && moments)
    rows = afterStep(workspace, rows, { step: "moments", column: time, order: moments });
  if (kind !== "dots" && kind !== "heat" && kind !== "grid") return { ...plan, rows, moments };
  return (await import("./kinds.ts")).shaped(workspace, { ...plan, rows, moments }, options);
}

/** `kept` are earlier choices that are not to be made anew. It throws where `planned` does. */
export async function compute(
  workspace: Workspace,
  style: Style,
  { id, ds, asked, kept }: { id: string; ds: Dataset; asked: DrawOptions; kept: DrawOptions },
) {
  const [options, stillRuns] = [{ ...asked, ...kept }, workspace.guard()];
  const plan = await completed(workspace, ds, options);
  const {
    rows,
    levels,
    chosen: { label, kind, title, sizeTitle, tooltip, per, facet },
  } = plan;
  const facets = facet
    ? await (await import("./facets.ts")).facetsOf(workspace, style, plan, options)
    : undefined;
  const table = tableOf(rows);
  const isDated = label && columnOf(table, label).type === "date";
  const [colorColumn, sizeColumn, labelColumn] = [
    plan.chosen.color,
    plan.chosen.size,
    isDated ? DAY : label,
  ].map((name) => (name === undefined ? name : columnOf(table, name)));
  const coloring =
    colorColumn &&
    coloringFor(colorColumn, plan.chosen, { ...options, ...(levels && { breaks: levels }) });
  const color = colorColumn
    ? colorExpression(colorColumn, coloring ?? {}, (note) => workspace.problem(note))
    : options.color || (kind === "spikes" ? SPIKES : PLAIN);
  // Below its lowest break, a heat map draws nothing.
  if (levels) Object(color[2])[2] = CLEAR;
  const size = sizeColumn ?? (typeof options.size === "number" ? options.size : undefined);
  const look = { rows: table.length, color, colorColumn, size, label: labelColumn };
  const slider = options.time ? sliderFor(plan, options.time) : undefined;
  const ends = [colorColumn, sizeColumn].flatMap((it) =>
    it?.type === "number" ? [rangeOf(it).min, rangeOf(it).max] : [],
  );
  const isLarge = (per ? [per] : ends).some((end) => Math.abs(end ?? 0) >= COMPACT_FROM);
  const legend = {
    title,
    sizeTitle,
    format: isLarge ? "compact" : undefined,
    per,
    unit: plan.unit,
  };
  const text = typeof options.tooltip === "string" ? options.tooltip : undefined;
  const wording = tooltip.length > 0 ? { text, readable: true } : {};
  const hasGaps = slider?.hasGaps ?? false;
  const { layered, borders } = await partsOf(workspace, style, {
    plan,
    look,
    facets,
    hasGaps,
    borders: options.borders,
  });
  stillRuns();

  // Nothing is listed before this, so a refusal leaves no table behind.
  const [dataset, all] = [workspace.list(entryOf(ds)), listed(workspace, plan.all)];
  const parts = layered.map(
    ({ part, of, paint, layout, metadata, legend: own, ...rest }, at): Part => {
      const dataset = listed(workspace, of);
      // For its note on rows that the tiles leave out.
      workspace.sourceOf(dataset, tableOf(of));
      const main = at === 0 && {
        ...flat({ legend, time: slider?.time, tooltip: wording }),
        tooltip,
      };
      const values = {
        id: at === 0 ? id : `${id}-${part}`,
        ...rest,
        ...flat({ paint, layout, metadata, legend: own }),
      };
      return { part, dataset, ...workspace.creditFor(entryOf(of)), values: { ...values, ...main } };
    },
  );
  const absent =
    layered[0]?.part === "fill" ? layered.find(({ part }) => part === "absent")?.of : undefined;
  const view = facets?.view ?? plan.view;
  const sheet = isOnSheet(plan.chosen) ? view.bounds : undefined;
  const chosen = { ...plan.chosen, ramp: coloring?.ramp, borders };
  const read = [dataset, chosen.join, options.within, all, ...parts.map((it) => it.dataset)];
  const computed: Computed = {
    dataset,
    asked,
    versions: versionsOf(workspace, read),
    columns: tableOf(ds).columns.map(({ name }) => name),
    files: filesOf(workspace, entryOf(ds)),
    resolved: { ...kept, ...plan.resolved },
    parts,
    shows: {
      chosen,
      rows: all,
      place: plan.place,
      meaning: plan.meaning,
      absent: absent?.length,
      sheet,
    },
  };
  const hints = [...plan.hints, ...(facets?.hints ?? []), ...(sheet ? [SHEET] : [])];
  return {
    plan: { ...plan, view, hints },
    computed: JSON.parse(JSON.stringify(computed)) as Computed,
  };
}
