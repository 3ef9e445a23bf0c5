import { validateStyleMin } from "@maplibre/maplibre-gl-style-spec";
import { area, booleanPointInPolygon, distance, length } from "@turf/turf";
import type { Polygon } from "geojson";
import { expect, test } from "vitest";
import { mercatorX, mercatorY } from "../../../web/tables/geometry/mercator.ts";
import { datasetsBench, sample } from "../tables/bench.ts";

const { datasets, geo, geoAdapter, open, problems, startRun } = datasetsBench();
const { ds: quakes } = await open(sample("earthquakes.csv"));
const valued = (...values: unknown[]) =>
  datasets.add(
    "values",
    values.map((v) => ({ v })),
  );
const breaks = (expression: unknown[]) => (expression[2] as unknown[]).filter(Number.isFinite);

test.each(["square", "hexagon"])("%s bins hold every row once", (shape) => {
  const cells = geo.bin(quakes, { shape, km: 500, value: "mag", op: "sum" });
  expect(cells.stats("count").sum).toBe(quakes.length);
  expect(cells.stats("value").sum).toBeCloseTo(quakes.stats("mag").sum ?? 0, 6);
});

test.each(["square", "hexagon"])(
  "a %s is regular at its middle latitude, and lies on its rows",
  (shape) => {
    for (let lon = 0; lon < 3; lon += 0.13) {
      const lat = 65 + lon * 1.7;
      const [cell] = geo.bin(datasets.add("one", [{ lon, lat }]), { shape, km: 40 }).objects();
      const polygon = cell?.geometry as Polygon;
      expect(booleanPointInPolygon([lon, lat], polygon)).toBe(true);
      const ring = (polygon.coordinates[0] ?? []).map(([x, y]) => [mercatorX(x), mercatorY(y)]);
      const sides = ring.slice(1).map(([x, y], at) => Math.hypot(x - ring[at][0], y - ring[at][1]));
      expect(Math.max(...sides) / Math.min(...sides)).toBeCloseTo(1, 1);
    }
  },
);

test.each(["square", "hexagon"])("each %s covers as much ground as any other", (shape) => {
  const rows = [5, 20, 35, 50, 65].map((lat) => ({ lon: 10, lat }));
  const cells = geo.bin(datasets.add("north", rows), { shape, km: 100 }).objects();
  const areas = cells.map(({ geometry }) => area(geometry as Polygon) / 1e10);
  for (const one of areas) expect(one).toBeCloseTo(shape === "square" ? 1 : 0.866, 1);
  expect(Math.max(...areas) / Math.min(...areas)).toBeCloseTo(1, 2);
});

test("a hexagon spans the antimeridian", () => {
  const both = datasets.add(
    "both",
    [179.99, -179.99].map((lon) => ({ lon, lat: 0 })),
  );
  const counts = [300, 400, 500, 600].map((km) => geo.bin(both, { shape: "hex", km }).length);
  expect(counts).toContain(1);
});

test("each method finds its breaks", () => {
  const ds = valued(1, 2, 3, 50, 51, 52, 98, 99, 100, null);
  expect(breaks(geo.colors(ds, "v", { method: "equal", classes: 3 }))).toEqual([34, 67]);
  expect(breaks(geo.colors(ds, "v", { method: "natural", classes: 3 }))).toEqual([50, 98]);
  expect(breaks(geo.colors(ds, "v", { classes: 2 }))).toEqual([51]);
  expect(breaks(geo.colors(valued(...Array(50).fill(1), 2, 3, 9), "v")).length).toBeGreaterThan(1);
});

