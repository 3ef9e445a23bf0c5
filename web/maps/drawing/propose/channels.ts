/** Which columns give colour and size, and what kind of map that makes. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import type { Column } from "../../../tables/columns/column.ts";
import { kindOf } from "../../../tables/columns/geometry.ts";
import { rangeOf } from "../../../tables/columns/stats.ts";
import { columnOf, countLocated, numbersOf, type Table } from "../../../tables/columns/table.ts";
import { binPlaces } from "../../../tables/geometry/bin.ts";
import { EQUATOR_KM } from "../../../tables/geometry/mercator.ts";
import { factError } from "../../codes.ts";
import { type DrawOptions, isSized, type Kind } from "../options.ts";
import type { View } from "../view.ts";
import { categoryAmong, isAmount, nameAmong, titleOf } from "./columns.ts";

const FEWEST_TO_BIN = 8000;

const POSSIBLE: Record<string, Kind[]> = {
  Point: ["points", "symbols", "categories", "bins", "heat", "spikes", "arrows"],
  LineString: ["lines", "flows", "categories"],
  Polygon: ["choropleth", "categories", "symbols", "points", "dots", "spikes", "arrows", "grid"],
  mixed: ["categories", "choropleth", "symbols", "points"],
};

export interface Channels {
  color: string | undefined;
  size: string | undefined;
}

export function checkKind({ places }: Table, kind: Kind | undefined): void {
  const geometry = kindOf(places) ?? "mixed";
  const possible = POSSIBLE[geometry] ?? [];
  if (!kind || possible.includes(kind)) return;
  const hint =
    geometry === "Point"
      ? " To shade areas by the points in them, draw await geo.count(ds, areas)."
      : "";
  throw factError("kind-impossible", { possible, kind, hint });
}

/** Dots show a density where they have areas and an amount. Otherwise each row is one, as `points`. */
export function withDotsRead(table: Table, options: DrawOptions): DrawOptions {
  const { kind, size, per } = options;
  if (per) return { ...options, kind: kind ?? "dots" };
  const isDensity = kindOf(table.places) === "Polygon" && typeof size === "string";
  return kind === "dots" && !isDensity ? { ...options, kind: "points" } : options;
}

/** The columns that the options name. A colour is a column before it is a word of CSS. */
export function askedChannels(table: Table, { color, size }: DrawOptions): Channels {
  const isColumn =
    typeof color === "string" &&
    (table.columns.some(({ name }) => name === color) || !Color.parse(color));
  if (typeof size === "string") numbersOf(table, size);
  return {
    color: isColumn ? columnOf(table, color).name : undefined,
    size: typeof size === "string" ? size : undefined,
  };
}

/** Those asked for, or else the most telling of `columns`. */
export function channelsOf(
  table: Table,
  columns: Column[],
  measure: Column | undefined,
  options: DrawOptions,
): Channels {
  const { kind } = options;
  let { color, size } = askedChannels(table, options);
  const geometry = kindOf(table.places);
  const [isColorFree, isSizeFree] = [
    options.color === undefined,
    options.size === undefined && geometry !== "mixed",
  ];
  if (kind === "heat") return { color: undefined, size };
  if (kind === "grid")
    return {
      color: isColorFree ? (size ?? (measure ?? categoryAmong(columns))?.name) : color,
      size: undefined,
    };
  if (isSized(kind) && (isSizeFree || (kind !== "symbols" && !size)))
    size = color && columnOf(table, color).type === "number" ? color : measure?.name;
  else if (isColorFree && kind === "categories")
    color = (categoryAmong(columns) ?? nameAmong(columns))?.name;
  else if (isColorFree && !size) {
    const isMark = geometry !== "Polygon" && kind !== "points";
    if (measure && isMark && isSizeFree && isAmount(measure, titleOf(measure, table)))
      size = measure.name;
    else color = (measure ?? categoryAmong(columns))?.name;
  }
  if (isColorFree && size && (rangeOf(columnOf(table, size)).min ?? 0) < 0) color = size;
  return { color, size };
}

export function kindFor(table: Table, { color, size }: Channels, asked: Kind | undefined): Kind {
  const geometry = kindOf(table.places);
  if (geometry === "LineString") return table.places?.kind === "flows" ? "flows" : "lines";
  if (asked === "heat" || asked === "grid") return asked;
  if (asked && asked !== "symbols" && isSized(asked)) {
    if (!size) throw factError("amount-missing", { kind: asked });
    return asked;
  }
  if (size) return "symbols";
  if (asked === "points" || asked === "symbols") return "points";
  const type = color && columnOf(table, color).type;
  if (type === "text" || type === "boolean") return "categories";
  return geometry === "Point" ? "points" : "choropleth";
}

export function hideEachOther(table: Table, { bounds: [west, south, east, north] }: View): boolean {
  const count = countLocated(table);
  if (!table.places || count < FEWEST_TO_BIN) return false;
  const width = Math.max(east - west, north - south, 1e-4) / 360 / 200;
  return (
    binPlaces(table.places, { shape: "square", width, values: undefined, op: "count" }).length <
    count / 3
  );
}

export function binKm({ bounds: [west, south, east, north] }: View): number {
  const squeeze = Math.cos(((south + north) / 2) * (Math.PI / 180));
  const degrees = Math.max((east - west) * squeeze, north - south, 1e-3);
  return Number((((degrees / 360) * EQUATOR_KM) / 48).toPrecision(1));
}
