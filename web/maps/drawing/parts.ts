/** Which layers a drawing has, and the table that each of them draws. */

import { minBy } from "es-toolkit";
import type { Column } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { groupsByPlace, groupsOf } from "../../tables/columns/groups.ts";
import { countLocated, type Table } from "../../tables/columns/table.ts";
import { type Dataset, tableOf } from "../../tables/dataset.ts";
import { isTerm } from "../../tables/headers.ts";
import { afterStep } from "../../tables/lineage/steps.ts";
import type { Workspace } from "../../tables/workspace.ts";
import type { Style } from "../adapter/style.ts";
import { fact } from "../codes.ts";
import { LIGHT } from "../overlay/pen.ts";
import type { Facets } from "./facets.ts";
import { basePart, captionsPart, dotsPart, figurePart, onTiles, sheetPart } from "./figures.ts";
import { BORDERS, type Design, designsFor, type Look, NO_DATA } from "./layers.ts";
import { type Chosen, type DrawOptions, isOnSheet } from "./options.ts";
import type { Plan } from "./plan.ts";
import { nameAmong } from "./propose/columns.ts";
import { isTimed } from "./stored.ts";

/** The outlines of more areas than this would hide their marks. */
const MOST_OUTLINED = 1000;
/** For the borders of a small map. */
const THIN = { "line-width": 0.5, "line-opacity": 0.5 };
/** A larger area has this many parts on average, or more. */
const LEAST_PARTS = 3;

export type Layered = Omit<Design, "isCentered"> & { of: Dataset };

function designsOf(
  { rows, dots, chosen: { kind } }: Plan,
  look: Look,
  style: Style,
  facets?: Facets,
) {
  const { across, shrinkage } = facets ?? {};
  const [table, { size, label }] = [tableOf(rows), look];
  const isOwn = kind === "dots" || kind === "spikes" || kind === "arrows";
  const [main, ...others] = designsFor(table, isOwn ? "symbols" : kind, look, style) as [
    Design,
    ...Design[],
  ];
  if (dots) return [dotsPart(dots.atOnce, look, across), ...others];
  if (isOwn && typeof size === "object") {
    const { isCentered = false } = main;
    return [{ ...figurePart(kind === "arrows", size, look, across), isCentered }, ...others];
  }
  // The streets and coasts under a heat map tell where it is.
  if (kind === "heat") return [{ ...main, paint: { ...main.paint, "fill-opacity": 0.8 } }];
  const isTiled = (it: Design) => kind === "grid" && it.part === "label";
  return [
    main,
    ...others.map((it) => (label && isTiled(it) ? onTiles(it, table, label, shrinkage) : it)),
  ];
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

interface Makings {
  plan: Plan;
  look: Look;
  facets: Facets | undefined;
  /** Whether some place lacks a row in some period. */
  hasGaps: boolean;
  borders: DrawOptions["borders"];
}

/** The main part comes first. `borders` is the column whose borders are drawn. */
export async function partsOf(
  workspace: Workspace,
  style: Style,
  { plan, look, facets, hasGaps, borders: asked }: Makings,
) {
  const { rows, dots, absent, chosen } = plan;
  const table = tableOf(rows);
  const designs = designsOf(plan, look, style, facets);
  const centersOf = (ds: Dataset) => afterStep(workspace, ds, { step: "centers" });
  const areas = () => afterStep(workspace, rows, { step: "gather", columns: [], op: "count" });
  const centers = designs.some(({ isCentered }) => isCentered) ? centersOf(rows) : rows;
  const parts = designs.map(
    ({ isCentered, ...design }, at): Layered => ({
      ...design,
      of: (at === 0 && dots?.rows) || (isCentered ? centers : rows),
    }),
  );

  const [isSheet, isFill] = [isOnSheet(chosen), designs[0]?.part === "fill"];
  const isAreas = kindOf(table.places) === "Polygon" && chosen.kind !== "heat";
  const count = isAreas && table.places ? groupsByPlace(table.places).firsts.length : 0;
  const hasParents = isFill && !/^(bins|heat|grid)$/.test(chosen.kind);
  // Among many areas without a row, the borders would be scraps.
  const isFull = (plan.absent?.length ?? 0) < plan.rows.length / 4;
  const parent = hasParents && (asked ?? (isFull && parentIn(table, chosen)));
  const lines = parent && afterStep(workspace, rows, { step: "borders", column: parent });
  const borders = lines && lines.length > 0 ? parent : undefined;
  if (lines && borders)
    parts.push({ ...BORDERS, paint: { ...BORDERS.paint, ...(facets && THIN) }, of: lines });
  else if (asked && hasParents) workspace.problem(fact("no-borders", { column: asked }));
  const base = basePart(style, isSheet);
  if (isFill && chosen.kind !== "heat" && (look.colorColumn || isSheet)) {
    if (absent?.length) parts.push({ ...NO_DATA, part: "absent", of: absent });
    if (hasGaps || countLocated(table) < count * (facets?.count ?? 0))
      parts.push({ ...NO_DATA, part: "gaps", of: areas() });
  } else if (isAreas && !isFill) {
    const isOutlined = /^(dots|spikes|arrows)$/.test(chosen.kind) && count <= MOST_OUTLINED;
    if (isSheet || isOutlined) parts.push({ ...base, part: "base", of: areas() });
    if (isSheet && absent?.length) parts.push({ ...base, part: "absent", of: absent });
  }
  const label = chosen.kind === "grid" && designs.find(({ part }) => part === "label");
  // A joined column may have got a prefix, as the table has one of that name too.
  const named = absent && label && absentLabel(absent, chosen.label ?? "");
  if (label && named && absent?.length) {
    const layout = {
      ...label.layout,
      "text-field": [
        "case",
        ["has", named],
        withName(label.layout?.["text-field"], named),
        ["to-string", ["get", nameAmong(tableOf(absent).columns)?.name ?? named]],
      ],
    };
    parts.push({
      type: label.type,
      paint: { "text-color": LIGHT.ink },
      layout,
      part: "names",
      of: centersOf(absent),
    });
  }
  if (!isSheet) return { layered: parts, borders };

  if (facets) {
    const spread = new Map<Dataset, Dataset>();
    for (const part of parts) {
      spread.set(
        part.of,
        spread.get(part.of) ?? (await facets.spread(part.of, isTimed(part.part))),
      );
      part.of = spread.get(part.of) ?? part.of;
    }
    if (!isAreas) parts.push({ ...base, part: "base", of: await facets.land() });
    parts.push({ ...captionsPart(style), of: await facets.captions() });
  }
  return { layered: [...parts, { ...sheetPart(style), of: parts[0]?.of ?? rows }], borders };
}

const withName = (field: unknown, name: string): unknown =>
  Array.isArray(field)
    ? field[0] === "get"
      ? ["get", name]
      : field.map((it) => withName(it, name))
    : field;

function absentLabel(absent: Dataset, label: string): string | undefined {
  const names = tableOf(absent).columns.flatMap(({ name, type }) => (type === "text" ? name : []));
  return names.find((name) => name === label) ?? names.find((name) => label.includes(name));
}