test("a diverging ramp changes its hue at zero, however few the losses", () => {
  const ds = valued(-8, -2, 1, 5, 20, 30, 40, 50, 60, 90);
  const scale = geo.colors(ds, "v", { ramp: "RdBu" })[2] as unknown[];
  const hues = (scale.filter((part) => /^#/.test(String(part))) as string[]).map((hex) =>
    hex.slice(1, 3) > hex.slice(5) ? "red" : "blue",
  );
  expect(scale.filter(Number.isFinite)).toEqual([-5, 0, 23, 47]);
  expect(hues).toEqual(["red", "red", "blue", "blue", "blue"]);
});

test.each([
  [[7, 7], {}],
  [[-1, 1], { ramp: "brbg", classes: 9, method: "natural" }],
  [[1, 2, null], { method: "natural", classes: 9, ramp: "Viridis" }],
  [[1, 2, 3, 4, 5], { ramp: ["white", "#060"], reverse: true }],
  [["a", "b", null], {}],
  [[true, false], {}],
  [[1.5, 2], { method: "categories", ramp: "reds" }],
] as const)("colours for %j with %j are a valid expression", (values, options) => {
  const paint = { "background-color": "red" };
  const layers = [
    { id: "back", type: "background", paint },
    {
      id: "a",
      type: "fill",
      source: "a",
      paint: { "fill-color": geo.colors(valued(...values), "v", options) },
    },
  ];
  const sources = { a: { type: "geojson", data: "a.json" } };
  expect(validateStyleMin({ version: 8, sources, layers })).toEqual([]);
});

test("reverse turns the colours of categories round too", () => {
  const colors = geo.colors(valued("a", "b"), "v", { ramp: ["red", "blue"], reverse: true });
  expect((colors[3] as unknown[]).slice(2, 6)).toEqual(["a", "blue", "b", "red"]);
});

test("categories beyond the palette are reported", () => {
  geo.colors(quakes, "place");
  expect(problems.at(-1)).toMatch(/all but 10 are dark grey/);
});

test("an arc is the shortest way, cut at the antimeridian", () => {
  const [tokyo, lima] = [
    [139.7, 35.7],
    [-77, -12],
  ];
  const geometry = geo.arc(tokyo, lima);
  expect(geometry.coordinates).toHaveLength(2);
  expect(length({ type: "Feature", geometry, properties: {} })).toBeCloseTo(
    distance(tokyo, lima),
    0,
  );
  for (const end of [
    [10, 20],
    [-170, -20],
  ]) {
    expect(geo.arc([10, 20], end).coordinates.flat(2).every(Number.isFinite)).toBe(true);
  }
});

test("bounds take the short way over the antimeridian", () => {
  const at = (...lons: number[]) =>
    datasets.add(
      "at",
      lons.map((lon) => ({ lon, lat: 1 })),
    );
  expect(geo.bounds(at(177, -178))).toEqual([177, 1, 182, 1]);
  expect(geo.bounds(at(-10, 20))).toEqual([-10, 1, 20, 1]);
  expect(geo.bounds(at(-170, -60, 10, 100, 170))).toEqual([-170, 1, 170, 1]);
});

test("Turf loads when the code names it", async () => {
  expect(() => geo.turf).toThrow("geo.turf");
  await geoAdapter.prepare?.("geo.turf.distance(a, b)");
  expect(geo.turf.distance([0, 0], [0, 1])).toBeCloseTo(111.2, 1);
});

test("what code does to rows and geometries never alters the dataset", () => {
  const line = {
    type: "LineString",
    coordinates: [
      [0, 0],
      [1, 1],
    ],
  };
  const ds = datasets.add("lines", [{ v: 2, geometry: line }, { v: 1 }]);
  const before = JSON.stringify(ds.objects());
  line.coordinates.pop();
  ds.data.rows.reverse();
  ds.column("v").fill(0);
  Reflect.get(datasets.csv.toGeoJSON(ds).features[0].geometry, "coordinates").pop();
  startRun();
  expect(JSON.stringify(ds.objects())).toBe(before);
  expect(ds.data.rows).toEqual([[2], [1]]);
});

test("filter reads cells by name or position, and names a misspelt column", () => {
  const strong = quakes.column("mag").filter((mag) => Number(mag) > 5).length;
  expect(quakes.filter((row) => Number(row.mag) > 5).length).toBe(strong);
  expect(quakes.filter((row) => Number(row[4]) > 5).length).toBe(strong);
  expect(() => quakes.filter((row) => row.magg)).toThrow('Did you mean "mag"?');
});

test("a row in a filter lists its cells as an object does", () => {
  const ds = datasets.add("rows", [
    { row: 7, v: "a" },
    { row: 8, v: null },
  ]);
  expect(ds.filter((row) => Object.values(row).includes(null)).column("row")).toEqual([8]);
  expect(ds.filter((row) => JSON.stringify({ ...row }) === '{"row":7,"v":"a"}').length).toBe(1);
});

test("a repeated file name gets a new id", async () => {
  const ids = [
    await open("a,b\n1,2", {}, "my.data.csv"),
    await open("a,b\n1,2", {}, "my.data.csv"),
  ];
  expect(ids.map(({ ds }) => ds.id)).toEqual(["my.data", "my.data-2"]);
});
