import { bbox, booleanPointInPolygon, distance, point, polygon } from "@turf/turf";
import Flatbush from "flatbush";
import type { Feature, Point } from "geojson";
import { expect, test } from "vitest";
import { maskOf } from "../../../web/maps/tiles/demand.ts";
import { warped } from "../../../web/maps/tiles/warp.ts";
import { placesFrom } from "../../../web/tables/columns/geometry.ts";
import { datasetsBench } from "../tables/bench.ts";

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const valuesOf = (features: Feature[], name: string) =>
  features.map(({ properties }) => properties?.[name]);

/** 200,000 rows in the north-west, 40,000 in the north-east, and one alone in the south. */
async function crowd() {
  const lines = Array.from({ length: 240_000 }, (_, row) => {
    const lon = (row < 200_000 ? -100 : 60) + ((row * 0.618034) % 1) * 30;
    return `${lon.toFixed(4)},${(10 + ((row * 0.414214) % 1) * 30).toFixed(4)},${row % 1000}`;
  });
  const bench = datasetsBench();
  return { ...bench, ...(await bench.open(`lon,lat,v\n${lines.join("\n")}\n-150,-50,500`)) };
}

test("every column is in the tiles, and missing cells are absent", async () => {
  const { open, draw, tile } = datasetsBench();
  const text = "lon,lat,name,day,ok,v\n11.575,48.137,Köln,2024-01-02,true,\n180,-90,,,,-1.5";
  const { ds } = await open(text, {}, "a b/ü{z}.csv");
  draw(ds);
  const [first, second] = await tile(ds.id, 0, 0, 0);
  const day = Date.UTC(2024, 0, 2);
  expect(first?.properties).toEqual({ lon: 11.575, lat: 48.137, name: "Köln", day, ok: true });
  expect(second).toMatchObject({ id: 1, properties: { v: -1.5 } });
  const [close] = await tile(ds.id, 14, 8718, 5685);
  expect((close.geometry as Point).coordinates.map((x) => x.toFixed(4))).toEqual([
    "11.5750",
    "48.1370",
  ]);
});

test("lines over the antimeridian appear on both sides and not between", async () => {
  const { datasets, open, geo, tile } = datasetsBench();
  const track = {
    type: "LineString",
    coordinates: [
      [170, 10],
      [-170, 10],
    ],
  };
  const lines = datasets.add("lines", [
    { geometry: track },
    { geometry: geo.arc([170, 10], [-170, 10]) },
  ]);
  const { ds: flows } = await open("lon1,lat1,lon2,lat2\n170,10,-170,10");
  for (const { id, length } of [lines, flows]) {
    const counts = await Promise.all(
      [0, 1, 2, 3].map(async (x) => new Set((await tile(id, 2, x, 1)).map((line) => line.id)).size),
    );
    expect(counts).toEqual([length, 0, 0, length]);
  }
});

test("thinning is reported, keeps the values' mean, and keeps a lone row", async () => {
  const { ds, draw, tile, problems } = await crowd();
  draw(ds);
  expect(problems.join()).toMatch(/thinned.*1 row in 5/);
  const features = await tile(ds.id, 0, 0, 0);
  expect(features.length).toBeLessThan(55_000);
  expect(Math.abs(mean(valuesOf(features, "v")) - 499.5)).toBeLessThan(5);
  expect(features.map(({ id }) => id)).toContain(240_000);
});

test("a heat map keeps the ratio between a full tile and a sparse one", async () => {
  const { ds, draw, tile } = await crowd();
  draw(ds, { type: "heatmap" });
  const [west, east] = [await tile(ds.id, 1, 0, 0), await tile(ds.id, 1, 1, 0)];
  expect(west.length / east.length).toBeCloseTo(5, 0);
});

test("a filter for rare rows loses none, and the map is told to ask again", async () => {
  const { ds, draw, tile, map } = await crowd();
  draw(ds);
  await tile(ds.id, 0, 0, 0);
  const onStyle = map.on.mock.calls[0]?.[1];
  draw(ds, { paint: { "circle-color": "red" } });
  onStyle();
  expect(map.refreshTiles).not.toHaveBeenCalled();
  draw(ds, { filter: [">", ["get", "v"], 998] });
  onStyle();
  expect(map.refreshTiles).toHaveBeenCalledExactlyOnceWith(ds.id);
  expect(valuesOf(await tile(ds.id, 0, 0, 0), "v").filter((v) => v > 998)).toHaveLength(240);
});

test("a filter that also reads the zoom and a global state still keeps its rare rows", async () => {
  const { ds, draw, tile } = await crowd();
  draw(ds, { filter: [">", ["get", "v"], ["step", ["zoom"], ["global-state", "least"], 5, 0]] });
  expect(valuesOf(await tile(ds.id, 0, 0, 0), "v").filter((v) => v > 998)).toHaveLength(240);
});

test("weights add up to the rows, also beside a filtered layer", async () => {
  const { ds, draw, tile } = await crowd();
  draw(ds, { type: "heatmap", paint: { "heatmap-weight": ["get", "_weight"] } });
  draw(ds, { filter: [">=", ["get", "v"], 900] });
  const weights = valuesOf(await tile(ds.id, 0, 0, 0), "_weight");
  expect((mean(weights) * weights.length) / ds.length).toBeCloseTo(1, 1);
});

