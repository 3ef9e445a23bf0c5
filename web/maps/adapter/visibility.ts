/** Why a layer that MapLibre accepted cannot be seen. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import type { MapGeoJSONFeature, Map as MapLibre } from "maplibre-gl";
import type { Fact } from "../../library/runtime/facts.ts";
import { fact } from "../codes.ts";
import type { SourceFacts } from "./geojson-facts.ts";
import { isHidden, type Layer } from "./style.ts";

type Pixel = [number, number];
type Box = [Pixel, Pixel];

const QUERYABLE = new Set(["fill", "line", "circle", "symbol", "fill-extrusion", "heatmap"]);
/** Asking cell by cell ends at the first find; asking the whole view decodes every feature. */
const GRID = 8;

/** As MapLibre has it, a limit of 0 is none: on a small screen the zoom goes below that. */
const inZoomRange = ({ minzoom, maxzoom }: Layer, zoom: number): boolean =>
  (!minzoom || zoom >= minzoom) && (!maxzoom || zoom < maxzoom);

export function isOpaque(layer: Layer): boolean {
  const { type, paint = {} } = layer;
  if ((type !== "background" && type !== "fill") || isHidden(layer)) return false;
  const color = paint[`${type}-color`] ?? "black";
  const isSolid = typeof color !== "string" || Color.parse(color)?.a === 1;
  return isSolid && (paint[`${type}-opacity`] ?? 1) === 1 && !paint[`${type}-pattern`];
}

function* cellsOf(map: MapLibre): Generator<Box> {
  const { clientWidth, clientHeight } = map.getCanvas();
  const [width, height] = [clientWidth / GRID, clientHeight / GRID];
  for (let i = 0; i < GRID * GRID; i++) {
    // A stride that shares no factor with the count visits every cell, spread over the view.
    const cell = (i * 27 + 36) % (GRID * GRID);
    const [x, y] = [(cell % GRID) * width, Math.floor(cell / GRID) * height];
    yield [
      [x, y],
      [x + width, y + height],
    ];
  }
}

function isOutOfView(
  map: MapLibre,
  [west, south, east, north]: [number, number, number, number],
): boolean {
  const view = map.getBounds();
  if (south > view.getNorth() || north < view.getSouth()) return true;
  const right = east < west ? east + 360 : east;
  return [-360, 0, 360].every(
    (turn) => west + turn > view.getEast() || right + turn < view.getWest(),
  );
}

/** A layer with a tooltip may be clear on purpose, to be pointed at. */
function plainCause(
  layer: Layer,
  facts: SourceFacts | undefined,
  hasTooltip: boolean,
): Fact | undefined {
  const { id, type, paint = {}, layout = {} } = layer;
  const geometry = facts?.geometry;
  if (geometry === "Point" && /^(fill|line)/.test(type))
    return fact("blank-points", { layer: id, type });
  if (type === "symbol" && !layout["text-field"] && !layout["icon-image"])
    return fact("blank-symbol", { layer: id });
  const zero = [`${type}-opacity`, "line-width", "circle-radius"].find((name) => paint[name] === 0);
  return zero && !(hasTooltip && zero.endsWith("opacity")) && !paint["circle-stroke-width"]
    ? fact("blank-zero", { layer: id, name: zero })
    : undefined;
}

export function whyBlank(
  map: MapLibre,
  layer: Layer,
  facts: SourceFacts | undefined,
  { arePlaced, hasTooltip }: { arePlaced: boolean; hasTooltip: boolean },
): Fact | undefined {
  const about = { layer: layer.id };
  const cause = plainCause(layer, facts, hasTooltip);
  if (cause || !QUERYABLE.has(layer.type)) return cause;
  const zoom = map.getZoom();
  if (!inZoomRange(layer, zoom)) return fact("blank-zoom", { ...about, zoom: zoom.toFixed(1) });
  if (facts?.bounds && isOutOfView(map, facts.bounds)) {
    const bounds = facts.bounds.map((edge) => Number(edge.toFixed(2)));
    return fact("blank-elsewhere", { ...about, bounds: JSON.stringify(bounds) });
  }
  // MapLibre places no new label until the last ones have faded in.
  if (layer.type === "symbol" && !arePlaced) return undefined;
  for (const cell of cellsOf(map)) {
    if (map.queryRenderedFeatures(cell, { layers: [layer.id] }).length > 0) return undefined;
  }
  if (facts?.bounds === null) return fact("blank-unlocated", about);
  if (layer.filter) return fact("blank-filtered", about);
  return fact(layer.type === "symbol" ? "blank-labels" : "blank-here", about);
}

/** A pixel in `cell` at which the feature's layer is drawn. */
function pixelOf(
  map: MapLibre,
  feature: MapGeoJSONFeature,
  [[x0, y0], [x1, y1]]: Box,
): Pixel | undefined {
  const middle: Pixel = [(x0 + x1) / 2, (y0 + y1) / 2];
  if (map.queryRenderedFeatures(middle, { layers: [feature.layer.id] }).length > 0) return middle;
  const numbers = "coordinates" in feature.geometry ? feature.geometry.coordinates.flat(3) : [];
  for (let i = 0; i < numbers.length; i += 2) {
    const { x, y } = map.project(numbers.slice(i, i + 2) as Pixel);
    if (x >= x0 && x <= x1 && y >= y0 && y <= y1) return [x, y];
  }
  return undefined;
}

/** The highest of the layers `above` that, between them, hide all of `layer` that was sampled. */
export function coverOf(map: MapLibre, layer: Layer, above: Layer[]): Layer | undefined {
  const covers = above.filter((other) => isOpaque(other) && inZoomRange(other, map.getZoom()));
  const background = covers.find(({ type }) => type === "background");
  if (background || covers.length === 0 || !QUERYABLE.has(layer.type)) return background;
  const layers = covers.map(({ id }) => id);
  const found = new Set<string>();
  for (const cell of cellsOf(map)) {
    for (const feature of map.queryRenderedFeatures(cell, { layers: [layer.id] }).slice(0, 3)) {
      const pixel = pixelOf(map, feature, cell);
      const over = pixel && map.queryRenderedFeatures(pixel, { layers });
      if (over?.length === 0) return undefined;
      for (const cover of over ?? []) found.add(cover.layer.id);
    }
  }
  return covers.findLast(({ id }) => found.has(id));
}
