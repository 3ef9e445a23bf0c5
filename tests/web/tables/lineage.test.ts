import { expect, test } from "vitest";
import { predicateOf } from "../../../web/tables/lineage/predicate.ts";
import { datasetsBench } from "./bench.ts";

const SHARES = "code;share\nA;1.500\nB;2.250\nC;3.125\nD;900\n";
const PLACES = "code,lon,lat\nA,1,1\nB,2,2\nC,3,3\nD,4,4\n";

type Bench = ReturnType<typeof datasetsBench>;

async function joined() {
  const bench = datasetsBench();
  const { ds } = await bench.open(SHARES, { decimal: "," }, "shares.csv");
  await bench.open(PLACES, {}, "places.csv");
  return { bench, ds: await ds.join("places", { on: "code", to: "code" }) };
}

/** As after a reload: nothing but the snapshot and the style is left of the runs. */
async function reopened(first: Bench): Promise<Bench> {
  await first.adapter.settle();
  const bench = datasetsBench();
  await bench.adapter.restore(structuredClone(first.adapter.snapshot()));
  Object.assign(bench.sources, first.sources);
  for (const [id, layer] of first.layers) bench.layers.set(id, structuredClone(layer));
  return bench;
}

async function correct(bench: Bench, decimal: "." | "," = ".") {
  await bench.files.reread("shares", { decimal });
  await bench.adapter.settle();
}

const paintOf = (bench: Bench) => Object(bench.layers.get("layer-0")).paint["circle-color"];
const outdated = (bench: Bench, id: string) =>
  bench.files.list().find((info) => info.id === id)?.outdated;

test("a correction flows through a join, a filter, a bin and a kept copy", async () => {
  const { bench: first, ds } = await joined();
  const large = ds.filter(({ share }) => Number(share) > 2);
  const cells = first.geo.bin(large, { km: 4000, value: "share", op: "sum" });
  for (const made of [ds, large, cells]) first.draw(made);
  first.datasets.add("copy", large);
  const bench = await reopened(first);
  await correct(bench);
  const { get } = bench.datasets;
  expect(get(ds.id).column("share")).toEqual([1.5, 2.25, 3.125, 900]);
  expect(get(large.id).column("code")).toEqual(["B", "C", "D"]);
  expect(get("copy").column("code")).toEqual(["B", "C", "D"]);
  expect(get(cells.id).column("value")).toEqual([905.375]);
  const settled = bench.adapter.snapshot();
  await bench.adapter.settle();
  expect(bench.adapter.snapshot()).toBe(settled);
});

test("classes follow, inside other expressions too, and keep colours changed by hand", async () => {
  const { bench: first, ds } = await joined();
  const coloring = { classes: 2, ramp: ["white", "black"] };
  const wrapped = (classes: unknown) => ["case", ["has", "share"], classes, "pink"];
  const byHand = (classes: unknown) => JSON.parse(JSON.stringify(classes).replace("black", "red"));
  const old = first.geo.colors(ds, "share", coloring);
  first.draw(ds, { paint: { "circle-color": wrapped(old) } });
  const bench = await reopened(first);
  bench.map.setPaintProperty("layer-0", "circle-color", wrapped(byHand(old)));
  await correct(bench);
  const fresh = bench.geo.colors(bench.datasets.get(ds.id), "share", coloring);
  expect(fresh).not.toEqual(old);
  expect(paintOf(bench)).toEqual(wrapped(byHand(fresh)));

  const own = JSON.parse(JSON.stringify(fresh).replace(/"white",[\d.]+/, '"white",77'));
  bench.map.setPaintProperty("layer-0", "circle-color", own);
  await correct(bench, ",");
  expect(paintOf(bench)).toEqual(own);
});

test("what cannot follow says so, and follows again once it can", async () => {
  const { bench: first, ds } = await joined();
  const [wanted, least] = [new Set(["A", "B"]), 1000];
  const byCode = ds.filter((row) => wanted.has(String(row.code)));
  const byShare = ds.filter((row) => Number(row.share) > least);
  for (const made of [byCode, byShare]) first.draw(made);
  first.datasets.add("total", [{ sum: ds.column("share").length }]);
  const bench = await reopened(first);
  await correct(bench);
  expect(bench.datasets.get(byCode.id).column("share")).toEqual([1.5, 2.25]);
  expect(bench.datasets.get(byShare.id).column("share")).toEqual([1500, 2250, 3125]);
  expect(outdated(bench, byShare.id)).toContain('Its filter went by the old "share"');
  expect(outdated(bench, "total")).toContain("Code worked out its rows");
  expect(bench.adapter.context()).toContain("keeps the values from before");
  await correct(bench, ",");
  expect(outdated(bench, byShare.id)).toBeNull();
});

test("another file under the same name is no correction", async () => {
  const { bench, ds } = await joined();
  bench.draw(ds);
  bench.files.remove("shares");
  await bench.open("code;share\nA;7\n", {}, "shares.csv");
  await bench.adapter.settle();
  expect(bench.datasets.get(ds.id).length).toBe(4);
});

test.each([
  ["r => r.a > 1 && r['b c'] !== null", true],
  ["function ({ a, 'b c': name }) { return ['x'].includes(name.toLowerCase()) && -a < 0 }", true],
  ["(r) => Math.abs(r.a - 5) % 2 === 0", false],
  ["r => r.a > limit", undefined],
  ["(r, i) => i < 3", undefined],
  ["r => r.constructor.constructor('globalThis.ran = 1')()", undefined],
  ["r => { count++; return true }", undefined],
])("the stored filter %s gives %s", (source, kept) => {
  expect(predicateOf(source)?.({ a: 2, "b c": "X" })).toBe(kept);
});

test("of two files with the same classes, only the corrected one's change", async () => {
  for (const names of [
    ["shares.csv", "other.csv"],
    ["other.csv", "shares.csv"],
  ]) {
    const bench = datasetsBench();
    for (const name of names) {
      const { ds } = await bench.open(
        "lon;lat;share\n1;1;1.500\n2;2;2.500",
        { decimal: "," },
        name,
      );
      const color = bench.geo.colors(ds, "share", { classes: 2, method: "equal" });
      bench.draw(ds, { paint: { "circle-color": color } });
      await bench.adapter.settle();
    }
    await correct(bench);
    const limits = [...bench.layers.values()].map((one) => Object(one).paint["circle-color"][2][3]);
    expect(limits).toEqual(names.map((name) => (name === "shares.csv" ? 2 : 2000)));
  }
});
