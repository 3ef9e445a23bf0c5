import { expect, test } from "vitest";
import { open } from "./bench.ts";

test.each([
  "Latitude,Longitude\n-33.5,151.25",
  "Längengrad;Breitengrad\n151,25;-33,5",
  "经度,纬度\n151.25,-33.5",
  "Широта,Долгота\n-33.5,151.25",
  "위도,경도\n-33.5,151.25",
  "decimalLatitude,decimalLongitude\n-33.5,151.25",
  "INTPTLAT,INTPTLONG\n-033.5,+151.25",
  "Lat (°N),Long (°E)\n-33.5,151.25",
  "X,Y\n151.25,-33.5",
  "lat,lon\n151.25,-33.5",
  "lat,lon\n-33.5,-208.75",
  `lat,lon\n33°30'0"S,151°15'0"E`,
  "lat;lon\nS 33° 30,0′;E 151° 15,0′",
  "lat,lon\n33.5 S,151.25 E",
  'n,location\n1,"-33.5, 151.25"',
  'n,coordinates\n1,"[151.25, -33.5]"',
  'n,site\n1,"1 Main St\n(-33.5000, 151.2500)"',
  "n,where\n1,33°30′S 151°15′E",
  "n,the_geom\n1,SRID=4326;POINT (151.25 -33.5)",
  'n,shape\n1,"{""type"":""Point"",""coordinates"":[151.25,-33.5]}"',
])("finds the point in %j", async (text) => {
  const { ds } = await open(text);
  expect(ds.objects()[0]?.geometry).toEqual({ type: "Point", coordinates: [151.25, -33.5] });
});

test("unnamed coordinates are found by range, with a note", async () => {
  const { info, notes } = await open("n,a,b\n1,151.2093,-33.8688\n2,144.9631,-37.8136");
  expect(info.guesses?.location).toEqual({ kind: "point", lon: "a", lat: "b" });
  expect(notes).toContain("range alone");
});

test("words that only contain an axis are no coordinates", async () => {
  expect((await open("population,colony,flat,longest\n1,2,3,4")).info.geometry).toBeNull();
});

test("origin and destination make arcs", async () => {
  const { ds, info } = await open("dropoff_lat,dropoff_lng,pickup_lat,pickup_lng\n1,2,1.1,2.1");
  expect(info.geometry).toBe("LineString");
  expect(ds.objects()[0]?.geometry).toHaveProperty("coordinates.0", [2.1, 1.1]);
});

test("WKT of any kind is read", async () => {
  const { info } = await open('g;v\nPOLYGON((0 0,2 0,2 3,0 0));1\n"LINESTRING(0 0,-1 1)";2\n;3');
  expect(info).toMatchObject({ geometry: "mixed", located: 2, bounds: [-1, 0, 2, 3] });
});

test("rows without a usable location are kept and counted", async () => {
  const { info, notes } = await open("lat,lon\n1,2\n,\t\n3,\n999,5\nsoon,6\n7,8\n");
  expect(info).toMatchObject({ rows: 5, located: 2 });
  expect(notes).toContain("No usable location in 3 rows");
});

test.each([
  "easting,northing\n530000,180000",
  "lon,lat\n1289000.5,6130000.5",
  "n,wkt\n1,POINT(530000 180000)",
])("projected coordinates are named as such: %j", async (text) => {
  const { info, notes } = await open(text);
  expect(info.geometry).toBeNull();
  expect(notes).toContain("projected");
});

test("stand-ins for a missing location are no places, and do not hide the real ones", async () => {
  const { info, notes } = await open(`lon,lat\n1,2\n${"-9999,-9999\n0,0\n".repeat(3)}`);
  expect(info.located).toBe(1);
  expect(notes).toContain("No usable location in 6 rows");
});

test("the person can choose the columns, or none", async () => {
  const text = "a;b;lat;lon\n48,137;11,575;1;2";
  const chosen = await open(text, { location: { kind: "point", lon: "b", lat: "a" } });
  expect(chosen.info.bounds).toEqual([11.575, 48.137, 11.575, 48.137]);
  expect((await open(text, { location: { kind: "none" } })).info.geometry).toBeNull();
});
