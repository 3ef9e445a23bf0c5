import fc from "fast-check";
import { expect, test } from "vitest";
import { indexOf } from "../../../web/library/client/history.ts";
import { recorded } from "../../../web/studio/panels/recipes/record.ts";
import { drawingBench } from "./drawing-bench.ts";

const square = (x: number) => `"POLYGON((${x} 0,${x + 1} 0,${x + 1} 1,${x} 1,${x} 0))"`;
const SHOPS = [
  "shop,wkt,sales,staff,kind",
  ...["1,500", "4,250", "2,750", "9,100", "6,300", ""].map(
    (sales, at) => `S${at},${square(2 * at)},"${sales}",${17 + ((at * 37) % 50)},${"ab"[at % 2]}`,
  ),
].join("\n");
const WARDS = `ward,wkt\nNorth,${square(0)}\nSouth,${square(2)}\nWest,${square(4)}`;
const draw = (options: object = {}, id = "table") =>
  `await geo.draw("${id}", ${JSON.stringify(options)});`;

async function opened(text: BlobPart = SHOPS, options = {}) {
  const bench = drawingBench();
  await bench.open(text, options);
  return bench;
}

const valuesOf = async (bench: ReturnType<typeof drawingBench>, id?: string) =>
  (await bench.marks(id)).map(([, value]) => value);

test("undoing the second of three calls leaves the first one's column in the third one's colours", async () => {
  const bench = await opened();
  await bench.run(draw({ color: "sales" }));
  const second = await bench.run(draw({ color: "staff" }));
  await bench.run(draw({ ramp: "blues" }));
  await bench.undo(second);
  const fresh = await opened();
  await fresh.run(draw({ color: "sales", ramp: "blues" }));
  expect([await bench.marks(), bench.titles()]).toEqual([await fresh.marks(), ["Sales"]]);
});

test("a layer that is painted by another column loses the old heading", async () => {
  const bench = await opened();
  await bench.run(draw({ color: "sales" }));
  await bench.run(
    'map.setPaintProperty("table", "fill-color", geo.colors(datasets.get("table"), "staff"))',
  );
  expect(bench.titles()).toEqual(["staff"]);
  await bench.run(draw({ color: "sales" }));
  expect([bench.titles(), (await valuesOf(bench))[0]]).toEqual([["Sales"], 1500]);
});

test("sizes, joins and column names follow a correction, and so do classes recoloured by hand", async () => {
  const bench = await opened(WARDS);
  const latin = Buffer.from('ward;Größe\nNorth;"1,500"\nSouth;"4,000"\nWest;"2,250"', "utf8");
  await bench.open(latin, { encoding: "windows-1252", decimal: "." }, "votes.csv");
  const [, garbled] = bench.datasets.get("votes").data.columns;
  await bench.run(draw({ color: garbled, join: "table", on: "ward", classes: 2 }, "votes"));
  await bench.run(`const color = map.getLayer("votes").paint["fill-color"];
    map.setPaintProperty("votes", "fill-color", color.with(2, color[2].with(2, "#00ff00")));`);
  await bench.run('await datasets.reread("votes", {encoding: "utf-8", decimal: ","})');
  expect([bench.titles(), await valuesOf(bench, "votes")]).toEqual([["Größe"], [1.5, 4, 2.25]]);
  const colors = (await bench.marks("votes")).map(([, , color]) => color);
  expect([colors[0], new Set(colors).size]).toEqual(["rgba(0,255,0,1)", 2]);
});

test("a drawing follows another header line, a fresh guess, and the undoing of a change of table", async () => {
  const bench = await opened(`Shops,,,,\n${SHOPS}`, { headerRow: 1 });
  const [, , , name] = bench.datasets.get("table").data.columns;
  await bench.run(draw({ color: name }));
  await bench.run('await files.reread("table", {})');
  expect([bench.titles(), await valuesOf(bench)]).toEqual([["Staff"], [17, 54, 41, 28, 65, 52]]);
  await bench.open("lon,lat,staff\n1,2,3\n4,5,6", {}, "other.csv");
  const other = await bench.run(draw({ id: "table" }, "other"));
  await bench.run(draw({ id: "table", ramp: "blues" }, "other"));
  await bench.undo(other);
  expect(await valuesOf(bench)).toHaveLength(6);
});

