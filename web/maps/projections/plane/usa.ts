/** The United States, with Alaska, Hawaii and Puerto Rico moved up to the other states. */

import { geoConicEqualArea } from "d3-geo";
import type { Position } from "geojson";
import type { Bounds } from "../../../tables/geometry/bounds.ts";
import type { Pair } from "../../geojson.ts";
import { mapParts, type Path } from "./parts.ts";
import { boxOf, contains, near, type Plane } from "./plane.ts";

/** The earth's mean radius, on the unit square. */
const RADIUS = 6371.007 / 40_075.017;

/** `shift` is from the middle of the map, in radii of the earth. */
function pane(box: Bounds, parallels: Pair, [lon, lat]: Pair, shift: Pair, scale = 1) {
  const cone = geoConicEqualArea()
    .parallels(parallels)
    .rotate([-lon, 0])
    .center([0, lat])
    .scale(RADIUS * scale)
    .translate([0.5 + shift[0] * RADIUS, 0.5 + shift[1] * RADIUS]);
  return { box, cone, place: (position: Position) => cone(position as Pair) as Pair };
}

const LOWER_48 = pane([-125.5, 24.3, -66.5, 49.5], [29.5, 45.5], [-96, 38.7], [0, 0]);
/** Alaska is at 35% of its size, as is the custom. Puerto Rico's box has the Virgin Islands. */
const INSETS = [
  pane([-160.7, 18.7, -154.6, 22.4], [8, 18], [-157, 20], [-0.145, 0.215]),
  pane([-188, 51, -129.9, 71.6], [55, 65], [-154, 58.5], [-0.3, 0.205], 0.35),
  pane([-68.1, 17.5, -64.4, 18.7], [8, 18], [-66, 18], [0.335, 0.235]),
];
const PANES = [...INSETS, LOWER_48];

const paneOf = (position: Position) => PANES.find(({ box }) => contains(box, position));

export const isInLower48 = (position: Position): boolean => paneOf(position) === LOWER_48;

const point = (position: Position): Pair | undefined => paneOf(position)?.place(position);

/** A line is broken where it leaves a part. */
function lines(paths: Path[]): Path[] {
  return paths.flatMap((path) => {
    const runs: Path[] = [];
    let last: ReturnType<typeof paneOf>;
    for (const position of path) {
      const own = paneOf(position);
      if (own && own !== last) runs.push([]);
      if (own) runs.at(-1)?.push(own.place(position));
      last = own;
    }
    return runs;
  });
}

/** A polygon goes whole to where its middle is: a strip of Canada would help nobody. */
function polygons(parts: Path[][]): Path[][] {
  return parts.flatMap((rings) => {
    const [west, south, east, north] = boxOf(rings[0] ?? []);
    const own = east - west < 90 && paneOf([(west + east) / 2, (south + north) / 2]);
    return own ? [rings.map((ring) => ring.map(own.place))] : [];
  });
}

/** The far points of the 48 states, whose box has much more room than they fill. */
const CAPES = [
  [-124.8, 48.4],
  [-122.8, 49],
  [-124.4, 40.3],
  [-97.4, 25.8],
  [-81.8, 24.5],
  [-66.9, 44.8],
  [-68.3, 47.4],
];

function span([west, south, east, north]: Bounds): Position[] {
  const asked: Bounds = [west - 1, south - 1, east + 1, north + 1];
  return PANES.flatMap((own) => {
    if (own === LOWER_48 && CAPES.every((cape) => contains(asked, cape)))
      return CAPES.map(own.place);
    const { box } = own;
    const turn = near((west + east) / 2, (box[0] + box[2]) / 2) - (west + east) / 2;
    const [left, right] =
      east - west > 300
        ? [box[0], box[2]]
        : [Math.max(box[0], west + turn), Math.min(box[2], east + turn)];
    const [low, high] = [Math.max(box[1], south), Math.min(box[3], north)];
    if (left > right || low > high) return [];
    const lons = [0, 1, 2, 3, 4, 5, 6].map((step) => left + ((right - left) * step) / 6);
    return lons.flatMap((lon) => [own.place([lon, low]), own.place([lon, high])]);
  });
}

export const usaPlane: Plane = {
  ...{ point, span, meridian: -96, kind: "usa" },
  shape: (geometry) => mapParts(geometry, { point, lines, polygons }),
  forward: (position) => (paneOf(position) ?? LOWER_48).place(position),
  inverse(position) {
    for (const own of PANES) {
      const place = own.cone.invert?.(position as Pair);
      if (place && (paneOf(place) ?? LOWER_48) === own) return place;
    }
    return undefined;
  },
};
