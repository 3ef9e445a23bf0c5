/** Bounds, local times and empty texts, from the file to whatever shows or saves them. */

import { describe, expect, test } from "vitest";
import { toCsv, toGeoJson } from "../../../web/tables/write/table.ts";
import { datasetsBench, open } from "./bench.ts";

const CLINICS = `clinic,lat,lon,visits
North,1,1,80
East,2,2,<10
South,3,3,
West,4,4,"2,000+"
Hill,5,5,10`;

const STORMS = `name,lat,lon,seen
Ada,1,1,2023-12-01T00:30:00+11:00
Bo,2,2,2023-11-30 22:00 PST
Cy,3,3,2023-11-30T12:00:00Z`;

async function opened(text: string) {
  const bench = datasetsBench();
  const { ds, info } = await bench.open(text);
  const shown = (sort?) =>
    bench.files.block(ds.id, { start: 0, end: 9, left: 3, sort }).cells.flat();
  return { ...bench, ds, info, shown };
}

describe("a bound", () => {
  test("is in no statistic, and is not missing", async () => {
    const { ds, adapter } = await opened(CLINICS);
    expect(ds.stats("visits")).toMatchObject({
      ...{ count: 2, missing: 1, sum: 90, mean: 45, min: 10, max: 80 },
      bounds: [
        ["<10", 1],
        ["2,000+", 1],
      ],
    });
    expect(ds.column("visits")).toEqual([80, null, null, null, 10]);
    expect(adapter.context()).toMatch(/10..80 \(2 open-ended.*\(1 missing/);
  });

  test("is shown as written, and sorts beside its limit", async () => {
    const { shown } = await opened(CLINICS);
    expect(shown()).toEqual([80, "<10", null, "2,000+", 10]);
    expect(shown({ column: "visits", descending: false })).toEqual(["<10", 10, 80, "2,000+", null]);
  });

  test("reaches the map through a filter and a snapshot", async () => {
    const { ds, draw, adapter } = await opened(CLINICS);
    const some = ds.filter((row) => row.clinic !== "North");
    draw(some);
    const later = datasetsBench();
    await later.adapter.restore(structuredClone(adapter.snapshot()));
    later.draw(later.datasets.get(some.id));
    const cells = (await later.tile(some.id, 0, 0, 0)).map(({ properties }) => properties.visits);
    expect(cells).toEqual(["<10", undefined, "2,000+", 10]);
  });

  test.each([CLINICS, "k;lat;lon;visits\nA;1;1;<0,5\nB;2;2;1,25"])(
    "is saved as one",
    async (text) => {
      const { files, ds, shown } = await opened(text);
      expect(
        (await opened(await (await toCsv(files.rows(ds.id))).text()))
          .shown()
          .slice(0, shown().length * 2)
          .filter((_, at) => at % 2 === 0),
      ).toEqual(shown());
      const { features } = JSON.parse(await (await toGeoJson(files.rows(ds.id))).text());
      expect(features.map(({ properties }) => properties.visits)).toEqual(shown());
    },
  );
});

describe("a time with an offset", () => {
  test("is shown and drawn by its own clock, and code gets the moment", async () => {
    const { ds, shown, draw, tile } = await opened(STORMS);
    const clocks = ["2023-12-01T00:30Z", "2023-11-30T22:00Z", "2023-11-30T12:00Z"].map(Date.parse);
    expect(shown()).toEqual(clocks);
    draw(ds);
    expect((await tile(ds.id, 0, 0, 0)).map(({ properties }) => properties.seen)).toEqual(clocks);
    const moments = ["2023-11-30T13:30Z", "2023-12-01T06:00Z", "2023-11-30T12:00Z"].map(Date.parse);
    expect(ds.column("seen")).toEqual(moments);
    expect(ds.filter((row) => row.seen === moments[1]).objects()).toMatchObject([
      { name: "Bo", seen: moments[1] },
    ]);
  });

  test("is saved with its offset", async () => {
    const { files, ds } = await opened(STORMS);
    const text = await (await toCsv(files.rows(ds.id))).text();
    expect(text).toMatch(/2023-12-01T00:30:00\+11:00.*2023-11-30T22:00:00-08:00/s);
  });

  test("is a plain day if every row is at midnight", async () => {
    const { ds } = await open("k,day\nA,2025-01-01T00:00:00+09:00\nB,2025-07-01T00:00-04:00");
    expect(ds.column("day")).toEqual([Date.UTC(2025, 0, 1), Date.UTC(2025, 6, 1)]);
  });
});

test("a project of format 2 keeps its limits and its times in UTC", async () => {
  const text = "k,v,at\nA,<5,2025-01-01T00:00+09:00\nB,7,2025-01-02T00:00+09:00";
  const { guesses } = (await open(text)).info;
  const columns = guesses.columns.map(({ asWritten, ...how }) => how);
  const data = { asset: "a", blob: new Blob([text]) };
  const saved = { id: "t", name: "t", origin: "file", version: "v", rows: 2, data, options: {} };
  const { adapter, datasets } = datasetsBench();
  await adapter.restore({ datasets: [{ ...saved, guesses: { ...guesses, columns } }] });
  expect(datasets.get("t").data.rows[0]).toEqual(["A", 5, Date.UTC(2024, 11, 31, 15)]);
});

test("an empty text that code adds is not missing", () => {
  const ds = datasetsBench().datasets.add("t", [{ a: "x" }, { a: "" }, { a: null }]);
  expect(ds.filter((_, row) => row > 0).column("a")).toEqual(["", null]);
  expect(ds.stats("a")).toMatchObject({ count: 2, missing: 1, distinct: 2 });
});

describe("one cause gets one note", () => {
  const wide = (cell: string) =>
    `name,${[..."abcdefghijkl"]}\n${["7", cell, "9"].map((one, at) => `r${at},${Array(12).fill(one)}`).join("\n")}`;
  test.each(["<5", "-9999", "9999", "3k", '"1,250"', "\ufffd"])(
    "%s in a dozen columns",
    async (cell) => {
      const { info } = await open(`${wide(cell)}\nr,${Array(12).fill(8)}`, { encoding: "utf-8" });
      expect(info.doubts.map(({ code }) => code)).toEqual([
        ...new Set(info.doubts.map(({ code }) => code)),
      ]);
      expect(info.notes[0]).toContain('"e" and 7 more');
    },
  );

  test("and so does a flag", async () => {
    expect((await open(wide("8 p"))).ds.notes).toEqual([expect.stringContaining('"k" 2; "l" 2')]);
  });

  test("which speaks only of a mark that the file has", async () => {
    expect((await open('k,v\nA,"4,321"\nB,"8,765"')).notes).not.toMatch(/point|\d\.\d/);
    expect((await open("k;v\nA;4.321\nB;8.765")).notes).not.toMatch(/comma|\d,\d/);
  });
});
