/** Where the data on a map is. */

import type { Geometry } from "geojson";
import type { GeoJSONSource, Map as MapLibre } from "maplibre-gl";
import { asGeometry, placesFrom } from "../../tables/columns/geometry.ts";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import { boundsOf } from "../../tables/geometry/bounds.ts";
import { isDataLayer, isHidden, type Style } from "../adapter/style.ts";
import type { Datasets } from "../datasets/assemble.ts";
import { isNoData, tagOf } from "../drawing/stored.ts";
import { featuresIn } from "../geojson.ts";
import { boxShape } from "./plane/plane.ts";

export interface Extent {
  bounds: Bounds | undefined;
  /** Of some thousands of rows from each source. */
  shapes: Geometry[];
}

export const MOST_ROWS = 5000;

const boundsAround = (shapes: Geometry[]) => boundsOf(placesFrom(shapes)) ?? undefined;

export function extentOf(map: MapLibre, style: Style, data: Datasets): Extent {
  const shown = style.layers.filter(
    (layer) => isDataLayer(layer, style) && !isHidden(layer) && !isNoData(tagOf(layer).part),
  );
  const parts = [...new Set(shown.map(({ source = "" }) => source))].map((id) => {
    const source = map.getSource<GeoJSONSource>(id);
    const dataset = data.describeSource(source)?.dataset;
    if (dataset) return data.sample(dataset, MOST_ROWS);
    const given = source?.type === "geojson" ? featuresIn(source.serialize().data) : [];
    const all = given.flatMap(({ geometry }) => asGeometry(geometry) ?? []);
    const stride = Math.ceil(all.length / MOST_ROWS);
    return { bounds: boundsAround(all), shapes: all.filter((_, at) => at % stride === 0) };
  });
  const boxes = parts.flatMap(({ bounds }) => (bounds ? [bounds] : []));
  const bounds = boxes.length > 1 ? boundsAround(boxes.map(boxShape)) : boxes[0];
  return { bounds, shapes: parts.flatMap(({ shapes }) => shapes) };
}
