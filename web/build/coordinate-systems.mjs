/** Coordinate systems by code and name: PROJ strings where there are any, and Esri's WKT for the rest. */

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";

const { resolve } = createRequire(import.meta.url);
const read = async (path) => JSON.parse(await readFile(resolve(path), "utf8"));
const datumOf = (wkt) => /DATUM\["([^"]+)"/.exec(wkt)?.[1] ?? "";
const keyOf = (name) => name.toLowerCase().replace(/^d_|[^a-z\d]/g, "");

/** PROJ strings leave NAD27 to grid files. This is EPSG's transformation 1173, for the 48 states. */
const NAD27 = [-8, 160, 176];

/** As `Systems` in `web/tables/read/place/systems.ts`. */
export async function coordinateSystems() {
  const strings = new Map(await read("proj4js-definitions/proj4js-definitions.json"));
  const lists = await Promise.all(
    ["geogcs", "projcs"].map((kind) => read(`@esri/proj-codes/pe_list_${kind}.json`)),
  );
  const shifts = { nad27: NAD27, northamerican1927: NAD27, northamericandatum1927: NAD27 };
  const systems = new Map();
  for (const entry of lists.flatMap((list) => Object.values(list).find(Array.isArray))) {
    const { wkid, latestWkid, wkt, description, extent } = entry;
    const datum = datumOf(wkt);
    const [{ areaname = "", llon, slat, rlon, nlat } = {}] = [extent ?? []].flat();
    for (const number of [latestWkid, wkid]) {
      const code = `${number < 32_768 ? "EPSG" : "ESRI"}:${number}`;
      const string = strings.get(code);
      const shift = /\+towgs84=(\S+)/.exec(string ?? "")?.[1];
      if (shift) shifts[keyOf(datum)] ??= shift.split(",").map(Number);
      const area = extent?.length === 1 ? [llon, slat, rlon, nlat] : null;
      const name = number === latestWkid ? description : `${description}, old code`;
      const row = [code, name, areaname.replaceAll("~", "°"), area, string ?? wkt, datum];
      if (!systems.has(code)) systems.set(code, row);
    }
  }
  for (const [code, string] of strings) {
    if (!systems.has(code)) systems.set(code, [code, code, "", null, string, ""]);
  }
  return { systems: [...systems.values()], shifts };
}

export async function buildCoordinateSystems(assets) {
  await mkdir(`${assets}/boundaries`, { recursive: true });
  const text = JSON.stringify(await coordinateSystems());
  await writeFile(`${assets}/boundaries/coordinate-systems.json`, text);
}
