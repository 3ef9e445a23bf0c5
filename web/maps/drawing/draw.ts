/** `geo.draw`: locates a table, plans its map, and puts that in the style. Loaded when first used. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import { omit, pick } from "es-toolkit";
import type { Map as MapLibre, StyleSpecification } from "maplibre-gl";
import { validOptions } from "../../library/runtime/options.ts";
import type { Cell, Column } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { quantileOf, rangeOf, sortedValues } from "../../tables/columns/stats.ts";
import { columnOf, countLocated, type Table } from "../../tables/columns/table.ts";
import { type Dataset, entryOf, tableOf } from "../../tables/dataset.ts";
import { afterStep, DAY } from "../../tables/lineage/steps.ts";
import { counted } from "../../tables/wording.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { fact } from "../codes.ts";
import { breaksIn, type Coloring } from "../colors/expression.ts";
import {
  areaParts,
  arrange,
  circlePart,
  isUntouched,
  type Look,
  labelPart,
  linePart,
  type Part,
} from "./layers.ts";
import { amended, type Chosen, DRAW_RULES, type DrawOptions } from "./options.ts";
import { planned } from "./plan.ts";
import { drawingsIn, erase, storedIn } from "./stored.ts";
import type { View } from "./view.ts";

const PLAIN = "#0b6e99";
const MOST_KEYS = 30;

/** For the app to add a legend and tooltips, and to move the view. */
export interface Drawn {
  layer: string;
  chosen: Chosen;
  /** Of the same drawing before this call. */
  earlier: { layer: string; chosen: Chosen } | undefined;
  largest: number;
  /** Left out where the view should stay. */
  view: View | undefined;
}

export interface Parts {
  workspace: Workspace;
  map: MapLibre;
  colors(ds: Dataset, column: string, options: Coloring): unknown[];
  present(drawn: Drawn): Promise<void>;
}

function coloringFor(column: Column, { kind }: Chosen, options: DrawOptions): Coloring {
  const asked = pick(options, ["method", "classes", "breaks", "middle", "ramp", "reverse"]);
  if (column.type === "text" || column.type === "boolean") return pick(asked, ["ramp", "reverse"]);
  const sorted = sortedValues(column.values);
  const isSigned = quantileOf(sorted, 0.05) < 0 && quantileOf(sorted, 0.95) > 0;
  const plain = kind === "choropleth" || kind === "bins" ? "orrd" : "ylorrd";
  // Not red and blue, whose pale blue is that of the sea.
  const ramp = asked.ramp ?? (isSigned || asked.middle !== undefined ? "puor" : plain);
  return { method: column.type === "date" ? "equal" : "round", ...asked, ramp };
}

function partsFor(
  table: Table,
  { kind, label }: Chosen,
  look: Look,
  style: StyleSpecification,
): Part[] {
  const geometry = kindOf(table.places);
  const isMarks = kind === "points" || kind === "symbols" || geometry === "Point";
  const only = (type: string, part: Part): Part => ({
    ...part,
    filter: ["in", type, ["geometry-type"]],
  });
  let parts: Part[];
  if (isMarks) parts = [{ ...circlePart(look), isCentered: geometry !== "Point" }];
  else if (geometry === "LineString") parts = [linePart(look, kind === "flows")];
  else parts = areaParts(look, kind === "bins");
  if (!isMarks && geometry === "mixed")
    parts = [
      ...parts.map((part) => only("Polygon", part)),
      only("LineString", linePart(look, false)),
      only("Point", circlePart(look)),
    ];
  if (!label) return parts;
  const on = geometry === "Point" ? "point" : geometry === "LineString" ? "line" : "area";
  const text = columnOf(table, columnOf(table, label).type === "date" ? DAY : label);
  return [...parts, labelPart(text, on, look, style)];
}

/** Without what was said of other columns, when another table takes the drawing over. */
function carriedOver(options: DrawOptions, { columns, places }: Table): DrawOptions {
  const isGone = (name: unknown) =>
    typeof name === "string" && !columns.some((it) => it.name === name);
  const gone = (["color", "size", "label"] as const).filter(
    (name) => isGone(options[name]) && !(name === "color" && Color.parse(String(options.color))),
  );
  const keys =
    places || options.on?.some(isGone)
      ? (["join", "on", "to", "from", "country", "kind"] as const)
      : [];
  return omit(options, [...gone, ...keys, "filter", "tooltip", "breaks", "title"]);
}

