/** Draws background, fill, line and circle layers as paths. */

import { isEqual, mean, range } from "es-toolkit";
import { circlePath, type Path, type Point, pathOf, type Stroke } from "../scene.ts";
import { type DrawnLayer, type Feature, pathsOf } from "./layer.ts";
import { EXTENT, TileView } from "./tile-view.ts";

/** A fill's outline is one pixel of the device. This is about that, in print. */
const HAIRLINE = 0.4;

/** A feature, with its piece in each tile. */
interface Whole {
  feature: Feature;
  pieces: { view: TileView; paths: Point[][] }[];
  /** What some tile draws just before it. */
  below: Whole[];
}

/** Joins what the tiles cut apart, so that a shape is one path, with no seam. The lowest comes first. */
function wholesOf(layer: DrawnLayer): Whole[] {
  const wholes = new Map<string, Whole>();
  for (const tile of layer.tiles()) {
    const counts = new Map<string, number>();
    let last: Whole | undefined;
    for (const feature of layer.features(tile).filter(({ type }) => type > 1)) {
      const looks = JSON.stringify([feature.id, feature.type, feature.properties]);
      counts.set(looks, (counts.get(looks) ?? 0) + 1);
      const key = looks + counts.get(looks);
      const whole = wholes.get(key) ?? { feature, pieces: [], below: [] };
      wholes.set(key, whole);
      whole.pieces.push({ view: tile.view, paths: pathsOf(feature) });
      if (last) whole.below.push(last);
      last = whole;
    }
  }
  const ordered = new Set<Whole>();
  const waiting = [...wholes.values()].reverse();
  for (let top = waiting.pop(); top; top = waiting.pop()) {
    const under = top.below.pop();
    if (under) waiting.push(top, under);
    else ordered.add(top);
  }
  return [...ordered];
}

const ringsPath = (rings: Point[][]): string => rings.map((ring) => pathOf(ring, true)).join("");

/** Moved to its right by `distance` pixels on the ground. */
function beside(view: TileView, line: Point[], distance: number): Point[] {
  const normal = (from?: Point, to?: Point): Point | undefined => {
    const length = from && to && Math.hypot(to[0] - from[0], to[1] - from[1]);
    return length ? [(from[1] - to[1]) / length, (to[0] - from[0]) / length] : undefined;
  };
  return line.map((point, at) => {
    const [before, after] = [normal(line[at - 1], point), normal(point, line[at + 1])];
    const [[ax, ay], [bx, by]] = [before ?? after ?? [0, 0], after ?? before ?? [0, 0]];
    const miter =
      (distance * view.unit * view.stretch(point)) / Math.max(0.5, 1 + ax * bx + ay * by);
    return [point[0] + (ax + bx) * miter, point[1] + (ay + by) * miter];
  });
}

function linesPath({ pieces }: Whole, offset = 0): string {
  const lines = pieces.flatMap(({ view, paths }) =>
    view.lines(offset ? paths.map((path) => beside(view, path, offset)) : paths),
  );
  return lines.map((line) => pathOf(line, isEqual(line[0], line.at(-1)))).join("");
}

/** A path has one width, so on a globe or a tilted map it takes the mean of what perspective leaves. */
function narrowing({ pieces }: Whole): number {
  const widths = pieces.flatMap(({ view, paths }) =>
    paths.flatMap((path) =>
      range(0, path.length - 1, Math.ceil(path.length / 4) || 1).flatMap((at) => {
        const [from, to] = [path[at], path[at + 1]];
        return (from && to && view.widthAt(from, to)) ?? [];
      }),
    ),
  );
  return mean(widths) || 1;
}

function background(layer: DrawnLayer): Path[] {
  const corners = [0, 1, 2, 3].map((at): Point => [at % 3 && EXTENT, at > 1 ? EXTENT : 0]);
  const rings = layer.map
    .coveringTiles({ tileSize: 512 })
    .flatMap((tile) => new TileView(layer.map, tile).rings([corners]));
  return [{ kind: "path", d: ringsPath(rings), fill: layer.color("background") }];
}

