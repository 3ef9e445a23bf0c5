/** What a reader can see, checked against MapLibre's own filters on the whole rows. */

import {
  createExpression,
  featureFilter,
  validateStyleMin,
} from "@maplibre/maplibre-gl-style-spec";
import { range } from "es-toolkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openedLayers } from "../../../../web/maps/export/style/opened.ts";
import { culled } from "../../../../web/maps/export/vector/cull.ts";
import { boxPath, circlePath } from "../../../../web/maps/export/vector/scene.ts";
import { visibleGeoJson, visibleRows } from "../../../../web/maps/export/visible/data.ts";
import { visibleMap, visibleOverlay } from "../../../../web/maps/export/visible/index.ts";
import { datasetTable, geoJsonTable } from "../../../../web/maps/export/visible/table.ts";
import { legendsOf } from "../../../../web/maps/legend/derive.ts";
import { stateAt, timedFilter } from "../../../../web/maps/timeline/time.ts";
import { blobOf, toSourceData } from "../../../../web/tables/write/table.ts";

const PAGE = { kind: "page" };
const STYLE = { kind: "style", opened: [] };
const get = (name) => ["get", name];
const YEARS = [2001, 2002, 2003];
const SLIDER = { source: "s", column: "year", unit: "year", years: 1 };

const ROWS = range(12).map((row) => ({
  type: "Feature",
  id: row,
  geometry:
    row % 4 === 3
      ? { type: "LineString", coordinates: [0, 1].map((more) => [row + 0.5, 10 + more]) }
      : { type: "Point", coordinates: [row + 0.5, 10] },
  properties: {
    ...{ name: `Name${row}x`, note: `Note${row}x`, code: `Code${row}x`, kind: `Kind${row % 5}x` },
    ...(row % 6 > 0 && { pay: 7100 + row }),
    ...(row % 5 > 0 && { year: YEARS[row % 3] }),
  },
}));
const NAMES = Object.keys(ROWS[1].properties);
const box = (west, east) => ({
  type: "Polygon",
  coordinates: [[west, east, east, west, west].map((lon, at) => [lon, at % 4 > 1 ? 20 : 0])],
});

function mapOf(layers, { rows = ROWS, isDataset, source, state = {}, settings } = {}) {
  const data = { type: "FeatureCollection", features: rows };
  const s = isDataset
    ? { type: "vector", tiles: ["tabwire://dataset/d/{z}/{x}/{y}"] }
    : { type: "geojson", data: "", ...source };
  const columns = NAMES.map((name) => ({
    ...{ name, type: /pay|year/.test(name) ? "number" : "text" },
    cells: rows.map(({ properties }) => properties[name] ?? null),
  }));
  const whole = { length: rows.length, columns, geometries: rows.map((row) => row.geometry) };
  const table = isDataset
    ? datasetTable(whole, { geometry: "mixed", located: rows.length })
    : geoJsonTable(data, s);
  const facts = (_, name) => {
    const { type, cells } = (isDataset && columns.find((one) => one.name === name)) || {};
    const values = [...new Set(cells)].filter((cell) => cell !== null);
    const [min, max] = [Math.min, Math.max].map((end) => end(...values) || null);
    return type && { type, min, max, values, missing: cells.filter((it) => it === null).length };
  };
  const from = { type: "circle", source: "s", ...(isDataset && { "source-layer": "data" }) };
  const style = {
    ...{ version: 8, sources: { s } },
    layers: layers.map((layer, at) => ({ id: `l${at}`, ...from, ...layer })),
    metadata: { "tabwire:publish": { format: 1, ...settings } },
  };
  const behaviour = { minZoom: 0, maxZoom: 22, globalState: state };
  return { style, behaviour, tableOf: () => table, facts };
}