test.each(["sales", "white"])("another file's column is not drawn in place of %s", async (name) => {
  const text = (column: string) => SHOPS.replace("sales", column);
  const bench = await opened(text(name));
  const replace = (column: string) =>
    bench.run(
      `await files.openAs("table", [{name: "a.csv", blob: new Blob([${JSON.stringify(text(column))}])}], {}, {})`,
    );
  await bench.run(draw({ color: name, ramp: "blues" }));
  const marks = await bench.marks();
  await replace("urban");
  expect(bench.specification()?.computed?.problem?.code).toBe("no-column");
  await replace(name);
  expect(await bench.marks()).toEqual(marks);
});

test("a person's correction outlasts the undoing of an earlier reading", async () => {
  const bench = await opened();
  const turn = await bench.run(
    `await datasets.reread("table", {types: {staff: "text"}}); ${draw()}`,
  );
  await bench.run('await datasets.reread("table", {decimal: ","})', true);
  await bench.undo(turn);
  for (const one of [bench, await bench.reloaded()]) {
    expect(one.datasets.get("table").column("sales")[0]).toBe(1.5);
    expect(one.files.list()[0].options).toEqual({ types: { staff: "text" }, decimal: "," });
    expect(one.map.getStyle().layers).toEqual([]);
  }
});

test("an edit that is kept holds on to its drawing", async () => {
  const bench = await opened();
  const turn = await bench.run(draw({ color: "staff", ramp: "blues" }));
  const edit = await bench.run('map.setPaintProperty("table", "fill-opacity", 0.3)');
  await bench.undo(turn);
  expect(bench.specification().asked).toEqual({});
  const retry = await bench.run(draw({ color: "kind" }));
  expect(bench.layers.get("table").paint["fill-opacity"]).toBe(0.3);
  await bench.undo(edit, retry);
  expect([bench.layers.size, bench.sources]).toEqual([0, {}]);
});

test("a copy of a layer is the person's own, and a deleted layer comes back with a call", async () => {
  const bench = await opened();
  await bench.run(draw({ color: "sales" }));
  await bench.run(`const style = map.getStyle();
    style.layers.unshift({...style.layers[0], id: "copy"});
    map.setStyle(style);`);
  const { paint } = bench.layers.get("copy");
  await bench.run(draw({ ramp: "greens" }));
  expect(bench.layers.get("copy").paint).toEqual(paint);
  expect(bench.layers.get("table").paint).not.toEqual(paint);

  await bench.run('map.removeLayer("table")');
  expect(bench.parts.drawings.list()[0].shows).toBeUndefined();
  await bench.run(draw());
  expect([...bench.layers.keys()].sort()).toEqual(["copy", "table", "table-outline"]);
});

test("a drawing whose shapes are removed says so, and returns with them", async () => {
  const bench = await opened(WARDS);
  await bench.open("ward,turnout\nSouth,40.5\nNorth,61", {}, "votes.csv");
  await bench.run(draw({ join: "table", on: "ward" }, "votes"));
  const removal = await bench.run('files.remove("table")');
  expect([bench.layers.size, bench.parts.drawings.list()[0].problem?.message]).toEqual([
    0,
    expect.stringContaining("table"),
  ]);
  await bench.undo(removal);
  expect(await valuesOf(bench, "votes")).toEqual([40.5, 61]);
});

const YEARS =
  "ward,year,rate\nNorth,2000,1\nSouth,2000,2\nNorth,2010,3\nNorth,2020,5\nSouth,2020,6";

test.each([draw({ time: "year" }, "votes"), 'timeline.set("votes", "year")'])(
  "after %s the slider stops at each period, and without it the last one shows",
  async (code) => {
    const bench = await opened(WARDS);
    await bench.open(YEARS, {}, "votes.csv");
    await bench.run(draw({ label: "rate" }, "votes"));
    await bench.run(code);
    expect(await valuesOf(bench, "votes")).toEqual([5, 6]);
    await bench.run("timeline.show(2004)");
    expect(await valuesOf(bench, "votes")).toEqual([1, 2]);
    expect(bench.layers.get("votes-label").filter).toEqual(bench.layers.get("votes").filter);
    expect(bench.layers.has("votes-gaps")).toBe(true);
    await bench.run("timeline.remove()");
    expect([await valuesOf(bench, "votes"), bench.titles()]).toEqual([[5, 6], ["Rate, 2020"]]);
  },
);

