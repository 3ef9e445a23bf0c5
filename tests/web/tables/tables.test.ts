/** Tables as agencies publish them. Each kind of fault was reported against this or a like tool. */

import { describe, expect, test } from "vitest";
import { datasetsBench, open, openAll } from "./bench.ts";

async function column(cells: string, name = "v", options = {}) {
  const text = `k\t${name}\n${cells
    .split("|")
    .map((cell, at) => `k${at}\t${cell}`)
    .join("\n")}`;
  const { ds, notes, info } = await open(text, options);
  return { values: ds.column(name), notes, captions: info.captions.join("\n") };
}

describe("values", () => {
  test.each([
    ["52000|-666666666|48000", [52000, null, 48000], /"no data" \(-666666666\)/],
    ["12|-999|18|-999", [12, null, 18, null], /taken as missing: 2/],
    ["0.5|-9999.0|-99|3", [0.5, null, null, 3], /code for "no data"/],
    ["-12|-999999999|4", [-12, null, 4], /code for "no data"/],
    ["-3|-9999|4", [-3, -9999, 4], /may mean "no data". It is kept/],
    ["3|9999|4", [3, 9999, 4], /may mean "no data". It is kept/],
    ["1939-|1975", [null, 1975], /minus was taken for "or less"/],
    ["250,000+|61,000|2,500-", [null, 61000, null], /Open-ended.*: 2/],
    ["<0.5|3|≥ 10|100 or more", [null, 3, null, null], /Open-ended.*: 3/],
    ["300K|1.2M|950", [300e3, 1.2e6, 950], /thousands, millions/],
  ])("%s is read with a note", async (cells, values, note) => {
    expect(await column(cells)).toMatchObject({ values, notes: expect.stringMatching(note) });
  });

  test.each([
    ["-500|-999|-20|7", [-500, -999, -20, 7]],
    ["15-|40|3-", [-15, 40, -3]],
    ["3 mph|12 mph", [3, 12]],
    ["12.5°C|-3°C", [12.5, -3]],
    ["500 m|20 m", [500, 20]],
    ["$5M|$1.2B|$300k|($2.01m)|$40", [5e6, 1.2e9, 3e5, -2.01e6, 40]],
    ["1,5 Mio. €|2 Mrd. €", [1.5e6, 2e9]],
    ["12|07|130|45|9", [12, 7, 130, 45, 9]],
    ["12|07|13|45|19", ["12", "07", "13", "45", "19"]],
    ["02134|2134|10001|94110|60614", ["02134", "2134", "10001", "94110", "60614"]],
    ["12A|14B|3", ["12A", "14B", "3"]],
    ["12B|14B|3B", ["12B", "14B", "3B"]],
    ["3 km|500 m", ["3 km", "500 m"]],
    ["<5|5-17|65+", ["<5", "5-17", "65+"]],
  ])("%s is read with none", async (cells, values) => {
    expect(await column(cells)).toMatchObject({ values, notes: "" });
  });

  test("numbers can be taken as they are written", async () => {
    expect(await column("12|-999", "v", { literal: true })).toMatchObject({
      values: [12, -999],
      notes: "",
    });
    expect((await column("1939-|1975", "v", { literal: true })).values).toEqual([-1939, 1975]);
  });

  test("a longitude of -99 is a place", async () => {
    expect((await open("lat,lon\n19,-99\n48,2")).info.located).toBe(2);
  });

  test.each([
    ["5.6 p|: c|7.4|1 bep", [5.6, null, 7.4, 1], /"p".*"v" 1\.\n.*"c".*"v" 2/],
    ["3,900|*1,700|20†|(D)", [3900, 1700, 20, null], /"\*".*"v" 2[\s\S]*"\(D\)".*"v" 4/],
    ["4.5(r)|[x]|6 E", [4.5, null, 6], /"\(r\)".*"v" 1/],
  ])("the flags of %s stay readable", async (cells, values, flags) => {
    expect(await column(cells)).toEqual({
      values,
      notes: "",
      captions: expect.stringMatching(flags),
    });
  });

  test("a house's number keeps its letter", async () => {
    expect((await column("12|12 b|14", "house_no")).values).toEqual(["12", "12 b", "14"]);
  });

  test("a unit reaches the model", async () => {
    const { open, adapter } = datasetsBench();
    await open("site,wind\nA,3 mph\nB,12 mph");
    expect(adapter.context()).toContain('"wind" number 3..12 mph');
  });

  test.each([
    ["2024-03-01 09:00 PST", "2024-03-01T17:00Z", ""],
    ["1 July 2024 9:00 AM CEST", "2024-07-01T07:00Z", ""],
    ["2024-07-01 09:00 Europe/London", "2024-07-01T08:00Z", ""],
    ["2024-07-01 09:00 ET", "2024-07-01T13:00Z", ""],
    ["2024-03-01 09:00 IST", "2024-03-01T03:30Z", expect.stringContaining("taken for UTC+5.5")],
  ])("%s is %s", async (cell, iso, notes) => {
    expect(await column(cell)).toMatchObject({ values: [Date.parse(iso)], notes });
  });

  test("a spreadsheet's count of days is a date under a date's name, or when asked for", async () => {
    const values = [Date.UTC(2024, 2, 14), Date.UTC(2024, 2, 15, 12)];
    const notes = expect.stringContaining("count of days");
    expect(await column("45365|45366.5", "startDate")).toMatchObject({ values, notes });
    expect((await column("45365|45366.5", "candidates")).values).toEqual([45365, 45366.5]);
    expect((await column("45365|45366.5", "v", { types: { v: "date" } })).values).toEqual(values);
    expect((await column("1710374400", "v", { types: { v: "date" } })).values).toEqual([values[0]]);
  });

  test.each([
    ["k,share\nA,1.234\nB,2.125", ""],
    ['k,v\nA,"52,000"\nB,"61,000"', ""],
    ['k,v\nA,"1,234"\nB,870', ""],
    ["k;share\nA;1,234\nB;2,125", ""],
    ['k,v\nA,"1,234"\nB,"2,125"', "Ambiguous"],
    ["k,v\nA,1.234\nB,870", "Ambiguous"],
    ["lat;lon;v\n1,5;2,5;1.234", ""],
    ["lat;lon;v\n1.5;2.5;1,234", "Ambiguous"],
    ["k;v\nA;1.234\nB;2.125", "Ambiguous"],
    ["k\tv\nA\t1.234\nB\t2.125", "Ambiguous"],
  ])("the decimal mark of %j is doubted only if it is in doubt", async (text, doubt) => {
    expect((await open(text)).notes.slice(0, 9)).toBe(doubt);
  });

  test("ISO text that code adds becomes dates, and other text does not", () => {
    const rows = [
      { day: "2024-03-14", at: "2024-03-14T15:30+02:00", code: "2024-03-14" },
      { code: "2024-A" },
    ];
    expect(datasetsBench().datasets.add("t", rows).data.rows).toEqual([
      [Date.UTC(2024, 2, 14), Date.UTC(2024, 2, 14, 13, 30), "2024-03-14"],
      [null, null, "2024-A"],
    ]);
  });
});

