import { expect, test } from "vitest";
import { builtInStyle } from "../../../web/maps/basemap/built-in.ts";
import {
  editedLayers,
  originOf,
  withLook,
  withPlainWater,
} from "../../../web/maps/basemap/edits.ts";
import { contrast, rgbaOf } from "../../../web/maps/colors/perception.ts";
import { colorsIn } from "../../../web/maps/colors/results.ts";
import { drawingBench } from "./drawing-bench.ts";

const square = (x: number, y: number) =>
  `"POLYGON((${x} ${y},${x + 1} ${y},${x + 1} ${y + 1},${x} ${y + 1},${x} ${y}))"`;

/** Two rows of four squares, in each of two years. The provinces meet at x = 2, and the bands at y = 1. */
const WARDS = [
  "ward,province,band,year,rate,wkt",
  ...Array.from({ length: 16 }, (_, at) => {
    const [x, y] = [at % 4, (at >> 2) % 2];
    const cells = [`W${at % 8}`, x < 2 ? "West" : "East", "ab"[y], 2020 + (at >> 3), at * 1.5];
    return [...cells, square(x, y)];
  }),
].join("\n");

async function drawn(options: object) {
  const bench = drawingBench();
  await bench.open(WARDS);
  const draw = (more: object) => bench.run(`await geo.draw("table", ${JSON.stringify(more)})`);
  await draw({ color: "rate", ...options });
  const corners = () => {
    const source = bench.sources[bench.layers.get("table-borders")?.source];
    const rows = source && bench.datasets.get(bench.describeSource(source).dataset).objects();
    return rows?.[0].geometry.coordinates.flat().map(String).sort();
  };
  return { bench, draw, corners };
}

test("the borders of the next level are drawn once, at any moment of the slider", async () => {
  const { bench, draw, corners } = await drawn({ time: "year" });
  expect(corners()).toEqual(["2,0", "2,1", "2,1", "2,2"]);
  expect(bench.layers.get("table-borders").filter).toBeUndefined();
  await draw({ borders: "band" });
  expect(new Set(corners())).toEqual(new Set(["0,1", "1,1", "2,1", "3,1", "4,1"]));
  await draw({ borders: false });
  expect([corners(), Object.keys(bench.sources).join()]).toEqual([
    undefined,
    expect.not.stringContaining("borders"),
  ]);
});

test("each label reads on its fill, and gets no key of its own", async () => {
  const { bench } = await drawn({ label: "ward", ramp: "blues" });
  const fills = colorsIn(bench.layers.get("table").paint["fill-color"]);
  const inks = colorsIn(bench.layers.get("table-label").paint["text-color"]);
  const contrasts = fills.map((fill, at) => contrast(rgbaOf(inks[at] ?? fill), rgbaOf(fill)));
  expect(Math.min(...contrasts)).toBeGreaterThan(4);
  expect(bench.legend.get()).toHaveLength(1);
});

test("water gives up its blue only to a class that is like it, and that is no edit", () => {
  const light = builtInStyle();
  expect(withPlainWater(light, ["#fdcc8a", "#c8c8c8"])).toEqual(light);
  const plain = withPlainWater(light, ["#c6dbef", "#08519c"]);
  expect(editedLayers(light, plain)).toEqual(["water", "rivers", "lakes"]);
  expect(editedLayers(originOf(plain), plain)).toEqual([]);
  expect(withLook(plain, "light", "dark").layers[0]).toEqual(builtInStyle("dark").layers[0]);
});
