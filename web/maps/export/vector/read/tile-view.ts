/** Takes a tile's geometry to the page, through the camera with which MapLibre drew the frame. */

import type { Map as MapLibre, OverscaledTileID } from "maplibre-gl";
import { cameraOf } from "../../../internals/frame.ts";
import type { Point } from "../scene.ts";

/** A tile's side, in its own units. */
export const EXTENT = 8192;
/** In pixels. A wide line just off the page still shows on it. */
const BLEED = 24;
/** On the globe, shapes are cut into the tiles of this zoom, so that none holds the far pole of the view. */
const CELL_ZOOM = 3;

/** In a tile, x and y. Before the camera, x, y, w and how far it is within the horizon. */
type Vertex = number[];
/** Positive on the side that is kept. */
type Edge = (vertex: Vertex) => number;

function crossing(from: Vertex, to: Vertex, edge: Edge): Vertex {
  const share = edge(from) / (edge(from) - edge(to));
  return from.map((part, at) => part + share * ((to[at] ?? 0) - part));
}

/** A ring stays one ring, and runs along the edge. A line falls into pieces. */
function cut(path: Vertex[], edge: Edge, isRing: boolean): Vertex[][] {
  const isKept = (vertex: Vertex) => edge(vertex) >= 0;
  if (path.every(isKept)) return [path];
  const pieces: Vertex[][] = [[]];
  let last = isRing ? path.at(-1) : undefined;
  for (const vertex of path) {
    if (last && isKept(last) !== isKept(vertex)) {
      if (!isRing && isKept(vertex)) pieces.push([]);
      pieces.at(-1)?.push(crossing(last, vertex, edge));
    }
    if (isKept(vertex)) pieces.at(-1)?.push(vertex);
    last = vertex;
  }
  return pieces.filter(({ length }) => length > 1);
}

const cutAll = (paths: Vertex[][], edges: Edge[], isRing: boolean): Vertex[][] =>
  edges.reduce((left, edge) => left.flatMap((path) => cut(path, edge, isRing)), paths);

const square = (left: number, top: number, side: number): Edge[] => [
  ([x = 0]) => x - left,
  ([x = 0]) => left + side - x,
  ([, y = 0]) => y - top,
  ([, y = 0]) => top + side - y,
];

function densified(path: Vertex[], step: number, isRing: boolean): Vertex[] {
  return path.flatMap(([x = 0, y = 0], at) => {
    const [toX = x, toY = y] = path[isRing ? (at + 1) % path.length : at + 1] ?? [];
    const length = Math.max(1, Math.ceil(Math.hypot(toX - x, toY - y) / step));
    return Array.from({ length }, (_, part) => [
      x + ((toX - x) * part) / length,
      y + ((toY - y) * part) / length,
    ]);
  });
}

export class TileView {
  /** Tile units to a pixel, at the middle of the map. */
  readonly unit: number;
  private readonly camera;
  private readonly frame: Edge[];

  constructor(
    map: MapLibre,
    private readonly tile: OverscaledTileID,
  ) {
    this.camera = cameraOf(map);
    const { width, height, worldSize } = this.camera;
    this.unit = (EXTENT * 2 ** tile.canonical.z) / worldSize;
    const [across, down] = [1 + (2 * BLEED) / width, 1 + (2 * BLEED) / height];
    this.frame = [-1, 1].flatMap((sign): Edge[] => [
      ([x = 0, , w = 0]) => w * across + sign * x,
      ([, y = 0, w = 0]) => w * down + sign * y,
    ]);
  }

  /** `nearness` is 1 at the middle of the map, and less further from the camera. */
  point(position: Point): { at: Point; nearness: number; isHidden: boolean } {
    const vertex = this.seen(this.inWorld(position));
    const [, , w = 0, within = 0] = vertex;
    const nearness = this.camera.cameraToCenterDistance / w;
    return { at: this.onPage(vertex), nearness, isHidden: w <= 0 || within < 0 };
  }

  isOnPage([x, y]: Point, reach: number): boolean {
    const { width, height } = this.camera;
    return x > -reach && y > -reach && x < width + reach && y < height + reach;
  }

  /** How much larger than `unit` says a thing is that lies flat on the globe here. */
  stretch([, y]: Point): number {
    if (!this.camera.horizon) return 1;
    const { y: row, z } = this.tile.canonical;
    const secant = Math.cosh(Math.PI * (1 - (2 * (row + y / EXTENT)) / 2 ** z));
    return Math.cos((this.camera.center.lat * Math.PI) / 180) * secant;
  }

  rings(rings: Point[][]): Point[][] {
    const inTile = cutAll(rings, this.cell(0, 0, EXTENT), true);
    const seen = this.camera.horizon
      ? this.onGlobe(inTile)
      : inTile.map((ring) => ring.map((vertex) => this.seen(this.inWorld(vertex))));
    return cutAll(seen, this.frame, true).map((ring) => ring.map((one) => this.onPage(one)));
  }

