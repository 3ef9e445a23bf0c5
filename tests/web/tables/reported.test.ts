/** Kinds of misreading that people have met in published tables, each beside what only looks like it. */

import { expect, test } from "vitest";
import { datasetsBench, open, openAll } from "./bench.ts";

test("footnotes under a single row are no rows", async () => {
  const { ds, info } = await open(
    "Complaints,\n,\nTown,Calls\nNome,31\n,\nTowns follow the census.,\n,\nSource: the city,",
  );
  expect(ds.data.rows).toEqual([["Nome", 31]]);
  expect(info.captions).toHaveLength(3);
});

test.each([
  ["a block of summaries", ",\nTotal € paid,€12M\nMedian € paid,€300", 2],
  ["a block that starts with a mean", ",\nMean $ paid,$40\nMaximum paid,$300", 2],
  ["statistics at the foot", "Mean,5\nMax,7 in 1999\nMin,3 in 1998", 2],
  ["a total and an average", "Total,10\nAverage,5", 2],
  ["a person called Max", "Max,4", 3],
  ["a place after an empty line", ",\nMean Creek,4", 3],
])("%s", async (_, foot, rows) => {
  const { ds } = await open(`Kind,Calls\nNoise,7\nLitter,3\n${foot}`);
  expect([ds.length, ds.stats("Calls").type]).toEqual([rows, "number"]);
});

test("footnotes with their numbers in a cell of their own are no rows", async () => {
  const rows = "Ward;1990;2000;2010\nEye;.;4;5\nSkin;.;6;7\nEar;.;8;9";
  expect((await open(`${rows}\n\n1.;Until 1992 only the west was counted.`)).ds.length).toBe(3);
});

test("a header whose merged cells were filled in is read down to its last line", async () => {
  const { ds } = await open(
    "Ward,People,People,People,People\nWard,Born here,Born here,Abroad,Abroad\nWard,Men,Women,Men,Women\nA,1,2,3,4\nB,5,6,7,8",
  );
  expect(ds.objects()[0]).toEqual({
    Ward: "A",
    "Born here Men": 1,
    "Born here Women": 2,
    "Abroad Men": 3,
    "Abroad Women": 4,
  });
});

test("a title that pandas made a header of is a title", async () => {
  const { ds } = await open("Rents,Unnamed: 1,Unnamed: 2\nTown,Low,High\nNome,31,40\nSitka,28,45");
  expect(ds.data.columns).toEqual(["Town", "Low", "High"]);
});

test("a table of statistics keeps them", async () => {
  const text = "what,v\ncount,9\nmean,2\n25%,1\n75%,3\nmaximum,4";
  expect((await open(text)).ds.length).toBe(5);
});

test("M is missing in a record of the weather, and a size among sizes", async () => {
  const { ds } = await open(
    "Year,Rain,Size\n1990,1.5,38\n1991,M,M\n1992,2.5,L\nMin,1.5 1990,\nMax,2.5 1992,",
  );
  expect(ds.data.rows).toEqual([
    [1990, 1.5, "38"],
    [1991, null, "M"],
    [1992, 2.5, "L"],
  ]);
  expect(ds.notes).toContain('The flag "M" is in these columns and rows: "Rain" 2.');
});

test.each([
  ["", "t/Table 2"],
  ["By age,\n", "By age"],
])("a sentence between two tables is a note of the first", async (title, name) => {
  const note = "In all, 80% named a county.";
  const { tables } = await openAll({
    "t.csv": `County,N\nKent,5\nEssex,8\n,\n"${note}",\n${title},\nAge,N\nYoung,3\nOld,10`,
  });
  expect(tables.map(({ info }) => info.captions.includes(note))).toEqual([true, false]);
  expect(tables[1].info.name).toBe(name);
});

test.each([
  "Mill Pond\nLong Pond\nRound Pond",
  "Chile,1987\nPeru,2400\nCuba,1310",
  "Lyon,France\nPorto,Portugal\nNice,France",
])("%j has no header", async (text) => {
  const { ds, notes } = await open(text);
  expect([ds.length, notes]).toEqual([3, expect.stringContaining("No header")]);
});

test.each([
  ["Country,1987\nPeru,2400\nCuba,1310", false],
  ["Landkreis,1987\nCelle,2400\nStade,1310", false],
  ["Kommune,1987\nOslo,450000\nBergen,210000", false],
  ["Pond Name\nLong Pond\nRound Pond", false],
  ["pond\nLong Pond\nRound Pond", false],
  ["Chile\nPeru\nCuba", true],
])("%j has one, and is asked about: %s", async (text, isDoubted) => {
  const { ds, notes } = await open(text);
  expect([ds.length, notes.includes("may be a row")]).toEqual([2, isDoubted]);
});

test.each([
  ["12.5 inches|1 inch", [12.5, 1], "inches"],
  ["90 degrees|1 degree", [90, 1], "degrees"],
  ["51 deg. F|-4 deg. F", [51, -4], "deg. F"],
  ["1 square mile|3 square miles", [1, 3], "square miles"],
  ["20 miles per hour|1 mile per hour", [20, 1], "miles per hour"],
  ["7 percent|9 percent", [7, 9], "percent"],
])("%s are numbers", async (cells, values, unit) => {
  const bench = datasetsBench();
  const { ds } = await bench.open(
    `site,v\n${cells
      .split("|")
      .map((cell) => `A,${cell}`)
      .join("\n")}`,
  );
  expect(ds.column("v")).toEqual(values);
  expect(bench.adapter.context()).toMatch(new RegExp(`\\d ${unit}$`));
});
