/** Where the data on a map is. */

import type { Feature, Geometry, Position } from "geojson";
import type { GeoJSONSource, Map as MapLibre } from "maplibre-gl";
import { isDataLayer, type Style } from "../adapter/style.ts";
import type { Datasets } from "../datasets/assemble.ts";
import { boxShape, positionsOf } from "./plane/plane.ts";
import type { Bounds } from "./stored.ts";

export interface Extent {
  bounds: Bounds | undefined;
  /** Of some thousands of rows from each source. */
  shapes: Geometry[];
}

const MOST_ROWS = 5000;

/** One position that stands for a shape: on its most detailed part, so not on a far islet. */
export function placeOf(shape: Geometry): Position {
  const parts =
    shape.type === "MultiPolygon"
      ? shape.coordinates.map(([ring = []]) => ring)
      : [positionsOf(shape)];
  const longest = parts.reduce((a, b) => (b.length > a.length ? b : a), []);
  return longest[0] ?? [0, 0];
}

export function extentOf(map: MapLibre, style: Style, data: Datasets): Extent {
  const geo = data.geo.object as { bounds(data: unknown): Bounds };
  const boundsOf = (given: unknown): Bounds[] => {
    try {
      return [geo.bounds(given)];
    } catch {
      // None of it has a location.
      return [];
    }
  };
  const shown = style.layers.filter(
    (layer) => isDataLayer(layer, style) && layer.layout?.visibility !== "none",
  );
  const parts = [...new Set(shown.map(({ source = "" }) => source))].map((id) => {
    const source = map.getSource<GeoJSONSource>(id);
    const dataset = data.describeSource(source)?.dataset;
    if (dataset) {
      const { bounds, shapes } = data.sample(dataset, MOST_ROWS);
      return { boxes: bounds ? [bounds] : [], shapes };
    }
    const given = Object(source?.type === "geojson" && source.serialize().data);
    const all: Geometry[] = (given.features ?? [given])
      .map((one: Feature) => (one?.type === "Feature" ? one.geometry : one))
      .filter((one: Geometry | null) => one?.type);
    const stride = Math.ceil(all.length / MOST_ROWS);
    return { boxes: boundsOf(all), shapes: all.filter((_, at) => at % stride === 0) };
  });
  const boxes = parts.flatMap(({ boxes }) => boxes);
  const [bounds] = boxes.length > 1 ? boundsOf(boxes.map(boxShape)) : boxes;
  return { bounds, shapes: parts.flatMap(({ shapes }) => shapes) };
}
