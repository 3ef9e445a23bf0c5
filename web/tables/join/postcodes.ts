/** The points of one country's postcodes. */

import { memoize } from "es-toolkit";
import { type Column, packTexts } from "../columns/column.ts";
import type { Table } from "../columns/table.ts";
import { type Atlases, lookUp } from "./atlas.ts";
import { EXACT, type PlaceList } from "./lists.ts";

/** A file of `boundaries/postcodes/`. Positions are in thousandths of a degree from the one before. */
interface PostcodesFile {
  codes: string[];
  lon: number[];
  lat: number[];
}

/** Where a name for postcodes is in use. */
const USED_IN: [name: RegExp, countries: string[]][] = [
  [/zip|zcta/i, ["US"]],
  [/plz|leitzahl/i, ["DE", "AT", "CH"]],
  [/cep/i, ["BR"]],
  [/pin/i, ["IN"]],
  [/郵便/, ["JP"]],
  [/code.postal/i, ["FR", "BE"]],
  [/c[oó]d(igo|\.).postal/i, ["ES", "MX"]],
  [/post/i, ["GB", "CA", "NL", "AU"]],
];

export const likelyCountries = ([column]: Column[]): string[] =>
  USED_IN.find(([name]) => name.test(column?.name ?? ""))?.[1] ?? [];

/** Where the open data has only the start of each code, this finds it in a whole one. */
const STARTS: Record<string, RegExp> = {
  AR: /^[A-Z](\d{4})[A-Z]{3}$/,
  CA: /^(\w{3})\d[A-Z]\d$/,
  GB: /^(\w{2,4})\d[A-Z]{2}$/,
  IE: /^(\w{3})\w{4}$/,
  MT: /^([A-Z]{3})\d{4}$/,
  NL: /^(\d{4})[A-Z]{2}$/,
  US: /^(\d{4,5})\d{4}$/,
};

function keyOf(code: string, country: string): string {
  const plain = code.toUpperCase().replace(/\s*CEDEX.*|\(.*|[^A-Z\d]/g, "");
  const isPrefixed = country !== "GB" && country !== "IE" && country !== "CA";
  const own = isPrefixed ? plain.replace(new RegExp(`^(${country}|[A-Z])(?=\\d+$)`), "") : plain;
  // A spreadsheet drops the leading zeros.
  return (STARTS[country]?.exec(own)?.[1] ?? own).replace(/^0+(?=\d+$)/, "");
}

function degrees(steps: number[]): Float64Array {
  let sum = 0;
  return Float64Array.from(steps, (step) => {
    sum += step;
    return sum / 1000;
  });
}

/** Nothing for a country whose postcodes are not open. */
export async function postcodeList(
  atlases: Atlases,
  country: string,
): Promise<PlaceList | undefined> {
  if (!(await atlases.read<string[]>("postcodes/index")).includes(country)) return undefined;
  const file = await atlases.read<PostcodesFile>(`postcodes/${country}`);
  const [{ codes }, lon, lat] = [file, degrees(file.lon), degrees(file.lat)];
  const table: Table = {
    length: codes.length,
    columns: [
      { name: "postcode", type: "text", ...packTexts(codes.length, (row) => codes[row] ?? "") },
      { name: "lon", type: "number", values: lon },
      { name: "lat", type: "number", values: lat },
    ],
    places: { kind: "points", lon, lat },
  };
  const rows = new Map(codes.map((code, row) => [keyOf(code, country), [row]]));
  const countries = await atlases.load("countries");
  const isThere = (cell: string): boolean | undefined => {
    const [row] = lookUp(countries, ["name", "translation", "iso3"], [cell]);
    return row === undefined ? undefined : countries.entries[row]?.cells[1] === country;
  };
  return {
    placing: { join: "postcodes", country },
    ...{ table, size: codes.length, checks: () => [{ role: "region", fits: memoize(isThere) }] },
    find: ([code = ""], isWanted = () => true) => ({
      rows: rows.get(keyOf(code, country))?.filter(isWanted) ?? [],
      fit: EXACT,
    }),
    label: (row) => codes[row] ?? "",
    names: () => [],
  };
}
