/** Selects the marks of a drawing by a click or a box, and tells the shell which rows they stand for. */

import { featureFilter } from "@maplibre/maplibre-gl-style-spec";
import { memoize } from "es-toolkit";
import type { Geometry } from "geojson";
import type { MapMouseEvent } from "maplibre-gl";
import type { Layer, Style } from "tabwire/maplibre";
import type { Engine } from "tabwire/maps";
import { specificationsIn, tagOf } from "tabwire/maps/style";
import { addOutlines, type Box } from "./outlines.ts";
import { rowsBehind } from "./rows-behind.ts";

/** How far from the pointer a small mark still counts, in pixels. */
const REACH = 4;

interface Selection {
  table: string;
  version: string;
  /** By dataset and row. */
  marks: Map<string, Geometry>;
  rows: Set<number>;
}

export function selectRows({ adapted: { object: map }, data, notify }: Engine) {
  const outline = addOutlines(map);
  const versionOf = (id: string) => data.files.list().find((it) => it.id === id)?.version ?? "";
  const shapes = () => [...(selection?.marks.values() ?? [])];
  let selection: Selection | undefined;

  function show(next: Selection | undefined): void {
    if (!next && !selection) return;
    selection = next;
    outline(shapes());
    const rows = Uint32Array.from(next?.rows ?? []).sort();
    notify("selected", { table: next?.table, version: next?.version, rows });
  }

  /** Those too that the tiles leave out, where the points are too many. */
  function pointsIn([[left, top], [right, bottom]]: Box, dataset: string, layer: Layer): number[] {
    const { length, columns, geometries } = data.files.rows(dataset);
    const { filter } = featureFilter(layer.filter as never, "filter", map.getGlobalState());
    const zoom = map.getZoom();
    return Array.from({ length }, (_, row) => row).filter((row) => {
      const shape = geometries?.at(row);
      if (shape?.type !== "Point") return false;
      const { x, y } = map.project(shape.coordinates as [number, number]);
      if ((x - left) * (x - right) > 0 || (y - top) * (y - bottom) > 0) return false;
      const cells = columns.map(({ name, cells }) => [name, cells.at(row)]);
      const properties = Object.fromEntries(cells.filter(([, cell]) => cell !== null));
      return filter({ zoom }, { id: row, type: "Point", properties } as never);
    });
  }

  /** Takes the topmost drawing that has marks there. */
  function pick(where: Box | Box[0], how: "only" | "toggle" | "add"): boolean {
    const style = map.getStyle() as unknown as Style;
    const drawings = specificationsIn(style);
    const isMark = (layer: Layer) => /^(fill|line|circle)$/.test(tagOf(layer).part ?? "");
    const layers = style.layers.filter(isMark);
    const hits = map.queryRenderedFeatures(where, { layers: layers.map(({ id }) => id) });
    const layer = layers.find(({ id }) => id === hits[0]?.layer.id);
    const drawing = layer && drawings[tagOf(layer).id ?? ""];
    const dataset = data.describeSource(map.getSource(layer?.source ?? ""))?.dataset;
    const shows = drawing?.computed?.shows;
    if (!layer || !drawing || !dataset || !shows) return false;

    const own = hits.filter((hit) => hit.layer.id === layer.id).map(({ id }) => Number(id));
    const isThinned = layer.type === "circle" && data.thinning().some(({ id }) => id === dataset);
    const inBox = () => (isThinned ? pointsIn(where as Box, dataset, layer) : [...new Set(own)]);
    const picked = how === "add" ? inBox() : own.slice(0, 1);
    const rowsOf = memoize((id: string) => data.files.rows(id));
    const table = drawing.dataset;
    const tables = { marks: rowsOf(dataset), located: rowsOf(shows.rows), own: rowsOf(table) };
    const rows = rowsBehind(tables, picked, [shows.place, drawing.asked.time]);

    const kept = how !== "only" && selection?.table === table ? selection : undefined;
    const next = kept ?? { table, version: versionOf(table), marks: new Map(), rows: new Set() };
    const removes = how === "toggle" && next.marks.has(`${dataset} ${picked[0]}`);
    for (const row of rows) next.rows[removes ? "delete" : "add"](row);
    for (const row of picked) {
      const shape = !removes && tables.marks.geometries?.at(row);
      if (shape) next.marks.set(`${dataset} ${row}`, shape);
      else next.marks.delete(`${dataset} ${row}`);
    }
    show(next.rows.size > 0 ? (next as Selection) : undefined);
    return true;
  }

  function click(x: number, y: number, isAdding: boolean): void {
    const how = isAdding ? "toggle" : "only";
    const near: Box = [
      [x - REACH, y - REACH],
      [x + REACH, y + REACH],
    ];
    if (!pick([x, y], how) && !pick(near, how) && !isAdding) show(undefined);
  }

  /** In the place of MapLibre's own Shift-drag, which zooms. */
  function drag(start: MapMouseEvent): void {
    if (!start.originalEvent.shiftKey) return;
    start.preventDefault();
    const [{ x, y }, dragging] = [start.point, new AbortController()];
    const boxTo = ({ clientX, clientY }: MouseEvent): Box => [
      [x, y],
      [clientX, clientY],
    ];
    const drop = (event: MouseEvent): void => {
      dragging.abort();
      outline(shapes());
      if (Math.hypot(event.clientX - x, event.clientY - y) < REACH) click(x, y, true);
      else pick(boxTo(event), "add");
    };
    addEventListener("mousemove", (event) => outline(shapes(), boxTo(event)), dragging);
    addEventListener("mouseup", drop, dragging);
  }

  map.on("mousedown", drag);
  map.on(
    "click",
    ({ point, originalEvent }) => originalEvent.shiftKey || click(point.x, point.y, false),
  );
  const canvas = map.getCanvas();
  canvas.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter") click(canvas.clientWidth / 2, canvas.clientHeight / 2, shiftKey);
    if (key === "Escape") show(undefined);
  });
  // The rows' numbers mean nothing in another table.
  map.on(
    "idle",
    () => selection && versionOf(selection.table) !== selection.version && show(undefined),
  );
  return () => show(undefined);
}
