/** The insets of this page's map, by annotation. Like charts, they are made before a canvas draws. */

import { clamp } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import type { Pair } from "../../geojson.ts";
import { positionsOf } from "../../geojson.ts";
import { loadImage } from "../../images.ts";
import { type Box, colorOr, type Pen, stack } from "../../overlay/pen.ts";
import type { Annotation } from "../../overlay/settings.ts";
import { boxShape, eastward } from "../../projections/plane/plane.ts";
import { pointOf } from "../pins-and-arrows.ts";

const SIZE = 170;

export const insetPictures = new Map<string, HTMLImageElement>();

/** `address` is a PNG, as a data URL. */
export async function loadInset(id: string, address: string): Promise<void> {
  insetPictures.set(id, await loadImage(address));
}

/** In CSS pixels, in about the shape of what it shows. */
export function insetSize({ bounds = [0, 0, 1, 1], width }: Annotation): Pair {
  const [west, south, east, north] = eastward(bounds);
  const across = (east - west) * Math.cos(((south + north) / 2) * (Math.PI / 180));
  const shape = clamp((north - south) / across || 1, 0.5, 1.6);
  const wide = Math.round(width ?? SIZE / Math.max(1, shape));
  return [wide, Math.round(wide * shape)];
}

/** It shrinks to leave room for the map. */
export function insetBox(pen: Pen, annotation: Annotation, [across, down]: Pair): Box | undefined {
  const { context, theme } = pen;
  const { id, text, color } = annotation;
  const image = insetPictures.get(id);
  if (!image) return undefined;
  const [wide, high] = insetSize(annotation);
  const fitting = Math.min(1, (across * 0.4) / wide, (down * 0.45) / high);
  const [width, height] = [Math.round(wide * fitting), Math.round(high * fitting)];
  const draw = (x: number, y: number): void => {
    context.imageSmoothingQuality = "high";
    context.drawImage(image, x, y, width, height);
    context.beginPath();
    context.rect(x + 0.5, y + 0.5, width - 1, height - 1);
    Object.assign(context, { strokeStyle: colorOr(color, theme.muted), lineWidth: 1 });
    context.stroke();
  };
  const caption = text ? [pen.text(text, { size: 11.5, bold: true, color }, width, 2)] : [];
  return pen.card(stack([...caption, { width, height, draw }], 3), 5, 5);
}

/** Frames what an inset shows on the map itself, where the inset shows it larger. */
export function drawInsetFrame(pen: Pen, map: MapLibre, annotation: Annotation): void {
  const { context, theme } = pen;
  if (!annotation.bounds) return;
  const places = positionsOf(boxShape(eastward(annotation.bounds)));
  const points = places.map((place) => pointOf(map, place as Pair)).filter((point) => !!point);
  const xs = points.map(([x]) => x);
  if (points.length < places.length || Math.max(...xs) - Math.min(...xs) > insetSize(annotation)[0])
    return;
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.closePath();
  const strokeStyle = colorOr(annotation.color, theme.ink);
  Object.assign(context, { strokeStyle, lineWidth: 1, lineJoin: "miter" });
  context.stroke();
}