async function exported(map, medium = PAGE, images = []) {
  const made = visibleMap(map, medium, images);
  const source = made.sources.get("s");
  const { features } = source.table.geoJson
    ? visibleGeoJson(source)
    : JSON.parse(await (await blobOf(toSourceData(visibleRows(source)))).text());
  const facts = source.columns().map(([name]) => made.facts("s", name));
  return { ...made, features, text: JSON.stringify([made.style, made.state, features, facts]) };
}

const lonOf = ({ geometry }) => [geometry.coordinates].flat(2)[0];

function drawn(layer, features, zoom, state) {
  const { minzoom = 0, maxzoom = 99, layout, filter } = layer;
  if (layout?.visibility === "none" || zoom < minzoom || zoom >= maxzoom) return [];
  const passes = featureFilter(filter, "filter", state).filter;
  const inTile = ([lon, lat]) => ({
    x: (lon / 360 + 0.5) * 8192,
    y: (0.5 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / (2 * Math.PI)) * 8192,
  });
  return features.filter(({ id, properties, geometry: { type, coordinates } }) => {
    const geometry = [(type === "Point" ? [coordinates] : coordinates).map(inTile)];
    const feature = { id, type, properties, geometry };
    return (
      (layer.type !== "line" || type !== "Point") && passes({ zoom }, feature, { z: 0, x: 0, y: 0 })
    );
  });
}

const looks = ({ paint, layout }, feature) =>
  Object.values({ ...paint, ...layout }).map((value) =>
    createExpression(value, "look").value.evaluate({ zoom: 0 }, feature),
  );

const row = fc.nat(11);
const condition = fc.oneof(
  row.map((at) => ["!=", get("name"), `Name${at}x`]),
  row.map((at) => ["!=", get("code"), `Code${at}x`]),
  row.map((at) => ["!=", get("kind"), `Kind${at % 5}x`]),
  row.map((at) => ["!", ["in", get("name"), ["literal", [`Name${at}x`, "Name0x"]]]]),
  row.map((at) => ["match", get("kind"), [`Kind${at % 5}x`], false, true]),
  row.map((at) => ["<", ["number", get("pay"), 0], 7100 + at]),
  row.map((at) => [">", ["id"], at]),
  row.map((at) => [">=", ["zoom"], at]),
  row.map((at) => [">", ["+", ["zoom"], 7085 - at], ["number", get("pay"), 0]]),
  row.map((at) => ["step", ["zoom"], ["==", get("code"), "Code1x"], at + 0.5, ["has", "pay"]]),
  row.map((at) => ["within", box(-1, at)]),
  fc.constant(["==", ["geometry-type"], "Point"]),
  fc.constant(["!=", get("name"), ["global-state", "who"]]),
);
const filter = fc.oneof(
  condition,
  fc.tuple(fc.constantFrom("all", "any"), condition, condition),
  fc.tuple(fc.constant("!"), condition),
  row.map((at) => ["all", ["!in", "name", `Name${at}x`], ["==", "$type", "Point"]]),
);
const colors = range(5).flatMap((at) => [`Kind${at}x`, `#00${at}`]);
const LOOKS = [
  [{}, []],
  [{ type: "line" }, []],
  [{ paint: { "circle-color": ["match", get("kind"), ...colors, "#fff"] } }, ["kind"]],
  [{ paint: { "circle-color": ["case", ["==", get("name"), "Name2x"], "red", "blue"] } }, ["name"]],
  [{ paint: { "circle-radius": ["number", get("pay"), 1] } }, ["pay"]],
  [{ type: "symbol", layout: { "text-field": get("name") } }, ["name"]],
  [{ layout: { visibility: "none" }, paint: { "circle-radius": ["length", get("code")] } }, []],
];
const layer = fc.record(
  {
    ...{ look: fc.constantFrom(...LOOKS), hasTooltip: fc.boolean(), filter },
    ...{ minzoom: fc.nat(8), maxzoom: fc.integer({ min: 9, max: 20 }) },
  },
  { requiredKeys: ["look"] },
);

