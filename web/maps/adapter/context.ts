/** The map's state as the model reads it: an outline, never the style's JSON. */

import type { Map as MapLibre } from "maplibre-gl";
import { bounded } from "../../library/runtime/report.ts";
import type { Sources } from "./sources.ts";
import { isDataLayer, isHidden, type Layer, type Style } from "./style.ts";

const MOST_LAYERS = 200;
/** Up to this many layers, each gets a line of its own with its colour. */
const DETAILED_LAYERS = 30;

function layerLine(layer: Layer, style: Style): string {
  const color = layer.paint?.[`${layer.type === "symbol" ? "text" : layer.type}-color`];
  const from = isDataLayer(layer, style) && `data from "${layer.source}"`;
  const parts = [layer.type, typeof color === "string" && color, from, isHidden(layer) && "hidden"];
  return `${layer.id}: ${parts.filter(Boolean).join(", ")}`;
}

/** Neighbours of one type and source layer share a line. */
function groupedLines(style: Style): string[] {
  const groups: { kind: string; ids: string[] }[] = [];
  for (const layer of style.layers) {
    const from = isDataLayer(layer, style) ? `data from "${layer.source}"` : layer["source-layer"];
    const kind = from ? `${layer.type} (${from})` : layer.type;
    if (groups.at(-1)?.kind !== kind) groups.push({ kind, ids: [] });
    groups.at(-1)?.ids.push(layer.id + (isHidden(layer) ? " [hidden]" : ""));
  }
  return groups.map(({ kind, ids }) => `${kind}: ${ids.join(", ")}`);
}

export function contextOf(
  map: MapLibre,
  style: Style,
  sources: Sources,
  troubles: string[],
): string {
  const { lng, lat } = map.getCenter();
  const layers =
    style.layers.length > DETAILED_LAYERS
      ? groupedLines(style)
      : style.layers.map((layer) => layerLine(layer, style));
  const sourceLines = Object.entries(style.sources).map(([id, { type }]) => {
    const inline = sources.inlineFacts(id);
    const details = inline ? `${inline.count} features` : sources.layerNames(id)?.join(" ");
    return `${id} (${type}${details ? `: ${details}` : ""})`;
  });
  return [
    `View: center [${lng.toFixed(3)}, ${lat.toFixed(3)}], zoom ${map.getZoom().toFixed(1)}`,
    "Layers, bottom to top:",
    ...bounded(layers, MOST_LAYERS, 1000),
    `Sources: ${bounded(sourceLines, 30, 400).join("; ")}`,
    ...bounded(troubles, 6, 240).map((trouble) => `Trouble: ${trouble}`),
  ].join("\n");
}
