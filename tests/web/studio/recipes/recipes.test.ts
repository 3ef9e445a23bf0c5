import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { builtInStyle } from "../../../../web/maps/basemap/built-in.ts";
import { withTexts, writtenIn } from "../../../../web/studio/panels/recipes/annotation-texts.ts";
import { columnChoices } from "../../../../web/studio/panels/recipes/columns.ts";
import { parseRecipe, recipeText } from "../../../../web/studio/panels/recipes/format.ts";
import {
  matched,
  misfit,
  proposed,
  rebound,
} from "../../../../web/studio/panels/recipes/inputs.ts";
import { recorded } from "../../../../web/studio/panels/recipes/record.ts";
import { styleCode } from "../../../../web/studio/panels/recipes/style-code.ts";

const table = (id, ...columns) => ({
  ...{ id, name: `${id}.csv`, origin: "file", geometry: null, options: {} },
  columns: columns.map((name) => ({ name, type: "number" })),
});

function state(name, { zoom = 1, datasets = [] } = {}) {
  const style = { ...builtInStyle(), ...(name && { name }) };
  const camera = { center: [0, 0], zoom, bearing: 0, pitch: 0 };
  return { map: { style, data: {}, images: {}, camera }, datasets: { datasets } };
}
const step = (id, before, after, code) => ({ id, label: id, code, before, after });
const run = (id, code, more = {}) => ({
  id,
  code,
  report: { ok: true, changes: [], checks: [], ...more },
});
const record = (steps, more = {}) =>
  recorded({ title: "T", steps, now: steps.at(-1).after, sequences: [], datasets: [], ...more });
const labels = (...work) => record(...work).steps.map(({ label }) => label);

test("any code survives being saved, even lines that look like the format's own", () => {
  const line = fc.oneof(fc.constantFrom("//: step x", "//:: y", "//: input {", ""), fc.string());
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const steps = [
        { label: "One", code: lines.join("\n").trimEnd() },
        { label: "Two", code: "b" },
      ];
      const recipe = { title: "T", inputs: [], gaps: ["G"], steps };
      expect(parseRecipe(recipeText(recipe))).toEqual(recipe);
    }),
  );
});

test("a damaged or newer recipe is refused with its cause", () => {
  expect(() => parseRecipe("a,b")).toThrow("no recipe");
  expect(() => parseRecipe("//: tabwire recipe 4\n//: step a")).toThrow("up to format 3 only");
  expect(() => parseRecipe("//: tabwire recipe 1\n//: input {\n//: step a")).toThrow("Line 2");
  expect(() => parseRecipe("//: tabwire recipe 1\nsteal()\n//: step a")).toThrow("before any");
});

test("the gallery has at least six recipes, each with a check, a picture and its words in Chinese", () => {
  const folder = "web/studio/panels/recipes/gallery";
  const chinese = JSON.parse(readFileSync("web/studio/panels/recipes/zh.json", "utf8"));
  const files = readdirSync(folder).filter((file) => file.endsWith(".recipe"));
  expect(files.length).toBeGreaterThanOrEqual(6);
  for (const file of files) {
    const { title, about, steps } = parseRecipe(readFileSync(`${folder}/${file}`, "utf8"));
    expect(steps.some(({ code }) => code.includes("await check("))).toBe(true);
    expect(readdirSync(`${folder}/pictures`)).toContain(file.replace("recipe", "webp"));
    expect(
      [title, about, ...steps.map(({ label }) => label)].filter((text) => !chinese[text]),
    ).toEqual([]);
  }
});

test("tables are matched to inputs by their columns, and the newest of equals wins", () => {
  const input = (id, ...names) => ({
    id,
    columns: Object.fromEntries(names.map((name) => [name, "number"])),
  });
  const two = matched([input("a", "x"), input("b", "y")], [table("a", "y"), table("june", "x")]);
  expect(Object.fromEntries(two)).toEqual({ a: "june", b: "a" });
  const one = matched(
    [input("may", "x")],
    [table("may", "x"), table("june", "x"), table("other", "z")],
  );
  expect(one.get("may")).toBe("june");
});