test("a wide table's tiles gain the column that a layer uses", async () => {
  const { open, draw, tile } = datasetsBench();
  const names = Array.from({ length: 600 }, (_, at) => `c${at}`);
  const { ds } = await open(`lon,lat,${names}\n${`1,2,${names.map(() => 7)}\n`.repeat(1000)}`);
  draw(ds, { paint: { "circle-radius": ["get", "c599"] } });
  const [{ properties }] = await tile(ds.id, 0, 0, 0);
  expect([properties?.c598, properties?.c599]).toEqual([undefined, 7]);
});

test("reading a file again redraws it, and removing it removes its layers", async () => {
  const { open, draw, tile, files, map } = datasetsBench();
  const { ds } = await open("lon,lat\n1,2");
  draw(ds);
  await tile(ds.id, 0, 0, 0);
  await files.reread(ds.id, { location: { kind: "point", lon: "lat", lat: "lon" } });
  expect(map.refreshTiles).toHaveBeenCalledOnce();
  files.remove(ds.id);
  expect([map.getLayersOrder(), map.getStyle().sources]).toEqual([[], {}]);
});

/** 200,000 rows of which 30 are huge, 30 of a rare kind, and all have a name. */
async function withRarities() {
  const lines = Array.from({ length: 200_000 }, (_, row) => {
    const place = [row * 0.618034, row * 0.414214].map((at) => ((at % 1) * 30).toFixed(4));
    const kind = row % 6667 === 1 ? "rare" : `kind ${row % 4}`;
    return `${place},${row % 6667 === 0 ? 5000 + row : (row % 9973) / 100},${kind},site ${row}`;
  });
  const bench = datasetsBench();
  return { ...bench, ...(await bench.open(`lon,lat,v,kind,name\n${lines.join("\n")}`)) };
}

test("rows that a size or a colour picks out are all drawn", async () => {
  const { ds, draw, tile } = await withRarities();
  draw(ds, {
    paint: {
      "circle-radius": ["sqrt", ["get", "v"]],
      "circle-color": ["match", ["get", "kind"], "rare", "red", "grey"],
      "circle-opacity": ["case", ["==", ["get", "name"], "site 12345"], 1, 0.5],
    },
  });
  const features = await tile(ds.id, 0, 0, 0);
  expect(features.length).toBeLessThan(55_000);
  expect(valuesOf(features, "v").filter((v) => v >= 5000)).toHaveLength(30);
  expect(valuesOf(features, "kind").filter((kind) => kind === "rare")).toHaveLength(30);
  expect(valuesOf(features, "name")).toContain("site 12345");
});

test("a heat map gets the heat of every row, and a saved one is left as it is", async () => {
  const { ds, draw, tile, layers, adapter, startRun } = await withRarities();
  const paint = { "heatmap-weight": ["get", "v"] };
  draw(ds, { type: "heatmap", paint });
  await adapter.settle();
  const weight = layers.get("layer-0").paint["heatmap-weight"];
  expect(weight).toEqual(["*", ["get", "v"], ["get", "_weight"]]);
  const features = await tile(ds.id, 0, 0, 0);
  const heat = features.map(({ properties }) => properties.v * properties._weight);
  expect((mean(heat) * heat.length) / (mean(ds.column("v")) * ds.length)).toBeCloseTo(1, 5);

  draw(ds, { type: "heatmap", paint });
  startRun();
  await adapter.settle();
  expect(layers.get("layer-1").paint).toEqual(paint);
});

test("the model is told the share that is drawn, for as long as it holds", async () => {
  const { ds, draw, adapter, map } = await crowd();
  expect(adapter.context()).not.toContain("At this zoom");
  draw(ds);
  expect(adapter.context()).toMatch(/At this zoom, of "table" about 1 row in 3 is drawn/);
  map.getZoom = () => 8;
  expect(adapter.context()).not.toContain("At this zoom");
});

/** Adjoining squares of 0.05°, from 10° east and north. */
function squares(side: number) {
  const features = Array.from({ length: side * side }, (_, at) => {
    const [west, south, east, north] = [at % side, Math.floor(at / side)]
      .concat([(at % side) + 1, Math.floor(at / side) + 1])
      .map((step) => (200 + step) / 20);
    const ring = [
      [west, south],
      [east, south],
      [east, north],
      [west, north],
      [west, south],
    ];
    const geometry = { type: "Polygon", coordinates: [at % 2 ? ring : ring.reverse()] };
    return { type: "Feature", properties: { odd: at % 2 }, geometry };
  });
  return { type: "FeatureCollection", features };
}

function gapsIn(features: Feature[], side: number) {
  const boxes = features.map((feature) => bbox(feature));
  const index = new Flatbush(boxes.length);
  for (const [west, south, east, north] of boxes) index.add(west, south, east, north);
  index.finish();
  const places = Array.from({ length: 20_000 }, (_, at) =>
    [at * 0.618034, at * 0.414214].map((share) => 10.02 + (share % 1) * (side / 20 - 0.04)),
  );
  return places.filter(([x, y]) => index.search(x, y, x, y).length === 0).length;
}