test("a random filtered map draws the same from its export, which holds nothing else", async () => {
  const layers = fc.array(layer, { minLength: 1, maxLength: 4 });
  const check = async (given, isDataset, isTimed, medium) => {
    const timeline = isDataset && isTimed ? SLIDER : undefined;
    const at = (year) => ({ who: "Name4x", ...(timeline && stateAt(timeline, year)) });
    const tooltips = given.flatMap(({ hasTooltip }, at) =>
      hasTooltip ? { layer: `l${at}`, columns: ["note"] } : [],
    );
    const map = mapOf(
      given.map(({ look, hasTooltip: _, ...layer }) => ({
        ...{ ...look[0], ...layer },
        ...(timeline && { filter: timedFilter(layer.filter, "year") }),
      })),
      { isDataset, state: at(2002), settings: { tooltips, timeline } },
    );
    const { style, state, features, facts, text } = await exported(map, medium);
    expect(validateStyleMin(JSON.parse(JSON.stringify(style)))).toEqual([]);

    const [seen, places] = [new Set(), new Set()];
    const slides = timeline && medium === PAGE;
    for (const [index, whole] of map.style.layers.entries()) {
      const kept = style.layers.find(({ id }) => id === whole.id);
      const tooltip = given[index].hasTooltip ? ["note"] : [];
      const told = (layer) => (one) => [
        ...[lonOf(one), looks(layer, one)],
        tooltip.map((name) => one.properties[name]),
      ];
      for (const year of slides ? YEARS : [2002]) {
        const moved = { ...state, ...(slides && stateAt(timeline, year)) };
        for (const zoom of range(medium === PAGE ? 23 : 25)) {
          const shown = drawn(whole, ROWS, zoom, at(year));
          const got = kept ? drawn(kept, features, zoom, moved).map(told(kept)) : [];
          expect(got).toEqual(shown.map(told(whole)));
          for (const one of shown) {
            places.add(lonOf(one));
            for (const name of [...given[index].look[1], ...tooltip])
              seen.add(String(one.properties[name]));
          }
        }
      }
    }
    expect(new Set(features.map(lonOf))).toEqual(places);
    const held = text.match(/(Name|Note|Code|Kind)\d+x|\b71[01]\d\b/g) ?? [];
    const cells = new Set(ROWS.flatMap(({ properties }) => Object.values(properties).map(String)));
    expect(held.filter((one) => cells.has(one) && !seen.has(one))).toEqual([]);
    if (medium !== PAGE) return;
    const live = visibleOverlay(map);
    expect(legendsOf(style, 8, facts)).toEqual(legendsOf(live.style, 8, live.facts));
  };
  await fc.assert(
    fc.asyncProperty(layers, fc.boolean(), fc.boolean(), fc.constantFrom(PAGE, STYLE), check),
    { seed: 27, numRuns: 150 },
  );
});

test("the legend and the slider's ends are those of the rows that show", () => {
  const paint = LOOKS[2][0].paint;
  const filter = timedFilter(["in", get("name"), ["literal", ["Name1x", "Name3x"]]], "year");
  const settings = { timeline: SLIDER };
  const { style, facts } = visibleOverlay(
    mapOf([{ paint, filter }], { isDataset: true, settings }),
  );
  const [{ rows }] = legendsOf(style, 0, facts);
  expect(rows.map(({ label }) => label)).toEqual(["Kind1x", "Kind3x"]);
  expect(facts("s", "year")).toMatchObject({ min: 2001, max: 2002 });
});

test("a row that a filter hides for lack of a value gives no 'No data' in the legend", () => {
  const paint = { "circle-color": ["step", get("pay"), "red", 7105, "blue"] };
  const labels = { type: "symbol", layout: { "text-field": ["to-string", get("pay")] } };
  const count = (more) => {
    const { style, facts } = visibleOverlay(
      mapOf([{ paint, ...more }, labels], { isDataset: true }),
    );
    return legendsOf(style, 0, facts)[0].rows.length;
  };
  expect([count({}), count({ filter: ["has", "pay"] })]).toEqual([3, 2]);
});

