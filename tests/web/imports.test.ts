import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";

/** What each folder of `web` may import from the others: whole folders, or single entry files. */
const ALLOWED = {
  runtime: [],
  adapters: ["runtime/"],
  client: ["runtime/"],
  chat: ["client/"],
  driver: ["runtime/", "client/session.ts"],
  maplibre: ["runtime/"],
  datasets: ["runtime/"],
  "tabwire.ts": ["runtime/", "adapters/", "client/", "chat/index.ts"],
  "unstable.ts": ["runtime/", "client/"],
  react: ["tabwire.ts"],
  examples: [],
  studio: [
    "tabwire.ts",
    "unstable.ts",
    "chat/index.ts",
    "chat/controls.css",
    "maplibre/index.ts",
    "maplibre/styles.ts",
    "datasets/index.ts",
    "datasets/choices.ts",
    "../sample_data/",
  ],
};

const files = readdirSync("web", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.(tsx?|css)$/.test(path) && !/(^|\/)dist\/|^imports\.d\.ts$/.test(path));

const importsOf = (file) =>
  [...readFileSync(`web/${file}`, "utf8").matchAll(/(?:from|import)\s*\(?"([^"?]+)/g)].map(
    ([, path]) => path,
  );

test("imports point one way, and apps use only the library's entry files", () => {
  const crossings = files.flatMap((file) => {
    const [folder] = file.split("/");
    const targets = importsOf(file)
      .filter((path) => path.startsWith("."))
      .map((path) => join(dirname(file), path));
    return targets
      .filter((target) => target.split("/")[0] !== folder)
      .map((target) => ({ folder, file, target }));
  });
  expect(crossings.length).toBeGreaterThan(50);
  const forbidden = crossings.filter(
    ({ folder, target }) =>
      target !== "protocol.generated.ts" &&
      !ALLOWED[folder]?.some((start) => target.startsWith(start)),
  );
  expect(forbidden.map(({ file, target }) => `${file} → ${target}`)).toEqual([]);
});

test("the runtime and the client know no map and no UI", () => {
  const core = files.filter((file) => /^(runtime|client|adapters)\//.test(file));
  expect(core.flatMap(importsOf).filter((path) => /maplibre|^lit/.test(path))).toEqual([]);
});