/** Shapes that were drawn only because their file was opened give way to the table that is joined to them. */
function eraseBackdrop(style: StyleSpecification, { join, kind }: Chosen): void {
  const backdrop = drawingsIn(style).find(
    ({ dataset, options }) => dataset === join && Object.keys(options).length === 0,
  );
  const layers = style.layers.filter((layer) => backdrop && storedIn(layer)?.id === backdrop.id);
  if (backdrop && kind !== "symbols" && layers.every(isUntouched)) erase(style, backdrop.id);
}

export async function draw(
  { workspace, map, colors, present }: Parts,
  ds: Dataset,
  given: unknown,
) {
  const entry = entryOf(ds);
  const { id = ds.id.replace(/~.*/, ""), fit } = amended({}, given);
  const earlier = drawingsIn(map.getStyle()).find((drawing) => drawing.id === id);
  const isSame = earlier?.dataset === ds.id;
  const remembered = validOptions(DRAW_RULES, earlier?.options);
  const options = omit(amended(isSame ? remembered : carriedOver(remembered, entry.table), given), [
    "id",
    "fit",
  ]);
  const asksNoJoin = !["join", "on", "country"].some((name) => name in Object(given));
  const found =
    isSame && asksNoJoin ? pick(earlier.chosen, ["join", "on", "to", "country", "from"]) : {};
  const plan = await planned(workspace, ds, { ...options, ...found });
  const { view } = plan;
  const { label = "" } = plan.chosen;
  const isDated = label && columnOf(tableOf(plan.rows), label).type === "date";
  const rows = isDated
    ? afterStep(workspace, plan.rows, { step: "days", column: label })
    : plan.rows;
  const table = tableOf(rows);
  const [colorColumn, sizeColumn] = [plan.chosen.color, plan.chosen.size].map((name) =>
    name === undefined ? name : columnOf(table, name),
  );
  const coloring = colorColumn && coloringFor(colorColumn, plan.chosen, options);
  const color = colorColumn
    ? colors(rows, colorColumn.name, coloring ?? {})
    : options.color || PLAIN;
  const size = sizeColumn ?? (typeof options.size === "number" ? options.size : undefined);
  const chosen: Chosen = JSON.parse(JSON.stringify({ ...plan.chosen, ramp: coloring?.ramp }));

  const style = map.getStyle();
  const parts = partsFor(table, chosen, { rows: table.length, color, colorColumn, size }, style);
  const centers = parts.some(({ isCentered }) => isCentered)
    ? afterStep(workspace, rows, { step: "centers" })
    : rows;
  const [dataset, all] = [ds, plan.all].map((it) => workspace.list(entryOf(it))) as [
    string,
    string,
  ];
  eraseBackdrop(style, chosen);
  const layers = arrange(
    style,
    { id, main: { dataset, rows: all, options, chosen, place: plan.place } },
    parts,
    ({ isCentered }) => (isCentered ? centers : rows).source(),
  );
  map.setStyle(style);

  const [layer = id] = layers;
  const ends = [colorColumn, sizeColumn].flatMap((it) =>
    it?.type === "number" ? [rangeOf(it).min, rangeOf(it).max] : [],
  );
  const isElsewhere = !isSame || chosen.join !== earlier.chosen.join;
  await present({
    ...{ layer, chosen, largest: Math.max(...ends.map((end) => Math.abs(end ?? 0)), 0) },
    earlier: earlier && { layer: earlier.layer.id, chosen: earlier.chosen },
    view: (fit ?? isElsewhere) ? view : undefined,
  });

  const { unmatched, assumed, lost, hints } = plan;
  if (lost > 0)
    workspace.problem(fact("rows-unplaced", { rows: counted(lost, "row"), count: lost }));
  const some = (keys: Cell[]): Cell[] => keys.slice(0, MOST_KEYS);
  const breaks = breaksIn(color);
  return {
    ...{
      id,
      layers,
      ...omit(chosen, ["shadesCounts", "hidden", "sizeTitle"]),
      ...(breaks && { breaks }),
    },
    ...{ drawn: countLocated(tableOf(plan.all)), unmatched: some(unmatched) },
    ...(unmatched.length > MOST_KEYS && { unmatchedCount: unmatched.length }),
    ...(assumed.length > 0 && { assumed: some(assumed) }),
    hints,
  };
}
