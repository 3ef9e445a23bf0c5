/** Outlines the selected marks, and the box that is being dragged. It is in no snapshot and no export. */

import type { Geometry, Position } from "geojson";
import type { Map as MapLibre } from "maplibre-gl";

export type Box = [[number, number], [number, number]];

/** More would slow the map down, and could not be told apart. */
const MOST_SHAPES = 5000;
/** The radius of the ring around a point, unless there are so many that rings would hide them. */
const ringFor = (count: number): number => (count > 200 ? 0.5 : 7);
const STROKES = [
  ["#fff", 4.5],
  ["#111", 2],
] as const;

function pathsOf(shape: Geometry): Position[][] {
  if (shape.type === "GeometryCollection") return shape.geometries.flatMap(pathsOf);
  if (shape.type === "Point") return [[shape.coordinates]];
  if (shape.type === "MultiPoint") return shape.coordinates.map((point) => [point]);
  if (shape.type === "LineString") return [shape.coordinates];
  return shape.type === "MultiPolygon" ? shape.coordinates.flat() : shape.coordinates;
}

export function addOutlines(map: MapLibre) {
  const canvas = document.createElement("canvas");
  canvas.style.cssText = "position:absolute;inset:0;width:100%;height:100%;pointer-events:none";
  map.getCanvas().after(canvas);
  let shown: { shapes: Geometry[]; box?: Box | undefined } = { shapes: [] };

  function trace(context: CanvasRenderingContext2D, path: Position[], far: number): void {
    const points = path.map(([lon = 0, lat = 0]) => map.project([lon, lat]));
    for (const [at, point] of points.entries()) {
      const [{ x, y }, last] = [point, points[at - 1]];
      if (points.length === 1) {
        const ring = ringFor(shown.shapes.length);
        context.moveTo(x + ring, y);
        context.arc(x, y, ring, 0, 2 * Math.PI);
        // A leap is where the shape leaves the map at one edge, and comes back at the other.
      } else if (last && Math.abs(last.x - x) < far) context.lineTo(x, y);
      else context.moveTo(x, y);
    }
  }

  function draw(): void {
    const { shapes, box } = shown;
    canvas.hidden = shapes.length === 0 && !box;
    const context = canvas.hidden ? null : canvas.getContext("2d");
    if (!context) return;
    const { width, height } = map.getCanvas();
    Object.assign(canvas, { width, height });
    context.scale(map.getPixelRatio(), map.getPixelRatio());
    const halfWorld = 256 * 2 ** map.getZoom();
    for (const path of shapes.flatMap(pathsOf)) trace(context, path, halfWorld);
    if (box) context.rect(...box[0], box[1][0] - box[0][0], box[1][1] - box[0][1]);
    for (const [strokeStyle, lineWidth] of STROKES)
      Object.assign(context, { strokeStyle, lineWidth, lineJoin: "round" }).stroke();
  }

  map.on("render", draw);
  return (shapes: Geometry[], box?: Box): void => {
    shown = { shapes: shapes.slice(0, MOST_SHAPES), box };
    draw();
  };
}
