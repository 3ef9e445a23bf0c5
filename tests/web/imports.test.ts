/** Which way imports point. Those of types, and those that load later, count too. */

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";
import manifest from "../../web/package.json";

const LIBRARY = "library";

/** What each part builds on. Any other folder of `web` is an app, and has only the package. */
const BUILDS_ON = {
  "library/protocol.generated.ts": [],
  "library/runtime": ["library/protocol.generated.ts"],
  "library/adapters": ["library/runtime"],
  "library/client": ["library/protocol.generated.ts", "library/runtime"],
  "library/controls": [],
  "library/chat": [
    "library/protocol.generated.ts",
    "library/runtime",
    "library/client",
    "library/controls",
  ],
  "library/index.ts": ["library/runtime", "library/adapters", "library/client", "library/chat"],
  "library/ui.ts": ["library/controls", "library/chat"],
  "library/react": ["library/index.ts"],
  tables: ["library/runtime"],
  maps: ["library/runtime", "library/controls", "tables"],
  driver: ["library/protocol.generated.ts", "library/runtime", "library/client"],
};

const EXPORTED = Object.keys(manifest.exports).map((path) => join(manifest.name, path));

const partOf = (file) => file.split("/", file.startsWith(`${LIBRARY}/`) ? 2 : 1).join("/");

function isAllowed(file, imported) {
  const below = BUILDS_ON[partOf(file)];
  if (partOf(imported) === manifest.name) return !below && EXPORTED.includes(imported);
  if (/maplibre/.test(imported) && /^(library|tables)\//.test(file)) return false;
  if (/^lit\b/.test(imported) && below)
    return /^(library\/(chat|controls)|maps\/exhibit)\//.test(file);
  if (!imported.startsWith(".")) return true;
  const target = join("web", dirname(file), imported);
  // The repository's data, such as the samples, is no part of the package.
  if (partOf(target) !== "web") return !below && target.endsWith(".json");
  return [partOf(file), ...(below ?? [])].includes(partOf(target.slice("web/".length)));
}

const imports = readdirSync("web", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.(tsx?|css)$/.test(path) && !/(^|\/)dist\//.test(path))
  .flatMap((file) =>
    [...readFileSync(`web/${file}`, "utf8").matchAll(/(?:from|import)\s*\(?\s*"([^"?]+)/g)].map(
      ([, imported]) => [file, imported],
    ),
  );

test("imports point one way, and apps use only what the package exports", () => {
  expect(imports.length).toBeGreaterThan(500);
  expect(imports.filter(([file, imported]) => !isAllowed(file, imported))).toEqual([]);
});

test.each([
  ["studio/shell.ts", "../maps/datasets/index.ts"],
  ["studio/shell.ts", "tabwire/client/session.ts"],
  ["examples/drawing/main.ts", "../../studio/code.ts"],
  ["library/runtime/scope.ts", "../client/session.ts"],
  ["library/client/session.ts", "../../tables/catalog.ts"],
  ["library/client/session.ts", "lit"],
  ["tables/dataset.ts", "../maps/tiles/url.ts"],
  ["tables/dataset.ts", "maplibre-gl"],
  ["maps/datasets/index.ts", "../../studio/studio.ts"],
  ["maps/datasets/index.ts", "lit"],
  ["maps/datasets/index.ts", "tabwire"],
])("%s may not import %s", (file, imported) => {
  expect(isAllowed(file, imported)).toBe(false);
});

/** A ring of files, each of which imports the next, if there is one. */
function cycleIn(pairs) {
  const cleared = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
    if (cleared.has(file)) return undefined;
    for (const [from, imported] of pairs) {
      if (from !== file || !imported.startsWith(".")) continue;
      const cycle = visit(join(dirname(file), imported), [...path, file]);
      if (cycle) return cycle;
    }
    cleared.add(file);
  };
  return pairs.map(([file]) => visit(file, [])).find(Boolean);
}

test("no file imports itself by way of others", () => {
  expect(cycleIn(imports)).toBeUndefined();
});

test("a cycle is named file by file", () => {
  const pairs = [
    ["main.ts", "./a/one.ts"],
    ["a/one.ts", "../b/two.ts"],
    ["b/two.ts", "../a/one.ts"],
  ];
  expect(cycleIn(pairs)).toEqual(["a/one.ts", "b/two.ts", "a/one.ts"]);
});
