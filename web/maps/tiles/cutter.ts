/** Cuts one table's vector tiles on demand. */

import type { Cell, Column } from "../../tables/columns/column.ts";
import { kindOf } from "../../tables/columns/geometry.ts";
import { cached, type Places, type Table } from "../../tables/columns/table.ts";
import { footprintsOf } from "../../tables/geometry/footprints.ts";
import { recent } from "../cache.ts";
import { clipIndexed, clipPoints, clipSample, MARGIN } from "./clip.ts";
import {
  ALL_ROWS,
  type Demand,
  demandOf,
  type GlobalState,
  type LayerUse,
  maskOf,
  WEIGHT,
} from "./demand.ts";
import { encodeTile, type TileFeature } from "./encode.ts";
import { heatOf, withAllHeat } from "./heat.ts";
import { notableRows } from "./outliers.ts";
import { boxedSpecks, mergedSpecks, speckZoomsOf } from "./subpixel.ts";
import { Group, sampleTile } from "./thinning.ts";
import { MAX_ZOOM, type TileId } from "./tile.ts";

/** Up to this many rows, every tile has all of its rows, whatever the layers ask for. */
const FEW = { Point: 50_000, LineString: 30_000, Polygon: 30_000, mixed: 30_000 };
/** The most features in a tile, specks aside. Only areas that overlap can be more than a tile has pixels. */
const BUDGETS = { ...FEW, Polygon: 1_000_000, mixed: 250_000 };
/** Cells in a tile, beyond which it only gains the columns that a layer uses. */
const CELL_BUDGET = 500_000;
const MOST_FEATURES = 250_000;
const LONG_TEXT = 300;

const readsZoom = (json: string): boolean => json.includes('["zoom"]');

function* chained<Item>(...parts: Iterable<Item>[]): Iterable<Item> {
  for (const part of parts) yield* part;
}

class Cutter {
  readonly #table: Table;
  readonly #budget: number;
  readonly #groups = recent<Group>(40);
  readonly #notables = recent<Uint8Array>(40);
  readonly #heats = recent<Float32Array>(2);
  /** The columns that every tile carries, so that a click on the map shows them. */
  readonly #always: Column[];
  readonly mayThin: boolean;

  constructor(table: Table) {
    const kind = kindOf(table.places) ?? "Point";
    this.#table = table;
    this.#budget = BUDGETS[kind];
    this.mayThin = table.length > FEW[kind];
    const room = Math.floor(CELL_BUDGET / Math.min(table.length, this.#budget, MOST_FEATURES));
    const isBrief = (column: Column) =>
      column.type !== "text" || column.text.length <= LONG_TEXT * table.length + 2 ** 16;
    this.#always = table.columns.filter(isBrief).slice(0, room);
  }

  /** Only what changes the tiles, so that equal demands mean equal tiles. */
  demand(layers: LayerUse[], state: GlobalState): Demand {
    const optional = this.#table.columns.filter((column) => !this.#always.includes(column));
    const demand = demandOf(layers, [...optional.map(({ name }) => name), WEIGHT], state);
    if (this.mayThin) return demand;
    return { filters: [ALL_ROWS], names: demand.names, hasHeat: false, shown: [] };
  }

  /** Whether its features can say how many rows they stand for. */
  get hasWeights(): boolean {
    return this.mayThin && !this.#table.columns.some(({ name }) => name === WEIGHT);
  }

  /** For each zoom that is thinned, one row in how many is drawn. */
  strides(): number[] {
    const strides = [];
    for (let z = 0; z <= MAX_ZOOM && this.stride(ALL_ROWS, z) > 1; z++)
      strides.push(this.stride(ALL_ROWS, z));
    return strides;
  }

  stride(filter: string, z: number): number {
    const { places } = this.#table;
    return places && this.mayThin ? this.#group(places, filter, z).stride(z) : 1;
  }

  /** Whether shapes that are smaller than a pixel share pixels at this zoom. */
  merges(z: number): boolean {
    const { places } = this.#table;
    return Boolean(places && this.mayThin && z < speckZoomsOf(places).last);
  }

  cut(tile: TileId, demand: Demand): ArrayBuffer {
    const { places, columns } = this.#table;
    if (!places) return new ArrayBuffer(0);
    const { names } = demand;
    const wanted = columns.filter((one) => this.#always.includes(one) || names.includes(one.name));
    const isFree = !columns.some(({ name }) => name === WEIGHT);
    const weightKey = isFree && names.includes(WEIGHT) ? WEIGHT : undefined;
    return encodeTile(this.#features(places, tile, demand), wanted, weightKey);
  }

  #group(places: Places, json: string, z: number): Group {
    // The last zoom's tiles also serve all closer ones, where such a filter may pass other rows.
    const filter = readsZoom(json) && z === MAX_ZOOM ? ALL_ROWS : json;
    return this.#groups(
      readsZoom(json) ? `${z} ${filter}` : filter,
      () => new Group(places, this.#budget, maskOf(this.#table, filter, z)),
    );
  }

  #choice(places: Places, filter: string, z: number, shown: Demand["shown"]) {
    const group = this.#group(places, filter, z);
    const [{ mask }, rate] = [group, 1 / group.stride(z)];
    if (shown.length === 0 || (rate === 1 && !this.merges(z)))
      return { mask, rate, notable: undefined };
    const { columns, length } = this.#table;
    const named = shown.flatMap(([name, values]) =>
      columns.filter((one) => one.name === name).map((one): [Column, Cell[]] => [one, values]),
    );
    const key = JSON.stringify([filter, readsZoom(filter) && z, shown]);
    return { mask, rate, notable: this.#notables(key, () => notableRows(named, length, mask)) };
  }

  #features(places: Places, tile: TileId, demand: Demand): Iterable<TileFeature> {
    const { filters, shown, heat, hasHeat } = demand;
    if (places.kind === "shapes" && !this.mayThin)
      return chained(boxedSpecks(places, tile), clipIndexed(places, tile));
    const choices = filters.map((filter) => this.#choice(places, filter, tile.z, shown));
    if (places.kind !== "points") {
      const sample = sampleTile(places, choices, tile, { margin: MARGIN, keepLone: false });
      const specks = this.mayThin ? mergedSpecks(places, tile, choices) : boxedSpecks(places, tile);
      return chained(specks, clipSample(places, sample, tile));
    }
    const footprints = footprintsOf(places);
    // Lone rows would add heat where there is next to none.
    const keepLone = this.mayThin && !hasHeat;
    const sample = sampleTile(places, choices, tile, { margin: 0, keepLone });
    if (!heat || !this.hasWeights || this.stride(heat.filter, tile.z) === 1)
      return clipPoints(footprints, sample, tile);
    const key = JSON.stringify([heat, readsZoom(heat.filter + heat.weight) && tile.z]);
    const heats = this.#heats(key, () => heatOf(this.#table, heat, tile.z));
    return clipPoints(footprints, withAllHeat(sample, footprints, tile, heats), tile);
  }
}

export const cutterOf = cached((table: Table) => new Cutter(table));
