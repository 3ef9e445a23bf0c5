/** Works out all that a drawing shows from its options and the data. */

import { minBy, pick, uniq } from "es-toolkit";
import { equal } from "../../library/runtime/compare.ts";
import type { Column } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { groupsByPlace, groupsOf } from "../../tables/columns/groups.ts";
import { quantileOf, rangeOf, sortedValues } from "../../tables/columns/stats.ts";
import { columnOf, countLocated, type Table } from "../../tables/columns/table.ts";
import { type Dataset, entryOf, tableOf } from "../../tables/dataset.ts";
import { isTerm } from "../../tables/headers.ts";
import { afterStep, DAY } from "../../tables/lineage/steps.ts";
import type { Workspace } from "../../tables/workspace.ts";
import type { Style } from "../adapter/style.ts";
import { fact, factError } from "../codes.ts";
import { isWhole } from "../colors/breaks.ts";
import { type Coloring, categoriesOf, colorExpression } from "../colors/expression.ts";
import { inOrder } from "../colors/order.ts";
import { holdsYears } from "../timeline/time.ts";
import { flat } from "./edits.ts";
import { BORDERS, designsFor, NO_DATA } from "./layers.ts";
import type { Chosen, DrawOptions } from "./options.ts";
import { planned } from "./plan.ts";
import type { Computed, Part } from "./stored.ts";
import { plannedWithin } from "./within.ts";

const PLAIN = "#0b6e99";
const COMPACT_FROM = 100_000;
const MOST_PERIODS = 10_000;
/** A larger area has this many parts on average, or more. */
const LEAST_PARTS = 3;
const MOST_KINDS = 10;
/** The names of columns whose numbers only stand for kinds. */
const NUMBERED =
  /(^|[\W_])(cluster|class|category|type|kind|group|zone|label|segment|klasse|typ|gruppe|classe|groupe|clase|tipo|grupo|categor[ií]a|catégorie)([\W_]?(id|no|nr|number|code))?$|[类组]别?$|类型$/i;

function coloringFor(column: Column, { kind }: Chosen, options: DrawOptions) {
  const asked = pick(options, ["method", "classes", "breaks", "middle", "ramp", "reverse"]);
  const plain = /^(points|symbols|lines|flows)$/.test(kind) ? "ylorrd" : "orrd";
  const hues: Coloring = { method: "categories", ...pick(asked, ["ramp", "reverse"]) };
  if (column.type === "boolean") return hues;
  if (column.type === "text") {
    const labels = categoriesOf(column);
    const order =
      asked.method !== "categories" && labels.length <= MOST_KINDS ? inOrder(labels) : undefined;
    return order ? { ...hues, ramp: asked.ramp ?? plain, order } : hues;
  }
  const sorted = sortedValues(column.values);
  const isClassed = [asked.method, asked.classes, asked.breaks, asked.middle].some(Boolean);
  const isKinds =
    NUMBERED.test(column.name) && isWhole(sorted) && new Set(sorted).size <= MOST_KINDS;
  if (!isClassed && (isKinds || kind === "categories")) return hues;
  const isSigned = quantileOf(sorted, 0.05) < 0 && quantileOf(sorted, 0.95) > 0;
  // Not red and blue, whose pale blue is that of the sea.
  const ramp = asked.ramp ?? (isSigned || asked.middle !== undefined ? "puor" : plain);
  return { method: column.type === "date" ? "equal" : "round", ...asked, ramp } as Coloring;
}

/** Events add up over time. Rows that return to the same places show one period at a time. */
function sliderFor(table: Table, name: string) {
  const column = columnOf(table, name);
  const isYearly = holdsYears(name, { type: column.type, ...rangeOf(column) });
  if (column.type === "text" || (column.type !== "date" && !isYearly))
    throw factError("not-time", { column: name });
  const [periods, marks] = [uniq([...sortedValues(column.values)]), countLocated(table)];
  const places = table.places ? groupsByPlace(table.places).firsts.length : 0;
  // Points may share a spot by chance, but an area would cover its own earlier rows.
  const most = kindOf(table.places) === "Polygon" ? marks : marks * 0.8;
  const repeats = places < most && periods.length <= MOST_PERIODS;
  return {
    time: { column: name, ...(isYearly && { unit: "year" }), ...(repeats && { periods }) },
    hasGaps: repeats && marks < places * periods.length,
  };
}

