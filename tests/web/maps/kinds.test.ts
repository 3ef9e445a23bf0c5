import { area, booleanPointInPolygon } from "@turf/turf";
import { countBy, range, sumBy, uniq } from "es-toolkit";
import { expect, test } from "vitest";
import { periodsInOrder } from "../../../web/maps/drawing/propose/periods.ts";
import { figureImage } from "../../../web/maps/icons/figures.ts";
import { planeSpecOf, withStored } from "../../../web/maps/projections/stored.ts";
import { parseRecipe } from "../../../web/studio/panels/recipes/format.ts";
import { toFeatures } from "../../../web/tables/columns/table.ts";
import { tableOf } from "../../../web/tables/dataset.ts";
import { boundsOf } from "../../../web/tables/geometry/bounds.ts";
import { drawingBench } from "./drawing-bench.ts";

async function drawn(csv: string, options: object) {
  const bench = drawingBench();
  await bench.open(csv);
  const draw = (more: object) => bench.run(`await geo.draw("table", ${JSON.stringify(more)})`);
  // With the places named, no other list is loaded.
  const join = { state: "us-states", country: "countries" }[csv.split(",")[0]];
  await draw({ join, ...options });
  const features = async (id = "table") => toFeatures(tableOf(await bench.geo.shown(id))).features;
  const keys = () => bench.legend.get().map(({ rows }) => rows.map(({ label }) => label));
  const ids = () => bench.map.getStyle().layers.map(({ id }) => id);
  return { ...bench, draw, features, keys, ids };
}

const boxOf = (features) =>
  boundsOf({ kind: "shapes", shapes: features.map(({ geometry }) => geometry) });

const PEOPLE = "country,people\nFrance,6000\nSpain,4000\nFiji,1000\nSouth Africa,5000";
const YEARS =
  "state,2000,2010,2020\nTexas,1,5,90\nOhio,2,6,\nUtah,3,7,70\nIowa,4,8,60\nMaine,2,9,50";

test("each area has a dot for so many, inside it, and the key says how many", async () => {
  const bench = await drawn(PEOPLE, { kind: "dots", size: "people", per: 100 });
  const dots = await bench.features();
  const counts = countBy(dots, ({ properties }) => properties.place);
  expect(counts).toEqual({ France: 60, Spain: 40, Fiji: 10, "South Africa": 50 });
  expect(bench.keys()).toEqual([["1 dot = 100"]]);
  expect(await (await bench.reloaded()).marks()).toEqual(await bench.marks());

  await bench.draw({ id: "areas", color: "people" });
  const areas = await bench.features("areas");
  for (const dot of dots.filter(({ properties }) => properties.place !== "Fiji")) {
    const own = areas.find(({ properties }) => properties.place === dot.properties.place);
    expect(booleanPointInPolygon(dot, own)).toBe(true);
  }
});

test("small areas add up, each group by itself, and a total is not drawn again", async () => {
  const rows = ["Texas", "Ohio", "Utah", "Iowa", "Maine"].flatMap((state) =>
    ["Red,40", "Blue,20", "Total,60"].map((rest) => `${state},${rest}`),
  );
  const options = { kind: "dots", size: "votes", color: "party", per: 100 };
  const bench = await drawn(`state,party,votes\n${rows.join("\n")}`, options);
  expect(countBy(await bench.marks(), ([, value]) => value)).toEqual({ Red: 2, Blue: 1 });
});

test("more dots than a tile holds share rows, so that none is thinned out", async () => {
  const bench = await drawn("state,n\nUtah,60000\nIowa,1", { kind: "dots", size: "n", per: 1 });
  const rows = await bench.features();
  expect(rows.length).toBeLessThanOrEqual(50_000);
  expect(sumBy(rows, ({ geometry }) => geometry.coordinates.length)).toBe(60_001);
  await expect(bench.draw({ per: 0.01 })).rejects.toThrow(/6,?000,?100 dots/);
});

test("dots without an amount are one for each row, as they were", async () => {
  const bench = await drawn(PEOPLE, { kind: "dots", color: "people" });
  expect(bench.specification().computed.shows.chosen.kind).toBe("points");
  expect(await bench.marks()).toHaveLength(4);
});

