import { expect, test } from "vitest";
import { host, open, openAll } from "./bench.ts";

const TOWNS = [
  { name: "A", v: 1 },
  { name: "B", v: 2 },
];

test.each([
  ["bars and old Mac line ends", "name|v\rA|1\rB|2\r"],
  ["mixed line ends", "name\tv\r\nA\t1\nB\t2\r"],
  ["doubled line ends", "name,v\r\r\nA,1\r\r\nB,2\r\r\n"],
  ["Excel's sep line", "sep=:\nname:v\nA:1\nB:2"],
  ["a title", "Towns, by size; 2024\n\nname;v\nA;1\nB;2"],
  ["a title that a spreadsheet padded", "Towns,\n,\nname,v\nA,1\nB,2"],
  ["notes as wide as the table", "Source,Census\nUnit,people\n\nname,v\nA,1\nB,2"],
  ["a dated note", "Exported,2024-01-05\n\nname,v\nA,1\nB,2"],
  ["a note with a number, right above the header", "Version,2\nname,v\nA,1\nB,2"],
  ["comments", "# made by a script, version 2\n# second line\nname,v\nA,1\nB,2"],
  ["empty rows", "\n\nname,v\n\nA,1\n,\n   \nB,2\n\n"],
  ["footnotes", "name,v\nA,1\nB,2\n\nSource: the census,\n* provisional"],
  ["a total", "name,v\nA,1\nB,2\nTotal,3"],
  ["a line of units", "name,v\n(town),[km]\nA,1\nB,2"],
  ["one unit", "name,v\n,[km]\nA,1\nB,2"],
  ["a second header", "name,v\ncity,visitors\nA,1\nB,2"],
  ["a Markdown fence", "```csv\nname,v\nA,1\nB,2\n```"],
  ["Markdown's bars", "| name | v\n|---|--:\n| A | 1\n| B | 2"],
  ["a repeated header", "name,v\nA,1\nname,v\nB,2"],
  ["padded names", '" name ",  v \nA , 1\n "B" ,2'],
  ["a separator after each row", "name,v\nA,1,\nB,2,"],
])("reads a table with %s", async (_, text) => {
  expect((await open(text)).ds.objects()).toEqual(TOWNS);
});

test("short rows are padded, and long ones lose nothing", async () => {
  const { ds, notes } = await open("a,b,c\n1,2\n3,4,5,6\n7,8,9\n");
  expect(ds.data.columns).toEqual(["a", "b", "c", "column_4"]);
  expect(ds.data.rows).toEqual([
    [1, 2, null, null],
    [3, 4, 5, 6],
    [7, 8, 9, null],
  ]);
  expect(notes).toMatch(/fewer cells.*: 1[\s\S]*more cells.*: 1/);
});

test("every column gets a name of its own", async () => {
  const { ds } = await open(",v,v,v_2,__proto__\n0,1,2,3,4");
  expect(ds.data.columns).toEqual(["column_1", "v", "v_3", "v_2", "__proto__"]);
  expect(Object.values(ds.objects()[0] ?? {})).toEqual([0, 1, 2, 3, 4]);
});

test("quotes hold separators, line breaks and quotes, and stray ones stay", async () => {
  const { ds } = await open('t,v\n"a,b\r\nc ""d""",1\n5" disk,2\n"Big" Lake,3');
  expect(ds.column("t")).toEqual(['a,b\nc "d"', '5" disk', '"Big" Lake']);
});

test("a table without a header keeps its first row", async () => {
  const { ds, notes } = await open("Oslo,59.9139,10.7522\nRome,41.9028,12.4964");
  expect(ds.column("column_1")).toEqual(["Oslo", "Rome"]);
  expect(notes).toContain("No header");
});

test.each([
  ["country,2019,2020\nA,1.5,2\nB,3,4", ["country", "2019", "2020"]],
  ["country,1/22/20,1/23/20\nA,1,2\nB,3,4", ["country", "1/22/20", "1/23/20"]],
  ["age,1,2,3\nA,10,25,7\nB,3,4,9", ["age", "1", "2", "3"]],
  ["Where,,What\nfrom,to,n\nA,B,1\nC,D,2", ["from", "to", "n"]],
  ['a,v,d\n"x\ny",1,1/1/70\nz,2,4/13/72\nw,3,1/1/70\nv,4,1/1/70', ["a", "v", "d"]],
  [
    "Land,2019,,2020,\n,m,f,m,f\nA,1,2,3,4\nB,5,6,7,9\nC,2,2,3,4",
    ["Land", "2019 m", "2019 f", "2020 m", "2020 f"],
  ],
  ["lon    lat  n\n10.5   50.1 3\n-11.5  51.2 14 ", ["lon", "lat", "n"]],
  ["position\n10.5 50.1\n11.5 51.2", ["position"]],
  ["x,y\n1,2\n3,4", ["x", "y"]],
  ["id,x\n1,2\n3,4", ["id", "x"]],
  ["name,v\nA,1\n\nB,secret\nC,3\nD,4\nE,5\nF,6", ["name", "v"]],
  ["address\n12 High Street in the old town\n3 Mill Road", ["address"]],
  ["a,b\nx,y\nz,w", ["a", "b"]],
  ["value\n1,5\n2,25", ["value"]],
  ["name\nSmith, John\nOslo\nRome\nParis", ["name"]],
  ["name,tags\nA,x;y;z\nB,x;y;w", ["name", "tags"]],
  ["Ort;Anteil, in %\nA;1,5\nB;2,5", ["Ort", "Anteil, in %"]],
])("finds the header of %j", async (text, columns) => {
  expect((await open(text)).ds.data.columns).toEqual(columns);
});

