/** Bundles a page's scripts into few requests, and has its HTML ask for them all at once. */

import { readFile, writeFile } from "node:fs/promises";
import { basename, dirname, relative, resolve } from "node:path";
import { bundle } from "./bundle.mjs";

/**
 * esbuild makes a chunk for each set of lazy parts that share a module, which would cut what the
 * page needs at once into twenty. When each lazy part imports the whole of `main`, that is one.
 */
const keepWhole = (main) => ({
  name: "keep-whole",
  setup(plugin) {
    plugin.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import"
        ? { path: relative(".", resolve(resolveDir, path)), namespace: "lazy" }
        : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./${main}"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: resolve("."),
    }));
  },
});

/** `entryPoints` are the page's scripts, of which the last is the main one. */
export async function buildPage(html, entryPoints, output) {
  const sources = Object.values(entryPoints);
  const { metafile, outputFiles } = await bundle(entryPoints, `${dirname(output)}/assets`, {
    plugins: [keepWhole(sources.at(-1))],
    metafile: true,
    write: false,
  });
  // Only the main script's style sheet is loaded. The others repeat parts of it.
  const sheet = `${Object.keys(entryPoints).at(-1)}.css`;
  const files = outputFiles.filter(
    ({ path }) => !path.endsWith(".css") || basename(path) === sheet,
  );
  await Promise.all(files.map(({ path, contents }) => writeFile(path, contents)));

  const chunks = sources.flatMap(
    (source) => Object.values(metafile.outputs).find((one) => one.entryPoint === source).imports,
  );
  const needed = chunks.filter(({ kind }) => kind === "import-statement").map(({ path }) => path);
  const links = [...new Set(needed)].map(
    (path) =>
      `<link rel="modulepreload" href="${relative(dirname(output), path).replaceAll("\\", "/")}" />\n    `,
  );
  const text = await readFile(html, "utf8");
  await writeFile(output, text.replace("<script", `${links.join("")}<script`));
}
