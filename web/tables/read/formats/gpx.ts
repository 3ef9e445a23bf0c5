/** GPX: a layer each for its tracks, routes and waypoints. */

import type { Element } from "@xmldom/xmldom";
import type { Geometry, Position } from "geojson";
import type { Request, Source } from "../source.ts";
import { layerOf } from "./layer.ts";
import { shapeFrom, TYPES } from "./simple-features.ts";

const LAYERS = { trk: "tracks", rte: "routes", wpt: "waypoints" };
/** What these hold belongs to single points of a line. */
const POINTS = ["trkseg", "rtept"];

const all = (parent: Element, tag: string): Element[] => [...parent.getElementsByTagName(tag)];

function positionOf(point: Element): Position[] {
  const texts = [point.getAttribute("lon"), point.getAttribute("lat")];
  const height = Number.parseFloat(all(point, "ele")[0]?.textContent ?? "");
  const position = texts.map((text) => Number.parseFloat(text ?? ""));
  if (position.some(Number.isNaN)) return [];
  return [Number.isNaN(height) ? position : [...position, height]];
}

function shapeOf(item: Element): Geometry | null {
  if (item.tagName === "wpt") return shapeFrom(TYPES.point, [positionOf(item)]);
  const lines = (item.tagName === "rte" ? [item] : all(item, "trkseg"))
    .map((line) => all(line, `${item.tagName}pt`).flatMap(positionOf))
    .filter((line) => line.length > 1);
  return shapeFrom(lines.length > 1 ? TYPES.lines : TYPES.line, lines);
}

/** Each of its own elements, and each extension, which is named as `prefix_name`. */
function cellsOf(item: Element): Record<string, unknown> {
  const [cells, links] = [new Map<string, unknown>(), [] as object[]];
  for (const child of item.children) {
    if (child.tagName === "link") {
      const parts = [...child.children].map((one) => [one.tagName, one.textContent]);
      links.push({ href: child.getAttribute("href"), ...Object.fromEntries(parts) });
      cells.set("links", links);
    } else if (!POINTS.includes(child.tagName)) {
      for (const { tagName, prefix, children, textContent } of [child, ...all(child, "*")]) {
        const text = (prefix || children.length === 0) && textContent?.trim();
        if (text) cells.set(tagName.replace(":", "_"), text);
      }
    }
  }
  return Object.fromEntries(cells);
}

const timesOf = (item: Element) =>
  all(item, `${item.tagName}pt`).map((point) => all(point, "time")[0]?.textContent);

/** The first and the last time of a line's points. Format 2 stored readings without them. */
export function timeSpan(texts: (string | null | undefined)[], pinned: Request["pinned"]) {
  const times = texts.flatMap((text) => text?.trim() || []);
  const isTimed = pinned?.some(({ name }) => name === "start_time") ?? true;
  return isTimed && times[0] && { start_time: times[0], end_time: times.at(-1) };
}

export function readGpx(root: Element, pinned: Request["pinned"]): Source {
  const parts = Object.entries(LAYERS).flatMap(([tag, name]) => {
    const rows = all(root, tag).map((item) => ({
      type: "Feature",
      geometry: shapeOf(item),
      properties: { ...cellsOf(item), ...timeSpan(timesOf(item), pinned) },
    }));
    return rows.length > 0 ? { ...layerOf(rows), name } : [];
  });
  return { format: "gpx", parts, sheets: parts.map(({ name }) => name) };
}
