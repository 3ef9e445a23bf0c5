/**
 * Specks: lines and areas that are smaller than a pixel at a zoom. Simplifying would leave nothing
 * of them, so each is drawn as its box, or in a large table as the pixels that it touches.
 */

import { typeAt } from "../../tables/columns/shape-list.ts";
import { cached, type Places } from "../../tables/columns/table.ts";
import { footprintsOf } from "../../tables/geometry/footprints.ts";
import { EXTENT, type TileFeature } from "./encode.ts";
import { lot, MAX_ZOOM, type TileId } from "./tile.ts";

/** Across a tile. */
const PIXELS = 512;
const PIXEL = EXTENT / PIXELS;

const isLine = (places: Places, row: number): boolean =>
  places.kind !== "shapes" || typeAt(places.shapes, row)?.endsWith("LineString") === true;

/** For each row, the first zoom at which it is no speck. The last zoom's tiles serve all closer ones. */
export const speckZoomsOf = cached((places: Places) => {
  const { left, top, right, bottom } = footprintsOf(places);
  const zooms = new Uint8Array(left.length);
  let last = 0;
  for (let row = 0; places.kind !== "points" && row < left.length; row++) {
    if (places.kind === "shapes" && !/(String|Polygon)$/.test(typeAt(places.shapes, row) ?? ""))
      continue;
    const span = Math.max(
      (right[row] ?? 0) - (left[row] ?? 0),
      (bottom[row] ?? 0) - (top[row] ?? 0),
    );
    if (!(span > 0)) continue;
    zooms[row] = Math.max(0, Math.min(MAX_ZOOM, Math.ceil(-Math.log2(span * PIXELS))));
    last = Math.max(last, zooms[row] ?? 0);
  }
  return { zooms, last };
});

type Visit = (row: number, left: number, top: number, right: number, bottom: number) => void;

/** Gives the box of each speck that touches the tile, in the tile's pixels. */
function eachSpeck(places: Places, { z, x, y }: TileId, visit: Visit): void {
  const { left, top, right, bottom } = footprintsOf(places);
  const { zooms, last } = speckZoomsOf(places);
  const world = PIXELS * 2 ** z;
  for (let row = 0; z < last && row < left.length; row++) {
    if ((zooms[row] ?? 0) <= z) continue;
    const turn = Math.floor(left[row] ?? 0);
    const west = ((left[row] ?? 0) - turn) * world - x * PIXELS;
    const east = ((right[row] ?? 0) - turn) * world - x * PIXELS;
    const north = (top[row] ?? 0) * world - y * PIXELS;
    const south = (bottom[row] ?? 0) * world - y * PIXELS;
    if (west < PIXELS && east >= 0 && north < PIXELS && south >= 0)
      visit(row, west, north, east, south);
  }
}

function boxOf(places: Places, row: number, x0: number, y0: number, x1: number, y1: number) {
  const [start, end] = [
    [x0, y0],
    [x1, y1],
  ];
  const type = isLine(places, row) ? 2 : 3;
  const path = type === 2 ? [start, end] : [start, [x1, y0], end, [x0, y1], start];
  return { row, weight: 1, type, paths: [path] } satisfies TileFeature;
}

export function boxedSpecks(places: Places, tile: TileId): TileFeature[] {
  const boxes: TileFeature[] = [];
  const [down, up] = [
    (at: number) => Math.floor(at * PIXEL),
    (at: number) => Math.floor(at * PIXEL) + 1,
  ];
  eachSpeck(places, tile, (row, left, top, right, bottom) => {
    boxes.push(boxOf(places, row, down(left), down(top), up(right), up(bottom)));
  });
  return boxes;
}

export interface Choice {
  /** One byte a row, or undefined for all rows. */
  mask: Uint8Array | undefined;
  notable: Uint8Array | undefined;
}

/** A pixel goes to a notable row, or else to one that lies over its centre. Lots settle the rest. */
function holdersOf(places: Places, tile: TileId, { mask, notable }: Choice): Int32Array {
  const holders = new Int32Array(PIXELS ** 2).fill(-1);
  const claims = new Float32Array(PIXELS ** 2);
  eachSpeck(places, tile, (row, left, top, right, bottom) => {
    if (mask?.[row] === 0) return;
    const own = 1 + lot(row) + (notable?.[row] ? 2 : 0);
    for (let y = Math.max(0, Math.floor(top)); y <= bottom && y < PIXELS; y++) {
      for (let x = Math.max(0, Math.floor(left)); x <= right && x < PIXELS; x++) {
        const isOver = left <= x + 0.5 && right >= x + 0.5 && top <= y + 0.5 && bottom >= y + 0.5;
        const claim = own + Number(isOver);
        const pixel = y * PIXELS + x;
        if (claim <= (claims[pixel] ?? 0)) continue;
        claims[pixel] = claim;
        holders[pixel] = row;
      }
    }
  });
  return holders;
}

/** Each layer's filter is a choice of its own, so that a row that it hides leaves no hole. */
export function* mergedSpecks(places: Places, tile: TileId, choices: Choice[]) {
  if (tile.z >= speckZoomsOf(places).last) return;
  const all = choices.map((choice) => holdersOf(places, tile, choice));
  for (const [at, holders] of all.entries()) {
    const earlier = all.slice(0, at);
    for (let pixel = 0; pixel < holders.length; pixel++) {
      const row = holders[pixel] ?? -1;
      if (row < 0 || earlier.some((other) => other[pixel] === row)) continue;
      const x = (pixel % PIXELS) * PIXEL;
      const y = Math.floor(pixel / PIXELS) * PIXEL;
      yield boxOf(places, row, x, y, x + PIXEL, y + PIXEL);
    }
  }
}
