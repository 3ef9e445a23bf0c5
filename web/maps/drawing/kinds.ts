/** The kinds whose marks are not the rows' own shapes: dot density, heat and a grid of tiles. */

import { clamp, minBy, range, sum, uniq } from "es-toolkit";
import { type Column, cellAt } from "../../tables/columns/column.ts";
import { groupsByPlace, groupsOf, groupsOfAll } from "../../tables/columns/groups.ts";
import { rangeOf } from "../../tables/columns/stats.ts";
import { columnOf, numbersOf, type Table } from "../../tables/columns/table.ts";
import { type Dataset, tableOf } from "../../tables/dataset.ts";
import { type Bounds, boundsOf } from "../../tables/geometry/bounds.ts";
import { surfacesOf } from "../../tables/geometry/density.ts";
import { EQUATOR_KM } from "../../tables/geometry/mercator.ts";
import { cellsFor } from "../../tables/geometry/tile-grid.ts";
import { isTerm } from "../../tables/headers.ts";
import { afterStep, centerOf, MOMENT } from "../../tables/lineage/steps.ts";
import { counted, quoted } from "../../tables/wording.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { fact, factError } from "../codes.ts";
import type { Pair } from "../geojson.ts";
import { placeOf } from "../geojson.ts";
import { numberText, roundBelow } from "../locale/numbers.ts";
import { contains, near } from "../projections/plane/plane.ts";
import type { DrawOptions } from "./options.ts";
import type { Plan } from "./plan.ts";
import { reshaped } from "./reshape.ts";
import { keyOf, shapesOf, tilesView } from "./sheet.ts";

const [USUAL_DOTS, MOST_DOTS] = [30_000, 500_000];
const MOST_SURFACES = 60;
const MOST_TILES = 400;
/** How many times the smoothing's reach fits across the view. */
const SMOOTHNESS = 70;
const WIDEST_KM = 300;
/** The tiles of more small multiples than this have no room for labels. */
const MOST_LABELLED = 4;
const LONGEST_CODE = 6;

/** The columns that tell one moment or panel from another. */
const slicersOf = ({ moments, chosen }: Plan): string[] =>
  uniq([chosen.time, moments && MOMENT, chosen.facet]).filter((name) => name !== undefined);

function amountsOf(table: Table, name: string): Float64Array {
  if (Number(rangeOf(columnOf(table, name)).min) < 0)
    throw factError("amount-negative", { column: name });
  return numbersOf(table, name);
}

const cellsOf = (column: Column) => groupsOf(column).firsts.map((row) => cellAt(column, row));

async function asDots(workspace: Workspace, plan: Plan, options: DrawOptions): Promise<Plan> {
  const { size = "", color, tooltip, time } = plan.chosen;
  const colored = color === undefined ? undefined : columnOf(tableOf(plan.rows), color);
  const kinds = colored?.type === "text" ? cellsOf(colored) : [];
  // The dots of a total would lie among those of its parts, and count them twice.
  const parts = kinds.filter((cell) => !isTerm(String(cell), "total"));
  const where = color && parts[0] && parts.length < kinds.length && { [color]: parts };
  const areas = where ? afterStep(workspace, plan.rows, { step: "where", where }) : plan.rows;
  const amounts = amountsOf(tableOf(areas), size);
  const total = sum(Array.from(amounts, (amount) => amount || 0));
  const fitting = (dots: number) => roundBelow((total / dots) * 2.5) || 1;
  const least = amounts.every((amount) => !(amount % 1)) ? 1 : 0;
  // A few large areas are read as well from fewer dots.
  const periods = time ? cellsOf(columnOf(tableOf(areas), time)).length : 1;
  const usual = clamp((areas.length / periods) * 60, 4000, USUAL_DOTS);
  const wanted = Math.min(usual * periods, MOST_DOTS / 2);
  const { per = Math.max(least, fitting(wanted)) } = options;
  const count = Math.round(total / per);
  if (count > MOST_DOTS || count === 0)
    throw factError("dots-impossible", { count, per: String(fitting(wanted)) });
  const mixed = color && kinds.length > 0 ? [color] : [];
  const by = [...mixed, ...slicersOf(plan)];
  const columns = uniq([size, color, plan.place, ...tooltip, ...by]).filter(
    (it) => it !== undefined,
  );
  const step = { size, per, columns, by, kinds: mixed[0] };
  const blank = amounts.filter(Number.isNaN).length;
  const hints = [
    ...(blank > 0 ? [`${counted(blank, "row")} without a value got no dots.`] : []),
    ...(where ? ["The rows of the total are left out, since its parts are drawn."] : []),
  ];
  const column = quoted(size);
  return {
    ...{ ...plan, rows: areas, hints: [...plan.hints, ...hints], chosen: { ...plan.chosen, per } },
    dots: {
      rows: await reshaped(workspace, areas, { step: "dots", ...step }),
      atOnce: count / periods,
    },
    meaning: fact("meaning-dots", {
      ...{ per: numberText(per, undefined), column },
      what: plan.meaning.params?.what ?? "",
    }),
  };
}

