import { gzipSync, strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { datasetsBench, host, open, openAll } from "./bench.ts";
import * as make from "./gis-files.ts";

/** Two places in degrees and in the British National Grid, as PROJ 9 converts them. */
const DEGREES: make.Points = [
  [-0.12772, 51.5074],
  [-3.18827, 55.95331],
];
const GRID: make.Points = [
  [530034, 180381],
  [325899, 674002],
];
const PRJ = `PROJCS["British_National_Grid",GEOGCS["GCS_OSGB_1936",DATUM["D_OSGB_1936",SPHEROID["Airy_1830",6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",400000.0],PARAMETER["False_Northing",-100000.0],PARAMETER["Central_Meridian",-2.0],PARAMETER["Scale_Factor",0.9996012717],PARAMETER["Latitude_Of_Origin",49.0],UNIT["Meter",1.0]]`;

const PARTS = {
  "t.shp": make.shp(GRID),
  "t.dbf": make.dbf(),
  "t.prj": strToU8(PRJ),
  "t.cpg": strToU8("ANSI 1252"),
};
const csv = (cell: (point: number[]) => string, head = "geom") =>
  `name,${head}\n${GRID.map((point, at) => `${make.NAMES[at]},${cell(point)}`).join("\n")}`;
const ewkb = (point: number[]) =>
  `0101000020346C0000${Buffer.from(Float64Array.from(point).buffer).toString("hex")}`;
const crs = { type: "name", properties: { name: "urn:ogc:def:crs:EPSG::27700" } };
const { features } = make.geoJson(DEGREES);
const objects = {
  towns: {
    type: "GeometryCollection",
    geometries: features.map(({ geometry, properties }) => ({ ...geometry, properties })),
  },
};

const FILES: Record<string, Uint8Array | string> = {
  "shapefile.zip": zipSync(PARTS),
  "t.gpkg": await make.geoPackage(GRID, 27700),
  "t.fgb": make.flatGeobuf(GRID, 27700),
  "t.parquet": make.geoParquet(GRID, 27700),
  "t.kml": make.kml(DEGREES),
  "t.kmz": zipSync({ "doc.kml": strToU8(make.kml(DEGREES)), "files/pin.png": strToU8("\x89PNG") }),
  "t.gpx": make.gpx(DEGREES),
  "t.topojson": JSON.stringify({ type: "Topology", arcs: [], objects }),
  "t.geojson": JSON.stringify({ ...make.geoJson(GRID), crs }),
  "t.geojson.gz": gzipSync(strToU8(JSON.stringify(make.geoJson(DEGREES)))),
};
const TEXTS = {
  "sequence.geojsons": features.map((one) => `\x1e${JSON.stringify(one, null, 1)}\n`).join(""),
  "ewkt.csv": csv(([x, y]) => `SRID=27700;POINT(${x} ${y})`),
  "ewkb.csv": csv(ewkb),
};

/** Four decimals are 5 m. */
function expectTowns(ds: { objects(): Record<string, unknown>[] }) {
  const near = DEGREES.map((point) => ({
    coordinates: point.map((one) => expect.closeTo(one, 4)),
  }));
  expect(ds.objects()).toMatchObject(make.NAMES.map((name, at) => ({ name, geometry: near[at] })));
}

test.each(Object.entries({ ...FILES, ...TEXTS }))(
  "%s opens in place, and comes back from a snapshot",
  async (name, file) => {
    const [first, second] = [datasetsBench(), datasetsBench()];
    const { tables, skipped } = await first.openAll({ [name]: file });
    expect([tables.length, tables[0].info.notes, skipped]).toEqual([1, [], []]);
    expectTowns(tables[0].ds);
    await second.adapter.restore(structuredClone(first.adapter.snapshot()));
    expect(second.files.list()).toEqual(first.files.list());
  },
);

test.each(Object.entries(FILES))("%s is refused when it is cut off", async (name, file) => {
  for (const share of [0.3, 0.6, 0.95]) {
    const cut = file.slice(0, Math.floor(file.length * share));
    await expect(openAll({ [name]: cut })).rejects.toThrow(/cut off/);
  }
});

test("a gzip file of several members opens whole", async () => {
  const members = ["name,n\nA,1\n", "B,2\n"].flatMap((text) => [...gzipSync(strToU8(text))]);
  const { tables } = await openAll({ "t.csv.gz": new Uint8Array(members) });
  expect(tables[0].ds.length).toBe(2);
});

describe("a Shapefile", () => {
  const without = (part: string) =>
    Object.fromEntries(Object.entries(PARTS).filter(([name]) => name !== part));

  test("opens from its parts, with the types that they declare", async () => {
    const { tables, ids } = await openAll(PARTS);
    expect(ids).toEqual(["t"]);
    expect(tables[0].ds.data.rows).toEqual([
      ["Oslo", "47", Date.UTC(2024, 2, 14)],
      ["Tromsø", "55", null],
    ]);
  });

  test("leaves out deleted rows, with their shapes", async () => {
    const rows = ["*Oslo    47      20240314", " Bergen  55              "];
    const { tables } = await openAll({ ...PARTS, "t.dbf": make.dbf(rows) });
    expect(tables[0].ds.column("name")).toEqual(["Bergen"]);
    expect(tables[0].info.bounds?.[1]).toBeCloseTo(DEGREES[1][1], 4);
  });

  test.each([
    [without("t.dbf"), /t\.shp.*lacks its \.dbf/],
    [{ ...PARTS, "t.shp": make.shp(GRID).subarray(0, 140) }, /\.shp is cut off/],
    [{ ...PARTS, "t.dbf": make.dbf().subarray(0, 160) }, /\.dbf is cut off/],
    [
      { ...PARTS, "t.dbf": make.dbf([" Oslo    47      20240314"]) },
      /2 shapes and the \.dbf 1 row/,
    ],
  ])("names what is wrong with it (%#)", async (parts, message) => {
    await expect(openAll(parts)).rejects.toThrow(message);
  });

  test("asks for its system if it has no .prj, and takes the answer", async () => {
    const { openAll, datasets } = datasetsBench();
    const [{ info }] = (await openAll(without("t.prj"))).tables;
    expect(info).toMatchObject({
      geometry: null,
      notes: [expect.stringContaining("name their coordinate system")],
    });
    expectTowns(await datasets.reread("t", { crs: "27700" }));
  });
});

describe("a coordinate system", () => {
  const TABLE = csv(
    (point) => point.map((one) => `"${one.toLocaleString("en")}"`).join(),
    "Easting,Northing",
  );

  test("is never guessed for a table, and is named by code, by name or in full", async () => {
    const { info, notes } = await open(TABLE);
    expect([info.geometry, notes]).toEqual([
      null,
      expect.stringContaining("name their coordinate system"),
    ]);
    for (const crs of ["EPSG:27700", "british national grid", PRJ])
      expectTowns((await open(TABLE, { crs })).ds);
  });

  const POLAR = `PROJCS["Arctic",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Stereographic_North_Pole"],PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",-45.0],PARAMETER["Standard_Parallel_1",70.0],UNIT["Meter",1.0]]`;

  test.each([
    ["in feet", "2263", 989791.5, 212522.5, -73.98, 40.75],
    ["of a recent datum", "7856", 333510.7, 6250800.2, 151.2, -33.87],
    ["with a datum shift", "28992", 121819.4, 487013.8, 4.9, 52.37],
    ["that counts westward", "2053", 94952.9, 2899340.0, 28.05, -26.2],
    ["at the pole", POLAR, -331743.3, -2823996.4, -51.7, 64.18],
  ])("%s agrees with PROJ", async (_, crs, x, y, lon, lat) => {
    const { info } = await open(`x,y\n${x},${y}`, { crs });
    expect(info.bounds?.slice(0, 2)).toEqual([expect.closeTo(lon, 4), expect.closeTo(lat, 4)]);
  });

  test("is found by a search, and loose words only list what they may mean", async () => {
    const { files } = datasetsBench();
    expect((await files.searchCrs("wgs84 utm 18n"))[0]?.code).toBe("EPSG:32618");
    await expect(open(TABLE, { crs: "MGA zone 56" })).rejects.toThrow(/Choose by code.*EPSG:7856/);
    await expect(open(TABLE, { crs: "EPSG:1" })).rejects.toThrow("No one coordinate system");
  });

  test.each([
    [GRID, 999_999, /not drawn.*999999/],
    [GRID, 2056, /outside the area/],
    [DEGREES, 27700, /look like degrees/],
  ])("that cannot be right is remarked on (%#)", async (points, code, note) => {
    expect((await open(make.flatGeobuf(points, code))).notes).toMatch(note);
  });
});

test("each layer opens, and stays itself when it is read again", async () => {
  const { openAll, files } = datasetsBench();
  const { ids } = await openAll({
    "walk.gpx": make.gpx(DEGREES, true),
    "city.gpkg": await make.geoPackage(DEGREES, 4326, ["parks", "shops"]),
  });
  expect(ids).toEqual(["walk/tracks", "walk/waypoints", "city/parks", "city/shops"]);
  expect((await files.reread("city/shops", {})).guesses).toMatchObject({
    sheet: "shops",
    sheets: ["parks", "shops"],
  });
});

describe("an archive or a folder", () => {
  const files = {
    "all/2023/sales.csv": strToU8("k,v\nA,1"),
    "all/2024/sales.csv": strToU8("k,v\nA,2"),
    "all/2024/cut.csv": strToU8('k,v\n"A'),
    "all/README.txt": strToU8("Sales, by year"),
    "all/maps.zip": zipSync(PARTS),
  };

  test.each([files, { "all.zip": zipSync({ ...files, "__MACOSX/._x.csv": strToU8("x") }) }])(
    "opens as its tables, and says what it left out (%#)",
    async (brought) => {
      const { ids, tables, skipped } = await openAll(brought);
      expect(ids).toEqual(["2023/sales", "2024/sales", "maps/t"]);
      expect(tables[1].ds.column("v")).toEqual([2]);
      expect(skipped).toEqual([
        expect.stringMatching(/2024\/cut\.csv.*never closed/),
        expect.stringContaining("README.txt"),
      ]);
    },
  );

  test("that unpacks past the limit is refused unopened", async () => {
    const zip = Buffer.from(zipSync({ "a.csv": new Uint8Array(2 ** 21) }, { level: 0 }));
    zip.writeUInt32LE(2 ** 31, zip.lastIndexOf("PK\x01\x02") + 24);
    await expect(openAll({ "a.zip": zip })).rejects.toThrow("limit of 1,024 MB");
  });

  test("with no table says so", async () => {
    const zip = zipSync({ "a.png": strToU8("x"), "b.pdf": strToU8("x") });
    await expect(openAll({ "a.zip": zip })).rejects.toThrow("no table or GIS file in a.zip");
  });
});

test("a web page gives its tables as text, without what it hides", async () => {
  const page = `<!doctype html><h2>Towns</h2><table><tr><th>land<th>town<th>n
    <tr><td rowspan=2>North<td>&lt;b&gt;A<script>alert(1)</script><td><span style="display:none">9</span>1,200<sup>3</sup>
    <tr><td>B<td>300</table><table><caption>Lakes</caption><tr><th>k<th>v<tr><td>C<td>5</table>`;
  const { ids, tables } = await openAll({ "page.html": page });
  expect(ids).toEqual(["Towns", "Lakes"]);
  expect(tables[0].ds.data.rows).toEqual([
    ["North", "<b>A", 1200],
    ["North", "B", 300],
  ]);
});

test.each([
  ['{"FR":"1.5","DE":2}', { key: "FR", value: 1.5 }],
  ['{"FR":{"v":1},"DE":{"v":2}}', { key: "FR", v: 1 }],
  ['{"k":["FR","DE"],"v":[1,2]}', { k: "FR", v: 1 }],
])("the JSON %s is a table", async (text, first) => {
  expect((await open(text)).ds.objects()).toEqual([first, expect.anything()]);
});

test("a Shapefile's parts are zipped to the bytes that earlier recipes know them by", async () => {
  const files = Object.entries(PARTS).map(([name, part]) => ({ name, blob: new Blob([part]) }));
  const zip = await (await host.load("archive")).pack(files);
  const released = zipSync(PARTS, { level: 0, mtime: "2000-01-01T12:00" });
  expect(new Uint8Array(await zip.arrayBuffer())).toEqual(released);
});