/** The column of the next level up, such as the state of each county. */
function parentIn(table: Table, { color }: Chosen): string | undefined {
  const areas = table.places ? groupsByPlace(table.places).firsts.length : 0;
  const isParent = (column: Column): boolean => {
    if (column.name === color || !isTerm(column.name, "region", "county")) return false;
    const { length } = groupsOf(column).firsts;
    return length > 1 && length <= areas / LEAST_PARTS;
  };
  return minBy(table.columns.filter(isParent), (it) => groupsOf(it).firsts.length)?.name;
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

/** `kept` are earlier choices that are not to be made anew. It throws where `planned` does. */
export async function compute(
  workspace: Workspace,
  style: Style,
  { id, ds, asked, kept }: { id: string; ds: Dataset; asked: DrawOptions; kept: DrawOptions },
) {
  const options = { ...asked, ...kept };
  const plan = await (options.within ? plannedWithin : planned)(workspace, ds, options);
  const { label, kind, title, sizeTitle, tooltip } = plan.chosen;
  const isDated = label && columnOf(tableOf(plan.rows), label).type === "date";
  const rows = isDated
    ? afterStep(workspace, plan.rows, { step: "days", column: label })
    : plan.rows;
  const table = tableOf(rows);
  const [colorColumn, sizeColumn, labelColumn] = [
    plan.chosen.color,
    plan.chosen.size,
    isDated ? DAY : label,
  ].map((name) => (name === undefined ? name : columnOf(table, name)));
  const coloring = colorColumn && coloringFor(colorColumn, plan.chosen, options);
  const color = colorColumn
    ? colorExpression(colorColumn, coloring ?? {}, (note) => workspace.problem(note))
    : options.color || PLAIN;
  const size = sizeColumn ?? (typeof options.size === "number" ? options.size : undefined);
  const look = { rows: table.length, color, colorColumn, size, label: labelColumn };
  const designs = designsFor(table, kind, look, style);
  const slider = options.time ? sliderFor(table, options.time) : undefined;
  const ends = [colorColumn, sizeColumn].flatMap((it) =>
    it?.type === "number" ? [rangeOf(it).min, rangeOf(it).max] : [],
  );
  const isLarge = ends.some((end) => Math.abs(end ?? 0) >= COMPACT_FROM);
  const legend = { title, sizeTitle, format: isLarge ? "compact" : undefined };
  const text = typeof options.tooltip === "string" ? options.tooltip : undefined;
  const wording = tooltip.length > 0 ? { text, readable: true } : {};

  const isAreas = designs[0]?.part === "fill" && kind !== "bins";
  const parent = isAreas && (options.borders ?? parentIn(table, plan.chosen));
  const borders = parent && afterStep(workspace, rows, { step: "borders", column: parent });
  const isBordered = borders && borders.length > 0;
  if (options.borders && isAreas && !isBordered)
    workspace.problem(fact("no-borders", { column: options.borders }));

  // Nothing is listed before this, so a refusal leaves no table behind.
  const [dataset, all] = [workspace.list(entryOf(ds)), listed(workspace, plan.all)];
  const centers = designs.some(({ isCentered }) => isCentered)
    ? afterStep(workspace, rows, { step: "centers" })
    : rows;
  const isShaded = designs[0]?.part === "fill" && colorColumn !== undefined;
  const absent = isShaded && plan.absent?.length ? plan.absent : undefined;
  const gaps =
    isShaded && slider?.hasGaps
      ? afterStep(workspace, rows, { step: "gather", columns: [], op: "count" })
      : undefined;
  const parts = [
    ...designs.map(({ isCentered, ...design }) => ({ ...design, of: isCentered ? centers : rows })),
    ...(isBordered ? [{ ...BORDERS, of: borders }] : []),
    ...(absent ? [{ ...NO_DATA, part: "absent" as const, of: absent }] : []),
    ...(gaps ? [{ ...NO_DATA, part: "gaps" as const, of: gaps }] : []),
  ].map(({ part, of, paint, layout, legend: own, ...rest }, at): Part => {
    const dataset = listed(workspace, of);
    // For its note on rows that the tiles leave out.
    workspace.sourceOf(dataset, tableOf(of));
    const main = at === 0 && { ...flat({ legend, time: slider?.time, tooltip: wording }), tooltip };
    const values = {
      id: at === 0 ? id : `${id}-${part}`,
      ...rest,
      ...flat({ paint, layout, legend: own }),
    };
    return { part, dataset, ...workspace.creditFor(entryOf(of)), values: { ...values, ...main } };
  });
  const chosen = {
    ...plan.chosen,
    ramp: coloring?.ramp,
    ...(isBordered && parent && { borders: parent }),
  };
  const read = [dataset, chosen.join, options.within, all, ...parts.map((it) => it.dataset)];
  const computed: Computed = {
    dataset,
    asked,
    versions: versionsOf(workspace, read),
    columns: tableOf(ds).columns.map(({ name }) => name),
    resolved: { ...kept, ...plan.resolved },
    parts,
    shows: { chosen, rows: all, place: plan.place, meaning: plan.meaning, absent: absent?.length },
  };
  return { plan, computed: JSON.parse(JSON.stringify(computed)) as Computed };
}