/** Round limits under `highest`: in even steps, or else falling by about half each. */
function levelsUnder(highest: number, count: number, isEven: boolean): number[] {
  const step = roundBelow((highest * 1.9) / (count + 1));
  const even = range(1, count + 1).map((at) => Number((at * step).toPrecision(3)));
  if (isEven) return even.filter((level) => level < highest);
  const levels = [roundBelow(highest * 0.8)];
  while (levels.length < count) levels.unshift(roundBelow((levels[0] ?? 0) * 0.9));
  return levels;
}

async function asHeat(workspace: Workspace, plan: Plan, options: DrawOptions): Promise<Plan> {
  const [table, by, { size }] = [tableOf(plan.rows), slicersOf(plan), plan.chosen];
  const count = by[0] ? groupsOfAll(by.map((name) => columnOf(table, name))).firsts.length : 1;
  if (count > MOST_SURFACES) throw factError("heat-periods", { count, most: MOST_SURFACES });
  if (size) amountsOf(table, size);
  const [west, south, east, north] = plan.view.bounds;
  const across = (east - west) * Math.cos(((south + north) / 2) * (Math.PI / 180));
  const span = (Math.max(across, (north - south) * 1.5, 0.005) / 360) * EQUATOR_KM;
  const fitting = span / SMOOTHNESS / (table.length > 2000 ? 1.6 : 1);
  const km = Number(Math.min(fitting, WIDEST_KM).toPrecision(1));
  const bounds = (!plan.view.leavesOutStrays && boundsOf(table.places)) || plan.view.bounds;
  const smoothing = { bounds, km, size, by };
  let [highest, whole, roots] = [0, 0, 0];
  for (const { values } of surfacesOf(table, smoothing))
    for (const value of values) {
      highest = Math.max(highest, value);
      whole += value;
      roots += Math.sqrt(value) * value;
    }
  // Whether a typical point lies where it is not much less dense than at the peak.
  const isEven = (roots / whole) ** 2 > highest / 4;
  if (!(highest > 0)) throw factError("column-without-values", { column: size ?? "" });
  // The unit goes by the usual classes, so that breaks which are typed in keep their meaning.
  const [lowest = 1] = levelsUnder(highest, 6, isEven);
  const area = 10 ** Math.max(0, Math.ceil(-Math.log10(lowest) - 1e-9));
  const given = uniq(options.breaks ?? []).filter((limit) => limit > 0);
  const levels = given[0]
    ? given.sort((a, b) => a - b)
    : levelsUnder(highest * area, Math.min(9, (options.classes ?? 7) - 1) || 1, isEven);
  const rows = await reshaped(workspace, plan.rows, { step: "heat", ...smoothing, levels, area });
  if (rows.length === 0) throw factError("heat-below", { most: (highest * area).toPrecision(2) });
  const unit = `${area === 1 ? "" : `${area.toLocaleString("en")} `}km²`;
  const color = tableOf(rows).columns.at(-1)?.name;
  const isIgnored = typeof options.color === "string" && options.color !== size;
  // The bands reach beyond their points.
  const up = east - west > 200 ? 0 : ((3 * km) / EQUATOR_KM) * 360;
  const out = (up * (east - west)) / across || up;
  const around: Bounds = [
    west - out,
    Math.max(-85, south - up),
    east + out,
    Math.min(85, north + up),
  ];
  return {
    ...{ ...plan, view: { ...plan.view, bounds: around } },
    ...{ rows, place: undefined, levels, unit: `per ${unit}` },
    chosen: { ...plan.chosen, color, size: undefined, label: undefined, tooltip: [] },
    meaning: size
      ? fact("meaning-heat-of", { column: quoted(size), unit, km: String(km) })
      : fact("meaning-heat", { unit, km: String(km) }),
    hints: [
      ...plan.hints,
      ...(isIgnored ? ["Heat shows density, so color is not used. Give size to weight rows."] : []),
    ],
  };
}

