import { validateStyleMin } from "@maplibre/maplibre-gl-style-spec";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { BASEMAP_FIELDS, builtInStyle } from "../../../../web/maps/basemap/built-in.ts";
import { htmlText } from "../../../../web/maps/export/html/text.ts";
import {
  withBuiltIns,
  withoutBuiltIns,
  withoutFaults,
  withSprite,
} from "../../../../web/maps/export/style/stock-style.ts";
import { blobOf, toCsv, toGeoJson, toSourceData } from "../../../../web/tables/write/table.ts";

const point = { type: "Point", coordinates: [1, 2] };

test("no text becomes a formula in CSV, while negative numbers stay numbers", async () => {
  const cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", 'a,"b"\nc', "x;=1", "02134"];
  const columns = [
    { name: "=name", type: "text", cells },
    { name: "n", type: "number", cells: cells.map(() => -1.5) },
  ];
  const text = await (await toCsv({ length: cells.length, columns })).text();
  const { data } = Papa.parse(text, { delimiter: ",", skipEmptyLines: true });
  const guarded = cells.map((cell, at) => [at < 6 ? `'${cell}` : cell, "-1.5"]);
  expect(data).toEqual([["'=name", "n"], ...guarded]);
  expect(text).toContain('"x;=1"');
});

test("people get dates and every row; a map's source gets numbers and the located rows", async () => {
  const columns = [{ name: "day", type: "date", cells: [0, null, 1000] }];
  const rows = { length: 3, columns, geometries: [point, point, undefined] };
  const properties = async (blob) =>
    JSON.parse(await (await blob).text()).features.map((one) => one.properties);
  expect(await properties(toGeoJson(rows))).toEqual([
    { day: "1970-01-01" },
    { day: null },
    { day: "1970-01-01T00:00:01.000Z" },
  ]);
  expect(await properties(blobOf(toSourceData(rows)))).toEqual([{ day: 0 }, {}]);
  expect(await (await toCsv(rows)).text()).toMatch(
    /^day,geometry\r\n1970-01-01,POINT ?\(1 2\)\r\n/,
  );
});

test("rows beyond one block are joined soundly, even when the first block is empty", async () => {
  const geometries = Array.from({ length: 16_000 }, (_, row) => (row < 6000 ? undefined : point));
  const text = await (
    await blobOf(toSourceData({ length: 16_000, columns: [], geometries }))
  ).text();
  expect(JSON.parse(text).features).toHaveLength(10_000);
});

test("the built-in basemap becomes files, and itself again when the style is opened", () => {
  const style = builtInStyle();
  withoutBuiltIns(style, BASEMAP_FIELDS, (path) => `map-files/${path}`);
  expect(validateStyleMin(style)).toEqual([]);
  expect(JSON.stringify(style)).not.toContain("tabwire://");
  expect(withBuiltIns(style)).toEqual(builtInStyle());
});

test("added icons keep working beside a style's own sprite", () => {
  const layer = (id, image) => ({
    id,
    type: "symbol",
    source: "s",
    layout: { "icon-image": image },
  });
  const layers = [
    layer("theirs", "shop"),
    layer("a", "cafe"),
    layer("b", ["step", ["zoom"], ["get", "kind"], 5, "cafe"]),
  ];
  const style = {
    version: 8,
    sprite: "https://example.com/s",
    sources: { s: { type: "geojson", data: "d" } },
    layers,
  };
  withSprite(style, "https://example.com/own", ["cafe"], ({ id }) => id !== "theirs");
  expect(validateStyleMin(style)).toEqual([]);
  expect(layers.map(({ layout }) => layout["icon-image"])).toMatchObject([
    "shop",
    "added:cafe",
    { 4: "added:cafe" },
  ]);
});

test("neither a title nor a host's name can add to a page or its policy", () => {
  const hosts = ["tiles.example.com", "x; script-src *", 'y"><script>'];
  const parts = {
    title: "</title><script>",
    script: 'a("<!--</script>")',
    css: "",
    base64: [],
    hosts,
    nonce: "1",
  };
  const html = htmlText(parts).join("");
  expect(html.match(/<\/?script|<!--/g)).toEqual(["<script", "</script", "<script", "</script"]);
  expect(html).toContain(
    "connect-src blob: data: https://tiles.example.com:* http://tiles.example.com:*;",
  );
});

test("a page's style has no fault, since one would keep all of it from being drawn", () => {
  const sound = builtInStyle();
  const broken = {
    ...sound,
    light: { intensity: "x" },
    sources: { ...sound.sources, bad: { type: "vector", tiles: 7 } },
    layers: [
      ...sound.layers,
      { id: "on-bad", type: "line", source: "bad", "source-layer": "x" },
      { id: "water", type: "background" },
    ],
  };
  expect(withoutFaults(broken)).toEqual(sound);
});
