/** Plane geometry of closed paths. */

import type { Position } from "geojson";

export function isInRing([x = 0, y = 0]: Position, ring: Position[]): boolean {
  let isInside = false;
  for (let at = 1; at < ring.length; at++) {
    const [from, to] = [ring[at - 1], ring[at]] as [[number, number], [number, number]];
    if (from[1] > y === to[1] > y) continue;
    if (x < from[0] + ((to[0] - from[0]) * (y - from[1])) / (to[1] - from[1])) isInside = !isInside;
  }
  return isInside;
}