test("in a recipe from before dot density, dots with a size are still circles", () => {
  const codeOf = (format: number) =>
    parseRecipe(`//: tabwire recipe ${format}\n//: step Draw\ndraw({kind: "dots", size: "n"})`)
      .steps[0].code;
  expect([2, 3].map((format) => /points|dots/.exec(codeOf(format))[0])).toEqual(["points", "dots"]);
});

test("the key to arrows has their lengths, leans and colours", async () => {
  const csv = "lon,lat,swing\n0,0,-20\n1,1,10\n2,2,\n3,3,4";
  const bench = await drawn(csv, { kind: "arrows", size: "swing", ramp: ["#00f", "#f00"] });
  const [{ rows }, ...others] = bench.legend.get();
  expect(others).toEqual([]);
  expect(rows.map(({ label, size, figure }) => [label, size, figure.turn])).toEqual([
    ["−20", 48, -60],
    ["−10", 24, -60],
    ["+10", 24, 60],
    ["+20", 48, 60],
  ]);
  const colors = [rows[0], rows[2], rows[2]].map(({ color }) => color);
  expect(uniq(colors)).toHaveLength(2);
  expect((await bench.marks()).map(([, , color]) => color)).toEqual(colors);
});

test("a spike's icon is as long as its name says", () => {
  const { data, width, height, options } = figureImage("tabwire-spike-40");
  const inked = range(height).filter((y) => data[(y * width + width / 2) * 4 + 3] >= 188);
  expect(inked.length / options.pixelRatio).toBeCloseTo(40, -0.5);
});

test("spikes need numbers", async () => {
  const failing = drawn("lon,lat,name\n0,0,a\n1,1,b", { kind: "spikes" });
  await expect(failing).rejects.toThrow("need a column of numbers");
});

test.each([
  ["at the equator", 10, 0],
  ["in the far north", 10, 68],
  ["across the antimeridian", 179.6, -17],
])("the bands of a heat map add up to its amounts %s", async (_, lon, lat) => {
  const east = ((lon + 1 + 180) % 360) - 180;
  const csv = `lon,lat,n\n${lon},${lat},3000\n${east},${lat + 0.5},1000`;
  const breaks = range(45).map((at) => Number((0.1 * 1.2 ** at).toPrecision(3)));
  const bench = await drawn(csv, { kind: "heat", size: "n", breaks });
  const [, unit = "1"] = /per (?:([\d,]+) )?km²/.exec(bench.titles()[0]);
  const amounts = sumBy(await bench.features(), (it) => (area(it) / 1e6) * it.properties.value);
  expect(amounts / Number(unit.replaceAll(",", "")) / 4000).toBeCloseTo(1, 1);
});

test("a grid has one tile of the same size for each state, on its own side", async () => {
  const bench = await drawn(YEARS, { kind: "grid", color: "2010" });
  const tiles = await bench.features();
  const boxes = Object.fromEntries(tiles.map((it) => [it.properties.place, boxOf([it])]));
  expect(uniq(Object.values(boxes).map(([west, , east]) => (east - west).toFixed(6)))).toHaveLength(
    1,
  );
  const fromWest = Object.keys(boxes).sort((a, b) => boxes[a][0] - boxes[b][0]);
  expect(fromWest.filter((it) => it !== "Texas")).toEqual(["Utah", "Iowa", "Ohio", "Maine"]);
  expect(boxes.Texas[3]).toBeLessThan(boxes.Iowa[1]);
  expect(bench.specification().computed.shows).toMatchObject({ absent: 46 });
  expect(bench.keys()[0].at(-1)).toBe("No data");
});

test("a sheet lies under its drawing, rests the projection, and goes with its kind", async () => {
  const bench = await drawn(YEARS, { color: "2010" });
  const plane = () =>
    planeSpecOf(
      withStored(bench.map.getStyle(), { format: 1, name: "auto", plane: { definition: "x" } }),
    );
  const before = bench.ids();
  const step = await bench.draw({ kind: "grid" });
  expect(bench.ids().filter((id) => id.startsWith("table"))[0]).toBe("table-sheet");
  expect(plane()).toBeUndefined();
  expect(bench.specification().edits).toEqual({});
  expect(await (await bench.reloaded()).marks()).toEqual(await bench.marks());
  await bench.undo(step);
  expect(bench.ids()).toEqual(before);
  expect(plane()).toBeDefined();
});

