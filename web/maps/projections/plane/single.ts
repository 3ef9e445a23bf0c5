/** The plane of one coordinate system: the whole world, or as wide a circle of it as it can hold. */

import {
  type GeoGeometryObjects,
  type GeoStream,
  geoCircle,
  geoClipAntimeridian,
  geoClipCircle,
  geoProjection,
  geoRotation,
  geoTransform,
} from "d3-geo";
import { geoProject } from "d3-geo-projection";
import { groupBy } from "es-toolkit";
import type { Geometry, Position } from "geojson";
import type { Bounds } from "../../../tables/geometry/bounds.ts";
import type { Pair } from "../../geojson.ts";
import { positionsOf } from "../../geojson.ts";
import { mapParts, type Path } from "./parts.ts";
import { boxOf, boxShape, contains, near, type Plane, SIDE } from "./plane.ts";
import { onSphere, SEAM } from "./sphere.ts";
import type { CoordinateSystem } from "./system.ts";

const RADIAN = 180 / Math.PI;
const WORLDS = /^(eqearth|robin|moll|sinu|eck6|eqc|mill|cea|merc|vandg|longlat)$/;
const AZIMUTHALS = /^(laea|aeqd|stere|ortho|gnom|geos|tpers)$/;
/** In degrees: the circles that are tried, until one is too stretched or has no way back. */
const RADII = [2, 5, 10, 20, 30, 45, 60, 75, 89.9, 120, 150, 175];
const MOST_STRETCH = 1.7;
/** On the unit square, about 100 m: how far the edge of the map may be from its true curve. */
const PRECISION = 2.5e-6;

/** Added to a meridian with decimals, a full 180 could round to the other side of the world. */
const EDGE = 180 - 1e-9;

function cosineBetween([lon = 0, lat = 0]: Position, [otherLon, otherLat]: Pair): number {
  const [a, b] = [lat / RADIAN, otherLat / RADIAN];
  return (
    Math.sin(a) * Math.sin(b) + Math.cos(a) * Math.cos(b) * Math.cos((lon - otherLon) / RADIAN)
  );
}

/** Clips to a circle that is not around the projection's own centre. In radians, as d3 clips. */
function clipAround([lon, lat]: Pair, radius: number): (sink: GeoStream) => GeoStream {
  const rotation = geoRotation([-lon, -lat]);
  const turning = (turn: (position: Pair) => Pair) =>
    geoTransform({
      point(x, y) {
        const [turnedX, turnedY] = turn([x * RADIAN, y * RADIAN]);
        this.stream.point(turnedX / RADIAN, turnedY / RADIAN);
      },
    });
  const clip = geoClipCircle(radius / RADIAN);
  return (sink) => turning(rotation).stream(clip(turning(rotation.invert).stream(sink)));
}

function middleOf({ method, origin }: CoordinateSystem, area: Bounds | undefined): Pair {
  if (WORLDS.test(method)) return [origin[0], 0];
  if (!area || AZIMUTHALS.test(method)) return origin;
  return [(area[0] + area[2]) / 2, (area[1] + area[3]) / 2];
}

