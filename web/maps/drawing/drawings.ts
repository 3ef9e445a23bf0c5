/** The drawings on a map, as a form needs them. Results are structured-cloneable. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Column } from "../../tables/columns/column.ts";
import { firstFrom, frequencies, sortedValues } from "../../tables/columns/stats.ts";
import { cached, columnOf } from "../../tables/columns/table.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { isSkewed, isWhole } from "../colors/breaks.ts";
import { breaksIn } from "../colors/expression.ts";
import { RAMP_NAMES, rampColors } from "../colors/ramps.ts";
import { datasetIdOf } from "../tiles/url.ts";
import type { Chosen, DrawOptions } from "./options.ts";
import { drawingsIn } from "./stored.ts";

const BARS = 36;
const MOST_VALUES = 200;

export interface Spread {
  min: number;
  max: number;
  isLogarithmic: boolean;
  isWhole: boolean;
  bars: number[];
}

export interface Drawing {
  id: string;
  /** The ids of the dataset that was given, and of its located rows. */
  dataset: string;
  rows: string;
  options: DrawOptions;
  chosen: Chosen;
  /** Of the colours as they are now, also after an edit. */
  classes?: { breaks: number[]; colors: string[]; spread: Spread } | undefined;
}

const spreadOf = cached((column: Column): Spread | undefined => {
  const sorted = column.type === "number" ? sortedValues(column.values) : new Float64Array();
  const isLogarithmic = isSkewed(sorted);
  const [min = 0, max = 0] = [
    sorted[isLogarithmic ? firstFrom(sorted, Number.MIN_VALUE) : 0],
    sorted.at(-1),
  ];
  if (min === max) return undefined;
  const edge = (at: number): number => {
    if (at % BARS === 0) return at && sorted.length;
    return firstFrom(
      sorted,
      isLogarithmic ? min * (max / min) ** (at / BARS) : min + ((max - min) * at) / BARS,
    );
  };
  const bars = Array.from({ length: BARS }, (_, at) => edge(at + 1) - edge(at));
  return { min, max, isLogarithmic, isWhole: isWhole(sorted), bars };
});

export function createDrawings(workspace: Workspace, map: MapLibre) {
  const { catalog } = workspace;
  return {
    list(): Drawing[] {
      const style = map.getStyle();
      return drawingsIn(style).map(({ layer, ...drawing }) => {
        const color = Object(layer.paint)[`${layer.type}-color`];
        const drawn = catalog.find(datasetIdOf(style.sources[Object(layer).source]) ?? "");
        const column = drawn?.table.columns.find(({ name }) => name === drawing.chosen.color);
        const [breaks, spread] = [breaksIn(color), column && spreadOf(column)];
        if (!breaks || !spread) return drawing;
        const colors = color[2].filter((_: unknown, at: number) => at > 0 && at % 2 === 0);
        return { ...drawing, classes: { breaks, colors, spread } };
      });
    },

    /** The ways to place a table that has no coordinates: one if that is clear. */
    async placings(id: string) {
      const entry = catalog.find(id);
      return entry ? (await import("../places/locate.ts")).placingsFor(workspace, entry) : [];
    },

    /** The commonest cells of a column of text. */
    values(id: string, name: string): string[] {
      const column = columnOf(catalog.find(id)?.table ?? { columns: [] }, name);
      return column.type === "text"
        ? frequencies(column)
            .slice(0, MOST_VALUES)
            .map(([text]) => text)
        : [];
    },

    ramps: () => Object.fromEntries(RAMP_NAMES.map((name) => [name, rampColors(name, 7)])),
  };
}

export type Drawings = ReturnType<typeof createDrawings>;
