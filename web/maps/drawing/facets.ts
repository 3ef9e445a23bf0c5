/** Small multiples: a panel for each cell of a column, all with the same classes and sizes. */

import { range, uniq } from "es-toolkit";
import type { Geometry } from "geojson";
import { choice, question } from "../../tables/choices.ts";
import { type Cell, type Column, cellAt } from "../../tables/columns/column.ts";
import { kindOf, pathsOf } from "../../tables/columns/geometry.ts";
import { groupsOf } from "../../tables/columns/groups.ts";
import { rangeOf } from "../../tables/columns/stats.ts";
import { columnOf } from "../../tables/columns/table.ts";
import { type Dataset, tableOf } from "../../tables/dataset.ts";
import { counted, quoted } from "../../tables/wording.ts";
import type { Workspace } from "../../tables/workspace.ts";
import type { Style } from "../adapter/style.ts";
import { fact, factError } from "../codes.ts";
import { inOrder } from "../colors/order.ts";
import { placeOf } from "../geojson.ts";
import { localeOf } from "../locale/locale.ts";
import { dateText } from "../locale/numbers.ts";
import { autoPlane } from "../projections/plane/auto.ts";
import { boxOf, contains } from "../projections/plane/plane.ts";
import { isInLower48 } from "../projections/plane/usa.ts";
import { ALBERS_USA, isChosen, storedIn } from "../projections/stored.ts";
import type { DrawOptions } from "./options.ts";
import type { Plan } from "./plan.ts";
import { periodsInOrder } from "./propose/periods.ts";
import { reshaped } from "./reshape.ts";
import { acrossFor, flattener, type Panels, panelsView, shapesOf, shrinkageOf } from "./sheet.ts";

const MOST_PANELS = 24;
const SAMPLE = 4000;

/** Periods, numbers and levels rise. Other kinds keep the table's order. */
function cellsOf(column: Column): Cell[] {
  const cells = groupsOf(column).firsts.flatMap((row) => cellAt(column, row) ?? []);
  if (column.type !== "text") return cells.sort((a, b) => Number(a) - Number(b));
  const texts = cells.map(String);
  return periodsInOrder(texts) ?? uniq([...(inOrder(texts) ?? []), ...texts]);
}

function tooMany(column: Column, cells: Cell[], { filter }: DrawOptions): Error {
  const about = { column: quoted(column.name), count: cells.length, most: MOST_PANELS };
  if (column.type === "text" && !periodsInOrder(cells.map(String)))
    return factError("facets-too-many", about);
  const step = Math.floor((cells.length - 1) / 5);
  const picks = [[cells[0], cells.at(-1)], range(6).map((at) => cells.at(-1 - (5 - at) * step))];
  const choices = picks.map((pick) => {
    const some = pick.map((cell) =>
      column.type === "date" ? dateText(Number(cell), undefined) : cell,
    );
    const wording = fact("choose-panels", { cells: some.join(", ") });
    const wanted = column.type === "date" ? pick.map((it) => new Date(Number(it)).toJSON()) : some;
    return choice(wording, { filter: { ...filter, [column.name]: wanted } });
  });
  return question(fact("facets-too-many", about), choices);
}

export type Facets = Awaited<ReturnType<typeof facetsOf>>;

export async function facetsOf(
  workspace: Workspace,
  style: Style,
  plan: Plan,
  options: DrawOptions,
) {
  const [table, { facet, kind }, { bounds }] = [tableOf(plan.rows), plan.chosen, plan.view];
  const column = columnOf(table, facet);
  const cells = cellsOf(column);
  if (cells.length > MOST_PANELS) throw tooMany(column, cells, options);
  if (cells.length === 0) throw factError("column-empty", { column: column.name });

  const shapes = shapesOf(plan.rows);
  const sample = shapes.filter((_, at) => at % Math.ceil(shapes.length / SAMPLE) === 0);
  const chosen = isChosen(style) ? storedIn(style)?.plane : undefined;
  const plane = kind === "grid" ? undefined : (chosen ?? autoPlane(bounds, sample.map(placeOf)));
  const isUsa = plane?.definition === ALBERS_USA;
  const flat = await flattener(plane);
  // A panel leaves out what the view of one map would, such as far territories.
  const isWhole = !plane || isUsa || bounds[2] - bounds[0] > 300;
  const around = kind === "grid" ? shapesOf(plan.absent) : [];
  const seen = [...shapes, ...around].flatMap((shape): Geometry | [] => {
    if (isWhole) return shape;
    const inside = pathsOf(shape).flatMap((path) => path.filter((it) => contains(bounds, it)));
    return inside[0] ? { type: "MultiPoint", coordinates: inside } : [];
  });
  const [left, top, right, bottom] = boxOf(
    seen.flatMap((shape) => {
      const drawn = flat(shape);
      return drawn ? pathsOf(drawn).flat() : [];
    }),
  );
  if (!(right >= left)) throw factError("none-located");
  const isAreas = kindOf(table.places) === "Polygon" && kind !== "heat";
  const side = Math.max(right - left, bottom - top, 1e-6);
  const margin = side * (isAreas ? 0.005 : 0.06);
  const box: Panels["box"] = [left - margin, top - margin, right + margin, bottom + margin];

  const base = { cells, plane, box };
  const captions = cells.map((cell) =>
    column.type === "date" ? dateText(Number(cell), localeOf(style)) : String(cell),
  );
  const panels = { ...base, captions, across: acrossFor(base) };
  const atlas = isUsa || sample.map(placeOf).every(isInLower48) ? "us-states" : "countries";
  const { missing } = rangeOf(column);
  return {
    count: cells.length,
    across: panels.across,
    shrinkage: shrinkageOf(panels),
    view: panelsView(panels),
    hints:
      missing > 0
        ? [`${counted(missing, "row")} without ${quoted(column.name)} are in no panel.`]
        : [],
    /** Unless its rows are split among the panels, each panel has all of them. */
    spread: (ds: Dataset, isSplit: boolean) =>
      reshaped(workspace, ds, {
        step: "panels",
        ...panels,
        ...(isSplit && { column: column.name }),
      }),
    captions: () => reshaped(workspace, plan.rows, { step: "captions", ...panels }),
    /** Areas outline themselves, but points and lines need land under them. */
    land: () => reshaped(workspace, plan.rows, { step: "land", atlas, ...panels }),
  };
}