test("areas with no row are counted, and look like a missing value in the legend and on the map", async () => {
  const bench = await opened(WARDS);
  await bench.open("ward,turnout\nSouth,40.5\nNorth,61", {}, "votes.csv");
  expect(await bench.geo.draw("votes")).toMatchObject({ noData: 1 });
  expect(bench.layers.get("votes-absent").paint["fill-color"]).toBe("#c8c8c8");
  expect(bench.legend.get()[0].rows.at(-1)).toEqual({
    label: "No data",
    color: "rgba(200,200,200,1)",
  });
});

test("a question reaches the report with its choices, and an answer draws", async () => {
  const bench = await opened(WARDS);
  await bench.open("ward,cases\nNorth,4\nNorth,9\nSouth,2\nSouth,5", {}, "votes.csv");
  const error = await bench.run(draw({ color: "cases" }, "votes")).catch((thrown) => thrown);
  const { options } = JSON.parse(error.params.choices[0]);
  expect(error.message).toContain(JSON.stringify(options));
  await bench.run(draw({ color: "cases", ...options }, "votes"));
  expect(await valuesOf(bench, "votes")).toEqual([13, 7]);
});

test("points are counted in areas, after the filter", async () => {
  const bench = await opened(WARDS);
  await bench.open("lon,lat,n\n0.8,0.1,1\n0.9,0.2,2\n2.9,0.1,4\n0.7,0.1,8", {}, "trees.csv");
  await bench.run(draw({ within: "table", filter: { n: { max: 4 } } }, "trees"));
  const marks = await bench.marks("trees");
  expect(marks.map((row) => row.slice(0, 2))).toEqual([
    ["North", 2],
    ["South", 1],
    ["West", 0],
  ]);
  await bench.run(draw({ color: "n", op: "sum" }, "trees"));
  expect(await valuesOf(bench, "trees")).toEqual([3, 4, 0]);
});

test("a recipe states what was guessed, so another table gets the same column or an error", async () => {
  const bench = await opened(WARDS);
  await bench.open("ward,turnout\nSouth,40.5\nNorth,61", {}, "votes.csv");
  await bench.run(draw({}, "votes"));
  const state = ({ map, datasets }) => ({
    datasets,
    map: { style: map, data: {}, images: {}, camera: {} },
  });
  const steps = bench.queue.history.steps.map((it) => ({
    ...it,
    before: state(it.before),
    after: state(it.after),
  }));
  const recipe = recorded({
    steps,
    now: steps[0].after,
    sequences: [],
    datasets: bench.files.list(),
  });
  expect(recipe.inputs.map(({ id, columns }) => [id, Object.keys(columns)])).toEqual([
    ["table", ["ward"]],
    ["votes", ["ward", "turnout"]],
  ]);
  const replayed = async (text: string) => {
    const next = await opened(WARDS);
    await next.open(text, {}, "votes.csv");
    await next.run(recipe.steps.find(({ code }) => code.includes("geo.draw")).code);
    return valuesOf(next, "votes");
  };
  expect(await replayed("ward,rate,turnout\nSouth,0.1,7\nNorth,0.2,8")).toEqual([7, 8]);
  await expect(replayed("ward,rate\nSouth,0.1\nNorth,0.2")).rejects.toThrow("turnout");
});

test("a drawing of format 1 keeps its sum, its edit and its look, also through a later call", async () => {
  const bench = await opened(WARDS);
  await bench.open("ward,n\nNorth,4\nNorth,9\nSouth,2\nSouth,5", {}, "votes.csv");
  await bench.run(draw({ color: "n", op: "sum", breaks: [10] }, "votes"));
  const { computed } = bench.specification("votes");
  const style = bench.map.getStyle();
  delete style.metadata["tabwire:drawings"];
  style.layers = style.layers.filter(({ id }) => id !== "votes-absent");
  const main = {
    dataset: "votes",
    rows: computed.shows.rows,
    options: {},
    chosen: computed.shows.chosen,
  };
  for (const { metadata, paint, layout = {}, id } of style.layers) {
    const made = structuredClone({ paint, layout });
    Object.assign(metadata["tabwire:draw"], { format: 1, made }, id === "votes" && { main });
  }
  style.layers[0].paint["fill-opacity"] = 0.7;
  await bench.queue.load({ ...(await bench.queue.refresh()), map: style }, bench.queue.history);
  const looks = ({ layers }) => layers.map(({ id, paint }) => [id, paint]);
  expect(bench.specification("votes").asked).toEqual({ op: "sum" });
  expect(looks(bench.map.getStyle())).toEqual(looks(style));
  await bench.run(draw({ title: "Votes" }, "votes"));
  expect(looks(bench.map.getStyle())).toEqual(looks(style));
  expect([await valuesOf(bench, "votes"), bench.titles()]).toEqual([[13, 7], ["Votes"]]);
});