test("a clustered point counts by its place alone, unless the source's own filter drops it", async () => {
  const rows = ROWS.slice(0, 3);
  const source = {
    ...{ cluster: true, filter: ["!=", get("code"), "Code0x"] },
    clusterProperties: { most: ["max", get("year")], unused: ["+", get("pay")] },
  };
  const layers = [
    { filter: [">", get("point_count"), 1], paint: { "circle-radius": get("most") } },
    {
      ...LOOKS[5][0],
      filter: ["all", ["!", ["has", "point_count"]], ["!=", get("name"), "Name2x"]],
    },
  ];
  const { style, features, text } = await exported(mapOf(layers, { rows, source }));
  expect(features.map(lonOf)).toEqual([1.5, 2.5]);
  expect(text.match(/(Name|Note|Code)\d+x|710\d|unused/g)).toEqual(["Name1x"]);
  const cluster = (point_count) => ({ ...rows[0], properties: { cluster: true, point_count } });
  const all = [...features, cluster(1), cluster(5)];
  expect(style.layers.map((one) => drawn(one, all, 3, {}))).toEqual([[all[3]], [all[0]]]);
  expect(features.map(({ properties }) => properties.year)).toEqual([2002, 2003]);
});

test("a row that is painted clear is hidden, unless its whole layer is there for a tooltip", async () => {
  const options = {
    rows: ROWS.slice(1, 3),
    settings: { tooltips: [{ layer: "l0", columns: ["note"] }] },
  };
  const opacity = ["match", get("kind"), "Kind2x", 0, 1];
  for (const layer of [
    { paint: { "circle-opacity": opacity } },
    { paint: { "circle-color": ["match", get("kind"), "Kind1x", "red", "transparent"] } },
    { type: "symbol", layout: { "text-field": "{name}" }, paint: { "text-opacity": opacity } },
    { type: "symbol", layout: { "text-field": "{name}", "text-size": opacity } },
    { paint: { "circle-radius": opacity } },
    { paint: { "circle-opacity": ["interpolate", ["linear"], ["zoom"], 2, 0, 3, opacity] } },
    { maxzoom: 7, paint: { "circle-radius": ["step", ["zoom"], opacity, 7, 5] } },
    { type: "heatmap", paint: { "heatmap-weight": opacity } },
    {
      ...{ type: "symbol", maxzoom: 7 },
      layout: {
        "text-field": ["step", ["zoom"], ["match", get("kind"), "Kind1x", "A", ""], 9, get("name")],
      },
    },
    { type: "symbol", layout: { "icon-image": "dot" }, paint: { "icon-opacity": opacity } },
  ]) {
    const { features, text } = await exported(mapOf([layer], options));
    expect([features.map(lonOf), /2x/.test(text)]).toEqual([[1.5], false]);
  }
  const clear = { paint: { "circle-opacity": 0 } };
  const drawn = { ...clear, metadata: { "tabwire:draw": {} } };
  expect((await exported(mapOf([clear], options))).features).toHaveLength(2);
  expect((await exported(mapOf([drawn], options))).features).toHaveLength(0);
});

test.each([false, true])(
  "a label keeps only the text that it shows (dataset: %s)",
  async (isDataset) => {
    const some = ["case", [">=", ["var", "pay"], 7110], get("name"), ""];
    const byZoom = ["step", ["zoom"], some, 8, ["slice", get("code"), 0, 2]];
    const field = ["let", "pay", ["coalesce", get("pay"), 0], byZoom];
    const layers = [{}, { type: "symbol", layout: { "text-field": field } }];
    const { style, features, text } = await exported(mapOf(layers, { isDataset }));
    const label = createExpression(style.layers[1].layout["text-field"], "label").value;
    const at = (zoom) => features.map((feature) => label.evaluate({ zoom }, feature));
    expect(at(0)).toEqual([...Array(10).fill(""), "Name10x", "Name11x"]);
    expect(at(8)).toEqual(Array(12).fill("Co"));
    expect(text).not.toMatch(/Name\dx|Code|71\d\d/);
  },
);

