import { createExpression, latest } from "@maplibre/maplibre-gl-style-spec";
import fc from "fast-check";
import { expect, test } from "vitest";
import { legendsOf } from "../../../../web/maps/legend/derive.ts";
import { problemsOf } from "../../../../web/maps/legend/problems.ts";

const v = ["get", "v"];
const NUMBERS = { type: "number", min: 0, max: 100, missing: 0 };
const [RED, GREEN, BLUE, GREY] = ["255,0,0", "0,128,0", "0,0,255", "128,128,128"].map(
  (rgb) => `rgba(${rgb},1)`,
);

function legends(
  paint,
  { type = "circle", facts = NUMBERS, zoom = 3, settings = {}, more = {}, ask = legendsOf } = {},
) {
  const style = {
    sources: { s: { type: "geojson" } },
    layers: [{ id: "dots", type, source: "s", paint, ...more }],
    metadata: { "tabwire:publish": { format: 1, ...settings } },
  };
  return ask(style, zoom, (_, column) => (typeof facts === "function" ? facts(column) : facts));
}
const rows = (color, options) =>
  legends({ "circle-color": color }, options)[0]?.rows.map(({ label, color }) => [label, color]);

test("each class has the colour that MapLibre gives every value in it", () => {
  const breaks = fc.uniqueArray(fc.integer({ min: -999, max: 999 }), {
    minLength: 1,
    maxLength: 8,
  });
  fc.assert(
    fc.property(breaks, fc.integer({ min: -1100, max: 1100 }), (limits, value) => {
      limits.sort((a, b) => a - b);
      const color = ["step", v, "#000", ...limits.flatMap((limit, at) => [limit, `#00${at + 1}`])];
      const { value: real } = createExpression(color, "c", latest.paint_circle["circle-color"]);
      const drawn = real.evaluate({ zoom: 0 }, { properties: { v: value } });
      const holding = rows(color).filter(([label]) => {
        const [low, high] = label.replaceAll("−", "-").match(/-?\d+/g).map(Number);
        if (label.startsWith("<")) return value < low;
        return value >= low && (label.startsWith("≥") || value < high);
      });
      expect(holding.map(([, color]) => color)).toEqual([String(drawn)]);
    }),
  );
});

test("comparisons say on which side a break falls", () => {
  expect(rows(["case", [">", v, 10], "red", [">", v, 5], "green", "blue"])).toEqual([
    ["≤ 5", BLUE],
    ["5 – 10", GREEN],
    ["> 10", RED],
  ]);
});

test("missing values and other categories are listed only where the data has them", () => {
  const color = [
    "case",
    ["==", v, null],
    "grey",
    ["match", ["to-string", v], ["a", "b"], "red", "blue"],
  ];
  const named = [
    ["a", RED],
    ["b", RED],
  ];
  expect(rows(color, { facts: { type: "text", missing: 0, values: ["a", "b"] } })).toEqual(named);
  expect(rows(color, { facts: { type: "text", missing: 2, values: ["a", "c"] } })).toEqual([
    ...named,
    ["Other", BLUE],
    ["No data", GREY],
  ]);
});

test("an expression that forgets missing values shows the black that MapLibre draws", () => {
  const facts = { ...NUMBERS, missing: 1 };
  expect(rows(["step", v, "red", 5, "blue"], { facts }).at(-1)).toEqual([
    "No data",
    "rgba(0,0,0,1)",
  ]);
});

test("a ramp over a logarithm is labelled in the column's own units", () => {
  const [{ ramp }] = legends({
    "circle-color": ["interpolate", ["linear"], ["log10", v], 0, "red", 3, "blue"],
  });
  expect(ramp.ticks.map(({ label }) => label)).toEqual(["≤ 1", "1000"]);
  expect([ramp.colors[0], ramp.colors.at(-1)]).toEqual([RED, BLUE]);
});