const pick = <Value>(...values: Value[]) => fc.constantFrom(...values);
const call = fc.oneof(
  fc.record({ color: pick<unknown>("sales", "staff", "kind", "#336699", null) }),
  fc.record({ size: pick<unknown>("sales", "staff", null) }),
  fc.record({ ramp: pick("blues", "greens", null) }),
  fc.record({ classes: pick(2, 3, null) }),
  fc.record({ label: pick<unknown>("shop", false) }),
  fc.record({ filter: pick<unknown>({ kind: "a" }, { staff: { min: 20 } }, null) }),
);
const MAIN = 'const [main] = map.getStyle().layers.filter(({id}) => id === "table"); if (main)';
const doing = fc.oneof(
  { weight: 4, arbitrary: call.map((options) => draw(options)) },
  pick(0.3, 0.6).map(
    (to) => `${MAIN} map.setPaintProperty("table", main.type + "-opacity", ${to})`,
  ),
  pick("Mine", null).map((to) => `${MAIN} legend.set("table", ${JSON.stringify({ unit: to })})`),
  pick(",", ".").map((to) => `await datasets.reread("table", {decimal: "${to}"})`),
  pick("back", "forth", "reload", 'if (map.getStyle().layers[0]) geo.erase("table")'),
  { weight: 3, arbitrary: fc.nat() },
);

/** The limits of a class, from its label. */
function holds(label: string, value: unknown): boolean {
  if (typeof value !== "number") return label === (value ?? "No data");
  const [low = NaN, high = low] = (label.replaceAll(",", "").match(/[\d.]+/g) ?? []).map(Number);
  if (label.startsWith("<")) return value < low;
  return label.startsWith("≥") ? value >= low : value === low || (value > low && value < high);
}

async function expectTrueToSpecification(bench: ReturnType<typeof drawingBench>) {
  const specification = bench.specification();
  if (!specification) return expect(bench.layers.size).toBe(0);
  const { asked, edits, computed } = specification;
  const fresh = await opened(SHOPS, bench.files.list().find(({ id }) => id === "table").options);
  await fresh.run(draw({ ...asked, ...computed.resolved }));
  const { type } = fresh.layers.get("table");
  const [opacity, unit] = [edits[`${type} paint.${type}-opacity`], edits[`${type} legend.unit`]];
  if (opacity) fresh.map.setPaintProperty("table", `${type}-opacity`, opacity);
  if (unit) fresh.legend.set("table", { unit });
  const seen = async (one: typeof bench) => ({
    layers: Object.fromEntries([...one.layers].map(([id, { source, ...look }]) => [id, look])),
    sources: Object.keys(one.sources).length,
    tooltips: one.map.getStyle().metadata["tabwire:publish"].tooltips,
    ...{ marks: await one.marks(), legend: one.legend.get() },
  });
  const now = await seen(bench);
  expect(now).toEqual(await seen(fresh));

  const { color } = computed.shows.chosen;
  if (!color) return;
  if (/^(sales|staff|kind)$/.test(asked.color)) expect(color).toBe(asked.color);
  const [{ title, rows }] = now.legend;
  expect(title.toLowerCase()).toContain(color);
  for (const [, value, painted] of now.marks)
    expect(rows.filter(({ label }) => holds(label, value)).map((row) => row.color)).toEqual([
      painted,
    ]);
}

test("after any edits, undos, corrections and reloads, the map is its specification", async () => {
  const property = fc.asyncProperty(
    fc.array(doing, { minLength: 6, maxLength: 14 }),
    async (all) => {
      let bench = await opened();
      for (const one of all) {
        const steps = [...indexOf(bench.queue.history).inForce.keys()];
        if (typeof one === "number") await bench.undo(steps[one % steps.length] ?? "");
        else if (one === "reload") bench = await bench.reloaded();
        else if (one === "back" || one === "forth")
          await bench.queue.goTo(({ position }) => position + (one === "back" ? -1 : 1));
        else await bench.run(one, one.includes("reread"));
        await expectTrueToSpecification(bench);
      }
    },
  );
  await fc.assert(property, { seed: 29, numRuns: Number(process.env.RUNS ?? 25) });
});