test("a row stays if a zoom within reach brings it out", async () => {
  const some = ["match", get("kind"), "Kind2x", 0, 1];
  for (const layer of [
    { paint: { "circle-opacity": ["interpolate", ["linear"], ["zoom"], 2, some, 9, 1] } },
    { maxzoom: 7, paint: { "circle-radius": ["step", ["zoom"], some, 6, 5] } },
    { minzoom: 3, paint: { "circle-radius": ["step", ["zoom"], 5, 4, some] } },
  ])
    expect((await exported(mapOf([layer]))).features).toHaveLength(ROWS.length);
});

test("a clear label beside its icon, and a legend's words for no row, stay behind", async () => {
  const layout = { "icon-image": "dot", "text-field": "{name}" };
  const paint = { "text-opacity": ["match", get("year"), 2002, 1, 0] };
  const settings = { legends: [{ layer: "l0", labels: { Gone: "Secret" } }] };
  const map = mapOf([{ type: "symbol", layout, paint }], { rows: ROWS.slice(1, 3), settings });
  const { features, text } = await exported(map);
  expect([features.length, text.match(/Name\d|Gone|Secret/g)]).toEqual([2, ["Name1"]]);
});

test.each([
  ["a broken layer", { paint: { "circle-radius": "wide" } }],
  ["a layer of another source layer", { "source-layer": "other" }],
  ["a layer that the global state turns off", { layout: { visibility: ["global-state", "on"] } }],
  ["a layer beyond the map's closest zoom", { minzoom: 23 }],
])("%s shows no row", async (_, layer) => {
  const { style, features } = await exported(
    mapOf([layer], { isDataset: true, state: { on: "none" } }),
  );
  expect([style.layers, style.sources, features]).toEqual([[], {}, []]);
});

test("lookups, old functions, legend labels and a drawing's options lose the hidden values", async () => {
  const stops = range(3).map((at) => [`Kind${at}x`, `#00${at}`]);
  const layer = {
    filter: ["!=", get("kind"), "Kind1x"],
    paint: {
      "circle-color": { type: "categorical", property: "kind", stops },
      "circle-radius": ["get", get("name"), ["literal", { Name0x: 4, Name1x: 5 }]],
    },
    layout: { "circle-sort-key": ["index-of", get("kind"), ["literal", ["Kind1x", "Kind0x"]]] },
    metadata: { "tabwire:draw": { made: "Kind1x" }, mine: 1 },
  };
  const settings = { legends: [{ layer: "l0", labels: { Kind0x: "Open", Kind1x: "Shut" } }] };
  const { style, features, text } = await exported(mapOf([layer], { settings }), STYLE);
  expect(text).not.toMatch(/Kind1x|Name1x|Shut/);
  expect(text).toContain("Open");
  const [{ layout, metadata }] = style.layers;
  expect([looks({ layout }, features[0]), metadata]).toEqual([[1], { mine: 1 }]);
});

test("ids stay only for a layer that reads them, and images only for rows that show", async () => {
  const filter = [">", ["id"], 9];
  const ids = async (layer, options) =>
    (await exported(mapOf([{ filter, ...layer }], options))).features.map(({ id }) => id);
  const paint = { "circle-radius": ["number", ["id"], 1] };
  expect(await ids({})).toEqual([undefined, undefined]);
  expect(await ids({}, { isDataset: true })).toEqual([0, 1]);
  expect(await ids({ paint }, { isDataset: true })).toEqual([10, 11]);
  expect(await ids({ paint }, { source: { generateId: true } })).toEqual([10, 11]);

  const icons = { type: "symbol", filter, layout: { "icon-image": "of-{name}" } };
  const images = ["of-Name1x", "of-Name10x", "spare"];
  expect((await exported(mapOf([icons]), PAGE, images)).images).toEqual(["of-Name10x"]);
});