describe("layout", () => {
  test.each([
    ["a,b,\n1,2,\n3,4,", ["a", "b"], 2],
    ["a,b,,\n1,2\n3,4", ["a", "b"], 2],
    ["country,2019,2020\nPeru,1.5 e,2.5 e\nChile,3,4\nCuba,5,6", ["country", "2019", "2020"], 3],
    ["site,5 km,10 km\nA,7,2\nB,3,4", ["site", "5 km", "10 km"], 2],
    ["area,<5,5-17,65+\nA,1,2,3\nB,4,5,9", ["area", "<5", "5-17", "65+"], 2],
    ["Area,Base,Estimate,\n,,2020,2021\nA,1,2,3\nB,4,5,6", ["Area", "Base", "2020", "2021"], 2],
    [
      "Area,Men,,Women,\n,n,%,n,%\nA,1,2,3,4\nB,4,5,6,9",
      ["Area", "Men n", "Men %", "Women n", "Women %"],
      2,
    ],
    ["k,v\nA,1\nB,2\n\nEurope,\nC,3\nD,4\n\nE,5", ["k", "v"], 6],
    ["k,v\nA,1\nB,2\nSource: the census of 2020,", ["k", "v"], 2],
    ["k,v\nA,1\nB,2\n\nMean Creek,3\nAll Saints,4", ["k", "v"], 4],
    ["k,v\nA,1\nB,2\nC,", ["k", "v"], 3],
  ])("%j", async (text, columns, rows) => {
    const { tables } = await openAll({ "t.csv": text });
    expect(tables.map(({ ds }) => [ds.data.columns, ds.length])).toEqual([[columns, rows]]);
    expect(tables[0]?.info.notes).toEqual([]);
  });

  test("summaries after an empty line are no rows, are kept, and can be read as rows", async () => {
    const text =
      "way,n,loss\nCard,10,$5M\nCash,20,$7M\n\nNumber of reports,90,\nWith a way,30,33% of all";
    const { ds, notes } = await open(text);
    expect(ds.column("n")).toEqual([10, 20]);
    expect(notes).toContain("What follows line 3");
    expect(ds.notes).toContain("With a way | 30 | 33% of all");
    expect((await open(text, { lastRow: 6 })).ds.length).toBe(4);
  });

  test("titles, units and footnotes are there for code, and reach the model only if it asks", async () => {
    const { open, adapter } = datasetsBench();
    const { ds } = await open(
      "Secret yields\n(in tonnes)\n\nk,v\n,[t]\nA,1\nB,2\n\nSource: a farm",
    );
    expect(ds.notes).toEqual(["Secret yields", "(in tonnes)", "[t]", "Source: a farm"]);
    expect(adapter.context()).toContain("ds.notes has");
    expect(adapter.context()).not.toContain("Secret");
  });

  const STACKED =
    "Fruit\nk,v\nA,1\nB,2\n\nTrees\n\nrank,tree,age\n1,Oak,90\n2,Elm,40\n3,Ash,7\n\nNuts\nk,v\nC,5\nD,6\n";

  test("tables under one another open by their titles, and each stays itself", async () => {
    const { openAll, files, datasets } = datasetsBench();
    const { tables } = await openAll({ "farm.csv": STACKED });
    expect(tables.map(({ ds }) => [ds.id, ds.length])).toEqual([
      ["Fruit", 2],
      ["Trees", 3],
      ["Nuts", 2],
    ]);
    await files.reread("Nuts", { types: { v: "text" } });
    expect(datasets.get("Nuts").column("v")).toEqual(["5", "6"]);
  });

  test("where one table is asked for, it is the largest, and the others are mentioned", async () => {
    expect((await open(STACKED)).notes).toBe('Of 3 tables, "Trees" was read.');
    expect((await open(STACKED, { table: 1 })).ds.column("v")).toEqual([1, 2]);
  });

  test("an empty column parts two tables, but not the halves of one", async () => {
    const two = await openAll({ "t.csv": "k,v,,town,n\nA,1,,X,5\nB,2,,Y,6\nC,3,,,\n" });
    expect(two.tables.map(({ ds }) => [ds.data.columns, ds.length])).toEqual([
      [["k", "v"], 3],
      [["town", "n"], 2],
    ]);
    expect((await openAll({ "t.csv": "k,a,,b,c\nA,1,,2,5\nB,2,,3,6\nC,3,,,\n" })).ids).toEqual([
      "t",
    ]);
  });

  test("a quotation mark that never closes can be read as text", async () => {
    const text = 'k,v\n"A,1\nB,2';
    await expect(open(text)).rejects.toMatchObject({ name: "TextError" });
    expect((await open(text, { quotes: false })).ds.column("k")).toEqual(['"A', "B"]);
  });
});

describe("places", () => {
  test.each([
    "area,x_rate,y_rate\nA,4.5,12.25\nB,6.5,14.75\nC,5.25,11.5",
    "k,lat_error,lon_error\nA,0.5,0.25",
    "k,easting,northing\nA,12.5,40.25",
  ])("%j has none", async (text) => {
    expect((await open(text)).info.geometry).toBeNull();
  });

  test.each(["(33.5),(70.25)", "33.5-,70.25-"])("%s is south and west", async (cells) => {
    expect((await open(`lat,lon\n${cells}`)).info.bounds).toEqual([-70.25, -33.5, -70.25, -33.5]);
  });

  test("plain numbers are a key only if their name says so, or if asked", async () => {
    const { ds } = await open("rank,state_rank,state\n1,1,Golden\n2,2,Evergreen");
    await expect(ds.join("us-states")).rejects.toThrow("No column matches");
    expect((await ds.join("us-states", { on: "rank" })).column("name")).toEqual([
      "Alabama",
      "Alaska",
    ]);
    const lands = await open("land,sites\nBavaria,32\nSaxony,12");
    await expect(lands.ds.join("countries")).rejects.toThrow(/No column matches.*regions/);
  });
});