test.each([
  ["descriptions", "Geography,Estimate!!Income,Margin!!Income"],
  ["units", ",m,s"],
  ["hashtags", "#adm1+name,#affected,#inneed"],
])("a line of %s under the header is left out, and can be made the header", async (_, line) => {
  const text = `area,v,w\n${line}\nA,1,2\nB,3,4\n`;
  const { ds, notes } = await open(text);
  expect(ds.column("v")).toEqual([1, 3]);
  expect(notes).toContain("Left out line 2");
  expect((await open(text, { headerRow: 2 })).ds.data.columns[2]).toBe(line.split(",")[2]);
});

test.each(["A,withheld,3", "A,withheld,withheld", "A,(D),(S)", "A,<5,<10", "A,unknown,no data"])(
  "a first row of %s stays a row",
  async (line) => {
    expect((await open(`area,v,w\n${line}\nB,1,2\nC,3,4\nD,5,6`)).ds.length).toBe(4);
  },
);

test("the person's choices win", async () => {
  const { ds } = await open("a;b,c\nd;e,f\n1;2,3", { delimiter: ",", headerRow: 2 });
  expect(ds.objects()).toEqual([{ "d;e": "1;2", f: 3 }]);
});

test.each([
  ["nothing", "", /empty/],
  ["only a header", "a,b\n", /no rows/],
  ["a picture", Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10), /PNG/],
  ["noise", Uint8Array.from({ length: 4000 }, (_, at) => (at * at * 31 + at) % 251), /binary/],
  [
    "prose",
    "Dear all,\nthe meeting is moved to Friday, as agreed.\nPlease bring your own notes.",
    /running text/,
  ],
  ["a web page", "<!DOCTYPE html><html>", /web page/],
  ["a cut-off quote", 'a,b\n1,2\n3,"half of', /line 3.*cut off/],
  ["cut-off JSON", '{"type":"FeatureCollection","features":[{"type":"Fea', /cut off/],
  ["a cut-off workbook", "PK\x03\x04 and no more", /cut off/],
  ["too many columns", `${"a,".repeat(6000)}\n1`, /5,000 columns/],
  ["an endless cell", `a,b\n1,"${"x".repeat(17 * 2 ** 20)}"`, /line 2.*16 MB/],
])("refuses %s, naming the cause", async (_, content, message) => {
  await expect(open(content)).rejects.toThrow(message);
});

test("refuses a file past the size limit without reading it", async () => {
  const { readFile } = await import("../../../web/tables/read/one-file.ts");
  const huge = Object.defineProperty(new Blob(["a,b\n1,2"]), "size", { value: 2 ** 31 });
  await expect(readFile(host, huge)).rejects.toThrow(
    "2,048 MB, and the limit for a table is 1,024 MB",
  );
});

test("says when the last row is cut short", async () => {
  expect((await open("a,b,c\n1,2,3\n4,5")).notes).toContain("may be cut off");
});

test.each([
  [
    "an empty line inside it",
    "Key,Town,Votes,,Seats\n,,valid,,\n,,Reds,Blues,\n\n,,D1,D2,S\n1,A,5,6,7\n2,B,8,9,3\n3,C,4,2,1",
    ["Key", "Town", "D1", "D2", "S"],
  ],
  [
    "early years",
    "Area,1,1000,1500,1790,1791\nA,412,433,705,811,802\nB,402,415,688,,790\nC,455,431,512,613,644",
    ["Area", "1", "1000", "1500", "1790", "1791"],
  ],
  [
    "years and units under a repeated name",
    "Code,Town,cars,cars,cars\n,,2000,2001,2002\n,,[n],[n],[n]\n01,A,5,6,7\n02,B,8,9,3\n03,C,4,2,1",
    ["Code", "Town", "2000", "2001", "2002"],
  ],
  ["a comment above it", "#, https://example.org/a\nTown,v\nA,1\nB,2\nC,3", ["Town", "v"]],
  ["# as a name", "#,Height\nnumber,metres\n1,5\n2,7\n3,4", ["#", "Height"]],
])("a header with %s", async (_, text, names) => {
  const { tables } = await openAll({ "t.csv": text });
  expect(tables.map(({ ds }) => [ds.data.columns, ds.length])).toEqual([[names, 3]]);
});

test("a footer may start with a short heading", async () => {
  const { ds } = await open("year,v\n2001,5\n2002,7\n2003,4\nUnits:\nMillions\n\nSource: us");
  expect(ds.column("year")).toEqual([2001, 2002, 2003]);
});

test("a column of mostly numbers that stays text is in a note", async () => {
  const { notes } = await open("k,v\nA,1\nB,not held\nC,3\nD,not held\nE,5");
  expect(notes).toContain('"v" stayed text');
});

test.each([
  '"town" "note" "v"\n"1" "San Juan" "a, b" 1.5\n"2" "Lima" "c" 2.5\n',
  'town,note,v\n1,San Juan,"a, b",1.5\n2,Lima,c,2.5\n',
])("R's row numbers do not shift the names of the columns: %j", async (text) => {
  const { ds } = await open(text);
  expect(ds.objects()[0]).toMatchObject({ town: "San Juan", note: "a, b", v: 1.5 });
});

test("years are a header over a row that has no values", async () => {
  const { ds } = await open("Year,2020\n\nname,2019,2020\nA,n/a,n/a\nB,1,2\nC,3,4\nD,5,6");
  expect(ds.objects()[1]).toEqual({ name: "B", 2019: 1, 2020: 2 });
});

test("X and Y before the name of a system are not taken in the order of latitude and longitude", async () => {
  const { ds } = await open("XGCSWGS84,YGCSWGS84\n7.59123,51.94123\n7.60123,51.95123");
  expect(ds.objects()[0].geometry.coordinates).toEqual([7.59123, 51.94123]);
});
