/**
 * Chooses the rows of a crowded tile. Notable rows are all kept. The others are drawn by lot, at
 * one rate for every tile of a zoom, so colours keep their shares and no seams show.
 */

import type { Places } from "../../tables/columns/table.ts";
import { type Footprints, footprintsOf } from "../../tables/geometry/footprints.ts";
import { type Choice, speckZoomsOf } from "./subpixel.ts";
import { lot, PATCHES, patchAt, type TileId } from "./tile.ts";

/** The rows that pass one filter. Each filter gets its own rate, so rare rows stay whole. */
export class Group {
  readonly #footprints: Footprints;
  /** Specks are merged, not thinned, so they take none of the budget. */
  readonly #speckZooms: Uint8Array;
  readonly #budget: number;
  readonly #strides: number[] = [];
  /** One byte a row, or undefined for all rows. */
  readonly mask: Uint8Array | undefined;

  constructor(places: Places, budget: number, mask?: Uint8Array) {
    this.#footprints = footprintsOf(places);
    this.#speckZooms = speckZoomsOf(places).zooms;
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
      if (Number.isNaN(x) || mask?.[row] === 0 || (this.#speckZooms[row] ?? 0) > z) continue;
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

/** With `keepLone`, a row is kept if nothing else is drawn in its patch. Specks are left out. */
export function sampleTile(
  places: Places,
  choices: (Choice & { rate: number })[],
  tile: TileId,
  { margin, keepLone }: { margin: number; keepLone: boolean },
): Sample {
  const { left, top, right, bottom } = footprintsOf(places);
  const speckZooms = speckZoomsOf(places).zooms;
  const { z, x, y } = tile;
  const size = 2 ** -z;
  const [west, east] = [(x - margin) * size, (x + 1 + margin) * size];
  const [north, south] = [(y - margin) * size, (y + 1 + margin) * size];
  const drawn = new Uint8Array(PATCHES ** 2);
  const lone = new Int32Array(PATCHES ** 2).fill(-1);
  const common: Sample = { rows: [], weights: [] };
  const rare: Sample = { rows: [], weights: [] };
  const notable: number[] = [];
  const thinnest = Math.min(...choices.map(({ rate }) => rate));
  for (let row = 0; row < left.length; row++) {
    const from = left[row] ?? NaN;
    const to = right[row] ?? NaN;
    const across = from < east && to >= west;
    const wrapped = margin > 0 && ((from - 1 < east && to - 1 >= west) || from + 1 < east);
    if (!(across || wrapped)) continue;
    const upper = top[row] ?? NaN;
    if (!(upper < south && (bottom[row] ?? NaN) >= north) || (speckZooms[row] ?? 0) > z) continue;
    let rate = 0;
    let isNotable = false;
    for (const choice of choices) {
      if (choice.mask?.[row] === 0) continue;
      rate = Math.max(rate, choice.rate);
      isNotable ||= choice.rate < 1 && choice.notable?.[row] === 1;
    }
    if (rate === 0) continue;
    const patch = patchAt(from, upper, 1 / size, tile);
    const drawing = lot(row);
    if (isNotable) {
      notable.push(row);
      if (keepLone) drawn[patch] = 1;
    } else if (drawing < rate) {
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
  // Where marks overlap, the few notable rows show, and then the even sample.
  return {
    rows: extras.concat(rare.rows, common.rows, notable),
    weights: extras
      .map(() => 0)
      .concat(
        rare.weights,
        common.weights,
        notable.map(() => 1),
      ),
  };
}
