import { expect, test } from "vitest";
import { faultsOf, isDataLayer, withDataLayers } from "../../../../web/maps/adapter/index.ts";
import {
  pointedAt,
  sourcesFitting,
  withOwnAddresses,
  withStandIns,
} from "../../../../web/maps/basemap/pmtiles-styles.ts";
import { withAbsoluteAddresses } from "../../../../web/maps/style/addresses.ts";
import { isArchive, readStyle } from "../../../../web/studio/open/sniff.ts";

const file = (value) => new Blob([typeof value === "string" ? value : JSON.stringify(value)]);
const tileset = (...layers) => ({
  url: "pmtiles://a.pmtiles",
  name: "a.pmtiles",
  raster: false,
  layers,
});
const styleOver = (address, ...names) => ({
  version: 8,
  sources: { s: { type: "vector", tiles: [address], attribution: "A" } },
  layers: names.map((name) => ({ id: name, type: "line", source: "s", "source-layer": name })),
});

test("styles and archives are told from tables by their contents", async () => {
  const style = styleOver("/t", "roads");
  expect(await readStyle(file(`\ufeff ${JSON.stringify(style)}`))).toEqual(style);
  const features = [{ properties: { version: 8, layers: [] } }];
  for (const other of ["layers,version\n1,8", [style], { type: "FeatureCollection", features }])
    expect(await readStyle(file(other))).toBeUndefined();
  await expect(readStyle(file(JSON.stringify(style).slice(0, -9)))).rejects.toThrow(SyntaxError);
  expect(await isArchive(file("PMTiles\x03"))).toBe(true);
  expect(await isArchive(file("PMTiles,size\n"))).toBe(false);
});

test("an archive fits a source of which it has most layers", () => {
  const style = styleOver("/t", "water", "roads", "parks");
  expect(sourcesFitting(style, tileset("water", "roads", "more"))).toEqual(["s"]);
  expect(sourcesFitting(style, tileset("water", "streets"))).toEqual([]);
  expect(sourcesFitting(styleOver("tabwire://basemap/", "water"), tileset("water"))).toEqual([]);
  expect(pointedAt(style, ["s"], "x").sources.s).toEqual({
    type: "vector",
    url: "x",
    attribution: "A",
  });
});

test("a source that reads from a file is saved with its own address, unless it was given another", () => {
  const style = styleOver("https://tiles.example/{z}/{x}/{y}", "water");
  const pointed = pointedAt(pointedAt(style, ["s"], "pmtiles://a"), ["s"], "pmtiles://b");
  expect(withOwnAddresses(pointed)).toEqual(style);
  pointed.sources.s.url = "https://other.example";
  expect(withOwnAddresses(pointed).sources.s).toEqual({
    type: "vector",
    url: "https://other.example",
    attribution: "A",
  });
});

test("data stays under the borders of an unrelated basemap", () => {
  const layer = (id, type) => ({ id, type });
  const areas = { id: "areas", type: "fill", metadata: { "maputnik:role": "overlay" } };
  const current = { sources: {}, layers: [areas, layer("country-borders", "line")] };
  const layers = [layer("park", "fill"), layer("road", "line"), layer("boundary_2", "line")];
  expect(withDataLayers({ sources: {}, layers }, current).layers[2]).toEqual(areas);
});

test("an archive without a style is data if it has few layers, else a basemap", () => {
  const kinds = (archive) => {
    const style = withStandIns(styleOver("/t", "a-fill"), archive);
    expect(faultsOf(style)).toEqual([]);
    return [...new Set(style.layers.slice(1).map((layer) => isDataLayer(layer, style)))];
  };
  expect(kinds(tileset("a"))).toEqual([true]);
  expect(kinds({ ...tileset(), raster: true })).toEqual([true]);
  expect(kinds(tileset("a", "b", "c", "d"))).toEqual([false]);
});

test("data keeps its side of the labels on another basemap", () => {
  const data = (id) => ({ id, type: "circle", metadata: { "maputnik:role": "overlay" } });
  const style = (...layers) => ({ sources: {}, layers });
  const current = style(
    { id: "land", type: "fill" },
    data("under"),
    { id: "names", type: "symbol" },
    data("over"),
  );
  const next = style(
    { id: "arrows", type: "symbol" },
    { id: "under", type: "line" },
    { id: "towns", type: "symbol" },
  );
  expect(withDataLayers(next, current).layers.map(({ id }) => id)).toEqual([
    "arrows",
    "under",
    "under-2",
    "towns",
    "over",
  ]);
});

test("a legend and a timeline follow data that another basemap makes change its name", () => {
  const settings = (name) => ({
    "tabwire:publish": { legends: [{ layer: name, title: "roads" }], timeline: { source: name } },
  });
  const style = (type) => ({
    sources: { roads: { type } },
    layers: [{ id: "roads", type: "line", source: "roads" }, { id: type }],
  });
  const current = { ...style("geojson"), metadata: settings("roads") };
  current.layers[0].paint = {};
  expect(withDataLayers(style("vector"), current).metadata).toEqual(settings("roads-2"));
});

test.each([
  ["light", { color: "greenish" }, "light.color: color expected"],
  ["light", 5, "light: object expected"],
  ["sky", { "sky-color": "x" }, "sky.sky-color: color expected"],
  ["terrain", { source: 5 }, "terrain.source: string expected"],
])("a fault in the %s is laid to it", (root, value, words) => {
  expect(faultsOf({ version: 8, sources: {}, layers: [], [root]: value })).toMatchObject([
    { root, message: expect.stringContaining(words) },
  ]);
});

test("a fetched style's relative addresses start from its own, and all else stays", () => {
  const style = (folder, root) => ({
    sprite: [{ id: "default", url: `${folder}sprite` }],
    glyphs: `${root}fonts/{fontstack}/{range}.pbf`,
    "font-faces": { A: `${folder}a.woff2`, B: [{ url: `${folder}b.woff2` }] },
    sources: {
      tiles: { type: "vector", tiles: [`${folder}{z}/{x}/{y}.pbf?box={bbox-epsg-3857}`] },
      archive: { type: "vector", url: `pmtiles://${folder}a.pmtiles` },
      file: { type: "geojson", data: `${root}a.geojson` },
      inline: { type: "geojson", data: { type: "Feature", url: "kept" } },
      far: { type: "vector", url: "pmtiles://https://Other.example/{key}/a.pmtiles" },
      own: { type: "vector", tiles: ["tabwire://basemap/{z}/{x}/{y}.pbf"] },
    },
    layers: [],
  });
  const host = "https://maps.example/";
  expect(withAbsoluteAddresses(style("", "/"), `${host}night/style.json?key=1`)).toEqual(
    style(`${host}night/`, host),
  );
});
