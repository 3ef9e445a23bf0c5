/** Tables as they are stored. */

import { sumBy, uniqBy } from "es-toolkit";
import { expect, test } from "vitest";
import { packTexts } from "../../../web/tables/columns/column.ts";
import { packTable, unpackTable } from "../../../web/tables/columns/packed.ts";
import { ShapeWriter } from "../../../web/tables/columns/shape-list.ts";
import { datasetsBench } from "./bench.ts";

const line = (x: number, ...height: number[]) => ({
  type: "LineString",
  coordinates: [
    [x, 1, ...height],
    [2, 3, ...height],
  ],
});
const [road, ramp] = [line(0.1), line(5, 100)];
const texts = (name: string, ...cells: string[]) => ({
  ...{ name, type: "text" },
  ...packTexts(cells.length, (row) => cells[row]),
});
const small = {
  length: 4,
  columns: [
    { name: "text", type: "number", unit: "%", values: Float64Array.of(-0, NaN, 1e-300, 5) },
    texts("marked", "\ufeffé", "", "😀", "z"),
    texts("halves", "\ud83d", "a", "\ude00", ""),
  ],
  places: { kind: "shapes", shapes: [road, null, ramp, road] },
};

test("it keeps units, odd text, heights, and which rows share a shape", async () => {
  const copy = await unpackTable(packTable(small));
  expect(copy).toEqual(small);
  expect(copy.places.shapes[3]).toBe(copy.places.shapes[0]);
});

test("it keeps a long list of shapes", async () => {
  const writer = new ShapeWriter();
  for (let row = 0; row < 9000; row++) writer.add(row % 1000 ? line(row / 100) : ramp);
  const table = { length: 9000, columns: [], places: { kind: "shapes", shapes: writer.finish() } };
  expect(await unpackTable(packTable(table))).toEqual(table);
});

test("any changed byte and any cut is refused", async () => {
  const [{ asset, blob }] = packTable(small);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  for (let at = 0; at < bytes.length; at++) {
    for (const damaged of [bytes.with(at, bytes[at] ^ 16), bytes.slice(0, at)])
      await expect(unpackTable([{ asset, blob: new Blob([damaged]) }])).rejects.toThrow("damaged");
  }
});

test("a later version is not taken for damage", async () => {
  const blob = new Blob([Uint32Array.of(13), '{"version":3}']);
  await expect(unpackTable([{ asset: "a", blob }])).rejects.toThrow("newer version");
});

test("a correction stores only the column that it changed, and a lost column is noticed", async () => {
  const { open, files, adapter } = datasetsBench();
  const rows = Array.from({ length: 70_000 }, (_, at) => `${at},${at % 89},${at % 179},${at % 7}`);
  await open(`id,lat,lon,kind\n${rows.join("\n")}`);
  const [{ table: before }] = adapter.snapshot().datasets;
  await files.reread("table", { types: { kind: "text" } });
  const [{ table: after }] = adapter.snapshot().datasets;
  const sizeOf = (parts) =>
    sumBy(
      uniqBy(parts, ({ asset }) => asset),
      ({ blob }) => blob.size,
    );
  expect(sizeOf(before)).toBeLessThan(70_000 * 33);
  expect(sizeOf([...before, ...after]) - sizeOf(before)).toBeLessThan(70_000 * 6);
  expect((await unpackTable(after)).length).toBe(70_000);
  await expect(unpackTable(after.slice(0, -1))).rejects.toThrow("damaged");
});