test("feature state stays for the rows that show, as far as a layer reads it, by new ids", async () => {
  const paint = { "circle-opacity": ["number", ["feature-state", "level"], 1] };
  for (const isDataset of [false, true]) {
    const map = mapOf([{ filter: [">=", get("pay"), 7109], paint }], { isDataset });
    map.style.sources.s.promoteId = "code";
    const states = {
      Code1x: { level: 1 },
      Code9x: { level: 0 },
      Code11x: { level: 0.5, spare: 1 },
    };
    const layer = isDataset ? "data" : "";
    map.style.metadata["tabwire:feature-state"] = {
      format: 1,
      sources: { s: { [layer]: states } },
    };
    const { style, features, text } = await exported(map);
    expect(features.map((one) => [one.id, lonOf(one)])).toEqual([
      [0, 10.5],
      [1, 11.5],
    ]);
    expect(style.metadata["tabwire:feature-state"].sources.s[layer]).toEqual({ 1: { level: 0.5 } });
    expect(text).not.toMatch(/code/i);
  }
});

test("an opened style keeps its layers and filters, without the rows that they hide", async () => {
  const map = mapOf([
    { filter: ["==", "kind", "Kind1x"] },
    { ...LOOKS[6][0], filter: ["has", "pay"] },
  ]);
  const medium = { kind: "style", opened: structuredClone(map.style.layers) };
  const { style, features } = await exported(map, medium);
  expect(style.layers).toEqual(medium.opened);
  expect(features.map(({ properties }) => properties)).toEqual(Array(3).fill({ kind: "Kind1x" }));

  for (const layer of map.style.layers) layer.filter = ["!=", get("name"), "Name1x"];
  const edited = await exported(map, medium);
  expect([edited.style.layers[1], edited.features.length]).toEqual([medium.opened[1], 11]);
  expect(edited.text).not.toContain("Name");
});

test("only data that no code brought counts as opened, also after going back to it", () => {
  const basemap = { type: "vector", tiles: ["tabwire://basemap/{z}/{x}/{y}.pbf"] };
  const state = (...ids) => ({
    map: {
      style: { sources: { basemap }, layers: ids.map((id) => ({ id, source: id })) },
      data: Object.fromEntries(ids.map((id) => [id, { asset: id }])),
    },
  });
  const steps = [
    { code: "…", before: state(), after: state("coded") },
    { before: state("coded"), after: state("opened") },
    { before: state("opened"), after: state("coded") },
  ];
  expect(openedLayers(steps, state("coded")).map(({ id }) => id)).toEqual(["opened"]);
  expect(openedLayers([], state("coded"))).toEqual([]);
});

test("a drawing keeps no mark that is clear or off the page", () => {
  const [fill, clear] = [1, 0].map((alpha) => [0, 0, 0, alpha]);
  const text = (x, color) => ({
    ...{ kind: "text", text: "Word", size: 10, anchor: "start", color },
    matrix: [1, 0, 0, 1, x, 50],
  });
  const shown = [
    text(-10, fill),
    { kind: "path", d: circlePath([-4, 50], 5), fill },
    { kind: "path", d: "M-2 0L-2 50", stroke: { color: fill, width: 6 } },
    { kind: "path", d: boxPath(-50, -50, 200, 200), fill },
  ];
  const hidden = [
    ...[text(101, fill), text(50, clear)],
    { kind: "path", d: "M-20 0L-2 50L-9 9Z", fill },
    { kind: "picture", png: "", matrix: [9, 0, 0, 9, 5, 5], opacity: 0 },
    { kind: "group", matrix: [1, 0, 0, 1, 0, 200], marks: shown },
  ];
  const groups = [[...hidden, ...shown], hidden].map((marks) => ({ kind: "group", marks }));
  expect(culled({ width: 100, height: 100, groups })).toEqual([{ kind: "group", marks: shown }]);
});
