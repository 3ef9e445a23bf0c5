import { bboxPolygon, lineString, point, polygon } from "@turf/turf";
import type { Feature } from "geojson";
import { expect, test } from "vitest";
import { datasetsBench } from "./bench.ts";

const box = (...bounds: [number, number, number, number]) => bboxPolygon(bounds);
const pairs = (text: string) => text.split(",").map((pair) => pair.trim().split(" ").map(Number));
const line = (text: string) => lineString(pairs(text));

function benchOf(ours: Record<string, Feature>, theirs: Record<string, Feature>) {
  const bench = datasetsBench();
  const add = (key: string, shapes: typeof ours) =>
    bench.datasets.add(
      key,
      Object.entries(shapes).map(([name, { geometry }]) => ({ [key]: name, geometry })),
    );
  return { ...bench, ours: add("ours", ours), theirs: add("theirs", theirs) };
}

const AREAS = { west: box(0, 0, 4, 4), strip: box(4, 0, 5, 4), east: box(5, 0, 10, 4) };

test("a line or an area goes to the area that holds most of it, and crossings are told", async () => {
  const { ours, theirs, problems, geo } = benchOf(
    {
      // The middle of each of these two is in the strip.
      road: line("1 1, 8 1, 8 2"),
      lake: polygon([pairs("1 1, 8 1, 8 1.5, 3 1.5, 3 3, 1 3, 1 1")]),
      farm: box(1, 1, 2, 2),
      ferry: line("9 1, 19 1"),
    },
    AREAS,
  );
  expect((await ours.join(theirs, { by: "within" })).data.rows).toEqual([
    ["road", "east", expect.closeTo(4 / 8, 1)],
    ["lake", "west", expect.closeTo(4.5 / 6.5, 1)],
    ["farm", "west", 1],
  ]);
  expect(problems.join()).toMatch(/2 rows cross several areas/);
  expect(problems.join()).toMatch(/left out 1 row mostly in no area/);
  problems.length = 0;
  expect((await geo.count(ours, theirs)).column("count")).toEqual([2, 0, 1]);
  expect(problems.join()).toMatch(/2 rows cross several areas/);
});

test("a shared border is no crossing, and a hole is no part of a shape", async () => {
  const frame = polygon([
    pairs("3 0, 10 0, 10 4, 3 4, 3 0"),
    pairs("4 0.1, 9.9 0.1, 9.9 3.9, 4 3.9, 4 0.1"),
  ]);
  const { ours, theirs, problems } = benchOf({ half: box(0, 0, 4.01, 2) }, AREAS);
  expect((await ours.join(theirs, { by: "within" })).column("theirs")).toEqual(["west"]);
  expect(problems).toEqual([]);
  const hollow = benchOf({ frame }, AREAS);
  expect((await hollow.ours.join(hollow.theirs, { by: "within" })).column("theirs")).toEqual([
    "west",
  ]);
});

test("a shape over the antimeridian is measured on both sides", async () => {
  const areas = { west: box(170, 0, 180, 9), east: box(-180, 0, -170, 9) };
  const { ours, theirs } = benchOf({ reef: box(179, 1, -177, 2) }, areas);
  const { rows } = (await ours.join(theirs, { by: "within" })).data;
  expect(rows).toEqual([["reef", "east", expect.closeTo(0.75, 1)]]);
});

test("the nearest is measured from all of a shape, and is at 0 where they meet", async () => {
  const { ours, theirs } = benchOf(
    { road: line("0 0, 10 0"), park: box(20, 0, 30, 10), rail: line("40 0, 40 10") },
    {
      ...{ byTheMiddle: point([5, 1]), byTheEnd: point([9.1, 0.1]) },
      ...{ pond: point([21, 1]), river: line("39.9 9.1, 40.1 9.1"), stop: point([40.01, 5]) },
    },
  );
  expect((await ours.join(theirs, { by: "nearest" })).data.rows).toEqual([
    ["road", "byTheEnd", expect.closeTo(11.12, 1)],
    ["park", "pond", 0],
    ["rail", "river", 0],
  ]);
});