test("last month's table is not proposed in place of a newer one that lacks a column", () => {
  const inputs = [{ id: "may", columns: { rate: "number" } }];
  const tables = [
    table("may", "id", "name", "rate"),
    table("june", "id", "name"),
    table("other", "z"),
  ];
  expect(proposed(inputs, tables).get("may")).toBe("june");
});

test("columns are guessed by their names and types, and one that is only missing is not", () => {
  const guesses = (columns, ...have) => {
    const own = have
      .map((pair) => pair.split(":"))
      .map(([name, type = "number"]) => ({ name, type }));
    return columnChoices({ columns }, { columns: own, options: {} }).map(({ name, guess }) => [
      name,
      guess,
    ]);
  };
  const quakes = { time: "date", mag: "number", depth: "number" };
  expect(
    guesses(quakes, "Data:date", "MagType:text", "Magnitudo", "Profondità (km)", "id"),
  ).toEqual([
    ["time", "Data"],
    ["mag", "Magnitudo"],
    ["depth", "Profondità (km)"],
  ]);
  expect(guesses(quakes, "time:date", "mag", "stations", "id:text")).toEqual([
    ["depth", undefined],
  ]);
  expect(guesses({ fips: "text", rate: "number" }, "Kreis:text", "Wert")).toEqual([
    ["fips", "Kreis"],
    ["rate", "Wert"],
  ]);
});

test("written titles are found, and are replaced or left out with the code still sound", () => {
  const code = [
    'annotations.set("t", {type: "title", text: "Draft"});',
    'annotations.set("t", {"text": "May " + "2024"}), annotations.set("t", {place: "top-right"});',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is code
    'annotations.set("n", {type: "subtitle", text: `${7} rows`});',
    'if (true) annotations.set("s", {type: "source", text: "Census of 2020, table " + 7});',
    'annotations.set("x", {type: "note", text: "Gone"}); annotations.remove("x");',
  ].join("\n");
  const recipe = { steps: [{ code }, { code: "not code (" }] };
  expect(writtenIn(recipe).map(({ text }) => text)).toEqual([
    "May 2024",
    "Census of 2020, table …",
  ]);
  const drawn = (texts) => {
    const seen = {};
    const set = (id, { text = seen[id] }) => Object.assign(seen, { [id]: text });
    const [step] = withTexts(recipe, new Map(Object.entries(texts))).steps;
    new Function("annotations", step.code)({ set, remove: (id) => delete seen[id] });
    return seen;
  };
  expect(drawn({ t: '"); steal("', s: "" })).toEqual({ t: '"); steal("', n: "7 rows" });
  expect(drawn({ t: "", s: "Me" })).toEqual({ n: "7 rows", s: "Me" });
});

test("texts with figures are told from those that name a thing or a unit, and headings count too", () => {
  const notes = ["Ohio leads with 5.6%", "PM2.5 per 100,000, aged 65+", "COVID-19", "共120人"];
  const code = [
    ...notes.map((text, at) => `annotations.set("n${at}", {type: "note", text: "${text}"});`),
    'annotations.set("s", {type: "source", text: "Insee (CC BY 4.0)"});',
    'legend.set("rates", {title: "Rate, May 2024", unit: "%", format: "0"});',
  ].join("\n");
  const recipe = { steps: [{ code }] };
  const stale = writtenIn(recipe)
    .filter((one) => one.hasFigures)
    .map(({ id }) => id);
  expect(stale).toEqual(["n0", "n3", "legend-rates"]);
  expect(withTexts(recipe, new Map(stale.map((id) => [id, ""]))).steps[0].code).toContain(
    '{title: null, unit: null, format: "0"}',
  );
});

test("a missing column is laid to the first step that names it", () => {
  const steps = [{ code: "const rate = 1" }, { code: "ds.filter(row => row.rate > 1)" }];
  expect(
    misfit({ steps }, { id: "may", columns: { rate: "number" } }, table("june", "share")),
  ).toMatchObject({
    step: 1,
    cause: { message: 'june.csv has no column "rate". It has "share".' },
  });
});

test("the bound table takes the recipe's id, and last month's steps aside", () => {
  const datasets = [table("may"), table("june"), { id: "may~bin1", origin: "drawn" }];
  const after = rebound({ datasets }, [{ id: "may", dataset: "june" }]).datasets;
  expect(after.map(({ id, name }) => [id, name])).toEqual([
    ["may", "june.csv"],
    ["may-2", "may.csv"],
  ]);
});

