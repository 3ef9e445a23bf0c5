import * as XLSX from "@e965/xlsx";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readFile } from "../../../web/tables/read/one-file.ts";
import { toWorkbook } from "../../../web/tables/write/workbook.ts";
import { host, open } from "./bench.ts";

type Sheets = Record<string, XLSX.WorkSheet>;

const sheet = (rows: unknown[][], more = {}) => ({ ...XLSX.utils.aoa_to_sheet(rows), ...more });
const shown = (v: number, z: string) => ({ t: "n", v, z });

function book(Sheets: Sheets, bookType: XLSX.BookType = "xlsx", Workbook = {}): Uint8Array {
  const workbook = { SheetNames: Object.keys(Sheets), Sheets, Workbook };
  return new Uint8Array(XLSX.write(workbook, { type: "array", bookType }));
}

function edited(zip: Uint8Array, part: string, from: string | RegExp, to: string): Uint8Array {
  const parts = unzipSync(zip);
  const xml = strFromU8(parts[part]);
  expect(xml).toMatch(from);
  return zipSync({ ...parts, [part]: strToU8(xml.replace(from, to)) });
}

const SHEET = "xl/worksheets/sheet1.xml";
const TOWNS = [
  ["k", "v"],
  ["A", 1],
  ["B", 2],
  ["C", 3],
];

test.each(["xlsx", "xls", "ods"] as const)(
  "a sheet of an .%s gives what its CSV gives",
  async (type) => {
    const rows = [
      ["Yields"],
      ["region", "zip", "share", "day", "ratio"],
      ["North", "02134", shown(0.12, "0%"), shown(45365, "yyyy-mm-dd"), 1.234],
      [null, "10001", shown(0.075, "0.0%"), shown(45366.5, "yyyy-mm-dd hh:mm"), 2.125],
    ];
    const merges = { "!merges": ["A1:E1", "A3:A4"].map(XLSX.utils.decode_range) };
    const { ds, info } = await open(book({ Data: sheet(rows, merges) }, type));
    const csv = await open(
      "Yields\nregion,zip,share,day,ratio\nNorth,02134,12%,2024-03-14,1.234\nNorth,10001,7.5%,2024-03-15 12:00,2.125",
    );
    expect(ds.objects()).toEqual(csv.ds.objects());
    expect(ds.notes).toEqual(["Yields"]);
    expect(info.guesses?.format).toBe(type);
  },
);

test("a cell's format gives a code its zeros and a time its clock, and rounds nothing", async () => {
  const cells = [
    shown(2134, "00000"),
    shown(0.375, "hh:mm"),
    shown(1.5, "[h]:mm"),
    shown(1234.567, '"$"#,##0'),
  ];
  const { ds } = await open(book({ Data: sheet([["zip", "opens", "took", "cost"], cells]) }));
  expect(ds.data.rows).toEqual([["02134", "09:00", "36:00", 1234.567]]);
});

test("a chosen decimal comma is for typed text, not for stored numbers", async () => {
  const file = book({
    Data: sheet([
      ["k", "stored", "typed"],
      ["A", 1.234, "1.234"],
    ]),
  });
  expect((await open(file, { decimal: "," })).ds.data.rows).toEqual([["A", 1.234, 1234]]);
});

test.each(["1", "true"])('days count from 1904 where date1904="%s"', async (mark) => {
  const file = book({
    Data: sheet([
      ["k", "day"],
      ["A", shown(43903, "yyyy-mm-dd")],
    ]),
  });
  const { ds } = await open(
    edited(file, "xl/workbook.xml", "<workbookPr", `<workbookPr date1904="${mark}"`),
  );
  expect(ds.column("day")).toEqual([Date.UTC(2024, 2, 14)]);
});

test.each(["", "<v></v>", "<v>0</v>"])("formulas whose result is %j are named", async (result) => {
  const file = book({
    Data: sheet([
      ["k", "v", "twice"],
      ["A", 1, 7],
      ["B", 2, 7],
    ]),
  });
  const { notes } = await open(edited(file, SHEET, /<v>7<\/v>/g, `<f>B2*2</f>${result}`));
  expect(notes).toMatch(/formulas in "twice".*save it there/);
});

