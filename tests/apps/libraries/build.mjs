/** Bundles the entries in a folder, with Tabwire's source and the real libraries. */

import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { compile } from "svelte/compiler";
import { bundle } from "../../../web/build/bundle.mjs";

const [folder] = process.argv.slice(2);
const asAnApp = {
  name: "as-an-app",
  setup(plugin) {
    // The package may name itself from inside its own folder.
    plugin.onResolve({ filter: /^tabwire(\/|$)/ }, ({ path, kind, pluginData }) =>
      pluginData
        ? undefined
        : plugin.resolve(path, { kind, resolveDir: resolve("web"), pluginData: true }),
    );
    plugin.onLoad({ filter: /\.svelte$/ }, ({ path }) => ({
      contents: compile(readFileSync(path, "utf8"), { filename: path }).js.code,
    }));
  },
};
await bundle(
  readdirSync(folder)
    .filter((name) => /\.jsx?$/.test(name))
    .map((name) => `${folder}/${name}`),
  `${folder}/dist`,
  {
    plugins: [asAnApp],
    nodePaths: [resolve("node_modules")],
    jsx: "automatic",
    define: { SERVED_BY_BRIDGE: "false", __VUE_PROD_DEVTOOLS__: "false" },
  },
);
