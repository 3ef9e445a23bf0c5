/** Kinds of GIS file that were once misread. `tests/gis` compares many more with GDAL and PROJ. */

import { strToU8, zipSync } from "fflate";
import { serialize } from "flatgeobuf/lib/mjs/geojson/featurecollection.js";
import { parquetWriteBuffer } from "hyparquet-writer";
import { encode } from "iconv-lite";
import { describe, expect, test } from "vitest";
import { readFile } from "../../../web/tables/read/one-file.ts";
import { host, open } from "./bench.ts";
import * as make from "./gis-files.ts";
import PRJ from "./prj.json";

const near = (position: number[]) => position.map((one) => expect.closeTo(one, 4));
const shapesIn = async (file: BlobPart) =>
  (await open(file)).ds.objects().map((row) => row.geometry);
const pairs = (text: string) => text.split(",").map((pair) => pair.trim().split(" ").map(Number));
const ONE_ROW = make.dbf([" Oslo    47      20240314"]);

describe("a coordinate system", () => {
  test.each(PRJ)("$name is converted as PROJ does it", async ({ code, texts, place, degrees }) => {
    const both = [place, place] as make.Points;
    const zips = texts.map((text) =>
      zipSync({ "t.shp": make.shp(both), "t.dbf": make.dbf(), "t.prj": strToU8(text) }),
    );
    for (const file of [make.flatGeobuf(both, code), make.geoParquet(both, code), ...zips])
      expect((await shapesIn(file))[0]).toEqual({ type: "Point", coordinates: near(degrees) });
  });

  test("with an unknown code is taken from the file's definition", async () => {
    const [{ texts, place, degrees }] = PRJ;
    const file = await make.geoPackage([place, place] as make.Points, 990_001, ["t"], texts[0]);
    expect((await shapesIn(file))[0]).toMatchObject({ coordinates: near(degrees) });
  });

  test.each([
    ['LOCAL_CS["Mine grid",UNIT["metre",1]]', "Mine grid"],
    [PRJ[0].texts[0].replace(/PROJECTION\["\w+/, 'PROJECTION["Own_Method'), "Lo21"],
    ['PROJCS["Cut off",GEOGCS[', "Cut off"],
    ["EPSG:4978", "WGS 84 (EPSG:4978)"],
  ])("that cannot be converted is refused by name (%#)", async (crs, name) => {
    const refusal = await open("x,y\n500000,4000000", { crs }).catch((error) => error.message);
    expect(refusal).toContain(name);
    expect(refusal).toContain("cannot be converted");
  });

  test.each([
    ["OSGB36 / British National Grid", "EPSG:27700"],
    ["NAD 1983 (2011) OCCS Butler (US Feet)", "OCCS"],
    ["9000", "ITRF2014"],
  ])("is known as %s", async (crs, name) => {
    expect((await open("x,y\n5,50", { crs })).info.guesses.crsName).toContain(name);
  });

  test.each(["EPSG:4087", "ESRI:54001"])("of Plate Carrée, %s, is on a sphere", async (crs) => {
    const { info } = await open("x,y\n1113194.9,6679169.4", { crs });
    expect(info.bounds?.slice(0, 2)).toEqual(near([10, 60]));
  });

  test("gets a note only where its datum has no shift", async () => {
    expect((await open("x,y\n-90,40", { crs: "EPSG:4267" })).notes).toBe("");
    const crs = "+proj=longlat +ellps=clrk66";
    expect((await open("x,y\n-90,40", { crs })).notes).toContain("No exact shift");
  });
});

describe("a Shapefile", () => {
  const shapeOf = async (rings: number[][][]) =>
    (await shapesIn(zipSync({ "t.shp": make.shpOf(5, [rings]), "t.dbf": ONE_ROW })))[0];
  const square = (from: number, to: number) =>
    pairs(`${from} ${from}, ${from} ${to}, ${to} ${to}, ${to} ${from}, ${from} ${from}`);
  const hole = (from: number, to: number) => square(from, to).reverse();

  test("gives a hole to the ring that holds it, not to one whose box does", async () => {
    const island = pairs("5 12, 5 13, 13 13, 13 5, 12 5, 12 12, 5 12");
    const lake = pairs("4 11, 11 11, 11 4, 14 4, 14 14, 4 14, 4 11");
    const coordinates = [[square(0, 30), lake, hole(6, 8)], [island]];
    expect(await shapeOf([square(0, 30), lake, island, hole(6, 8)])).toMatchObject({ coordinates });
  });

  test.each([
    [square, hole],
    [hole, square],
    [square, square],
  ])("has a pond on an island in a lake, however its rings wind (%#)", async (outer, inner) => {
    const coordinates = [
      [outer(2, 7), inner(3, 6)],
      [outer(0, 9), inner(1, 8)],
    ];
    const shape = await shapeOf([inner(3, 6), outer(2, 7), outer(0, 9), inner(1, 8)]);
    expect(shape).toEqual({ type: "MultiPolygon", coordinates });
  });

  test("has several points with heights in a row", async () => {
    const rows = [pairs("1 2 30, 3 4 50"), pairs("5 6 70")];
    const shp = make.shpOf(
      18,
      rows.map((row) => [row]),
    );
    expect(await shapesIn(zipSync({ "t.shp": shp, "t.dbf": make.dbf() }))).toEqual(
      rows.map((coordinates) => ({ type: "MultiPoint", coordinates })),
    );
  });

  test("is read in the order of its index", async () => {
    const [shp, shx] = [make.shp(pairs("1 2, 3 4") as make.Points), Buffer.alloc(116)];
    shx.writeInt32BE(64, 100);
    shx.writeInt32BE(50, 108);
    const shapes = await shapesIn(zipSync({ "t.shp": shp, "t.shx": shx, "t.dbf": make.dbf() }));
    expect(shapes).toMatchObject([{ coordinates: [3, 4] }, { coordinates: [1, 2] }]);
  });

  test.each([
    ["Zürich", "cp850", "OEM 850", 0],
    ["Zürich", "cp850", "", 2],
    ["Łódź", "cp852", "852", 0],
    ["Пермь", "iso-8859-5", "88595", 0],
    ["Genève", "latin1", "", 87],
    ["Łódź", "utf-8", "", 87],
  ])("has %s in %s, by the .cpg %j or the driver %i", async (name, page, cpg, driver) => {
    const dbf = make.dbf([` ${" ".repeat(24)}`]);
    encode(name, page).copy(dbf, 130);
    dbf[29] = driver;
    const { ds } = await open(zipSync({ "t.dbf": dbf, "t.cpg": strToU8(cpg) }));
    expect(ds.column("name")).toEqual([name]);
  });

  test("keeps both columns of one name", async () => {
    const dbf = make.dbf();
    dbf.write("name", 64);
    const { ds } = await open(zipSync({ "t.dbf": dbf }));
    expect(ds.objects()[0]).toMatchObject({ name: "Oslo", "name-2": "47" });
  });
});

test("a row of a FlatGeobuf file may have no shape", async () => {
  const file = Buffer.from(serialize(make.geoJson(pairs("1 2, 3 4") as make.Points), 4326));
  // The first feature's table of fields says where its geometry is. 0 stands for none.
  const feature = 12 + file.readUInt32LE(8) + 4;
  const table = feature + file.readUInt32LE(feature);
  file.writeUInt16LE(0, table - file.readInt32LE(table) + 4);
  const { ds } = await open(file);
  expect(ds.column("name")).toEqual(make.NAMES);
  expect(ds.objects().map(({ geometry }) => geometry?.coordinates)).toEqual([undefined, [3, 4]]);
});

test("surfaces and curves in a GeoPackage are drawn", async () => {
  const triangles = [pairs("0 0, 2 0, 0 2, 0 0"), pairs("5 5, 6 5, 5 6, 5 5")];
  const surface = make.wkbOf(
    12,
    triangles.map((ring) => make.wkbOf(10, [make.wkbOf(2, ring)])),
  );
  const halfCircle = make.wkbOf(8, pairs("-1 0, 0 1, 1 0"));
  const [first, second] = await shapesIn(await make.geoPackage([surface, halfCircle], 4326));
  expect(first).toEqual({ type: "MultiPolygon", coordinates: triangles.map((ring) => [ring]) });
  expect(second.coordinates.length).toBeGreaterThan(45);
  for (const [x, y] of second.coordinates)
    expect([Math.hypot(x, y), y >= 0]).toEqual([expect.closeTo(1, 9), true]);
});

describe("KML", () => {
  const kml = (inside: string) =>
    `<kml><Document><Placemark>${inside}</Placemark></Document></kml>`;
  const POINT = "<Point><coordinates>7,8</coordinates></Point>";

  test("may have a prefix", async () => {
    const text = kml(`<name>Mill</name>${POINT}`)
      .replace(/<(\/?)/g, "<$1k:")
      .replace(">", ' xmlns:k="http://www.opengis.net/kml/2.2">');
    expect((await open(text)).ds.objects()).toEqual([
      { name: "Mill", geometry: { type: "Point", coordinates: [7, 8] } },
    ]);
  });

  test("may have spaces round its commas", async () => {
    const text = kml("<LineString><coordinates>7, 8, 0\n 9 ,10,\n0</coordinates></LineString>");
    expect(await shapesIn(text)).toMatchObject([{ coordinates: pairs("7 8 0, 9 10 0") }]);
  });

  test("keeps data that is named like a style, and no style", async () => {
    const style = "<Style><LineStyle><color>ff0000ff</color><width>2</width></LineStyle></Style>";
    const data = Object.entries({ stroke: 12, "fill-level": 0.8 }).map(
      ([name, value]) => `<Data name="${name}"><value>${value}</value></Data>`,
    );
    const { ds } = await open(kml(`${style}<ExtendedData>${data.join("")}</ExtendedData>${POINT}`));
    expect([ds.data.columns, ds.data.rows]).toEqual([["stroke", "fill-level"], [[12, 0.8]]]);
  });

  test("has no 0 for an empty number", async () => {
    const mark = (n: string) =>
      `<Placemark><ExtendedData><SchemaData><SimpleData name="n">${n}</SimpleData></SchemaData></ExtendedData></Placemark>`;
    const text = `<kml><Schema><SimpleField name="n" type="int"/></Schema>${mark("3")}${mark("")}</kml>`;
    expect((await open(text)).ds.column("n")).toEqual([3, null]);
  });
});

test("a GPX waypoint keeps its height, and its row if it has no place", async () => {
  const text = `<gpx xmlns:own="urn:own"><wpt lon="7" lat="8"><ele>412</ele><src>Survey</src>
    <extensions><own:depth>3</own:depth></extensions></wpt><wpt><src>Hearsay</src></wpt></gpx>`;
  const { columns, rows } = (await open(text)).ds.data;
  expect(columns).toEqual(["ele", "src", "own_depth"]);
  expect(rows).toEqual([
    [412, "Survey", 3],
    [null, "Hearsay", null],
  ]);
});

describe("Parquet", () => {
  const leaf = { repetition_type: "REQUIRED" } as const;
  const decimal = { ...leaf, converted_type: "DECIMAL", precision: 38, scale: 2 } as const;
  const file = parquetWriteBuffer({
    columnData: [
      { name: "at", data: [30_600_000_000n] },
      { name: "wide", data: [12345678901234567890123456n] },
      { name: "price", data: [-1999n] },
    ],
    schema: [
      { name: "root", num_children: 3 },
      { ...leaf, name: "at", type: "INT64", converted_type: "TIME_MICROS" },
      { ...decimal, name: "wide", type: "FIXED_LEN_BYTE_ARRAY", type_length: 16 },
      { ...decimal, name: "price", type: "INT64", precision: 9 },
    ],
  });

  test("has times of day, and decimals with all their digits", async () => {
    const { rows } = (await open(file)).ds.data;
    expect(rows).toEqual([["08:30:00", "123456789012345678901234.56", -19.99]]);
  });

  test("keeps a time as the number that an earlier project has for it", async () => {
    const blob = new Blob([file]);
    const { guesses } = await readFile(host, blob);
    const like = { ...guesses, columns: [{ name: "at", type: "number" as const }] };
    const { table } = await readFile(host, blob, {}, { like });
    expect(table.columns[0]).toMatchObject({ values: Float64Array.of(30_600_000_000) });
  });
});

test("a GPX track keeps its first and last time, except in a reading of format 2", async () => {
  const times = ["2024-05-01T08:00:00Z", "2024-05-01T08:30:00Z", "2024-05-01T09:15:00Z"];
  const points = times.map((time, at) => `<trkpt lon="7" lat="${at}"><time>${time}</time></trkpt>`);
  const text = `<gpx><trk><name>Up</name><trkseg>${points.join("")}<trkpt lon="7" lat="4"/></trkseg></trk></gpx>`;
  expect((await open(text)).ds.objects()).toMatchObject([
    { start_time: Date.parse(times[0]), end_time: Date.parse(times[2]) },
  ]);
  const { guesses } = await readFile(host, new Blob([text]));
  const like = { ...guesses, columns: [{ name: "name", type: "text" as const }] };
  const { table } = await readFile(host, new Blob([text]), {}, { like });
  expect(table.columns.map(({ name }) => name)).toEqual(["name"]);
});

test("a KML field declared as a string stays text, unless it was read as numbers before", async () => {
  const text = `<kml><Schema><SimpleField name="ward" type="string"/></Schema><Placemark><ExtendedData>
    <SchemaData><SimpleData name="ward">12</SimpleData></SchemaData></ExtendedData></Placemark></kml>`;
  expect((await open(text)).ds.column("ward")).toEqual(["12"]);
  const like = { columns: [{ name: "ward", type: "number" as const }] };
  expect((await readFile(host, new Blob([text]), {}, { like })).table.columns[0].type).toBe(
    "number",
  );
});

test("a quoted number in GeoJSON is a number, unless it has a code's zero", async () => {
  const properties = { region: "94", town: "01004" };
  const features = [{ type: "Feature", properties, geometry: null }];
  const { ds } = await open(JSON.stringify({ type: "FeatureCollection", features }));
  expect(ds.objects()).toMatchObject([{ region: 94, town: "01004" }]);
});

test("a KML track keeps its times and id, except in a stored reading without them", async () => {
  const times = ["2024-05-01T08:00:00Z", "2024-05-01T08:30:00Z", "2024-05-01T09:15:00Z"];
  const points = times.map((time, at) => `<when>${time}</when><gx:coord>7 ${at} 0</gx:coord>`);
  const text = `<kml><Placemark id="a"><name>Up</name><gx:Track>${points.join("")}</gx:Track></Placemark></kml>`;
  expect((await open(text)).ds.objects()).toMatchObject([
    { id: "a", start_time: Date.parse(times[0]), end_time: Date.parse(times[2]) },
  ]);
  const { guesses } = await readFile(host, new Blob([text]));
  const like = { ...guesses, columns: [{ name: "name", type: "text" as const }] };
  const { table } = await readFile(host, new Blob([text]), {}, { like });
  expect(table.columns.map(({ name }) => name)).toEqual(["name"]);
});

test("a KML field named id is not mixed with the attribute", async () => {
  const field = `<ExtendedData><Data name="id"><value>own</value></Data></ExtendedData>`;
  const text = `<kml><Placemark id="a">${field}</Placemark><Placemark id="b"><name>B</name></Placemark></kml>`;
  expect((await open(text)).ds.column("id")).toEqual(["own", null]);
});
