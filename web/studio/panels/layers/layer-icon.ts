import { html, type TemplateResult } from "lit";
import boxIcon from "lucide-static/icons/box.svg?raw";
import circleIcon from "lucide-static/icons/circle.svg?raw";
import flameIcon from "lucide-static/icons/flame.svg?raw";
import imageIcon from "lucide-static/icons/image.svg?raw";
import mountainIcon from "lucide-static/icons/mountain.svg?raw";
import pentagonIcon from "lucide-static/icons/pentagon.svg?raw";
import splineIcon from "lucide-static/icons/spline.svg?raw";
import squareIcon from "lucide-static/icons/square.svg?raw";
import typeIcon from "lucide-static/icons/type.svg?raw";
import type { Layer } from "tabwire/maplibre";
import { colorsIn } from "tabwire/maps/style";
import { icon } from "tabwire/ui";

const ICONS = new Map([
  ["fill", pentagonIcon],
  ["line", splineIcon],
  ["symbol", typeIcon],
  ["circle", circleIcon],
  ["heatmap", flameIcon],
  ["fill-extrusion", boxIcon],
  ["raster", imageIcon],
  ["hillshade", mountainIcon],
  ["color-relief", mountainIcon],
]);

/** A layer's type as an icon, and its main colours as a swatch. */
export function layerIcon({ type, paint }: Layer): TemplateResult {
  const colors = colorsIn(paint?.[`${type === "symbol" ? "text" : type}-color`]);
  const ramp = `linear-gradient(90deg, ${[colors[0], ...colors.slice(0, 8)].join()})`;
  return html`<span class="mark" title=${type}>${icon(ICONS.get(type) ?? squareIcon)}<i
    style=${colors.length > 0 ? `background: ${ramp}` : "visibility: hidden"}></i></span>`;
}
