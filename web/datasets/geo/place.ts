import { type Atlas, lookUp } from "../join/atlas.ts";
import { geometryAt, objectAt } from "../table/table.ts";
import type { LonLat } from "./arc.ts";
import type { Bounds } from "./bounds.ts";
import { mainLandOf } from "./main-land.ts";

export interface Place {
  name: string;
  kind: "country" | "us-state" | "city";
  center: LonLat;
  /** Without far and small islands. East passes 180 where the land does. */
  bounds: Bounds;
  country?: string;
  population?: number;
  /** Other places of this name. Add a country or state after a comma to get one. */
  alternatives?: string[];
}

export const PLACE_SETS = ["countries", "cities", "us-states"] as const;
const KINDS = { countries: "country", cities: "city", "us-states": "us-state" } as const;

function placeAt(atlas: Atlas, kind: Place["kind"], row: number): Place {
  const { name, country, state, population, lon, lat } = objectAt(atlas.table, row);
  const center: LonLat = [Number(lon), Number(lat)];
  if (kind !== "city") {
    const shape = geometryAt(atlas.table.places, row);
    const bounds = (shape && mainLandOf(shape)) ?? [...center, ...center];
    return { name: String(name), kind, center, bounds };
  }
  const reach = Math.max(0.03, Math.sqrt(Number(population)) / 12_000);
  const wide = reach / Math.cos((center[1] * Math.PI) / 180);
  return {
    name: state ? `${name}, ${state}` : String(name),
    kind,
    center,
    bounds: [center[0] - wide, center[1] - reach, center[0] + wide, center[1] + reach],
    country: String(country),
    population: Number(population),
  };
}

/** A country comes before a great city, that before a US state, and that before a small city. */
export function findPlace(
  name: string,
  atlasOf: (set: (typeof PLACE_SETS)[number]) => Atlas,
): Place {
  const weight = ({ kind, population = 0 }: Place) =>
    kind === "city" ? population : kind === "country" ? Infinity : 500_000;
  const [place, ...others] = PLACE_SETS.flatMap((set) => {
    const atlas = atlasOf(set);
    const kinds = [...atlas.keys.keys()].filter((kind) => !/numeric|fips/.test(kind));
    return lookUp(atlas, kinds, [String(name)]).map((row) => placeAt(atlas, KINDS[set], row));
  }).sort((a, b) => weight(b) - weight(a));
  if (!place) {
    throw new Error(
      `No country, US state or city of 5,000 people is called ${JSON.stringify(name)}. ` +
        "Try its English or local spelling, or give coordinates yourself.",
    );
  }
  const alternatives = others
    .slice(0, 5)
    .map((other) => `${other.name} (${other.country ?? other.kind})`);
  return alternatives.length > 0 ? { ...place, alternatives } : place;
}
