export const MAX_ZOOM = 16;

export interface TileId {
  z: number;
  x: number;
  y: number;
}

/** A fixed, well-mixed number from 0 to 1 for each row: zooming in only ever adds rows. */
export function lot(row: number): number {
  let hash = Math.imul(row ^ (row >>> 16), 0x21f0aaad);
  hash = Math.imul(hash ^ (hash >>> 15), 0x735a2d97);
  return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
}

/** Across a tile: parts of 4 pixels, within which rows count as being in one place. */
export const PATCHES = 128;

/** Which patch of the tile holds a place on the unit square, or -1. */
export function patchAt(left: number, top: number, scale: number, { x, y }: TileId): number {
  const across = (left * scale - x) * PATCHES;
  const down = (top * scale - y) * PATCHES;
  const isInside = across >= 0 && across < PATCHES && down >= 0 && down < PATCHES;
  return isInside ? (down | 0) * PATCHES + (across | 0) : -1;
}
