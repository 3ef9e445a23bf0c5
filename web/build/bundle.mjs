import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { build } from "esbuild";

/** The condition under which the exports in `web/package.json` lead to the source. */
export const SOURCE = "tabwire-source";

const shared = { bundle: true, minify: true, target: "es2023", logLevel: "warning" };

/** Implements the two import suffixes of `web/imports.d.ts`. */
const suffixes = {
  name: "suffixes",
  setup(plugin) {
    plugin.onResolve({ filter: /\?(raw|script)$/ }, ({ path, importer }) => {
      const [file, namespace] = path.split("?");
      const found = file.startsWith(".")
        ? resolve(dirname(importer), file)
        : createRequire(importer).resolve(file);
      return { path: found, namespace };
    });
    plugin.onLoad({ filter: /./, namespace: "raw" }, async ({ path }) => ({
      contents: await readFile(path, "utf8"),
      loader: "text",
    }));
    plugin.onLoad({ filter: /./, namespace: "script" }, async ({ path }) => {
      const { outputFiles } = await build({
        ...shared,
        entryPoints: [path],
        format: "iife",
        globalName: "exported",
        // Emscripten's modules ask for these when they run under Node.
        external: ["node:*", "fs", "path", "crypto"],
        // The package exports its blocking build only for Node, though it ships one for browsers.
        alias: {
          "@duckdb/duckdb-wasm/blocking":
            "./node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser-blocking.mjs",
        },
        write: false,
        plugins: [suffixes],
        logOverride: { "empty-import-meta": "silent" },
      });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

/** Bundles ES modules into `outdir`. What they import dynamically becomes a chunk of its own. */
export function bundle(entryPoints, outdir, { plugins = [], ...options } = {}) {
  return build({
    ...shared,
    entryPoints,
    outdir,
    format: "esm",
    conditions: [SOURCE, "module"],
    splitting: true,
    // A module is always read as UTF-8, and escapes would double the size of the Chinese.
    charset: "utf8",
    chunkNames: "chunks/[name]-[hash]",
    plugins: [suffixes, ...plugins],
    define: { SERVED_BY_BRIDGE: "true" },
    ...options,
  });
}
