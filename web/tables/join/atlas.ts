/** The built-in boundaries and cities, indexed by every name and code that they go by. */

import { intersection, once } from "es-toolkit";
import type { Geometry } from "geojson";
import { factError } from "../codes.ts";
import { placesFrom } from "../columns/geometry.ts";
import { columnFrom } from "../columns/objects.ts";
import { cached, objectAt, type Table } from "../columns/table.ts";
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
    /** For each kind, the keys. Left out where the first cell is the only one. */
    keys?: string[][];
    /** The regions that it is in, the largest first. */
    within?: string[];
    /** 2 for a part of another entry. */
    level?: number;
    /** Of an area that is no more or is mostly listed in parts, and of one that takes its place. */
    replaced?: boolean;
    added?: boolean;
    /** Of a region: whether all of its country has been redrawn since, or a part that holds it. */
    redrawn?: "country" | "part";
    /** Of a town from which an area is governed. */
    seat?: 1;
    /** Of a territory: its country's entry, and which polygons of that are its own. */
    partOf?: number;
    parts?: number[];
    /** Left out for a point, which is at its `lon` and `lat`. */
    geometry?: Geometry;
  }[];
}

type Index = Map<string, number[]>;

export interface Atlas {
  table: Table;
  entries: AtlasFile["entries"];
  keys: Map<string, Index>;
  regions(): Map<string, string[]>;
  populations: Float64Array | undefined;
}

export function addTo<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  const known = index.get(key);
  if (!known) index.set(key, [value]);
  else if (known.at(-1) !== value) known.push(value);
}

function bareIndex(kinds: string[], entries: AtlasFile["entries"]): Index {
  const index: Index = new Map();
  const [own, borrowed] = [
    ["name", "english"],
    ["other", "translation"],
  ].map((some) => some.map((kind) => kinds.indexOf(kind)));
  const isSibling = (row: number) => (other: number) =>
    groupIn({ entries }, row) === groupIn({ entries }, other);
  entries.forEach(({ keys = [] }, row) => {
    for (const name of own?.flatMap((at) => keys[at] ?? []) ?? []) addTo(index, bareKey(name), row);
  });
  // The source gives some regions the name of a neighbour, or of the one round them.
  const owners = new Map([...index].map(([key, rows]) => [key, [...rows]]));
  entries.forEach(({ keys = [] }, row) => {
    for (const key of borrowed?.flatMap((at) => keys[at] ?? []).map(bareKey) ?? [])
      if (!owners.get(key)?.some(isSibling(row))) addTo(index, key, row);
  });
  index.delete("");
  return index;
}

function indexRegions(regions: AtlasFile["regions"]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const [region, names] of Object.entries(regions))
    for (const name of names)
      for (const key of [placeKey(name), bareKey(name)]) addTo(index, key, region);
  index.delete("");
  return index;
}

function indexAtlas({ columns, kinds, regions, entries }: AtlasFile): Atlas {
  const keys = kinds.map((kind, at): [string, Index] => {
    const index: Index = new Map();
    entries.forEach((entry, row) => {
      for (const key of entry.keys?.[at] ?? (entry.keys ? [] : [String(entry.cells[0])]))
        addTo(index, placeKey(key), row);
    });
    index.delete("");
    return [kind, index];
  });
  if (kinds.includes("english")) keys.push(["bare", bareIndex(kinds, entries)]);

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
  const counts = table.columns.find(({ name }) => name === "population");
  const populations = counts?.type === "number" ? counts.values : undefined;
  return {
    table,
    entries,
    keys: new Map(keys),
    regions: once(() => indexRegions(regions)),
    populations,
  };
}

/** An entry's country or state with its level, as "FR 2". */
export const groupIn = ({ entries }: Pick<Atlas, "entries">, row: number): string =>
  `${entries[row]?.within?.[0]} ${entries[row]?.level}`;

/** The ids of the regions with this name or code. */
export const regionsCalled = ({ regions }: Atlas, name: string): string[] =>
  [placeKey(name), bareKey(withoutCode(name))].flatMap((key) => regions().get(key) ?? []);

/** Statistical offices put a number before or after a name, as in "04 Almería". */
const withoutCode = (name: string): string =>
  name.replace(/^\d+[AB]?[\s.:-]+(?=\p{L}[\p{L}\s.-]{2}|\p{Lo})|(?<=\p{L})(\s*\(\d+\w?\))+$/u, "");

/** The ways to read a key: whole, as "Korea, South" turned round, or as "Paris, Texas". */
function readingsOf([name = "", ...regions]: string[]): [name: string, regions: string[]][] {
  const parts = withoutCode(name)
    .split(/[,()]/)
    .filter((part) => part.trim());
  if (parts.length < 2 && parts[0] === name) return [[name, regions]];
  return [
    [name, regions],
    [withoutCode(name), regions],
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
  if (!kinds.some((kind) => atlas.keys.has(kind))) return [];
  for (const [name, regions] of readingsOf(parts.map(withoutFootnotes))) {
    const key = placeKey(name);
    const wanted = regions.filter(Boolean).map((region) => regionsCalled(atlas, region));
    const isWithin = (row: number) =>
      isWanted(row) &&
      wanted.every((ids) => ids.some((id) => atlas.entries[row]?.within?.includes(id)));
    for (const kind of kinds) {
      const rows = atlas.keys
        .get(kind)
        ?.get(kind === "bare" ? bareKey(name) : key)
        ?.filter(isWithin);
      if (rows?.length) return rows;
    }
  }
  // A second spelling may follow, as in "Bolzano/Bozen". If it means another place, neither counts.
  const [name = "", ...regions] = parts;
  if (!/[[/]/.test(name)) return [];
  const spellings =
    withoutCode(withoutFootnotes(name))
      .match(/^([^[\]/]{4,})[[/]([^[\]/]{4,})\]?$/)
      ?.slice(1) ?? [];
  const [first = [], second = []] = spellings.map((one) =>
    lookUp(atlas, kinds, [one, ...regions], isWanted),
  );
  return first.length > 0 && second.length > 0
    ? intersection(first, second)
    : [...first, ...second];
}

const parsed = (bytes: ArrayBuffer) => JSON.parse(new TextDecoder().decode(bytes));
const atlasIn = cached((bytes: ArrayBuffer) => indexAtlas(parsed(bytes)));

export class Atlases {
  readonly #loaded = new Map<AtlasName, Atlas>();

  constructor(private readonly loadAsset: (path: string) => Promise<ArrayBuffer>) {}

  loaded(name: AtlasName): Atlas | undefined {
    return this.#loaded.get(name);
  }

  async read<File>(name: string): Promise<File> {
    return parsed(await this.loadAsset(`boundaries/${name}.json`));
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
    const atlas =
      this.#loaded.get(name) ?? atlasIn(await this.loadAsset(`boundaries/${name}.json`));
    this.#loaded.set(name, atlas);
    return atlas;
  }
}
