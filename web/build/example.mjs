/** Bundles one of `web/examples` into its `dist`, or the folder given.
 * Tabwire itself comes from the example's bridge. */

import { cp, readdir, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundle.mjs";

const folder = fileURLToPath(new URL(`../examples/${process.argv[2]}`, import.meta.url));
const dist = process.argv[3] ?? `${folder}/dist`;
const names = await readdir(folder);
await rm(dist, { recursive: true, force: true });
await bundle(
  names.filter((name) => /^(main|stage)\.tsx?$/.test(name)).map((name) => `${folder}/${name}`),
  `${dist}/assets`,
  {
    alias: { tabwire: "/tabwire/tabwire.js", "tabwire/maps": "/tabwire/maps.js" },
    external: ["/tabwire/*", "maplibre-gl"],
    tsconfigRaw: {},
    jsx: "automatic",
  },
);
for (const name of names.filter((name) => name.endsWith(".html"))) {
  await cp(`${folder}/${name}`, `${dist}/${name}`);
}
if (process.argv[2] === "map") {
  const maplibre = new URL("../../node_modules/maplibre-gl/dist", import.meta.url);
  await cp(maplibre, `${dist}/maplibre-gl`, { recursive: true });
}
