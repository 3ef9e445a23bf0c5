/** The datasets behind a map's sources. */

import { once } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import type { DatasetInfo } from "../../tables/files.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import type { Style } from "../adapter/style.ts";
import { visibleOverlay } from "../export/visible/index.ts";
import { wholeMap } from "../export/whole-map.ts";
import type { ColumnFacts, Facts } from "../legend/column-stats.ts";
import type { CellReader } from "../overlay/tooltip.ts";
import type { MapParts } from "../parts.ts";

const MOST_VALUES = 100;

export function tablesOf(map: MapLibre, data: MapParts["data"]) {
  const known = new WeakMap<object, ColumnFacts>();

  function datasetOf(source: string): DatasetInfo | undefined {
    const id = data.describeSource(map.getSource(source))?.dataset;
    return data.files.list().find((info) => info.id === id);
  }

  function fewValues(id: string, column: string): ColumnFacts["values"] {
    const values = new Set<string | number | boolean>();
    for (const cell of data.datasets.object.get(id).column(column)) {
      if (cell !== null && values.add(cell).size > MOST_VALUES) return undefined;
    }
    return [...values];
  }

  const facts: Facts = (source, name) => {
    const dataset = datasetOf(source);
    const column = dataset?.columns.find((candidate) => candidate.name === name);
    if (!dataset || !column) return undefined;
    const { type, min, max, missing } = column;
    const values = once(() => fewValues(dataset.id, name));
    const found = known.get(column) ?? {
      ...{ type, min, max, missing },
      get values() {
        return values();
      },
    };
    known.set(column, found);
    return found;
  };

  /** The tiles of a large table carry only the columns that are drawn. A feature's id is its row. */
  const cellOf: CellReader = ({ id, source, properties }, name) => {
    const dataset = datasetOf(source);
    const left = dataset?.columns.findIndex((column) => column.name === name) ?? -1;
    const isRow = typeof id === "number" && !Object(map.getSource(source)).promoteId;
    if (Object.hasOwn(properties, name)) return properties[name];
    if (!dataset || left < 0 || !isRow) return null;
    const request = { start: id, end: id + 1, left, right: left + 1 };
    return data.files.block(dataset.id, request).cells[0]?.[0];
  };

  /** The style and the facts for a legend and a slider that tell of no hidden row. */
  const visible = (style: Style, given?: MapSnapshot["data"]) =>
    visibleOverlay(wholeMap(map, data, { datasetOf, facts }, style, given));

  return { datasetOf, facts, cellOf, visible };
}

export type Tables = ReturnType<typeof tablesOf>;
