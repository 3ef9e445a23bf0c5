import type { Geometry } from "geojson";
import { pathsOf } from "../../tables/columns/geometry.ts";
import { type Bounds, boundsOfPath } from "../../tables/geometry/bounds.ts";

/** In degrees. A chain of islands with gaps this narrow is followed to its end. */
const NEAR = 3;
/** A part this large beside the main one counts from further away: Malaya does, Alaska does not. */
const LARGE = { share: 1 / 3, near: 10 };

function sizeOf([west, south, east, north]: Bounds): number {
  return (east - west) * (north - south) * Math.cos(((south + north) / 2) * (Math.PI / 180));
}

function gapBetween(a: Bounds, b: Bounds): number {
  return Math.max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]);
}

/** The bounds of a shape's largest part and of those near it, but not of far territories. */
export function mainLandOf(shape: Geometry): Bounds | undefined {
  const boxes = pathsOf(shape).map(boundsOfPath);
  const [main, ...others] = boxes.sort((a, b) => sizeOf(b) - sizeOf(a));
  if (!main) return undefined;
  const left = new Set(
    others.map(([west, south, east, north]): Bounds => {
      const turn = 360 * Math.round((main[0] + main[2] - west - east) / 720);
      return [west + turn, south, east + turn, north];
    }),
  );
  const land = [main];
  for (const part of land) {
    for (const box of left) {
      const near = sizeOf(box) > LARGE.share * sizeOf(main) ? LARGE.near : NEAR;
      if (gapBetween(part, box) <= near && left.delete(box)) land.push(box);
    }
  }
  const sides = (at: 0 | 1 | 2 | 3) => land.map((box) => box[at]);
  const west = Math.min(...sides(0));
  const turn = west < -180 ? 360 : 0;
  return [west + turn, Math.min(...sides(1)), Math.max(...sides(2)) + turn, Math.max(...sides(3))];
}
