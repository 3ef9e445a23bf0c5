/** Draws the locator's globe. */

import { geoDistance, geoOrthographic, geoPath } from "d3-geo";
import type { Position } from "geojson";
import type { Map as MapLibre } from "maplibre-gl";
import type { Pair } from "../geojson.ts";
import { featuresIn } from "../geojson.ts";
import { colorOr, LIGHT, type Pen } from "../overlay/pen.ts";
import { boxOf } from "../projections/plane/plane.ts";
import { onSphere, SEAM } from "../projections/plane/sphere.ts";

/** In degrees, about a pixel. The globe is drawn anew in each frame, so finer detail is dropped. */
const DETAIL = 0.7;
const STEPS = 6;

function coarse(ring: Position[]): Position[] {
  let [lastLon, lastLat] = [Infinity, Infinity];
  return ring.filter(([lon = 0, lat = 0], at) => {
    const isNeeded = Math.abs(lon) >= SEAM || at === ring.length - 1;
    if (!isNeeded && Math.hypot(lon - lastLon, lat - lastLat) < DETAIL) return false;
    [lastLon, lastLat] = [lon, lat];
    return true;
  });
}

function landOf(data: unknown) {
  const rings = featuresIn(data)
    .flatMap(({ geometry: shape }) => (shape?.type === "MultiPolygon" ? shape.coordinates : []))
    .map(([ring = []]) => coarse(ring));
  return onSphere(rings.filter(({ length }) => length > 5).map((ring) => [ring]));
}

/** The edge of the view, as places. */
function edgeOf(map: MapLibre): Pair[] {
  const { clientWidth, clientHeight } = map.getContainer();
  const { top = 0, right = 0, bottom = 0, left = 0 } = map.getPadding();
  const [width, height] = [clientWidth - left - right, clientHeight - top - bottom];
  return Array.from({ length: 4 * STEPS + 1 }, (_, at) => {
    const share = (from: number) => Math.max(0, Math.min(1, at / STEPS - from));
    const [x, y] = [share(0) - share(2), share(1) - share(3)];
    return map.unproject([left + x * width, top + y * height]).toArray();
  });
}

export function globeOf(data: unknown) {
  const land = landOf(data);
  return (
    { context, theme }: Pen,
    map: MapLibre,
    [left, top]: Pair,
    size: number,
    color?: string,
  ): void => {
    const center = map.getCenter().toArray();
    const [x, y] = [left + size / 2, top + size / 2];
    const globe = geoOrthographic()
      .rotate([-center[0], -center[1]])
      .scale(size / 2 - 1)
      .translate([x, y]);
    const trace = (shape: Parameters<ReturnType<typeof geoPath>>[0], style: object): void => {
      context.beginPath();
      geoPath(globe, context)(shape);
      Object.assign(context, { lineJoin: "round", ...style });
    };
    const [sea, ground] = theme.ink === LIGHT.ink ? ["#ffffff", "#c4c8cd"] : ["#11161d", "#4b5461"];
    trace({ type: "Sphere" }, { fillStyle: sea });
    context.fill();
    trace(land, { fillStyle: ground });
    context.fill();
    trace({ type: "Sphere" }, { strokeStyle: theme.muted, lineWidth: 0.8 });
    context.stroke();

    const edge = edgeOf(map);
    const [west, north, east, south] = boxOf(edge.map((place) => globe(place) ?? [x, y]));
    const isVast = edge.some((place) => geoDistance(place, center) > Math.PI / 2);
    context.strokeStyle = context.fillStyle = colorOr(color, theme.accent);
    if (isVast || Math.max(east - west, south - north) < 6) {
      context.beginPath();
      context.arc(x, y, 3, 0, 2 * Math.PI);
      context.fill();
    } else {
      trace({ type: "LineString", coordinates: edge }, { lineWidth: 1.5 });
      context.stroke();
    }
  };
}
