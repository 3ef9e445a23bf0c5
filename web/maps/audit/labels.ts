/** Measures the labels in view against the pixels under them. */

import type { Color } from "@maplibre/maplibre-gl-style-spec";
import { groupBy, round, sortBy } from "es-toolkit";
import type { MapGeoJSONFeature, Map as MapLibre } from "maplibre-gl";
import type { Layer, Style } from "../adapter/style.ts";
import { type Ink, labelContrast, type Rgba } from "../colors/perception.ts";
import { cssColor } from "../colors/results.ts";
import { captureMap } from "../images.ts";
import { drawOnly } from "../internals/frame.ts";
import { shownLayers } from "../internals/style.ts";
import { themeOf } from "../overlay/pen.ts";

/** In CSS pixels: at most one sample is taken in a square of this side. */
const CELL = 6;
const MOST_SAMPLES = 1500;

/** A label, at the sample than which a third are worse. */
export interface Reading {
  layer: string;
  contrast: number;
  color: string;
  ground: string;
  opacity: number;
}

/** What these layers draw alone. The labels keep the places that they have among all. */
function pixelsOf(map: MapLibre, layers: Layer[], backdrop?: string): ImageData {
  const { clientWidth: width, clientHeight: height } = map.getCanvas();
  const drawAll = drawOnly(map, layers, false);
  try {
    return captureMap(map, width, height, backdrop).getImageData(0, 0, width, height);
  } finally {
    drawAll();
  }
}

function inkedPixels({ data, width }: ImageData): [number, number][] {
  const cells = new Map<number, [number, number]>();
  for (let at = 0; at < data.length / 4; at++) {
    if (!data[at * 4 + 3]) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    cells.set(Math.floor(y / CELL) * width + Math.floor(x / CELL), [x, y]);
  }
  const stride = Math.ceil(cells.size / MOST_SAMPLES);
  return [...cells.values()].filter((_, at) => at % stride === 0);
}

function inkOf({ layer }: MapGeoJSONFeature): Ink {
  const paint = Object(layer.paint);
  return {
    text: (paint["text-color"] as Color | undefined)?.rgb ?? [0, 0, 0, 1],
    halo: (paint["text-halo-color"] as Color | undefined)?.rgb ?? [0, 0, 0, 0],
    width: paint["text-halo-width"] ?? 0,
    blur: paint["text-halo-blur"] ?? 0,
    opacity: paint["text-opacity"] ?? 1,
  };
}

/** `labels` all have `ground` under them. */
function readOn(map: MapLibre, labels: Layer[], ground: Layer[], backdrop: string): Reading[] {
  const points = inkedPixels(pixelsOf(map, labels));
  if (points.length === 0) return [];
  const { data, width } = pixelsOf(map, ground, backdrop);
  const layers = labels.map(({ id }) => id);
  const samples = points.flatMap(([x, y]) => {
    const at = (y * width + x) * 4;
    const under = Array.from(data.subarray(at, at + 4), (byte) => byte / 255) as Rgba;
    return map.queryRenderedFeatures([x, y], { layers }).flatMap((feature) => {
      const { id: layer, layout } = feature.layer;
      const words = String(Object(layout)["text-field"] ?? "").trim();
      const ink = inkOf(feature);
      if (!words || ink.text[3] * ink.opacity === 0) return [];
      const { geometry } = feature;
      // A text with {tokens} comes back as it was written, so it alone does not tell labels apart.
      const place = geometry.type === "Point" ? geometry.coordinates : feature.properties.name;
      const label = [layer, words, place].join();
      const colors = { color: cssColor(...ink.text), ground: cssColor(...under) };
      const contrast = labelContrast(ink, under);
      return { label, reading: { layer, contrast, ...colors, opacity: round(ink.opacity, 2) } };
    });
  });
  return Object.values(groupBy(samples, ({ label }) => label)).flatMap(
    (own) => sortBy(own, [(it) => it.reading.contrast])[Math.floor(own.length / 3)]?.reading ?? [],
  );
}

/** Every label in view, of the layers with these ids. */
export function readLabels(map: MapLibre, style: Style, ids: string[]): Reading[] {
  const shown = shownLayers(map);
  const groundOf = (layer: Layer): Layer[] =>
    shown.slice(0, shown.indexOf(layer)).filter(({ type }) => type !== "symbol");
  const labels = shown.filter(({ id }) => ids.includes(id));
  if (labels.length === 0 || map.getCanvas().clientWidth * map.getCanvas().clientHeight === 0)
    return [];
  const { backdrop } = themeOf(style);
  try {
    return Object.values(groupBy(labels, (layer) => groundOf(layer).length)).flatMap((group) =>
      readOn(map, group, groundOf(group[0] as Layer), backdrop),
    );
  } finally {
    map.redraw();
  }
}
