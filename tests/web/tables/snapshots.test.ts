import { expect, test } from "vitest";
import { datasetsBench, sample } from "./bench.ts";

const TOWNS = "name,lat,lon,v\nSecretville,1,2,3\nHushton,4,5,";

test("a snapshot is the same object until something changes, and holds no rows", async () => {
  const { adapter, open, datasets } = datasetsBench();
  const { ds } = await open(sample("earthquakes.csv"), {}, "quakes.csv");
  const before = adapter.snapshot();
  ds.filter((row) => row.mag === 2).stats("mag");
  ds.source();
  expect(adapter.snapshot()).toBe(before);
  expect(JSON.stringify(before).length).toBeLessThan(1500);
  datasets.add("two", [{ a: 1 }, { a: 2 }]);
  expect(adapter.changes(before, adapter.snapshot())).toMatchObject([
    { message: 'dataset "two" added (2 rows)', code: "table-added" },
  ]);
});

test("a new stage rebuilds files, added rows and drawn derivations from a clone", async () => {
  const first = datasetsBench();
  const { ds } = await first.open(`Towns\n\n${TOWNS}`, { types: { v: "text" } });
  first.datasets.add("mixed", [{ when: new Date(5), ok: true, text: "é😀", lon: 1, lat: 2 }]);
  first.draw(first.geo.bin(ds, { km: 50 }));
  const second = datasetsBench();
  await second.adapter.restore(structuredClone(first.adapter.snapshot()));
  const contents = ({ datasets }: typeof first) => datasets.list().map((one) => one.objects());
  expect(contents(second)).toHaveLength(3);
  expect(contents(second)).toEqual(contents(first));
  expect(second.files.list()).toEqual(first.files.list());
  expect(second.read).not.toHaveBeenCalled();
});

test("undo and redo do not read a file again", async () => {
  const { adapter, open, read, datasets } = datasetsBench();
  const empty = structuredClone(adapter.snapshot());
  await open(TOWNS);
  const full = structuredClone(adapter.snapshot());
  await adapter.restore(empty);
  expect(datasets.list()).toEqual([]);
  await adapter.restore(full);
  expect(datasets.get("table").length).toBe(2);
  expect(read).toHaveBeenCalledTimes(1);
});

test("a damaged snapshot leaves the open datasets as they were", async () => {
  const { adapter, datasets } = datasetsBench();
  datasets.add("kept", [{ a: 1 }]);
  const [saved] = (adapter.snapshot() as { datasets: object[] }).datasets;
  const table = [{ asset: "other", blob: new Blob(["nonsense"]) }];
  const damaged = { datasets: [{ ...saved, version: "other", table }] };
  await expect(adapter.restore(damaged)).rejects.toThrow("damaged");
  expect(datasets.get("kept").column("a")).toEqual([1]);
});

test("a derived dataset is let go once a later one has replaced it on the map", async () => {
  const { adapter, open, datasets, sources, startRun } = datasetsBench();
  const { ds } = await open(TOWNS);
  for (const least of [1, 2, 3]) {
    startRun();
    sources.towns = ds.filter((row) => Number(row.lat) > least).source();
    await adapter.settle();
  }
  expect(datasets.list().map(({ id }) => id)).toEqual(["table", "table~filter3"]);
});

test("nothing that reaches the model unasked quotes a cell", async () => {
  const { adapter, geoAdapter, open, problems } = datasetsBench();
  const { ds } = await open(`${TOWNS}\nX,Secret,5,1\nY,1,1,1\nZ,1,1,1\nW,2,2,Secret`);
  const joined = await ds.join("cities", { on: "name" });
  const summary = Reflect.get(joined, Symbol.for("tabwire.summary")).call(joined);
  expect(adapter.context()).toContain('"lat" number 1..4 (1 missing)');
  expect(problems).toHaveLength(1);
  expect([adapter.context(), summary, problems].join()).not.toMatch(/Secret|Hushton/);
  expect(Buffer.byteLength(adapter.docs + geoAdapter.docs)).toBeLessThanOrEqual(3600);
});

test("the context stays short for many wide tables", () => {
  const { adapter, datasets } = datasetsBench();
  const row = Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`year ${at}`, at]));
  for (let count = 0; count < 200; count++) datasets.add("wide", [row]);
  expect(String(adapter.context()).length).toBeLessThan(7500);
});
