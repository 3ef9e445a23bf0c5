/** Gathers the Maki icons (CC0) into one file, by name. */

import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const FOLDER = "node_modules/@mapbox/maki/icons";

export async function buildIcons(assets) {
  const read = async (file) => [
    file.replace(/\.svg$/, ""),
    (await readFile(join(FOLDER, file), "utf8")).replace(/<\?xml.*?\?>\s*/, ""),
  ];
  const icons = await Promise.all((await readdir(FOLDER)).sort().map(read));
  await writeFile(join(assets, "maki.json"), JSON.stringify(Object.fromEntries(icons)));
}
