/** The built-in boundaries and cities, indexed by every name and code that they go by. */

import type { Geometry } from "geojson";
import { placesFrom } from "../table/geometry.ts";
import { columnFrom } from "../table/objects.ts";
import type { Table } from "../table/table.ts";
import { folded, withoutFootnotes } from "../wording.ts";

export const ATLAS_NAMES = ["countries", "cities", "us-states", "us-counties"] as const;
export type AtlasName = (typeof ATLAS_NAMES)[number];

/** A file of `boundaries/`, as `web/build/boundaries.mjs` writes it. */
export interface AtlasFile {
  columns: string[];
  /** The kinds of key, the most trusted first. */
  kinds: string[];
  /** The names and codes of each region that a place can be said to be in. */
  regions: Record<string, string[]>;
  entries: {
    cells: (string | number | null)[];
    /** For each kind, the keys. */
    keys: string[][];
    within?: string[];
    population?: number;
    /** Left out for a point, which is at its `lon` and `lat`. */
    geometry?: Geometry;
  }[];
}

type Index = Map<string, number[]>;

export interface Atlas {
  table: Table;
  entries: AtlasFile["entries"];
  keys: Map<string, Index>;
  regions: Map<string, string[]>;
}

const FILLERS = new Set(["the", "of", "and"]);
const SHORT_FORMS = new Map(
  Object.entries({ saint: "st", sainte: "ste", fort: "ft", mount: "mt" }),
);

/** What is left of a name without case, accents, punctuation, spacing and leading zeros. */
export function placeKey(name: string): string {
  const plain = /^[ -~]*$/.test(name) ? name.toLowerCase() : folded(name);
  const words = plain.match(/[\p{L}\p{M}]+|\d+/gu) ?? [];
  const telling = words.length > 1 ? words.filter((word) => !FILLERS.has(word)) : words;
  return telling.map((word) => SHORT_FORMS.get(word) ?? word.replace(/^0+(?=\d)/, "")).join("");
}

export function addTo<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  const known = index.get(key);
  if (!known) index.set(key, [value]);
  else if (known.at(-1) !== value) known.push(value);
}

export function indexAtlas({ columns, kinds, regions, entries }: AtlasFile): Atlas {
  const keys = kinds.map((kind, at): [string, Index] => {
    const index: Index = new Map();
    entries.forEach((entry, row) => {
      for (const key of entry.keys[at] ?? []) addTo(index, placeKey(key), row);
    });
    index.delete("");
    return [kind, index];
  });
  const regionIndex = new Map<string, string[]>();
  for (const [region, names] of Object.entries(regions)) {
    for (const name of names) addTo(regionIndex, placeKey(name), region);
  }
  const position = ["lon", "lat"].map((name) => columns.indexOf(name));
  const geometries = entries.map(
    ({ geometry, cells }): Geometry =>
      geometry ?? { type: "Point", coordinates: position.map((at) => Number(cells[at])) },
  );
  const cellsOf = (at: number) => entries.map(({ cells }) => cells[at]);
  const table = {
    length: entries.length,
    columns: columns.map((name, at) => columnFrom(name, cellsOf(at))),
    places: placesFrom(geometries),
  };
  return { table, entries, keys: new Map(keys), regions: regionIndex };
}

/** The ways to read a key: whole, as "Korea, South" turned round, or as "Paris, Texas". */
function readingsOf([name = "", ...regions]: string[]): [name: string, regions: string[]][] {
  const parts = name.split(/[,()]/).filter((part) => part.trim());
  if (parts.length < 2) return [[name, regions]];
  return [
    [name, regions],
    [parts.toReversed().join(" "), regions],
    [parts[0] ?? "", [...parts.slice(1), ...regions]],
  ];
}

/** The rows that a key means in the first kind that knows it. Later parts name regions it is in. */
export function lookUp(atlas: Atlas, kinds: readonly string[], parts: string[]): number[] {
  for (const [name, regions] of readingsOf(parts.map(withoutFootnotes))) {
    const key = placeKey(name);
    const wanted = regions.filter(Boolean).map((region) => atlas.regions.get(placeKey(region)));
    const isWithin = (row: number) =>
      wanted.every((ids) => ids?.some((id) => atlas.entries[row]?.within?.includes(id)));
    for (const kind of kinds) {
      const rows = atlas.keys.get(kind)?.get(key)?.filter(isWithin);
      if (rows?.length) return rows;
    }
  }
  return [];
}

export class Atlases {
  readonly #loadAsset: (path: string) => Promise<ArrayBuffer>;
  readonly #loaded = new Map<AtlasName, Atlas>();

  constructor(loadAsset: (path: string) => Promise<ArrayBuffer>) {
    this.#loadAsset = loadAsset;
  }

  loaded(name: AtlasName): Atlas | undefined {
    return this.#loaded.get(name);
  }

  async load(name: AtlasName): Promise<Atlas> {
    let atlas = this.#loaded.get(name);
    if (!atlas) {
      const bytes = await this.#loadAsset(`boundaries/${name}.json`);
      atlas = indexAtlas(JSON.parse(new TextDecoder().decode(bytes)));
      this.#loaded.set(name, atlas);
    }
    return atlas;
  }
}