test("a ratio of two columns, a legacy function and a case over two columns are read", () => {
  const ratio = [
    "case",
    ["has", "a"],
    ["step", ["/", ["get", "a"], ["get", "b"]], "red", 0.5, "blue"],
    "grey",
  ];
  expect(legends({ "circle-color": ratio })[0].title).toBe("a / b");
  expect(rows(ratio)).toEqual([
    ["< 0.5", RED],
    ["≥ 0.5", BLUE],
  ]);
  const legacy = {
    property: "v",
    type: "interval",
    stops: [
      [0, "red"],
      [7, "blue"],
    ],
  };
  expect(rows(legacy)).toEqual([
    ["< 7", RED],
    ["≥ 7", BLUE],
  ]);
  expect(rows(["case", ["all", [">", v, 1], ["==", ["get", "k"], "x"]], "red", "blue"])).toEqual([
    ["v > 1 and k = x", RED],
    ["Other", BLUE],
  ]);
});

test("sizes are those drawn at the present zoom", () => {
  const radius = ["interpolate", ["linear"], ["zoom"], 0, ["sqrt", v], 10, ["*", 3, ["sqrt", v]]];
  const first = (zoom) => legends({ "circle-radius": radius }, { zoom })[0].rows[0];
  expect([first(0), first(5)]).toMatchObject([
    { label: "100", size: 10 },
    { label: "100", size: 20 },
  ]);
});

test("sizes without their sign are keyed by the column's values, and not by their roots", () => {
  const radius = ["interpolate", ["linear"], ["sqrt", ["abs", v]], 0, 0, 10, 30];
  expect(legends({ "circle-radius": radius })[0].rows[0]).toMatchObject({ label: "100", size: 30 });
});

test("a heat map has its ramp, and dates read as dates", () => {
  const heat = ["interpolate", ["linear"], ["heatmap-density"], 0, "blue", 1, "red"];
  expect(legends({ "heatmap-color": heat }, { type: "heatmap" })[0].ramp.colors.at(-1)).toBe(RED);
  const facts = { ...NUMBERS, type: "date" };
  expect(rows(["step", v, "red", Date.UTC(2020, 4, 1), "blue"], { facts })[0][0]).toBe(
    "< 2020-05-01",
  );
});

test("options reword a legend, and hide it, but cannot change its colours", () => {
  const paint = { "circle-color": ["step", v, "red", 0.25, "blue"] };
  const options = {
    layer: "dots",
    title: "Share",
    unit: "of all",
    format: "percent",
    labels: { "< 25%": "Few" },
  };
  expect(legends(paint, { settings: { legends: [options] } })).toMatchObject([
    {
      title: "Share (of all)",
      rows: [
        { label: "Few", color: RED },
        { label: "≥ 25%", color: BLUE },
      ],
    },
  ]);
  expect(legends(paint, { settings: { legends: [{ ...options, hidden: true }] } })).toEqual([]);
  expect(legends(paint, { more: { layout: { visibility: "none" } } })).toEqual([]);
  expect(legends(paint, { more: { minzoom: 5 } })).toEqual([]);
  expect(legends({ "circle-color": "red" })).toEqual([]);
});

const VOTES = (column) =>
  ({
    winner: { type: "text", missing: 0, values: ["A", "B"] },
    margin: { ...NUMBERS, missing: 1 },
    ...{ a: NUMBERS, b: NUMBERS },
  })[column];
const [winner, margin, a, b] = ["winner", "margin", "a", "b"].map((name) => ["get", name]);
const shades = (input, low, high) => ["step", input, low, 10, high];

