/**
 * Chooses the rows of a crowded tile. The choice never looks at a row's values, and its rate is
 * the same for every tile of a zoom, so colours keep their shares and heat maps have no seams.
 */

import type { Footprints } from "../geo/footprints.ts";

export const MAX_ZOOM = 16;

export interface TileId {
  z: number;
  x: number;
  y: number;
}

/** A fixed, well-mixed number from 0 to 1 for each row: zooming in only ever adds rows. */
function lot(row: number): number {
  let hash = Math.imul(row ^ (row >>> 16), 0x21f0aaad);
  hash = Math.imul(hash ^ (hash >>> 15), 0x735a2d97);
  return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
}

/** The rows that pass one filter. Each filter gets its own rate, so rare rows stay whole. */
export class Group {
  readonly #footprints: Footprints;
  readonly #budget: number;
  readonly #strides: number[] = [];
  /** One byte a row, or undefined for all rows. */
  readonly mask: Uint8Array | undefined;

  constructor(footprints: Footprints, budget: number, mask?: Uint8Array) {
    this.#footprints = footprints;
    this.#budget = budget;
    this.mask = mask;
  }

  /** One row in this many is drawn at a zoom. */
  stride(z: number): number {
    if (this.#footprints.left.length <= this.#budget) return 1;
    this.#strides[z] ??= Math.max(1, Math.ceil(this.#fullest(z) / this.#budget));
    return this.#strides[z];
  }

  #fullest(z: number): number {
    const { left, top, right, bottom } = this.#footprints;
    const { mask } = this;
    // Beyond zoom 10, tiles that are 1,024 apart share a counter, which can only overestimate.
    const bits = Math.min(z, 10);
    const wrap = 2 ** bits - 1;
    const half = 2 ** z / 2;
    const counts = new Uint32Array(4 ** bits);
    let fullest = 0;
    for (let row = 0; row < left.length; row++) {
      const x = ((left[row] ?? NaN) + (right[row] ?? NaN)) * half;
      if (Number.isNaN(x) || mask?.[row] === 0) continue;
      const y = ((top[row] ?? 0) + (bottom[row] ?? 0)) * half;
      const tile = ((y & wrap) << bits) | (x & wrap);
      const count = (counts[tile] ?? 0) + 1;
      counts[tile] = count;
      if (count > fullest) fullest = count;
    }
    return fullest;
  }
}

export interface Sample {
  rows: number[];
  /** How many rows each stands for. */
  weights: number[];
}

/** A lone row is kept if nothing else is drawn in its part of the tile, 4 pixels across. */
const PATCHES = 128;

export function sampleTile(
  { left, top, right, bottom }: Footprints,
  groups: Group[],
  { z, x, y }: TileId,
  { margin, keepLone }: { margin: number; keepLone: boolean },
): Sample {
  const size = 2 ** -z;
  const [west, east] = [(x - margin) * size, (x + 1 + margin) * size];
  const [north, south] = [(y - margin) * size, (y + 1 + margin) * size];
  const rates = groups.map((group) => ({ mask: group.mask, rate: 1 / group.stride(z) }));
  const drawn = new Uint8Array(PATCHES ** 2);
  const lone = new Int32Array(PATCHES ** 2).fill(-1);
  const common: Sample = { rows: [], weights: [] };
  const rare: Sample = { rows: [], weights: [] };
  const thinnest = Math.min(...rates.map(({ rate }) => rate));
  for (let row = 0; row < left.length; row++) {
    const from = left[row] ?? NaN;
    const to = right[row] ?? NaN;
    const across = from < east && to >= west;
    const wrapped = margin > 0 && ((from - 1 < east && to - 1 >= west) || from + 1 < east);
    if (!(across || wrapped)) continue;
    const upper = top[row] ?? NaN;
    if (!(upper < south && (bottom[row] ?? NaN) >= north)) continue;
    let rate = 0;
    for (const group of rates) if (group.rate > rate && group.mask?.[row] !== 0) rate = group.rate;
    if (rate === 0) continue;
    const patch =
      (((upper / size - y) * PATCHES) | 0) * PATCHES + (((from / size - x) * PATCHES) | 0);
    const drawing = lot(row);
    if (drawing < rate) {
      const sample = drawing < thinnest ? common : rare;
      sample.rows.push(row);
      sample.weights.push(Math.round(1 / rate));
      if (keepLone) drawn[patch] = 1;
    } else if (keepLone && drawn[patch] === 0) {
      const holder = lone[patch] ?? -1;
      if (holder < 0 || drawing < lot(holder)) lone[patch] = row;
    }
  }
  const extras = [...lone.filter((row, patch) => row >= 0 && drawn[patch] === 0)];
  // The even sample comes last, so that it is what shows wherever marks overlap.
  return {
    rows: extras.concat(rare.rows, common.rows),
    weights: extras.map(() => 0).concat(rare.weights, common.weights),
  };
}
