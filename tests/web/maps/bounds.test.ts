/** Open-ended values in a drawing's classes, legend and filter. */

import { expect, test } from "vitest";
import { drawingBench } from "./drawing-bench.ts";

async function drawn(cells: unknown[], options: object) {
  const bench = drawingBench();
  await bench.open(`lon,lat,n\n${cells.map((cell, at) => `${at},5,"${cell}"`).join("\n")}`);
  await bench.run(`await geo.draw("table", ${JSON.stringify(options)})`);
  const keys = bench.legend.get().flatMap(({ rows }) => rows);
  const keyOf = (color: string) => keys.find((key) => key.color === color)?.label;
  const colors = (await bench.marks()).map(([, , color]) => color);
  return { labels: keys.map(({ label }) => label), marks: colors.map(keyOf) };
}

const CELLS = [4, 30, 700, "<10", "900+"];

test.each([
  [[10, 900], ["< 10", "10 – 900", "10 – 900", "< 10", "≥ 900"], 3],
  [[5, 950], ["4", "5 – 950", "5 – 950", "<10", "900+"], 5],
])(
  "with the breaks %j, a bound is in a class only if all of it is",
  async (breaks, marks, keys) => {
    const found = await drawn(CELLS, { color: "n", breaks });
    expect([found.marks, found.labels.length]).toEqual([marks, keys]);
  },
);

test("bounds on one side share the key of the widest, apart from missing cells", async () => {
  const { marks } = await drawn([1, 50, "<20", "<30", ""], { color: "n", breaks: [10] });
  expect(marks.slice(2)).toEqual(["<30", "<30", "No data"]);
});

test("among categories and sizes, a bound has its own key", async () => {
  const kinds = await drawn([1, 2, "3+"], { color: "n", method: "categories" });
  expect(kinds.marks).toEqual(["1", "2", "3+"]);
  const { labels } = await drawn([40, 300, "<10", "900+"], { size: "n", color: null });
  expect(labels.slice(-2)).toEqual(["900+", "<10"]);
});

test.each([
  [{ max: 10 }, 2],
  [{ max: 9 }, 1],
  [{ min: 30 }, 3],
  [{ min: 0, max: 1000 }, 3],
])("the range %j holds %i rows", async (n, count) => {
  expect((await drawn(CELLS, { color: "n", filter: { n } })).marks).toHaveLength(count);
});

test("a bound outlasts a table's being turned from a column for each year", async () => {
  const bench = drawingBench();
  await bench.open("country,2021,2022,2023\nPeru,9,8,<5\nChile,20,30,40\nCuba,7,9,11");
  await bench.run(`await geo.draw("table")`);
  expect((await bench.geo.shown("table")).stats("value")).toMatchObject({ bounds: [["<5", 1]] });
});
