import { expect, test } from "vitest";
import { inOrder } from "../../../web/maps/colors/order.ts";
import { drawingBench } from "./drawing-bench.ts";

async function keyed(name: string, cells: unknown[], options: object = {}) {
  const bench = drawingBench();
  await bench.open(`lon,lat,${name}\n${cells.map((cell, at) => `${at},5,"${cell}"`).join("\n")}`);
  await bench.run(`await geo.draw("table", ${JSON.stringify({ color: name, ...options })})`);
  const rows = () => bench.legend.get()[0].rows;
  return { ...bench, rows, labels: () => rows().map(({ label }) => label) };
}

test.each([
  [["0-5%", "5-10%", "10-20%"]],
  [["(-inf, -2.5]", "(-2.5, 1.234]", "(1.234, 200.0]", "(200.0, 1e+03]", "(1e+03, inf]"]],
  [["<1,000", "1,000 – 9,999", "10,000+"]],
  [["under $25k", "$25k to $100k", "$100k to $1m", "over $1m"]],
  [["0", "1-4", "5-9", "10 or more"]],
  [["-10 to -5", "-5 to 0", "0 to 5"]],
  [["0,5–1,5", "1,5–10", "über 10"]],
  [["Very low", "Low", "Medium", "Medium-high", "High", "Very high"]],
  [["Low income", "Lower middle income", "Upper middle income", "High income"]],
  [["faible", "moyen", "élevé", "très élevé"]],
  [["低风险", "中风险", "高风险"]],
])("%j is an order", (labels) => {
  expect(inOrder(labels.toSorted().reverse())).toEqual(labels);
});

test.each([
  [["Red", "Blue"]],
  [["High Street", "Low Moor"]],
  [["中国", "加拿大"]],
  [["A1", "B2", "M25"]],
])("%j is none", (labels) => expect(inOrder(labels)).toBeUndefined());

test("ordered text lies along a ramp, and what stands outside the order comes last", async () => {
  const { labels, rows } = await keyed("risk", ["high", "n.k.", "low", "high", "medium"]);
  expect(labels()).toEqual(["low", "medium", "high", "n.k."]);
  const greens = rows().map(({ color }) => Number(color.split(",")[1]));
  expect(greens[0] > greens[1] && greens[1] > greens[2]).toBe(true);
});

test.each([
  [
    [0, 0, 0, 0, 0, 1, 2, 40, 90],
    ["0", "1 – 40", "40 – 80", "≥ 80"],
  ],
  [
    [0, 0, 0, 0.3, 0.7, 1.4],
    ["0", "0.2 – 0.6", "0.6 – 1.2", "≥ 1.2"],
  ],
  [
    [0, 1, 2, 1, 0, 2],
    ["0", "1", "2"],
  ],
  [
    [1, 2, 3, 2],
    ["1", "2", "3"],
  ],
])("the classes of %j are %j", async (cells, wanted) => {
  expect((await keyed("cases", cells)).labels()).toEqual(wanted);
});

test("words for a class of one value are found by its limits too", async () => {
  const { run, labels } = await keyed("cases", [0, 1, 2]);
  await run('legend.set("table", {labels: {"< 1": "none", 2: "both"}})');
  expect(labels()).toEqual(["none", "1", "both"]);
});

test("numbered kinds get a colour each, unless classes are asked for", async () => {
  const cells = [0, 1, 2, 3, 4, 5, 0];
  const { rows } = await keyed("cluster", cells);
  expect(new Set(rows().map(({ color }) => color)).size).toBe(6);
  expect((await keyed("cluster", cells, { classes: 2 })).rows()).toHaveLength(2);
});