  lines(lines: Point[][]): Point[][] {
    const seen = cutAll(lines, square(0, 0, EXTENT), false).map((line) =>
      this.bent(line, false).map((vertex) => this.seen(this.inWorld(vertex))),
    );
    const edges: Edge[] = [([, , , within = 0]) => within, ...this.frame];
    return cutAll(seen, edges, false).map((line) => line.map((vertex) => this.onPage(vertex)));
  }

  /** How wide on the page a line is that is a pixel wide on the ground. None where it does not show. */
  widthAt([x, y]: Point, [toX, toY]: Point): number | undefined {
    const { at, isHidden } = this.point([x, y]);
    const step = (this.unit * this.stretch([x, y])) / Math.hypot(toX - x, toY - y);
    if (isHidden || !this.isOnPage(at, BLEED) || !Number.isFinite(step)) return undefined;
    const moved = (dx: number, dy: number): Point => {
      const [pageX, pageY] = this.point([x + dx * step, y + dy * step]).at;
      return [pageX - at[0], pageY - at[1]];
    };
    const [along, across] = [moved(toX - x, toY - y), moved(y - toY, toX - x)];
    return Math.abs(along[0] * across[1] - along[1] * across[0]) / Math.hypot(...along);
  }

  /** Pieces of a shape overlap a little, so that rounding leaves no seam between them. */
  private cell(left: number, top: number, side: number): Edge[] {
    const overlap = this.unit / 4;
    return square(left - overlap, top - overlap, side + 2 * overlap);
  }

  private bent(path: Vertex[], isRing: boolean): Vertex[] {
    const degree = (EXTENT * 2 ** this.tile.canonical.z) / 360;
    return this.camera.horizon ? densified(path, degree, isRing) : path;
  }

  /** What lies behind the globe is drawn up to the horizon, where it covers nothing. */
  private onGlobe(rings: Vertex[][]): Vertex[][] {
    const [a = 0, b = 0, c = 0, d = 0] = this.camera.horizon ?? [];
    const length = Math.hypot(a, b, c);
    const [axis, level] = [[a / length, b / length, c / length], -d / length];
    const heightOf = (place: Vertex) =>
      place.reduce((sum, part, at) => sum + part * (axis[at] ?? 0), 0);
    const raised = (place: Vertex): Vertex => {
      const height = heightOf(place);
      if (height >= level) return place;
      const scale = Math.sqrt((1 - level ** 2) / (1 - height ** 2));
      return axis.map((part, at) => ((place[at] ?? 0) - height * part) * scale + level * part);
    };
    const count = 2 ** Math.max(0, CELL_ZOOM - this.tile.canonical.z);
    const side = EXTENT / count;
    return Array.from({ length: count ** 2 }).flatMap((_, cell) => {
      const [left, top] = [(cell % count) * side, Math.floor(cell / count) * side];
      if (heightOf(this.inWorld([left + side / 2, top + side / 2])) < -0.7) return [];
      return cutAll(rings, this.cell(left, top, side), true)
        .map((ring) => this.bent(ring, true).map((vertex) => this.inWorld(vertex)))
        .filter((ring) => ring.some((place) => heightOf(place) > level))
        .map((ring) => ring.map((place) => this.seen(raised(place))));
    });
  }

  /** In the world's pixels, or on the unit sphere, where the edges of Mercator reach to the poles. */
  private inWorld([x = 0, y = 0]: Vertex): Vertex {
    const { canonical, wrap } = this.tile;
    const east = (canonical.x + x / EXTENT) / 2 ** canonical.z + wrap;
    const south = (canonical.y + y / EXTENT) / 2 ** canonical.z;
    if (!this.camera.horizon)
      return [east * this.camera.worldSize, south * this.camera.worldSize, 0];
    if (Math.abs(south - 0.5) > 0.5 - 1e-9) return [0, Math.sign(0.5 - south), 0];
    const [lon, lat] = [(2 * east + 1) * Math.PI, Math.atan(Math.sinh(Math.PI * (1 - 2 * south)))];
    return [Math.sin(lon) * Math.cos(lat), Math.sin(lat), Math.cos(lon) * Math.cos(lat)];
  }

  private seen([x = 0, y = 0, z = 0]: Vertex): Vertex {
    const m = this.camera.matrix;
    const row = (at: number) =>
      (m[at] ?? 0) * x + (m[at + 4] ?? 0) * y + (m[at + 8] ?? 0) * z + (m[at + 12] ?? 0);
    const [a = 0, b = 0, c = 0, d = 1] = this.camera.horizon ?? [];
    return [row(0), row(1), row(3), a * x + b * y + c * z + d];
  }

  private onPage([x = 0, y = 0, w = 1]: Vertex): Point {
    return [((1 + x / w) * this.camera.width) / 2, ((1 - y / w) * this.camera.height) / 2];
  }
}
