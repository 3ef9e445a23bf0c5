/** The drawings on a map, as a form needs them. Results are structured-cloneable. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Fact } from "../../library/runtime/facts.ts";
import type { Column } from "../../tables/columns/column.ts";
import { firstFrom, frequencies, sortedValues } from "../../tables/columns/stats.ts";
import { cached, columnOf } from "../../tables/columns/table.ts";
import type { Workspace } from "../../tables/workspace.ts";
import { isSkewed, isWhole } from "../colors/breaks.ts";
import { breaksIn } from "../colors/expression.ts";
import { RAMP_NAMES, rampColors } from "../colors/ramps.ts";
import { columnsOf } from "../legend/expression.ts";
import { styleOf } from "../style/live.ts";
import type { DrawOptions } from "./options.ts";
import { colorPropertyOf, mainLayerOf, type Shows, specificationsIn } from "./stored.ts";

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
  dataset: string;
  options: DrawOptions;
  /** These two are left out while it has no marks on the map. */
  layer?: string;
  shows?: Shows;
  problem?: Fact | undefined;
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
      const style = styleOf(map);
      return Object.entries(specificationsIn(style)).map(([id, specification]) => {
        const { dataset, asked: options, computed } = specification;
        const { shows, problem, parts = [] } = computed ?? {};
        const layer = mainLayerOf(style, id, specification);
        if (!layer || !shows) return { id, dataset, options, problem };
        const drawing = { id, dataset, options, layer: layer.id, shows };
        const color = Object(layer.paint)[colorPropertyOf(layer.type)];
        const { columns } = catalog.find(parts[0]?.dataset ?? "")?.table ?? {};
        const column = columns?.find(({ name }) => name === columnsOf(color)[0]);
        const [breaks, spread] = [breaksIn(color), column && spreadOf(column)];
        if (!breaks || !spread) return drawing;
        const colors = color[2].filter((_: unknown, at: number) => at > 0 && at % 2 === 0);
        return { ...drawing, classes: { breaks, colors, spread } };
      });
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