test("hidden sheets and covers are passed over, and can be chosen", async () => {
  const sheets = {
    Lookup: sheet(TOWNS),
    Contents: sheet([
      ["Sheet", "Page"],
      ["Figures", 2],
      ["Annex", 3],
    ]),
    Figures: sheet([
      ["site", "visits"],
      ["A", 42],
    ]),
  };
  const file = book(sheets, "xlsx", { Sheets: [{ Hidden: 1 }, {}, {}] });
  expect((await open(file)).ds.objects()).toEqual([{ site: "A", visits: 42 }]);
  expect((await open(file, { sheet: "Lookup" })).ds.length).toBe(3);
  await expect(open(file, { sheet: "Other" })).rejects.toThrow('Choose from "Lookup"');
});

test.each(["Z1048576", "XFD1048576"])(
  "a stray cell at %s makes no rows or columns",
  async (address) => {
    const stray = `<row r="1048576"><c r="${address}" t="str"><v>stray</v></c></row></sheetData>`;
    const { ds } = await open(edited(book({ Data: sheet(TOWNS) }), SHEET, "</sheetData>", stray));
    expect([ds.data.columns, ...ds.data.rows]).toEqual(TOWNS);
    expect(ds.notes).toContain("stray");
  },
);

test("a saved workbook reads back, and holds no formula", async () => {
  const columns = [
    { name: "=name", type: "text", cells: ["=1+1", "007", null] },
    { name: "day", type: "date", cells: [Date.UTC(2024, 2, 14), Date.UTC(1850, 0, 1), 1e12] },
    { name: "v", type: "number", cells: [1.234, null, -5] },
  ] as const;
  const geometries = [{ type: "Point", coordinates: [1, 2] } as const];
  const bytes = await toWorkbook({ length: 3, columns, geometries }).arrayBuffer();
  expect(strFromU8(unzipSync(new Uint8Array(bytes))[SHEET])).not.toContain("<f");
  const { ds, info } = await open(bytes);
  for (const { name, cells } of columns) expect(ds.column(name)).toEqual(cells);
  expect(info.bounds).toEqual([1, 2, 1, 2]);
});

test("a cell of an .ods needs no text to have its value", async () => {
  const file = edited(
    book({ Data: sheet(TOWNS) }, "ods"),
    "content.xml",
    /><text:p>\d<\/text:p><\/table:table-cell>/g,
    "/>",
  );
  expect((await open(file)).ds.column("v")).toEqual([1, 2, 3]);
});

test("a merge down a whole column fills only the rows that there are", async () => {
  const merge = '</sheetData><mergeCells><mergeCell ref="C2:XFD1048576"/></mergeCells>';
  const rows = [
    ["k", "v", "w"],
    ["A", 1, 5],
    ["B", 2],
  ];
  const { ds } = await open(edited(book({ Data: sheet(rows) }), SHEET, "</sheetData>", merge));
  expect(ds.column("w")).toEqual([5, 5]);
});

test("a footnote's raised number is no digit of its cell, except in what format 2 stored", async () => {
  const raised = '<r><t>4,700</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>10</t></r>';
  const workbook = { SheetNames: ["S"], Sheets: { S: sheet([...TOWNS, ["D", "x"]]) } };
  const plain = new Uint8Array(XLSX.write(workbook, { type: "array", bookSST: true }));
  const file = edited(plain, "xl/sharedStrings.xml", "<t>x</t>", raised);
  const { ds, info } = await open(file);
  expect(ds.column("v")).toEqual([1, 2, 3, 4700]);
  const like = { ...info.guesses, columns: ["k", "v"].map((name) => ({ name, type: "text" })) };
  const { table } = await readFile(host, new Blob([file]), {}, { like });
  expect(table.columns[1].text).toBe("1234,70010");
});

test("every name under a merged heading gains it, except in a reading of format 2", async () => {
  const rows = [
    ["Town", "Urban", null, "Rural", null, null],
    [null, "Men", "Women", "Men", "Females", "Rank"],
    ["A", 1, 2, 3, 4, 9],
    ["B", 5, 6, 7, 8, 3],
  ];
  const merges = ["B1:C1", "D1:E1"].map(XLSX.utils.decode_range);
  const blob = new Blob([book({ S: sheet(rows, { "!merges": merges }) }) as BlobPart]);
  const { table, guesses } = await readFile(host, blob);
  const names = ({ columns }: typeof table) => columns.map(({ name }) => name).join();
  expect(names(table)).toBe("Town,Urban Men,Urban Women,Rural Men,Rural Females,Rank");
  delete guesses.extent?.wholeGroups;
  const stored = await readFile(host, blob, {}, { like: guesses });
  expect(names(stored.table)).toBe("Town,Urban Men,Women,Rural Men,Females,Rank");
});