test("two variables get a table of every pair, however the expression nests them", () => {
  const byWinner = [
    ...["match", winner],
    ...["A", shades(margin, "red", "green")],
    ...["B", shades(margin, "blue", "black")],
    "white",
  ];
  const cells = [
    ["A, < 10", RED],
    ["A, ≥ 10", GREEN],
    ["B, < 10", BLUE],
    ["B, ≥ 10", "rgba(0,0,0,1)"],
  ];
  const pick = (first, second) => ["match", winner, "A", first, "B", second, "white"];
  for (const color of [byWinner, shades(margin, pick("red", "blue"), pick("green", "black"))]) {
    const guarded = ["case", ["has", "margin"], color, "grey"];
    expect(rows(guarded, { facts: VOTES })).toEqual([...cells, ["No data", GREY]]);
  }
  const settings = { legends: [{ layer: "dots", unit: "%", labels: { A: "Ayes" } }] };
  expect(legends({ "circle-color": byWinner }, { facts: VOTES, settings })[0]).toMatchObject({
    title: "winner",
    grid: { across: "margin (%)", lines: ["Ayes", "B"], edges: ["10"] },
  });

  const lead = ["abs", ["-", a, b]];
  const contest = [
    "case",
    [">", a, b],
    shades(lead, "red", "green"),
    shades(lead, "blue", "black"),
  ];
  expect(rows(contest, { facts: VOTES })).toEqual(
    cells.map(([label, color]) => [label.replace("A", "a > b").replace("B", "Other"), color]),
  );
  const both = shades(a, shades(b, "red", "green"), shades(b, "blue", "black"));
  expect(rows(both, { facts: VOTES })[2]).toEqual(["≥ 10, < 10", BLUE]);
  const paint = { "circle-color": pick("red", "blue"), "circle-opacity": shades(margin, 0.5, 1) };
  expect(legends(paint, { facts: VOTES }).map(({ title }) => title)).toEqual(["winner", "margin"]);
});

test("what goes by data and has no key is a problem, until the layer is left out", () => {
  const problems = (paint, more) => legends(paint, { facts: VOTES, ask: problemsOf, ...more });
  const three = ["match", winner, "A", shades(a, "red", "blue"), shades(b, "red", "blue")];
  const many = ["match", a, ...Array.from({ length: 20 }, (_, at) => [at, "red"]).flat(), "blue"];
  for (const [paint, words] of [
    [{ "circle-color": winner }, 'circle-color of the layer "dots", which goes by "winner"'],
    [{ "circle-color": three }, '"winner", "a", "b"'],
    [{ "circle-color": shades(["feature-state", "v"], "red", "blue") }, "feature state"],
    [{ "circle-radius": ["+", a, b] }, "circle-radius"],
    [{ "circle-color": many }, "13 of the 21 rows"],
  ]) {
    expect(problems(paint)).toMatchObject([{ message: expect.stringContaining(words) }]);
    expect(problems(paint, { settings: { legends: [{ layer: "dots", hidden: true }] } })).toEqual(
      [],
    );
  }
  const color = shades(a, "red", "blue");
  expect(
    problems({ "circle-color": color, "circle-stroke-color": color, "circle-radius": b }),
  ).toEqual([]);
  expect(problems({ "circle-color": "red" })).toEqual([]);
});

test("numbers, dates and words follow the map's locale, and labels outlast it", () => {
  const labelsIn = (locale, color, facts, labels) => {
    const settings = { legend: { locale }, legends: [{ layer: "dots", labels }] };
    return rows(color, { facts, settings }).map(([label]) => label);
  };
  const [color, gappy] = [["step", v, "red", 12345.5, "blue"], { ...NUMBERS, missing: 1 }];
  expect(labelsIn("de", color, gappy)).toEqual(["< 12.345,5", "≥ 12.345,5", "Keine Daten"]);
  expect(labelsIn("de", color, gappy, { "< 12,345.5": "Wenig" })[0]).toBe("Wenig");
  expect(labelsIn("no such tag", color, gappy)).toEqual(["< 12,345.5", "≥ 12,345.5", "No data"]);
  const may = ["step", v, "red", Date.UTC(2020, 4, 1), "blue"];
  expect(labelsIn("zh-Hans", may, { ...NUMBERS, type: "date" })[0]).toBe("< 2020年5月1日");
});

test("no value of a paint property makes it throw", () => {
  const word = fc.constantFrom(
    "step",
    "case",
    "match",
    "interpolate",
    "get",
    "in",
    "==",
    "<",
    "v",
    "red",
    1,
    null,
  );
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(word, fc.jsonValue({ maxDepth: 1 }), fc.array(tie("tree"), { maxLength: 6 })),
  }));
  fc.assert(
    fc.property(tree, (value) =>
      Array.isArray(legends({ "circle-color": value, "circle-radius": value })),
    ),
    { numRuns: 500 },
  );
});
