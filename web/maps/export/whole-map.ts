/** Hands the live map and its rows to `../visible/`. */

import { omit } from "es-toolkit";
import type { GeoJSONSource, Map as MapLibre } from "maplibre-gl";
import type { DatasetInfo } from "../../tables/files.ts";
import type { MapSnapshot } from "../adapter/snapshot.ts";
import type { Style } from "../adapter/style.ts";
import type { Facts } from "../legend/column-stats.ts";
import type { MapParts } from "../parts.ts";
import { planeOf } from "../projections/map/projector.ts";
import { warpOf } from "../projections/map/warp.ts";
import { SINCE, UNTIL } from "../timeline/time.ts";
import type { WholeMap } from "./visible/index.ts";
import { datasetTable, geoJsonTable, type Table, withWeight } from "./visible/table.ts";

const NO_ROWS = datasetTable({ length: 0, columns: [] }, { geometry: null, located: 0 });
/** What has been worked out for a table is kept with it. */
const datasetTables = new WeakMap<DatasetInfo, { plane: unknown; table: Table }>();

/** Such an address holds the rows itself. */
const isRemote = (data: unknown): boolean =>
  typeof data === "string" && !/^(data|blob):/i.test(data);

/** `given` is a snapshot's data by source. Where it has been read, it counts before the map's own. */
export function wholeMap(
  map: MapLibre,
  { files }: MapParts["data"],
  { datasetOf, facts }: { datasetOf(source: string): DatasetInfo | undefined; facts: Facts },
  style: Style,
  given: MapSnapshot["data"] = {},
  read: Record<string, unknown> = {},
): WholeMap {
  const plane = planeOf(map);
  const warp = plane && warpOf(plane);

  function tableOf(id: string): Table | undefined {
    const source = style.sources[id];
    if (source?.type === "geojson") {
      const data = read[id] ?? map.getSource<GeoJSONSource>(id)?.serialize().data ?? source.data;
      // Reading the `data` of a style from `getStyle` would copy it.
      const address = given[id] ?? Object.getOwnPropertyDescriptor(source, "data")?.value;
      return isRemote(address) ? undefined : { ...geoJsonTable(data, source), warp };
    }
    if (!source?.tiles?.[0]?.startsWith("tabwire://dataset/")) return undefined;
    const info = datasetOf(id);
    if (!info) return NO_ROWS;
    const known = datasetTables.get(info);
    if (known && known.plane === plane) return known.table;
    const table = { ...datasetTable(withWeight(files.rows(info.id)), info), warp };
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

/** All beside the style and the datasets that decides which rows show. Moving the slider does not. */
export const rowsKeyOf = ({ data, behaviour }: MapSnapshot): unknown => ({
  ...{ ...behaviour, data, isSliding: UNTIL in behaviour.globalState },
  globalState: omit(behaviour.globalState, [SINCE, UNTIL]),
});
