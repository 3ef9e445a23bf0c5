/** The datasets behind a map's sources. */

import { once } from "es-toolkit";
import type { GeoJSONSource, Map as MapLibre } from "maplibre-gl";
import type { Fields } from "../../library/runtime/compare.ts";
import type { DatasetInfo } from "../../tables/files.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import type { Style } from "../adapter/style.ts";
import { visibleOverlay, type WholeMap } from "../export/visible/index.ts";
import { datasetTable, geoJsonTable, type Table, withWeight } from "../export/visible/table.ts";
import type { ColumnFacts, Facts } from "../legend/column-facts.ts";
import type { CellReader } from "../overlay/tooltip.ts";
import type { MapParts } from "../parts.ts";
import { planeOf } from "../projections/map/projector.ts";
import { warpOf } from "../projections/map/warp.ts";

const MOST_VALUES = 100;
const NO_ROWS = datasetTable({ length: 0, columns: [] }, { geometry: null, located: 0 });
/** What has been worked out for a table is kept with it. */
const datasetTables = new WeakMap<DatasetInfo, { plane: unknown; table: Table }>();

/** Such an address holds the rows itself. */
const isRemote = (data: unknown): boolean =>
  typeof data === "string" && !/^(data|blob):/i.test(data);

const isWholeOrNull = (cell: unknown): boolean => cell === null || Number.isInteger(cell);

export function tablesOf(map: MapLibre, data: MapParts["data"]) {
  const known = new WeakMap<object, ColumnFacts>();

  function datasetOf(source: string): DatasetInfo | undefined {
    const id = data.describeSource(map.getSource(source))?.dataset;
    return data.files.list().find((info) => info.id === id);
  }

  const cellsOf = (id: string, column: string) => data.datasets.object.get(id).column(column);

  function fewValues(id: string, column: string): ColumnFacts["values"] {
    const values = new Set<string | number | boolean>();
    for (const cell of cellsOf(id, column)) {
      if (cell !== null && values.add(cell).size > MOST_VALUES) return undefined;
    }
    return [...values];
  }

  const facts: Facts = (source, name) => {
    const dataset = datasetOf(source);
    const column = dataset?.columns.find((candidate) => candidate.name === name);
    if (!dataset || !column) return undefined;
    const { type, min, max, missing, bounds } = column;
    const file = data.files.list().find(({ id }) => id === dataset.id.replace(/~.*/, ""));
    const { aliases = {} } = file?.options ?? {};
    const values = once(() => fewValues(dataset.id, name));
    const isWhole = once(() => type === "number" && cellsOf(dataset.id, name).every(isWholeOrNull));
    const found = known.get(column) ?? {
      ...{ type, min, max, missing, ownName: new Map(Object.entries(aliases)).get(name) },
      ...(bounds[0] && { bounds: bounds.map(({ count, ...bound }) => bound) }),
      get isWhole() {
        return isWhole();
      },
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

  /** `given` is a snapshot's data by source. Where it has been `read`, it counts before the map's own. */
  function whole(style: Style, given: MapSnapshot["data"] = {}, read: Fields = {}): WholeMap {
    const plane = planeOf(map);
    const warp = plane && warpOf(plane);

    function tableOf(id: string): Table | undefined {
      const source = style.sources[id];
      if (source?.type === "geojson") {
        const rows = read[id] ?? map.getSource<GeoJSONSource>(id)?.serialize().data ?? source.data;
        // Reading the `data` of a style from `getStyle` would copy it.
        const address = given[id] ?? Object.getOwnPropertyDescriptor(source, "data")?.value;
        return isRemote(address) ? undefined : { ...geoJsonTable(rows, source), warp };
      }
      if (!source?.tiles?.[0]?.startsWith("tabwire://dataset/")) return undefined;
      const info = datasetOf(id);
      if (!info) return NO_ROWS;
      const known = datasetTables.get(info);
      if (known && known.plane === plane) return known.table;
      const table = { ...datasetTable(withWeight(data.files.rows(info.id)), info), warp };
      datasetTables.set(info, { plane, table });
      return table;
    }
    const [minZoom, maxZoom] = [map.getMinZoom(), map.getMaxZoom()];
    return {
      style,
      behaviour: { minZoom, maxZoom, globalState: { ...map.getGlobalState() } },
      tableOf,
      facts,
    };
  }

  /** The style and the facts for a legend and a slider that tell of no hidden row. */
  const visible = (style: Style, given?: MapSnapshot["data"]) =>
    visibleOverlay(whole(style, given));

  return { datasetOf, facts, cellOf, whole, visible };
}

export type Tables = ReturnType<typeof tablesOf>;
