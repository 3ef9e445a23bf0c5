import { geometryAt, objectAt } from "../../tables/columns/table.ts";
import type { LonLat } from "../../tables/geometry/arc.ts";
import type { Bounds } from "../../tables/geometry/bounds.ts";
import { type Atlas, lookUp } from "../../tables/join/atlas.ts";
import { placeKey } from "../../tables/join/place-names.ts";
import { factError } from "../codes.ts";
import CONTINENTS from "./continents.json";
import { mainLandOf } from "./main-land.ts";

export interface Place {
  name: string;
  kind: "continent" | "country" | "region" | "us-state" | "city";
  center: LonLat;
  /** Without far and small islands. East passes 180 where the land does. */
  bounds: Bounds;
  country?: string;
  population?: number;
  /** Other places of this name. Add a country or state after a comma to get one. */
  alternatives?: string[];
}

export const PLACE_SETS = ["countries", "cities", "us-states", "regions"] as const;
const KINDS = {
  countries: "country",
  cities: "city",
  "us-states": "us-state",
  regions: "region",
} as const;

function placeAt(atlas: Atlas, kind: Place["kind"], row: number): Place {
  const { name, country, state, population, lon, lat } = objectAt(atlas.table, row);
  const center: LonLat = [Number(lon), Number(lat)];
  if (kind !== "city") {
    const shape = geometryAt(atlas.table.places, row);
    const bounds = (shape && mainLandOf(shape)) ?? [...center, ...center];
    return {
      name: String(name),
      kind,
      center,
      bounds,
      ...(country && { country: String(country) }),
    };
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

/** What a region counts for beside a city's people, by its level. */
const REGION_WEIGHTS = [500_000, 50_000];

function continentCalled(name: string): Place | undefined {
  const [names, box] =
    Object.entries(CONTINENTS).find(([all]) =>
      all.split("|").some((one) => placeKey(one) === placeKey(name)),
    ) ?? [];
  if (!names || !box) return undefined;
  const [west, south, east, north] = box as Bounds;
  const center: LonLat = [(west + east) / 2, (south + north) / 2];
  return {
    name: names.split("|")[0] ?? name,
    kind: "continent",
    center,
    bounds: [west, south, east, north],
  };
}

function isSeatOf({ country, center: [lon, lat], kind }: Place, region: Place): boolean {
  const [west, south, east, north] = region.bounds;
  const isNear = lon >= west - 0.2 && lon <= east + 0.2 && lat >= south - 0.2 && lat <= north + 0.2;
  return kind === "city" && country === region.country && isNear;
}

/**
 * A country comes before a great city, that before a region, and that before a small city. A
 * region that is named after its own city comes after that.
 */
export function findPlace(
  name: string,
  atlasOf: (set: (typeof PLACE_SETS)[number]) => Atlas,
): Place {
  const found = PLACE_SETS.flatMap((set) => {
    const atlas = atlasOf(set);
    const kinds = [...atlas.keys.keys()].filter((kind) => !/numeric|fips|short/.test(kind));
    const isWanted = (row: number) => set !== "regions" || atlas.entries[row]?.within?.[0] !== "US";
    const firstNames = lookUp(
      atlas,
      set === "regions" ? ["code", "name", "english"] : kinds,
      [String(name)],
      isWanted,
    );
    const rows =
      firstNames.length > 0 ? firstNames : lookUp(atlas, kinds, [String(name)], isWanted);
    return rows.map((row) => {
      const [place, { level = 1 } = {}] = [placeAt(atlas, KINDS[set], row), atlas.entries[row]];
      const size =
        set === "countries"
          ? Number.MAX_VALUE
          : (place.population ?? REGION_WEIGHTS[level - 1] ?? 0);
      return { place, weight: firstNames.length > 0 ? size : size / 20 };
    });
  });
  for (const region of found.filter(({ place }) => place.kind === "region")) {
    const seat = found.find(({ place }) => isSeatOf(place, region.place));
    // A small town that only shares the name of a large region is not what people mean.
    if (seat && seat.weight >= region.weight / 20)
      region.weight = Math.min(region.weight, seat.weight - 1);
  }
  const ranked = found.sort((a, b) => b.weight - a.weight).map(({ place }) => place);
  const [place, ...others] = [continentCalled(String(name)) ?? [], ranked].flat();
  if (!place) throw factError("no-place", { name: String(JSON.stringify(name)) });
  const alternatives = others
    .slice(0, 5)
    .map((other) => `${other.name} (${other.country ?? other.kind})`);
  return alternatives.length > 0 ? { ...place, alternatives } : place;
}
