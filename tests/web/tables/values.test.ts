import { expect, test } from "vitest";
import { open } from "./bench.ts";

async function read(cells: string[], name = "v") {
  const { ds, notes } = await open(`k\t${name}\n${cells.map((cell) => `k\t${cell}`).join("\n")}`, {
    headerRow: 1,
  });
  return { values: ds.column(name), type: ds.stats(name).type, notes };
}

test.each([
  ["1,5|1.234,5|-0,25", [1.5, 1234.5, -0.25]],
  ["1,234.5|1,000,000|12,34,567", [1234.5, 1e6, 1234567]],
  ["1 234,5|1\u00a0000|2\u202f000", [1234.5, 1000, 2000]],
  ["1'234.5|1’000", [1234.5, 1000]],
  ["$1,200.50|-$3|($4.00)|$-5", [1200.5, -3, -4, -5]],
  ["12,5 €|3 €", [12.5, 3]],
  ["12.5%|7 %", [12.5, 7]],
  ["−3|–4|+5|6-|１２|.5", [-3, -4, 5, -6, 12, 0.5]],
  ["1e3|2,5E-2", [1000, 0.025]],
  ["0.30000000000000004|123456789.123456789", [0.30000000000000004, 123456789.12345679]],
  ["1|NA|n/a|-|..|#DIV/0!|null|", [1, null, null, null, null, null, null, null]],
  ["TRUE|false|", [true, false, null]],
  ["15833943400000000|12", [15833943400000000, 12]],
  ["1|007", ["1", "007"]],
  ['="0012"|="0013"', ["0012", "0013"]],
  ["+4915112345678|+4915112345679", ["+4915112345678", "+4915112345679"]],
  ["NA|None|N/A", ["NA", "None", null]],
  ["1.2.10|1.3.11", ["1.2.10", "1.3.11"]],
])("reads %s", async (cells, expected) => {
  expect(await read(cells.split("|"))).toMatchObject({ values: expected, notes: "" });
});

test.each([
  ["2024-03-14|2024/3/14|14.03.2024|14 March 2024|Mar 14, 2024|14-Mar-24", "2024-03-14"],
  ["2024年3月14日|2024년 3월 14일|14. März 2024|14 de marzo de 2024|14 mars 2024", "2024-03-14"],
  ["3/14/2024 1:30 PM|3/14/24 13:30:00", "2024-03-14T13:30Z"],
  ["2024-03-14T15:30+02:00|2024-03-14 13:30:00|Thu, 14 Mar 2024 13:30:00 GMT", "2024-03-14T13:30Z"],
  ["2024-03-14T13:30:00.250Z|2024-03-14 13:30:00.250000", "2024-03-14T13:30:00.250Z"],
  ["2024-03|March 2024", "2024-03-01"],
])("reads the dates %s", async (list, iso) => {
  const cells = list.split("|");
  const values = cells.map(() => Date.parse(iso));
  expect(await read(cells)).toEqual({ type: "date", values, notes: "" });
});

test("eight digits are a date only under a name that says so", async () => {
  expect((await read(["20240314"], "date")).values).toEqual([Date.UTC(2024, 2, 14)]);
  expect((await read(["20240314"], "id")).values).toEqual([20240314]);
});

test("a day that does not exist is no date", async () => {
  expect((await read(["2023-02-29"])).type).toBe("text");
});

test("the last row can decide a column's type, and the reason is given", async () => {
  const { values, notes } = await read([...Array(20_000).fill("1.50"), "B12"]);
  expect([values[0], values.at(-1)]).toEqual(["1.50", "B12"]);
  expect(notes).toMatch(/stayed text.*: 1, the first in row 20001/);
});

test("an ambiguous number is named, and can be read the other way", async () => {
  const text = 'k,v\nA,"1,234"';
  const guessed = await open(text);
  expect(guessed.ds.column("v")).toEqual([1234]);
  expect(guessed.notes).toMatch(/^Ambiguous in "v": 1,234 was taken to be over a thousand.$/);
  const chosen = await open(text, { decimal: "," });
  expect(chosen.ds.column("v")).toEqual([1.234]);
  expect(chosen.notes).toBe("");
});

test("other columns settle an ambiguous one", async () => {
  const { ds } = await open("a;b;c;d\n1.234;0,5;03/04/2024;01/31/2024");
  expect(ds.data.rows).toEqual([[1234, 0.5, Date.UTC(2024, 2, 4), Date.UTC(2024, 0, 31)]]);
});

test("an ambiguous date is named, and can be read the other way", async () => {
  const text = "k,d\nA,03/04/2024";
  expect((await open(text)).notes).toMatch(/"d": the month was taken to come first/);
  const { ds } = await open(text, { dateOrder: "day-first" });
  expect(ds.column("d")).toEqual([Date.UTC(2024, 3, 3)]);
});

test("a chosen type counts the cells that it loses", async () => {
  const { ds, notes } = await open("k,v\nA,1\nB,few", { types: { v: "number" } });
  expect(ds.column("v")).toEqual([1, null]);
  expect(notes).toContain("taken as missing: 1");
});