export function singlePlane(system: CoordinateSystem, area: Bounds | undefined): Plane {
  const { method, metres } = system;
  const [meridian] = system.origin;
  const isWorld = WORLDS.test(method);
  const middle = middleOf(system, area);
  // Just at the edge, rounding or a shift of datum could send a place to the other side.
  const reach = isWorld ? 180 - 1e-7 : 179.95;
  const highest = method === "merc" ? 85 : 90 - 1e-7;
  const [middleX, middleY] = system.project(...middle);

  function project(lon: number, lat: number, most = reach): Pair {
    const across = Math.max(-most, Math.min(most, near(lon, meridian) - meridian));
    const up = Math.max(-highest, Math.min(highest, lat));
    const [x, y] = system.project(near(meridian + across, 0), up);
    return [0.5 + ((x - middleX) * metres) / SIDE, 0.5 - ((y - middleY) * metres) / SIDE];
  }

  const unproject = ([x = 0, y = 0]: Position): Pair =>
    system.unproject(middleX + ((x - 0.5) * SIDE) / metres, middleY + ((0.5 - y) * SIDE) / metres);

  function holds(radius: number): boolean {
    if (radius > 90 && !AZIMUTHALS.test(method)) return false;
    const [ring = []] = geoCircle().center(middle).radius(radius).precision(5)().coordinates;
    return ring.every(([lon = 0, lat = 0]) => {
      const [x, y] = project(lon, lat);
      const isNear = Math.hypot(x - 0.5, y - 0.5) < Math.min(0.5, (MOST_STRETCH * radius) / 360);
      return isNear && cosineBetween([lon, lat], unproject([x, y])) > Math.cos(0.1 / RADIAN);
    });
  }

  const failing = isWorld ? 0 : RADII.findIndex((radius) => !holds(radius));
  const radius = isWorld ? 180 : ((failing < 0 ? RADII : RADII.slice(0, failing)).at(-1) ?? 0);
  if (radius === 0 || !Number.isFinite(middleX + middleY))
    throw new Error("It gives no positions around its own centre. Check its parameters.");
  const least = isWorld ? -2 : Math.cos(radius / RADIAN);
  const isShown = (position: Position): boolean =>
    isWorld || cosineBetween(position, middle) >= least;
  // A cone is slit behind its pole. Around an azimuthal's, a cut would show as a line.
  const behind = Math.sign(middle[1] || 1) * 85;
  const [left, right] = [-1, 1].map((side) => project(meridian + side * 179.999, behind, 180));
  const isSlit = isWorld || !(Math.abs((left?.[0] ?? NaN) - (right?.[0] ?? NaN)) < 1e-5);
  const most = isSlit ? reach : 180;
  const direct = ([lon = 0, lat = 0]: Position): Pair => project(lon, lat, most);

  const circle = clipAround([near(middle[0] - meridian, 0), middle[1]], radius);
  const cutting = geoProjection((lon, lat) => {
    const across = Math.max(-EDGE, Math.min(EDGE, lon * RADIAN));
    const [x, y] = direct([meridian + across, lat * RADIAN]);
    return [x, -y];
  })
    .rotate([-meridian, 0])
    .center([near(middle[0] - meridian, 0), middle[1]])
    .scale(1)
    .translate([0.5, 0.5])
    .precision(PRECISION)
    .preclip((sink) => {
      const slit = isSlit ? geoClipAntimeridian(sink) : sink;
      return isWorld ? slit : circle(slit);
    });
  const cut = (shape: GeoGeometryObjects): Geometry | null => geoProject(shape, cutting);

  /** Most parts are far from any edge. They skip d3, which is slow and takes a sliver for the world. */
  function sideOf(path: Path): "in" | "out" | "across" {
    const box = boxOf(path);
    const shown = isWorld ? path.length : path.filter(isShown).length;
    if (shown === 0 && !contains(box, middle)) return "out";
    const west = near(box[0], meridian);
    const isAtEdge = isSlit && west + box[2] - box[0] > meridian + 180;
    const isAtSeam = box[0] <= -SEAM || box[2] >= SEAM;
    const isAround = !isWorld && contains(box, [middle[0] + 180, -middle[1]]);
    return shown < path.length || isAtEdge || isAtSeam || isAround ? "across" : "in";
  }

  function point(position: Position): Pair | undefined {
    const placed = isShown(position) ? direct(position) : undefined;
    return placed && Number.isFinite(placed[0] + placed[1]) ? placed : undefined;
  }

  function lines(paths: Path[]): Path[] {
    const { in: inner = [], across } = groupBy(paths, sideOf);
    const rest = across && cut({ type: "MultiLineString", coordinates: across });
    const whole = inner.map((path) => path.map(direct));
    if (rest?.type === "LineString") return [...whole, rest.coordinates];
    return rest?.type === "MultiLineString" ? [...whole, ...rest.coordinates] : whole;
  }

  function polygons(parts: Path[][]): Path[][] {
    const { in: inner = [], across } = groupBy(parts, ([ring = []]) => sideOf(ring));
    const sphere = across && onSphere(across);
    // The circle's own clip would draw the sphere's edge without the slit.
    const edge = () =>
      geoCircle()
        .center(middle)
        .radius(radius - 1e-3)
        .precision(1)();
    const rest = sphere && cut(sphere.type === "Sphere" && !isWorld ? edge() : sphere);
    const whole = inner.map((rings) => rings.map((ring) => ring.map(direct)));
    if (rest?.type === "Polygon") return [...whole, rest.coordinates];
    return rest?.type === "MultiPolygon" ? [...whole, ...rest.coordinates] : whole;
  }

  const shape = (geometry: Geometry) => mapParts(geometry, { point, lines, polygons });
  return {
    ...{ point, shape, meridian, forward: point, kind: isWorld ? "world" : "region" },
    inverse(position) {
      const place = unproject(position);
      const [x = NaN, y = NaN] = (Number.isFinite(place[0] + place[1]) && point(place)) || [];
      // Beyond the edge, most formulas still give some place.
      const isTrue = Math.hypot(x - (position[0] ?? 0), y - (position[1] ?? 0)) < 1e-4;
      return isTrue ? place : undefined;
    },
    span([west, south, east, north]) {
      const corner = point([west, south]);
      const isFlat = east - west < 1e-3 || north - south < 1e-3;
      if (isFlat) return [corner, point([east, north])].filter((one) => !!one);
      return positionsOf(shape(boxShape([west, south, Math.min(east, west + 360), north])));
    },
  };
}