test("years as columns have the same classes at each stop of the slider", async () => {
  const bench = await drawn(YEARS, { time: "year" });
  const [keys, last] = [bench.keys(), await bench.marks()];
  await bench.run("timeline.show(2000)");
  const first = await bench.marks();
  expect(first.map(([, value]) => value)).toEqual([1, 2, 3, 4, 2]);
  expect(last.map(([, value]) => value)).toEqual([90, null, 70, 60, 50]);
  expect(bench.keys()).toEqual(keys);
  expect(first.map(([, , color]) => color)).not.toContain(last[0][2]);
});

test.each([
  [["2020-Q4", "2021-Q1", "2021-Q2"]],
  [["Q4 2020", "Q1 2021"]],
  [["1999/00", "2019/20", "2020/21"]],
  [["December 2020", "Feb 2021", "March 2021"]],
  [["2020-W9", "2020-W10"]],
])("%j are periods", (texts) => expect(periodsInOrder(texts.toReversed())).toEqual(texts));

test.each([[["spring 2020", "autumn 2020"]], [["a", "b"]], [["1.2.2020", "2.1.2020"]]])(
  "%j have no known order",
  (texts) => expect(periodsInOrder(texts)).toBeUndefined(),
);

test.each([
  ["rows", "state,term,v\nUtah,2021-Q1,2\nUtah,2020-Q4,1\nOhio,2021-Q1,4\nOhio,2020-Q4,3", {}],
  ["columns", "state,v 2021-Q1,v 2020-Q4\nUtah,2,1\nOhio,4,3", { color: "v 2021-Q1" }],
  [
    "spikes",
    "state,v 2021-Q1,v 2020-Q4\nUtah,2,1\nOhio,4,3",
    { kind: "spikes", size: "v 2021-Q1" },
  ],
])("the slider moves through quarters, of %s", async (_, csv, more) => {
  const bench = await drawn(csv, {
    color: csv.includes("term") ? "v" : undefined,
    time: "term",
    ...more,
  });
  const values = async () => (await bench.marks()).map(([, value]) => value);
  expect(await values()).toEqual([2, 4]);
  await bench.run('timeline.show("2020-Q4")');
  expect(await values()).toEqual([1, 3]);
  await expect(bench.run('timeline.show("2020-Q3")')).rejects.toThrow("2021-Q1");
});

test("small multiples lie apart, in order, with one legend", async () => {
  const bench = await drawn(YEARS, { facet: "year", filter: { year: [2020, 2000] } });
  const marks = await bench.features();
  const [early, late] = [2000, 2020].map((year) =>
    marks.filter((it) => it.properties.facet === year),
  );
  expect(early.map(({ properties }) => properties.value)).toEqual([1, 2, 3, 4, 2]);
  expect(late.map(({ properties }) => properties.value)).toEqual([90, null, 70, 60, 50]);
  const [one, other] = [boxOf(early), boxOf(late)];
  expect(one[2] < other[0] || one[1] > other[3]).toBe(true);
  expect(bench.keys()).toHaveLength(1);
  expect(await (await bench.reloaded()).marks()).toEqual(await bench.marks());
});

test("too many years for small multiples are a question", async () => {
  const years = range(1990, 2021);
  const rates = years.map((year) => year / 800);
  const bench = await drawn(`state,${years}\nUtah,${rates}\nOhio,${rates}`, {});
  const error = await bench.geo.draw("table", { facet: "year" }).catch((error) => error);
  expect(error.message).toContain("31 small maps");
  expect(error.choices[0].options).toEqual({ filter: { year: [1990, 2020] } });
  await bench.draw({ facet: "year", ...error.choices[1].options });
  expect(await bench.marks()).toHaveLength(12);
});
