/** Draws the annotations that stand at a place: pins and arrows. */

import { LngLat, type Map as MapLibre } from "maplibre-gl";
import type { Pair } from "../geojson.ts";
import { colorOr, type Pen } from "../overlay/pen.ts";
import type { Annotation } from "../overlay/settings.ts";

/** Where a place is on the screen, in the nearest copy of the world. None behind the globe. */
export function pointOf(map: MapLibre, [lng, lat]: Pair): Pair | undefined {
  const turns = Math.round((map.getCenter().lng - lng) / 360);
  const place = new LngLat(lng + 360 * turns, lat);
  const { x, y } = map.project(place);
  const size = 40_075_000 / (512 * 2 ** map.getZoom());
  const isHidden = map.unproject([x, y]).distanceTo(place) > 30 * size;
  return Number.isFinite(x + y) && !isHidden ? [x, y] : undefined;
}

export function drawMarker(pen: Pen, [x, y]: Pair, { color }: Annotation): void {
  const { context, theme } = pen;
  context.beginPath();
  context.arc(x, y - 15, 7.5, Math.PI * 0.83, Math.PI * 0.17);
  context.lineTo(x, y);
  context.closePath();
  context.fillStyle = colorOr(color, theme.accent);
  Object.assign(context, { strokeStyle: theme.halo, lineWidth: 3, lineJoin: "round" });
  context.stroke();
  context.fill();
  context.beginPath();
  context.arc(x, y - 15, 2.8, 0, 2 * Math.PI);
  context.fillStyle = theme.halo;
  context.fill();
}

/** A gentle curve, which stops just short of what it points at. */
export function drawArrow(pen: Pen, [x0, y0]: Pair, [x1, y1]: Pair, { color }: Annotation): void {
  const { context, theme } = pen;
  const bend: Pair = [(x0 + x1) / 2 + (y1 - y0) * 0.18, (y0 + y1) / 2 - (x1 - x0) * 0.18];
  const angle = Math.atan2(y1 - bend[1], x1 - bend[0]);
  const back = ([x, y]: Pair, length: number, turn = 0): Pair => [
    x - length * Math.cos(angle + turn),
    y - length * Math.sin(angle + turn),
  ];
  const tip = back([x1, y1], 5);
  context.beginPath();
  context.moveTo(x0, y0);
  context.quadraticCurveTo(...bend, ...tip);
  context.moveTo(...back(tip, 8, 0.45));
  context.lineTo(...tip);
  context.lineTo(...back(tip, 8, -0.45));
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  Object.assign(context, { strokeStyle: theme.halo, lineWidth: 3.4 });
  context.stroke();
  Object.assign(context, { strokeStyle: colorOr(color, theme.ink), lineWidth: 1.3 });
  context.stroke();
}
