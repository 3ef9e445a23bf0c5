/** Unpacks the regions and postcodes that `scripts/places` has derived. */

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

async function derived(name) {
  return JSON.parse(gunzipSync(await readFile(new URL(`places/${name}.json.gz`, import.meta.url))));
}

function ringOf(steps) {
  let [x, y] = [0, 0];
  return Array.from({ length: steps.length / 2 }, (_, at) => {
    [x, y] = [x + steps[2 * at], y + steps[2 * at + 1]];
    return [x / 1000, y / 1000];
  });
}

/** As an `AtlasFile`. `namesOf` gives the names and codes of a country. */
export async function regions(namesOf) {
  const all = await derived("regions");
  const entries = all.map(({ country, level, code, former, names, centre, polygons }) => ({
    cells: [names[0][0], code, country, ...centre],
    keys: [code ? [code] : [], ...names, former ? [former] : [], code ? [code.slice(3)] : []],
    within: [country],
    level,
    geometry: { type: "MultiPolygon", coordinates: polygons.map((rings) => rings.map(ringOf)) },
  }));
  return {
    columns: ["name", "code", "country", "lon", "lat"],
    kinds: ["code", "name", "english", "other", "translation", "former", "short"],
    regions: Object.fromEntries(all.map(({ country }) => [country, namesOf(country)])),
    entries,
  };
}

/** Writes `postcodes/<country>.json`, and `postcodes/index.json` with the countries. */
export async function writePostcodes(boundaries) {
  const [folder, all] = [join(boundaries, "postcodes"), await derived("postcodes")];
  await mkdir(folder, { recursive: true });
  for (const [name, value] of Object.entries({ ...all, index: Object.keys(all) })) {
    await writeFile(join(folder, `${name}.json`), JSON.stringify(value));
  }
}
