import { strToU8, zipSync } from "fflate";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { open, sample } from "./bench.ts";

type Value = string | number | Date | null;

function workbook(sheets: Record<string, Value[][]>): Uint8Array {
  const cell = (value: Value, reference: string) => {
    if (value === null) return "";
    if (value instanceof Date) {
      return `<c r="${reference}" s="1"><v>${value.getTime() / 864e5 + 25569}</v></c>`;
    }
    if (typeof value === "number") return `<c r="${reference}"><v>${value}</v></c>`;
    return `<c r="${reference}" t="inlineStr"><is><t>${value.replaceAll("&", "&amp;")}</t></is></c>`;
  };
  const row = (cells: Value[], at: number) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, `${String.fromCharCode(65 + column)}${at + 1}`)).join("")}</row>`;
  const names = Object.keys(sheets);
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts: Record<string, string> = {
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="s${at}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, at) => `<Relationship Id="s${at}" Type="${relations}/worksheet" Target="worksheets/sheet${at}.xml"/>`).join("")}<Relationship Id="t" Type="${relations}/styles" Target="styles.xml"/></Relationships>`,
    "xl/styles.xml": `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
  };
  Object.values(sheets).forEach((rows, at) => {
    parts[`xl/worksheets/sheet${at}.xml`] =
      `<worksheet><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`;
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([at, xml]) => [at, strToU8(xml)])));
}

test("a workbook opens at its first table, and offers its other sheets", async () => {
  const day = new Date("2024-03-04T12:30Z");
  const file = workbook({
    About: [["Read me first"]],
    Towns: [
      ["Towns of note"],
      [],
      ["zip", "v", "day"],
      ["02134", 1.234, day],
      ["10001", "n/a", null],
    ],
    More: [
      ["a", "b"],
      [1, 2],
    ],
  });
  const { ds, info } = await open(file);
  expect(ds.data.rows).toEqual([
    ["02134", 1.234, day.getTime()],
    ["10001", null, null],
  ]);
  expect(info.guesses).toMatchObject({ sheets: ["About", "Towns", "More"], headerRow: 3 });
  expect(info.notes).toEqual(['Of 3 sheets, "Towns" was read.']);
  expect((await open(file, { sheet: "More" })).ds.objects()).toEqual([{ a: 1, b: 2 }]);
});

test("GeoJSON keeps any geometry, and rows without one", async () => {
  const point = { type: "Point", coordinates: [1, 2] };
  const line = JSON.parse('{"type":"MultiLineString","coordinates":[[[0,0],[1,1]]]}');
  const geometries = [point, line, { type: "GeometryCollection", geometries: [point, line] }, null];
  const features = geometries.map((geometry, v) => ({
    type: "Feature",
    geometry,
    properties: { v },
  }));
  const { ds, info } = await open(JSON.stringify({ type: "FeatureCollection", features }));
  expect(ds.objects().map(({ geometry }) => geometry ?? null)).toEqual(geometries);
  expect(info).toMatchObject({ rows: 4, located: 3, geometry: "mixed" });
});

test.each([
  '[{"id":9007199254740993,"v":"1.5"}]',
  '{"page":1,"data":[{"id":"9007199254740993","v":1.5}]}',
  '[["id","v"],[9007199254740993,1.5]]',
  '{"id":9007199254740993,"v":1.5}\n{"id":1,"v":2}\n',
])("reads the JSON %s", async (text) => {
  expect((await open(text)).ds.objects()[0]).toEqual({ id: "9007199254740993", v: 1.5 });
});

test("nested coordinates are found", async () => {
  const { info } = await open('[{"name":"A","position":{"lat":1,"lng":2}}]');
  expect(info.bounds).toEqual([2, 1, 2, 1]);
});

const isDecimal = (cell: string) => /^-?\d+\.\d+$/.test(cell);
const SAVED: Record<string, (rows: string[][]) => BlobPart> = {
  "German Excel": (rows) => {
    const local = rows.map((row) =>
      row.map((cell) => (isDecimal(cell) ? cell.replace(".", ",") : cell)),
    );
    return `\ufeff${Papa.unparse(local, { delimiter: ";" })}`;
  },
  "Unicode text": (rows) =>
    Buffer.from(`\ufeff${Papa.unparse(rows, { delimiter: "\t" })}`, "utf16le"),
  "a report": (rows) => `Report\n\n${Papa.unparse(rows, { quotes: true })}\n\nSource: us\n`,
  "a workbook": (rows) =>
    workbook({ Sheet1: rows.map((row) => row.map((c) => (isDecimal(c) ? +c : c))) }),
  JSON: ([names = [], ...rows]) =>
    JSON.stringify(rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])))),
};

for (const { file } of JSON.parse(sample("samples.json"))) {
  test.each(Object.entries(SAVED))(`${file} reads the same saved as %s`, async (_, save) => {
    const original = await open(sample(file));
    const { ds } = await open(save(Papa.parse<string[]>(sample(file).trim()).data));
    expect(original.notes).toBe("");
    expect(JSON.stringify(ds.objects())).toBe(JSON.stringify(original.ds.objects()));
  });
}