/** A short code that each area has to itself, or else its name. */
function labelFor(table: Table, place: string | undefined): string | undefined {
  const areas = table.places ? groupsByPlace(table.places).firsts : [];
  const widthOf = (column: Column) => {
    const cells = areas.map((row) => cellAt(column, row));
    const isCode = cells.every((cell) => /^\p{L}[\p{L}\d-]*$/u.test(String(cell ?? "")));
    if (!isCode || uniq(cells).length < cells.length) return Infinity;
    return Math.max(...cells.map((cell) => String(cell).length));
  };
  const texts = table.columns.filter(({ type }) => type === "text");
  const best = minBy(texts.toReversed(), widthOf);
  return best && widthOf(best) <= LONGEST_CODE ? best.name : place;
}

async function asGrid(workspace: Workspace, plan: Plan, options: DrawOptions): Promise<Plan> {
  const [west, south, east, north] = plan.view.bounds;
  // Far territories that have no row would only take room.
  const reach = 1.5 * Math.max(east - west, north - south);
  const around: Bounds = [west - reach, south - reach, east + reach, north + reach];
  const blanks = shapesOf(plan.absent).filter((shape) => contains(around, placeOf(shape)));
  const all = [...shapesOf(plan.rows), ...blanks];
  if (all.length > MOST_TILES)
    throw factError("grid-too-fine", { count: all.length, most: MOST_TILES });
  const shapes = new Map(all.map((shape) => [keyOf(shape), shape]));
  const squeeze = Math.cos(((south + north) / 2) * (Math.PI / 180));
  const centers = [...shapes.values()].map((shape): Pair => {
    const [lon, lat] = centerOf(shape);
    return [near(lon, (west + east) / 2) * squeeze, -lat];
  });
  const cells = cellsFor(centers);
  const tiles = {
    cells: Object.fromEntries([...shapes.keys()].map((key, at) => [key, cells[at] as Pair])),
    side: Math.max(...range(2).flatMap((axis) => cells.map((cell) => (cell[axis] ?? 0) + 1))),
  };
  const panels = options.facet ? cellsOf(columnOf(tableOf(plan.rows), options.facet)).length : 1;
  const tile = (ds: Dataset) => reshaped(workspace, ds, { step: "tiles", ...tiles });
  const label =
    options.label === undefined && panels <= MOST_LABELLED
      ? labelFor(tableOf(plan.rows), plan.place)
      : plan.chosen.label;
  return {
    ...{ ...plan, rows: await tile(plan.rows), absent: plan.absent && (await tile(plan.absent)) },
    chosen: { ...plan.chosen, label, shadesCounts: undefined },
    view: tilesView(tiles),
    meaning: fact("meaning-grid", { meaning: plan.meaning }),
  };
}

/** The plan with the marks of its kind. */
export function shaped(workspace: Workspace, plan: Plan, options: DrawOptions): Promise<Plan> {
  const { kind } = plan.chosen;
  return (kind === "dots" ? asDots : kind === "heat" ? asHeat : asGrid)(workspace, plan, options);
}
