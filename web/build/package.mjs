/** Packs the library for npm, into the folder given (by default `dist`). */

import { execFileSync } from "node:child_process";
import { cp, mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundle.mjs";
import { writeLicenses } from "./licenses.mjs";

const destination = resolve(process.argv[2] ?? "dist");
process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const folder = await mkdtemp(join(tmpdir(), "tabwire-package-"));
const npm = (...args) =>
  execFileSync("npm", args, { stdio: "inherit", shell: process.platform === "win32" });

const entries = {
  tabwire: "web/tabwire.ts",
  maplibre: "web/maplibre/index.ts",
  react: "web/react/index.ts",
};
await bundle(entries, folder, { external: ["react"], define: { SERVED_BY_BRIDGE: "false" } });
npm("exec", "--", "tsc", "--project", "web/package", "--outDir", join(folder, "types"));
await cp("web/package/package.json", join(folder, "package.json"));
await cp("LICENSE", join(folder, "LICENSE"));
await writeLicenses(join(folder, "licenses.txt"));
await cp("docs/your-app.md", join(folder, "README.md"));
await mkdir(destination, { recursive: true });
npm("pack", folder, "--pack-destination", destination, "--loglevel", "warn");
await rm(folder, { recursive: true });
