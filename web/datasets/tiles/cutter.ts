/** Cuts one table's vector tiles on demand. */

import { footprintsOf } from "../geo/footprints.ts";
import type { Column } from "../table/column.ts";
import { kindOf } from "../table/geometry.ts";
import { cached, type Places, type Table } from "../table/table.ts";
import { clipIndexed, clipPoints, clipSample, MARGIN } from "./clip.ts";
import {
  ALL_ROWS,
  type Demand,
  demandOf,
  type GlobalState,
  type LayerUse,
  maskOf,
} from "./demand.ts";
import { encodeTile } from "./encode.ts";
import { Group, MAX_ZOOM, sampleTile, type TileId } from "./thinning.ts";

/** The property that says how many rows a feature of a thinned tile stands for. */
export const WEIGHT = "_weight";

/** The most features in a tile. Polygons get more, since each one left out is a hole. */
const BUDGETS = { Point: 50_000, LineString: 30_000, Polygon: 250_000, mixed: 250_000 };
/** Cells in a tile, beyond which it only gains the columns that a layer uses. */
const CELL_BUDGET = 500_000;
const LONG_TEXT = 300;
const REMEMBERED_FILTERS = 12;

class Cutter {
  readonly #table: Table;
  readonly #budget: number;
  readonly #groups = new Map<string, Group>();
  /** The columns that every tile carries, so that a click on the map shows them. */
  readonly #always: Column[];
  readonly mayThin: boolean;

  constructor(table: Table) {
    this.#table = table;
    this.#budget = BUDGETS[kindOf(table.places) ?? "Point"];
    this.mayThin = table.length > this.#budget;
    const room = Math.floor(CELL_BUDGET / Math.min(table.length, this.#budget));
    const isBrief = (column: Column) =>
      column.type !== "text" || column.text.length <= LONG_TEXT * table.length + 2 ** 16;
    this.#always = table.columns.filter(isBrief).slice(0, room);
  }

  /** Only what changes the tiles, so that equal demands mean equal tiles. */
  demand(layers: LayerUse[], state: GlobalState): Demand {
    const optional = this.#table.columns.filter((column) => !this.#always.includes(column));
    const demand = demandOf(layers, [...optional.map(({ name }) => name), WEIGHT], state);
    return this.mayThin ? demand : { filters: [ALL_ROWS], names: demand.names, heat: false };
  }

  #group(places: Places, json: string, z: number): Group {
    // The last zoom's tiles also serve all closer ones, where such a filter may pass other rows.
    const zooms = json.includes('["zoom"]');
    const filter = zooms && z === MAX_ZOOM ? ALL_ROWS : json;
    const key = zooms ? `${z} ${filter}` : filter;
    const group =
      this.#groups.get(key) ??
      new Group(footprintsOf(places), this.#budget, maskOf(this.#table, filter, z));
    this.#groups.delete(key);
    this.#groups.set(key, group);
    const [oldest = ""] = this.#groups.keys();
    if (this.#groups.size > REMEMBERED_FILTERS) this.#groups.delete(oldest);
    return group;
  }

  /** For each zoom that is thinned, one row in how many is drawn. */
  strides(filter = ALL_ROWS): number[] {
    const { places } = this.#table;
    const strides: number[] = [];
    for (let z = 0; places && this.mayThin && z <= MAX_ZOOM; z++) {
      const stride = this.#group(places, filter, z).stride(z);
      if (stride === 1) break;
      strides.push(stride);
    }
    return strides;
  }

  cut(tile: TileId, { filters, names, heat }: Demand): ArrayBuffer {
    const { places, columns } = this.#table;
    if (!places) return new ArrayBuffer(0);
    const wanted = columns.filter((one) => this.#always.includes(one) || names.includes(one.name));
    const isFree = !columns.some(({ name }) => name === WEIGHT);
    const weightKey = isFree && names.includes(WEIGHT) ? WEIGHT : undefined;
    if (places.kind === "shapes" && !this.mayThin) {
      return encodeTile(clipIndexed(places, tile), wanted, weightKey);
    }
    const footprints = footprintsOf(places);
    const groups = filters.map((filter) => this.#group(places, filter, tile.z));
    const isPoints = places.kind === "points";
    const sample = sampleTile(footprints, groups, tile, {
      margin: isPoints ? 0 : MARGIN,
      // Lone rows would add heat where there is next to none.
      keepLone: isPoints && this.mayThin && !heat,
    });
    const features = isPoints
      ? clipPoints(footprints, sample, tile)
      : clipSample(places, sample, tile);
    return encodeTile(features, wanted, weightKey);
  }
}

export const cutterOf = cached((table: Table) => new Cutter(table));
