/** The built-in boundaries and cities, indexed by every name and code that they go by. */

import type { Geometry } from "geojson";
import { factError } from "../codes.ts";
import { placesFrom } from "../columns/geometry.ts";
import { columnFrom } from "../columns/objects.ts";
import { objectAt, type Table } from "../columns/table.ts";
import { quoted, withoutFootnotes } from "../wording.ts";
import { bareKey, placeKey } from "./place-names.ts";

export const ATLAS_NAMES = [
  "countries",
  "regions",
  "cities",
  "us-states",
  "us-counties",
  "airports",
] as const;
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
    /** Of a region: 1, or 2 for a part of one. */
    level?: number;
    /** Of a county that is no more. */
    replaced?: boolean;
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

export function addTo<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  const known = index.get(key);
  if (!known) index.set(key, [value]);
  else if (known.at(-1) !== value) known.push(value);
}

function bareIndex(kinds: string[], entries: AtlasFile["entries"]): Index {
  const index: Index = new Map();
  const named = ["name", "english", "other", "translation"].map((kind) => kinds.indexOf(kind));
  entries.forEach(({ keys }, row) => {
    for (const name of named.flatMap((at) => keys[at] ?? [])) addTo(index, bareKey(name), row);
  });
  index.delete("");
  return index;
}

function indexAtlas({ columns, kinds, regions, entries }: AtlasFile): Atlas {
  const keys = kinds.map((kind, at): [string, Index] => {
    const index: Index = new Map();
    entries.forEach((entry, row) => {
      for (const key of entry.keys[at] ?? []) addTo(index, placeKey(key), row);
    });
    index.delete("");
    return [kind, index];
  });
  if (kinds.includes("english")) keys.push(["bare", bareIndex(kinds, entries)]);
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
export function lookUp(
  atlas: Atlas,
  kinds: readonly string[],
  parts: string[],
  isWanted = (_: number) => true,
): number[] {
  for (const [name, regions] of readingsOf(parts.map(withoutFootnotes))) {
    const key = placeKey(name);
    const wanted = regions.filter(Boolean).map((region) => atlas.regions.get(placeKey(region)));
    const isWithin = (row: number) =>
      isWanted(row) &&
      wanted.every((ids) => ids?.some((id) => atlas.entries[row]?.within?.includes(id)));
    for (const kind of kinds) {
      const rows = atlas.keys
        .get(kind)
        ?.get(kind === "bare" ? bareKey(name) : key)
        ?.filter(isWithin);
      if (rows?.length) return rows;
    }
  }
  // A second spelling may follow, as in "Bolzano/Bozen". If it means another place, both count.
  const [name = "", ...regions] = parts;
  const spellings =
    withoutFootnotes(name)
      .match(/^([^[\]/]{4,})[[/]([^[\]/]{4,})\]?$/)
      ?.slice(1) ?? [];
  return [
    ...new Set(spellings.flatMap((one) => lookUp(atlas, kinds, [one, ...regions], isWanted))),
  ];
}

export class Atlases {
  readonly #loaded = new Map<AtlasName, Atlas>();

  constructor(private readonly loadAsset: (path: string) => Promise<ArrayBuffer>) {}

  loaded(name: AtlasName): Atlas | undefined {
    return this.#loaded.get(name);
  }

  async read<File>(name: string): Promise<File> {
    return JSON.parse(new TextDecoder().decode(await this.loadAsset(`boundaries/${name}.json`)));
  }

  /** The ISO code of the country with this name or code. */
  async countryCode(name: string): Promise<string> {
    const atlas = await this.load("countries");
    const [row, other] = lookUp(atlas, [...atlas.keys.keys()], [name]);
    const code = row !== undefined && other === undefined && objectAt(atlas.table, row).iso2;
    if (code) return String(code);
    throw factError("no-country", { name: quoted(name) });
  }

  async load(name: AtlasName): Promise<Atlas> {
    const atlas = this.#loaded.get(name) ?? indexAtlas(await this.read(name));
    this.#loaded.set(name, atlas);
    return atlas;
  }
}
