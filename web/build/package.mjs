/** Packs the library for npm, into the folder given (by default `dist`). */

import { execFileSync } from "node:child_process";
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, SOURCE } from "./bundle.mjs";
import { writeLicenses } from "./licenses.mjs";

const destination = resolve(process.argv[2] ?? "dist");
process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const folder = await mkdtemp(join(tmpdir(), "tabwire-package-"));
const npm = (...args) =>
  execFileSync("npm", args, { stdio: "inherit", shell: process.platform === "win32" });

const manifest = JSON.parse(await readFile("web/package.json", "utf8"));
const targets = Object.values(manifest.exports);
const sourceOf = (target) => resolve("web", target[SOURCE]);

const entries = targets
  .filter((target) => target.default)
  .map((target) => ({ in: sourceOf(target), out: parse(target.default).name }));
await bundle(entries, folder, {
  external: ["react", "react-dom", "maplibre-gl"],
  define: { SERVED_BY_BRIDGE: "false" },
});

const project = join(folder, "tsconfig.json");
const types = { noEmit: false, declaration: true, emitDeclarationOnly: true, outDir: "types" };
const config = {
  extends: resolve("tsconfig.json"),
  compilerOptions: { ...types, rootDir: resolve("web") },
  include: [
    resolve("web/imports.d.ts"),
    resolve("web/maps/**/*.d.ts"),
    ...targets.filter(({ types }) => types).map(sourceOf),
  ],
};
await writeFile(project, JSON.stringify(config));
npm("exec", "--", "tsc", "--project", project);
await rm(project);
// A type is made from its keys, and tsc copies no JSON.
await cp("web/tables/header-words.json", join(folder, "types/tables/header-words.json"));
// zip.js is bundled, so an app does not have the types that ours name.
const zipTypes = join(folder, "types/tables/zip.d.ts");
await cp("node_modules/@zip.js/zip.js/index.d.ts", join(folder, "types/tables/zip-js.d.ts"));
const named = (await readFile(zipTypes, "utf8")).replace(/"@zip\.js\/[^"]+"/g, '"./zip-js.js"');
await writeFile(zipTypes, named);

// These speak of the source files, which are not packed.
const withoutSource = (key, value) => ([SOURCE, "sideEffects"].includes(key) ? undefined : value);
await writeFile(join(folder, "package.json"), JSON.stringify(manifest, withoutSource, 2));
await cp("LICENSE", join(folder, "LICENSE"));
await writeLicenses(join(folder, "licenses.txt"));
await cp("docs/your-app.md", join(folder, "README.md"));
await mkdir(destination, { recursive: true });
npm("pack", folder, "--pack-destination", destination, "--loglevel", "warn");
await rm(folder, { recursive: true });
