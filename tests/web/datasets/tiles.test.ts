import type { Feature, Point } from "geojson";
import { expect, test } from "vitest";
import { datasetsBench } from "./bench.ts";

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
  draw(ds, { paint: { "circle-color": ["get", "v"] } });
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
