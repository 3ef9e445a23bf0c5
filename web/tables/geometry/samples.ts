/** Spreads points evenly over a line or an area, so that counting them measures its parts. */

import { sumBy } from "es-toolkit";
import type { Geometry, Position } from "geojson";
import { pathsOf, polygonsOf, wrapLongitude } from "../columns/geometry.ts";
import { boundsOfPath, unwrapped } from "./bounds.ts";

const SAMPLES = 200;
/** How many parallels are drawn through a polygon. */
const SLICES = 20;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

type Pair = [lon: number, lat: number];

interface Stretch {
  from: Pair;
  to: Pair;
  /** The length or the area that it stands for. */
  size: number;
}

const shrinking = (lat: number): number => Math.cos((lat * Math.PI) / 180);

function stretchesOf(path: Position[]): Stretch[] {
  return path.slice(1).map(([x2 = 0, y2 = 0], at) => {
    const [x1 = 0, y1 = 0] = path[at] ?? [];
    const size = Math.hypot((x2 - x1) * shrinking((y1 + y2) / 2), y2 - y1);
    return { from: [x1, y1], to: [x2, y2], size };
  });
}

/** The parts of some parallels that lie in a polygon. */
function slicesOf(rings: Position[][]): Stretch[] {
  const [west, south, east, north] = boundsOfPath(rings[0] ?? []);
  const edges = rings.flatMap((ring) => stretchesOf(unwrapped(ring)));
  const height = (north - south) / SLICES;
  return Array.from({ length: SLICES }, (_, slice) => south + (slice + 0.5) * height).flatMap(
    (y) => {
      const crossings = edges
        .filter(({ from, to }) => from[1] > y !== to[1] > y)
        .map(({ from: [x1, y1], to: [x2, y2] }) => x1 + ((x2 - x1) * (y - y1)) / (y2 - y1))
        // A hole may be written on the other side of the antimeridian than its outline.
        .map((x) => (x < west - 1 ? x + 360 : x > east + 1 ? x - 360 : x))
        .sort((a, b) => a - b);
      return crossings.flatMap((x, at): Stretch | [] => {
        const end = crossings[at + 1];
        if (at % 2 === 1 || end === undefined) return [];
        return { from: [x, y], to: [end, y], size: (end - x) * shrinking(y) * height };
      });
    },
  );
}

/** Of its areas, or else of its lines. Points stand for themselves. */
export function samplesOf(shape: Geometry): Pair[] {
  const paths = pathsOf(shape);
  const slices = polygonsOf(shape).flatMap(slicesOf);
  const stretches = slices[0] ? slices : paths.flatMap((path) => stretchesOf(unwrapped(path)));
  const step = sumBy(stretches, ({ size }) => size) / SAMPLES;
  if (step === 0) return paths.flat().map(([x = 0, y = 0]) => [wrapLongitude(x), y]);
  const samples: Pair[] = [];
  // With even steps, the samples of one parallel would lie right above those of the last.
  const next = () => step * (samples.length + ((0.5 + samples.length * GOLDEN_RATIO) % 1));
  let start = 0;
  for (const { from, to, size } of stretches) {
    while (next() < start + size) {
      const along = (axis: 0 | 1) =>
        from[axis] + ((to[axis] - from[axis]) * (next() - start)) / size;
      samples.push([wrapLongitude(along(0)), along(1)]);
    }
    start += size;
  }
  return samples;
}
