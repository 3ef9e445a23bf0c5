/** Published tables and GIS files, against the answers of their publishers, GDAL and PROJ. */

import { existsSync, readFileSync } from "node:fs";
import { sum } from "es-toolkit";
import { beforeEach, expect, test } from "vitest";
import { datasetsBench } from "./bench.ts";

const folder = new URL("../../../../shared/data/", import.meta.url);

beforeEach(({ skip }) => skip(!existsSync(folder), "../shared/data is not beside this checkout"));

async function tablesOf(...paths: string[]) {
  const files = paths.map((path) => [path, readFileSync(new URL(path, folder))]);
  const bench = datasetsBench();
  return { ...bench, ...(await bench.openAll(Object.fromEntries(files))) };
}

const first = async (name: string) => (await tablesOf(`reported/${name}`)).tables[0].ds;
const near = (bounds: number[]) => bounds.map((degrees) => expect.closeTo(degrees, 3.7));

test.each([
  [
    ["nc.shp", "nc.shx", "nc.dbf", "nc.prj"],
    100,
    { BIR74: 329_962 },
    [-84.3238, 33.8821, -75.4566, 36.5897],
  ],
  [
    ["new-york-tracts-utm18.gpkg"],
    281,
    { POP8: 1_057_673 },
    [-76.7381, 41.9978, -75.2399, 43.4184],
  ],
  [["countries.parquet"], 5, { pop_est: 425_327_454 }, [-180, -18.288, 180, 83.2332]],
  [["countries.fgb"], 179, {}, [-180, -85.609, 180, 83.6451]],
])("%s", async (names, rows, sums, bounds) => {
  const { tables } = await tablesOf(...names.map((name) => `gis/${name}`));
  const [{ ds, info }] = tables;
  expect(info).toMatchObject({ rows, located: rows, geometry: "Polygon", notes: [] });
  for (const [name, total] of Object.entries(sums))
    expect(ds.stats(name).sum).toBeCloseTo(total, 0);
  const positions = ds.objects().flatMap(({ geometry }) => geometry.coordinates.flat(3));
  const [xs, ys] = [0, 1].map((axis) => positions.filter((_, at) => at % 2 === axis));
  expect([Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]).toEqual(
    near(bounds),
  );
});

test("lake-walk.gpx", async () => {
  const {
    tables: [tracks, waypoints],
  } = await tablesOf("gis/lake-walk.gpx");
  expect([waypoints.ds.length, tracks.ds.length]).toEqual([7, 8]);
  expect(sum(tracks.ds.objects().map(({ geometry }) => geometry?.coordinates.length ?? 0))).toBe(
    296,
  );
  expect(tracks.info.bounds).toEqual(near([14.3044, 45.7442, 14.3671, 45.7917]));
});

test("samples.kml", async () => {
  const { tables, datasets } = await tablesOf("gis/samples.kml");
  const of = (type: string) =>
    tables[0].ds.objects().filter(({ geometry }) => geometry?.type === type);
  expect([of("LineString").length, of("Polygon").length]).toEqual([6, 9]);
  const { geo } = datasetsBench();
  expect(geo.bounds(datasets.add("paths", of("LineString")))).toEqual(
    near([-112.2695, 36.0795, -112.0806, 36.1068]),
  );
  expect(tables[0].ds.notes.join()).toMatch(/pictures laid over.*No usable location in 1 row/);
});

test("the made-up workbooks", async () => {
  expect((await first("merged-cells.xlsx")).data.rows.map(([region]) => region)).toEqual([
    "North",
    "North",
    "South",
    "South",
  ]);
  expect((await first("uncomputed-formulas.xlsx")).notes.join()).toContain("no stored results");
  expect((await first("cell-formats.xlsx")).data.rows[0]).toEqual(
    expect.arrayContaining(["02134", 12, "09:00"]),
  );
  expect((await first("cover-sheet.xlsx")).stats("visits").sum).toBe(42);
});

test("the Census Bureau's merged header", async () => {
  const ds = await first("census-merged-header.xlsx");
  expect(ds.data.columns).toEqual([
    "Geographic Area",
    "April 1, 2020 Estimates Base",
    "2020",
    "2021",
    "2022",
    "2023",
    "2024",
  ]);
  expect(ds.column("Geographic Area")).toContain("Alabama");
  expect((await ds.join("us-states")).unmatched).toEqual([
    "United States",
    "Northeast",
    "Midwest",
    "South",
    "West",
  ]);
});

test("the FTC's summary rows and stacked tables", async () => {
  const ds = await first("ftc-summary-rows.csv");
  expect([ds.length, ds.stats("# of Reports").sum, ds.stats("Total $ Loss").sum]).toEqual([
    10, 475_905, 5435e6,
  ]);
  const { tables } = await tablesOf("reported/ftc-stacked-tables.csv");
  expect(tables.map(({ ds }) => [ds.name, ds.length])).toEqual([
    ["Report Type", 3],
    ["Top 10 Categories", 10],
    ["Identity Theft Types", 7],
    ["Top 10 Other Categories", 10],
  ]);
});
