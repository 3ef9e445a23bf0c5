/** MapLibre's internals stay in one folder. tests/browser/test_vector.py reads them from real tiles. */

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import workspace from "../../../package.json";
import { checked, missing } from "../../../web/maps/internals/check.ts";

const INTERNAL = new RegExp(
  [
    // A private member, also by its name in quotes. The one of `pdf` is PDFKit's.
    /(?<!pdf)\._[a-zA-Z]|(?<!= |freeName\()"_(?!blank)[a-z]/,
    /\bmap\.(style|painter|transform)\b|\b(painter|dispatcher)\b[.,]/,
    /\b(tileManagers|latestFeatureIndex|imageAtlas|collisionBoxArray|\w+Vertex(Buffer|Array))\b/,
    /\.buckets\b|layer\??\.(serialize|isHidden)\(/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

test("no file outside web/maps/internals uses one", () => {
  const files = ["web/maps", "web/studio"]
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`),
    )
    .filter((path) => path.endsWith(".ts") && !/maps.internals/.test(path));
  const uses = files.flatMap((path) =>
    readFileSync(path, "utf8")
      .split("\n")
      .flatMap((line, at) => (INTERNAL.test(line) ? `${path}:${at + 1}: ${line.trim()}` : [])),
  );
  expect(files.length).toBeGreaterThan(200);
  expect(uses).toEqual([]);
});

test.each([
  "popup._content",
  'pick(marker, ["_anchor"])',
  "this.map.style.projection",
  "const { painter, style } = map;",
  "tile.buckets[id]",
])("%s counts as a use", (code) => {
  expect(code).toMatch(INTERNAL);
});

test("what MapLibre lacks is named, each time that it is needed", () => {
  const painter = { render() {}, context: {}, renderLayer() {}, drawFunctions: { sky() {} } };
  for (const _ of [1, 2]) {
    expect(() => checked("Painter", painter)).toThrow(
      "lacks Painter.drawFunctions.fog, Painter.drawFunctions.atmosphere, which",
    );
  }
});

test("the version that the error names is the pinned one", () => {
  expect(missing("x").message).toContain(`maplibre-gl ${workspace.dependencies["maplibre-gl"]}.`);
});