test.each([100, 200])(
  "a grid of tiny squares, %i across, covers its ground at every zoom",
  async (side) => {
    const { open, draw, tile } = datasetsBench();
    const { ds } = await open(JSON.stringify(squares(side)), {}, "grid.geojson");
    draw(ds, { type: "fill" });
    for (const [z, x, y] of [
      [0, 0, 0],
      [2, 2, 1],
      [3, 4, 3],
      [4, 8, 7],
    ]) {
      const features = await tile(ds.id, z, x, y);
      expect([z, gapsIn(features, side)]).toEqual([z, 0]);
      if (side === 200 && z === 2) expect(features.length).toBeLessThan(4000);
      if (z === 4) expect(features).toHaveLength(side * side);
    }
    draw(ds, { type: "fill", filter: ["==", ["get", "odd"], 1] });
    const odd = (await tile(ds.id, 1, 1, 0)).filter(({ properties }) => properties.odd === 1);
    expect(gapsIn(odd, side)).toBeLessThan(side === 200 ? 1 : 10_000);
  },
);

test("a small shape of a large table keeps its hole, whichever way its rings run", async () => {
  const { datasets, draw, tile } = datasetsBench();
  const ring = (from, to) => [
    [from, from],
    [to, from],
    [to, to],
    [from, to],
    [from, from],
  ];
  const geometry = { type: "Polygon", coordinates: [ring(30, 30.5), ring(30.1, 30.4)] };
  const ds = datasets.add("grid", [{ type: "Feature", geometry }, ...squares(180).features]);
  draw(ds, { type: "fill" });
  const [drawn] = await tile(ds.id, 4, 9, 6);
  expect([drawn.geometry.type, drawn.geometry.coordinates.length]).toEqual(["Polygon", 2]);
});

test("a large GeoJSON file reads the same in batches as it does whole", async () => {
  const { features } = squares(100);
  const line = {
    type: "LineString",
    coordinates: [
      [1, 2, 30],
      [3, 4, 50],
    ],
  };
  features[5000].geometry = line;
  features[5001].geometry = { type: "GeometryCollection", geometries: [line] };
  features[5002].geometry = null;
  features[9000].properties.late = "only here";
  const read = async (data, indent?) => {
    const bench = datasetsBench();
    const { ds } = await bench.open(JSON.stringify(data, null, indent), {}, "grid.json");
    expect(ds.filter((_, row) => row > 4999).objects()).toEqual(ds.objects().slice(5000));
    return ds.objects();
  };
  const whole = await read(features);
  expect(whole.map(({ geometry }) => geometry ?? null)).toEqual(features.map((f) => f.geometry));
  expect(await read({ type: "FeatureCollection", features })).toEqual(whole);
  expect(await read({ type: "FeatureCollection", features }, 1)).toEqual(whole);

  // What looks like the start of a feature may lie within one.
  for (const { properties } of features) properties.parts = [0, { type: "Feature" }];
  expect(await read({ type: "FeatureCollection", features })).toEqual(await read(features));
});

test("a filter that works out its column's name keeps its rows", async () => {
  const { ds, draw, tile } = await crowd();
  draw(ds, { filter: [">", ["get", ["downcase", "V"]], 998] });
  expect(valuesOf(await tile(ds.id, 0, 0, 0), "v").filter((v) => v > 998)).toHaveLength(240);
});

const TRIANGLE = polygon([
  [
    [-95, 15],
    [-92, 15],
    [-95, 18],
    [-95, 15],
  ],
]);

test.each([
  ["within", ["within", TRIANGLE], (at: number[]) => booleanPointInPolygon(at, TRIANGLE)],
  [
    "distance",
    ["all", ["<", ["distance", point([-90, 20])], 150_000], [">=", ["get", "v"], 500]],
    (at: number[], v: number) => distance(at, [-90, 20]) < 150 && v >= 500,
  ],
])("a filter with %s loses none of its rows to thinning", async (_, filter, passes) => {
  const { ds, draw, tile } = await crowd();
  draw(ds, { filter });
  const wanted = ds.data.rows.flatMap(([lon, lat, v], id) => (passes([lon, lat], v) ? id : []));
  const drawn = new Set((await tile(ds.id, 0, 0, 0)).map(({ id }) => id));
  // A long edge bends a little between degrees and Mercator.
  expect(wanted.filter((id) => drawn.has(id)).length / wanted.length).toBeGreaterThan(0.99);
  expect(drawn.size).toBeLessThan(wanted.length * 1.3);
});

test("in a projection, such a filter goes by where the rows truly are", () => {
  const places = placesFrom([point([-94, 16]).geometry, point([-104, 16]).geometry]);
  const warp = { point: ([x, y]: number[]) => [x + 10, y], shape: () => null };
  const table = warped({ length: 2, columns: [], places }, warp);
  expect(maskOf(table, JSON.stringify(["within", TRIANGLE]), 0)).toEqual(Uint8Array.of(1, 0));
});
