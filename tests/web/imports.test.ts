/** Which way imports point. Those of types, and those that load later, count too. */

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";
import manifest from "../../web/package.json";

/** What each part of the library builds on. Any other folder of `web` is an app. */
const BUILDS_ON = {
  "protocol.generated.ts": [],
  runtime: ["protocol.generated.ts"],
  adapters: ["runtime"],
  maplibre: ["runtime"],
  datasets: ["runtime"],
  client: ["protocol.generated.ts", "runtime"],
  driver: ["protocol.generated.ts", "runtime", "client"],
  ui: [],
  chat: ["protocol.generated.ts", "client", "ui"],
  "tabwire.ts": ["runtime", "adapters", "client", "chat"],
  "ui.ts": ["ui", "chat"],
  "unstable.ts": ["runtime", "client"],
  react: ["tabwire.ts"],
};

/** An export with no code, such as `tabwire/unstable`, only types what is not promised. */
const EXPORTED = Object.entries(manifest.exports).flatMap(([path, target]) =>
  target.default ? join(manifest.name, path) : [],
);

const partOf = (file) => file.split("/")[0];

function isAllowed(file, imported) {
  const below = BUILDS_ON[partOf(file)];
  if (partOf(imported) === manifest.name) return !below && EXPORTED.includes(imported);
  if (!imported.startsWith(".")) return true;
  const target = join("web", dirname(file), imported);
  // The repository's data, such as the samples, is no part of the library.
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
  ["studio/data/index.ts", "../../datasets/index.ts"],
  ["studio/shell.ts", "tabwire/unstable"],
  ["studio/shell.ts", "tabwire/client/session.ts"],
  ["examples/drawing/main.ts", "../../studio/code.ts"],
  ["runtime/scope.ts", "../client/session.ts"],
  ["ui/icon.ts", "../chat/chat.ts"],
  ["datasets/index.ts", "tabwire"],
])("%s may not import %s", (file, imported) => {
  expect(isAllowed(file, imported)).toBe(false);
});

test("the runtime and the client know no map and no UI", () => {
  const core = imports.filter(([file]) => /^(runtime|client|adapters)\//.test(file));
  expect(core.filter(([, imported]) => /maplibre|^lit/.test(imported))).toEqual([]);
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
