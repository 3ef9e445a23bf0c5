/** The points of one country's postcodes. */

import { factError } from "../codes.ts";
import { packTexts } from "../columns/column.ts";
import type { Table } from "../columns/table.ts";
import type { Atlases } from "./atlas.ts";
import type { Target } from "./match.ts";

/** A file of `boundaries/postcodes/`. Positions are in thousandths of a degree from the one before. */
interface PostcodesFile {
  codes: string[];
  lon: number[];
  lat: number[];
}

export const isPostcodeColumn = (name: string): boolean =>
  /(^|[^a-z])(zip\d?|zcta\d?|plz|cep)([^a-z]|$)|(zip|post(al)?)[ _-]?code|code.postal/i.test(name);

export const postcodesError = (other: string): Error => factError("postcodes-misjoined", { other });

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
  const plain = code.toUpperCase().replace(/\s*CEDEX.*|[^A-Z\d]/g, "");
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

export async function postcodesOf(atlases: Atlases, country: string) {
  if (!(await atlases.read<string[]>("postcodes/index")).includes(country))
    throw factError("no-postcodes", { country });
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
  const find = ([code = ""]: string[]) => rows.get(keyOf(code, country)) ?? [];
  const target: Target = {
    name: "postcode",
    strict: find,
    lenient: find,
    label: (row) => codes[row] ?? "",
  };
  return { table, targets: [target] };
}
