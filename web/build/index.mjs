/** Builds all that the Python package serves. `--code` skips the data, which seldom changes. */

import { cp, mkdir, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { buildBasemap } from "./basemap.mjs";
import { buildBoundaries } from "./boundaries.mjs";
import { bundle } from "./bundle.mjs";
import { buildCoordinateSystems } from "./coordinate-systems.mjs";
import { buildFonts } from "./fonts.mjs";
import { buildIcons } from "./icons.mjs";
import { writeLicenses } from "./licenses.mjs";
import { buildPage } from "./pages.mjs";
import { buildPrintFonts } from "./print-fonts.mjs";
import { buildWidget } from "./widget.mjs";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const out = "server/tabwire/static";
const assets = `${out}/studio/assets`;
const withData = !process.argv.includes("--code");

for (const stale of withData ? [out] : [`${out}/lib`, `${assets}/chunks`]) {
  await rm(stale, { recursive: true, force: true });
}
await mkdir(`${assets}/chunks`, { recursive: true });
if (withData) await writeLicenses(`${assets}/licenses.txt`);

await Promise.all([
  bundle(
    {
      tabwire: "web/library/index.ts",
      maplibre: "web/maps/adapter/index.ts",
      yjs: "web/library/adapters/yjs/index.ts",
      prosemirror: "web/library/adapters/prosemirror/index.ts",
      pinia: "web/library/adapters/pinia.ts",
    },
    `${out}/lib`,
  ),
  // Apart, since what it shares would cut every other app's script into twenty pieces.
  bundle({ maps: "web/maps/index.ts" }, `${out}/lib`, { external: ["maplibre-gl"] }),
  buildPage(
    "web/studio/index.html",
    { connection: "web/studio/connection.ts", shell: "web/studio/shell.ts" },
    `${out}/studio/index.html`,
  ),
  buildPage(
    "web/studio/stage.html",
    { stage: "web/studio/stage/index.ts" },
    `${out}/studio/stage.html`,
  ),
  bundle({ "maplibre-worker": "web/maps/tiles/maplibre.worker.ts" }, assets, {
    format: "iife",
    splitting: false,
    ignoreAnnotations: true,
    outExtension: { ".js": ".cjs" },
    logOverride: { "empty-import-meta": "silent" },
  }),
  bundle({ driver: "web/driver/index.ts", app: "web/driver/app/index.ts" }, `${out}/driver`, {
    format: "iife",
    splitting: false,
  }),
  cp("node_modules/axe-core/axe.min.js", `${out}/driver/axe.js`),
  bundle({ viewer: "web/maps/export/html/viewer/index.ts" }, assets, {
    format: "iife",
    splitting: false,
    logOverride: { "empty-import-meta": "silent" },
  }),
  withData &&
    cp("node_modules/@duckdb/duckdb-wasm/dist/duckdb-eh.wasm", `${assets}/sql/duckdb-eh.wasm`),
  buildIcons(assets),
  buildPrintFonts(assets),
  cp("web/studio/panels/recipes/gallery/pictures", `${assets}/gallery`, { recursive: true }),
  cp("web/studio/icon.svg", `${assets}/icon.svg`),
  cp("sample_data", `${assets}/samples`, { recursive: true }),
  ...(withData
    ? [
        buildBasemap(assets),
        buildFonts(assets),
        buildBoundaries(assets),
        buildCoordinateSystems(assets),
      ]
    : []),
]);
await buildWidget(assets);
