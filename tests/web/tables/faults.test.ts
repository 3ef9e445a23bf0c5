/** Faults reported against other tools that import tables. Each test names its report. */

import { encode } from "iconv-lite";
import { expect, test } from "vitest";
import { datasetsBench, open } from "./bench.ts";

test("a postcode keeps its leading zero (mapbox/geojson.io#324)", async () => {
  const { ds } = await open("zip,lat,lon\n02134,42.35,-71.13");
  expect(ds.column("zip")).toEqual(["02134"]);
});

test("identifiers become no dates, and their type can be changed (keplergl/kepler.gl#988)", async () => {
  const { open, files, datasets } = datasetsBench();
  const { ds } = await open("geoid,state\n250250008032,09");
  expect(ds.data.rows).toEqual([[250250008032, "09"]]);
  expect(ds.stats("geoid").type).toBe("number");
  await files.reread(ds.id, { types: { geoid: "text", state: "number" } });
  expect(datasets.get(ds.id).data.rows).toEqual([["250250008032", 9]]);
});

test("FIPS codes join without their zero (PitchInteractiveInc/tilegrams#71)", async () => {
  const { ds } = await open("fips,value\n6,10\n48,20\n99,1");
  const joined = await ds.join("us-states");
  expect(joined.column("name")).toEqual(["California", "Texas"]);
  expect(joined).toMatchObject({ matched: 2, unmatched: [99] });
});

test("coordinates with decimal commas are whole (umap-project/umap#159)", async () => {
  const { ds, notes } = await open("name;lat;lon\nA;48,137;11,575");
  expect(ds.objects()[0]?.geometry).toEqual({ type: "Point", coordinates: [11.575, 48.137] });
  expect(notes).toBe("");
});

test("an integer beyond the safe range stays text (keplergl/kepler.gl#839)", async () => {
  const { ds } = await open("id,lat,lng\n9007199254740993,10,20");
  expect(ds.column("id")).toEqual(["9007199254740993"]);
});

test("exponents are numbers, and codes that look like them are not (keplergl/kepler.gl#1172)", async () => {
  const { ds } = await open("lat,lon,rate,code\n1,2,0.5,0E8\n3,4,2.5E-07,JFK");
  expect(ds.column("rate")).toEqual([0.5, 2.5e-7]);
  expect(ds.column("code")).toEqual(["0E8", "JFK"]);
});

test("a space after each comma is trimmed (keplergl/kepler.gl#1493)", async () => {
  const { ds } = await open("name, lat, lon, v\nA, 40.1, -74.2, 7");
  const geometry = { type: "Point", coordinates: [-74.2, 40.1] };
  expect(ds.objects()).toEqual([{ name: "A", lat: 40.1, lon: -74.2, v: 7, geometry }]);
});

test("NA is Namibia among codes, and missing among numbers (wireservice/csvkit#806)", async () => {
  const { ds } = await open("iso2,v\nNA,3\nZA,NA");
  const joined = await ds.join("countries");
  expect(joined.column("name")).toEqual(["Namibia", "South Africa"]);
  expect(joined.column("v")).toEqual([3, null]);
});

test("Norway and France have their codes (nvkelso/natural-earth-vector#402)", async () => {
  const { open, draw, tile } = datasetsBench();
  const joined = await (await open("iso3,v\nNOR,1\nFRA,2\nSWE,3")).ds.join("countries");
  draw(joined);
  const names = (await tile(joined.id, 0, 0, 0)).map(({ properties }) => properties?.name);
  expect(names).toEqual(["Norway", "France", "Sweden"]);
});

test("a table without geometry has numbers too (qgis/QGIS#55635)", async () => {
  const { open, files, geo } = datasetsBench();
  const { ds } = await open("code,v\nA,9\nB,100\nC,20");
  const { cells } = files.block(ds.id, {
    start: 0,
    end: 3,
    sort: { column: "v", descending: false },
  });
  expect(cells.map(([, v]) => v)).toEqual([9, 20, 100]);
  expect(geo.colors(ds, "v", { method: "equal", classes: 2 })[2]).toContain(55);
});

test("accents in Windows-1252 are read, and the encoding can be changed (addok/addok#43)", async () => {
  const { open, files, datasets } = datasetsBench();
  const { ds, info } = await open(encode("name,lat,lon\nSète,43.4,3.7", "windows-1252"));
  expect(ds.column("name")).toEqual(["Sète"]);
  expect(info.guesses?.encoding).toBe("windows-1252");
  await files.reread(ds.id, { encoding: "windows-1250" });
  expect(datasets.get(ds.id).column("name")).toEqual(["Sčte"]);
});
