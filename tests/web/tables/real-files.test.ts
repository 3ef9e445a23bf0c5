/** Real files whose licences keep them out of the repository, against independently computed answers. */

import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { datasetsBench } from "./bench.ts";

const folder = new URL("../../../../shared/data/csv/", import.meta.url);
const present = existsSync(folder);
const bytes = (name: string) => readFileSync(new URL(name, folder));
const files = present ? JSON.parse(bytes("expected.json").toString()).files : {};

describe("real files", () => {
  test("are at hand", ({ skip }) => {
    skip(!present, "../shared/data/csv is not beside this checkout");
    expect(Object.keys(files)).not.toHaveLength(0);
  });

  for (const name of Object.keys(files)) {
    test(`${name} reads right with no options`, async () => {
      const { encoding, delimiter, decimal, headerRow, coordinates, ...expected } = files[name];
      const bench = datasetsBench();
      const { ds, info } = await bench.open(bytes(name), {}, name);
      expect(info.guesses).toMatchObject({ encoding, delimiter, decimal, headerRow });
      expect(info.notes).toEqual([]);
      expect(ds.length).toBe(expected.rowCount);
      // A separator at the end of each line makes no column.
      expect(ds.data.columns).toEqual(expected.columns.filter(Boolean));

      const { column, numericCount, min, max, sum } = expected.aggregate;
      expect(ds.stats(column)).toMatchObject({ count: numericCount, min, max });
      expect((ds.stats(column).sum ?? 0) / sum).toBeCloseTo(1, 12);

      if (coordinates.kind === "lat-lon") {
        const { lon, lat, validRows, bbox } = coordinates;
        expect(info.guesses?.location).toEqual({ kind: "point", lon, lat });
        expect(info.located).toBe(validRows);
        expect(bench.describeSource(ds.source())?.bounds).toEqual(bbox);
      } else if (coordinates.kind === "od") {
        const { origin: from, destination: to } = coordinates;
        expect(info.guesses?.location).toEqual({ kind: "flow", from, to });
      } else if (coordinates.kind === "join") {
        for (const options of [{}, { on: coordinates.column }]) {
          const { matched } = await ds.join(coordinates.to, options);
          expect(matched).toBeGreaterThanOrEqual(coordinates.matchedRowsAtLeast);
        }
      } else {
        const { ds: places } = await bench.open(bytes(coordinates.to.split(" ")[0]));
        const from = await ds.join(places, { on: coordinates.origin });
        const arcs = await from.join(places, { on: coordinates.destination });
        expect(arcs.matched).toBe(coordinates.matchedRows);
      }
    });
  }
});