function fill(layer: DrawnLayer): Path[] {
  const isOutlined = layer.spec.paint?.["fill-outline-color"] && layer.value("fill-antialias");
  return wholesOf(layer).flatMap((whole): Path[] => {
    const { feature, pieces } = whole;
    const d = ringsPath(pieces.flatMap(({ view, paths }) => view.rings(paths)));
    const area: Path = { kind: "path", d, fill: layer.color("fill", feature) };
    if (!isOutlined) return [area];
    const color = layer.color("fill-outline", feature, "fill-opacity");
    const stroke = { color, width: HAIRLINE, join: "round" };
    return [area, { kind: "path", d: linesPath(whole), stroke }];
  });
}

function line(layer: DrawnLayer): Path[] {
  const zoom = layer.map.getZoom();
  return wholesOf(layer).flatMap((whole): Path[] => {
    const { feature } = whole;
    const sized = (name: string) => layer.value(`line-${name}`, feature);
    const [width, gap, offset] = [sized("width"), sized("gap-width"), sized("offset")];
    if (!(width > 0)) return [];
    // Dashes are measured at the whole zoom below, and grow with the map from there.
    const below = <Value>(name: string) => layer.value<Value>(name, feature, Math.floor(zoom));
    const dashes = below<number[] | undefined>("line-dasharray");
    const dashUnit = below<number>("line-width") * 2 ** (zoom - Math.floor(zoom));
    const stroke: Stroke = {
      ...{ color: layer.color("line", feature), width: width * narrowing(whole) },
      ...{ cap: below("line-cap"), join: below("line-join") },
      dashes: dashes?.[1] && dashUnit > 0 ? dashes.map((dash) => dash * dashUnit) : undefined,
    };
    const sides = gap > 0 ? [-(gap + width) / 2, (gap + width) / 2] : [0];
    const d = sides.map((side) => linesPath(whole, offset + side)).join("");
    return [{ kind: "path", d, stroke }];
  });
}

function circle(layer: DrawnLayer): Path[] {
  const shrinks = layer.value<string>("circle-pitch-scale") === "map";
  const spots = layer.tiles().flatMap((tile) =>
    layer.features(tile).flatMap((feature) =>
      pathsOf(feature)
        .flat()
        .filter((position) => position.every((part) => part >= 0 && part < EXTENT))
        .map((position) => ({ feature, view: tile.view, position, key: layer.sortKey(feature) })),
    ),
  );
  return spots
    .sort((one, other) => one.key - other.key)
    .flatMap(({ feature, view, position }): Path[] => {
      const { at, nearness, isHidden } = view.point(position);
      const sized = (name: string) => layer.value(name, feature) * (shrinks ? nearness : 1);
      const [radius, width] = [Math.max(0, sized("circle-radius")), sized("circle-stroke-width")];
      if (isHidden || radius + width <= 0 || !view.isOnPage(at, radius + width)) return [];
      const disc: Path = { kind: "path", d: "", fill: layer.color("circle", feature) };
      if (width <= 0) return [{ ...disc, d: circlePath(at, radius) }];
      // The stroke lies outside the radius, so only an opaque one can share the disc's path.
      const stroke = { color: layer.color("circle-stroke", feature), width };
      const ring: Path = { kind: "path", d: circlePath(at, radius + width / 2), stroke };
      if (stroke.color[3] === 1) return [{ ...disc, ...ring }];
      return [{ ...disc, d: circlePath(at, radius) }, ring];
    });
}

const DRAWERS: Record<string, typeof fill> = { background, fill, line, circle };

const shows = ({ d, fill, stroke }: Path): boolean =>
  d !== "" && [fill, stroke?.color].some((color) => Array.isArray(color) && color[3] > 0);

export const shapesOf = (layer: DrawnLayer): Path[] =>
  DRAWERS[layer.spec.type]?.(layer).filter(shows) ?? [];
