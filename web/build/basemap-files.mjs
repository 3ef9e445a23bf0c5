/** Writes the basemap's layers as GeoJSON too, which is how an exported style carries them. */

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** To about 100 m, which is finer than the sources are. */
const rounded = (_, value) => (typeof value === "number" ? Math.round(value * 1e3) / 1e3 : value);

export async function writeGeoJson(outdir, layers) {
  await mkdir(outdir, { recursive: true });
  for (const [name, data] of Object.entries(layers)) {
    await writeFile(join(outdir, `${name}.geojson`), JSON.stringify(data, rounded));
  }
}