test("going back to before a turn takes its steps out", () => {
  const steps = [step("a", state(), state("a"), "A"), step("b", state("a"), state("b"), "B")];
  const back = step("back", state("b"), state("a"));
  expect(labels([...steps, back, step("c", state("a"), state("c"), "C")])).toEqual([
    "a",
    "c",
    "Set the view",
  ]);
});

test("checks and scratch work are kept in their place, unless what they followed is gone", () => {
  const steps = [step("a", state(), state("a"), "A"), step("b", state("a"), state("b"), "B")];
  const checked = (label) => run(label, "check()", { checks: [{ label, ok: true }] });
  const changed = (id) => run(id, id, { changes: ["x"] });
  const sequences = [
    {
      state: state(),
      runs: [run("s", "scratch.x = 1"), run("r", "return 1"), changed("a"), checked("one")],
    },
    {
      state: state("a"),
      runs: [changed("undone"), checked("lost"), run("f", "check()", { ok: false })],
    },
    { state: state("b"), runs: [checked("two")] },
  ];
  expect(labels(steps, { sequences })).toEqual([
    "Work out what later steps use",
    "a",
    "Check: one",
    "b",
    "Set the view",
    "Check: two",
  ]);
});

test("a view that was set by hand is written before a step that depends on it", () => {
  const steps = [step("bin", state("", { zoom: 6 }), state("a", { zoom: 6 }), "geo.bin(ds)")];
  expect(record(steps).steps.map(({ code }) => code)).toEqual([
    expect.stringContaining('"zoom":6'),
    "geo.bin(ds)",
  ]);
});

test("an action becomes code that spells out only what it changed, and owns up to the rest", () => {
  const [before, after] = [state(), state("edited")];
  after.map.style.layers[1].paint["fill-color"] = "red";
  after.map.style.layers.pop();
  const code = styleCode(before.map, after.map);
  let result: unknown;
  new Function("map", code)({ getStyle: builtInStyle, setStyle: (style) => (result = style) });
  expect(result).toEqual(after.map.style);
  expect(code).not.toContain("line-color");

  after.map.data = { parks: { asset: "1" } };
  expect(record([step("Open parks.json", before, after)]).gaps).toMatchObject([
    { message: expect.stringContaining('inline data of "parks"') },
  ]);
});

test("the inputs are the tables and columns that the steps name", () => {
  const code =
    'map.addLayer({id: "x", type: "fill", paint: {a: geo.colors(datasets.get("may"), "rate")}})';
  const datasets = [table("may", "id", "type", "rate"), table("unused", "rate")];
  expect(record([step("a", state(), state("a"), code)], { datasets }).inputs).toEqual([
    { id: "may", file: "may.csv", columns: { rate: "number" } },
  ]);
});

test("an edit of a source leaves its inline data alone", () => {
  const drawn = (source) => ({
    style: { layers: [], sources: { s: { type: "geojson", ...source } } },
    data: { s: { asset: "1" } },
  });
  const code = styleCode(drawn({ data: {} }), drawn({ data: {}, attribution: "Me" }));
  const { style } = drawn({ data: "rows" });
  new Function("map", code)({ getStyle: () => style, setStyle() {} });
  expect(style).toEqual(drawn({ data: "rows", attribution: "Me" }).style);
});

test("an icon that was opened before the table stays in the recipe", () => {
  const withIcon = (datasets) => {
    const made = state("", { datasets });
    return { ...made, map: { ...made.map, images: { "own-logo": {} } } };
  };
  const steps = [
    step("icon", state(), withIcon([]), "map.addImage()"),
    step("open", withIcon([]), withIcon([table("may")])),
    step("remove", withIcon([table("may")]), withIcon([])),
  ];
  expect(labels(steps)).toEqual(["icon", "Set the view"]);
});

test("a style's address of data is written down, unless it holds the rows itself", () => {
  const blank = { style: { sources: {}, layers: [] }, data: {} };
  const style = { sources: { a: { type: "geojson" }, b: { type: "geojson" } }, layers: [] };
  const code = styleCode(blank, { style, data: { a: "rows.json", b: "data:,Secret" } });
  expect([code.includes("rows.json"), code.includes("Secret")]).toEqual([true, false]);
});
