/** A better reader never changes a saved project. `format-1.json` is what the first release read. */

import { encode } from "iconv-lite";
import { expect, test } from "vitest";
import { parseRecipe, recipeText } from "../../../web/studio/panels/recipes/format.ts";
import { rereading } from "../../../web/studio/panels/recipes/inputs.ts";
import { datasetsBench } from "./bench.ts";
import released from "./format-1.json";

function savedInFormat1(content: BlobPart, options = {}, rows = 2) {
  const data = { asset: "a", blob: new Blob([content]) };
  return {
    datasets: [{ id: "t", name: "t.csv", origin: "file", version: "v", rows, data, options }],
  };
}

test.each(released)(
  "format 1 keeps its reading of $text",
  async ({ text, encoding, options, ...seen }) => {
    const { adapter, datasets, files } = datasetsBench();
    await adapter.restore(savedInFormat1(encode(text, encoding ?? "utf8"), options));
    const ds = datasets.get("t");
    expect({
      columns: files.list()[0].columns.map(({ name, type }) => [name, type]),
      rows: ds.data.rows,
      places: ds.objects().map(({ geometry }) => geometry?.coordinates ?? null),
    }).toEqual(seen);
  },
);

// The first release read each of these rightly. The library alone misreads the first four.
test.each([
  ["windows-1251", "Омск"],
  ["gb18030", "丽水"],
  ["big5", "花蓮"],
  ["windows-1250", "Łomża"],
  ["macintosh", "Genève"],
  ["utf-16le", "Łódź"],
  ["utf-8", "Łódź"],
])("format 1 stored no encoding, and gets %s back from a lone %s", async (encoding, name) => {
  const { adapter, datasets } = datasetsBench();
  const text = `name,lat,lon\n${name},24.43,54.45\n${"Harbour,24.5,54.38\n".repeat(30)}`;
  await adapter.restore(savedInFormat1(encode(text, encoding), {}, 31));
  expect(datasets.get("t").column("name")[0]).toBe(name);
});

test("it keeps it through later saves and corrections, until the person has it guessed again", async () => {
  const [first, second] = [datasetsBench(), datasetsBench()];
  await first.adapter.restore(savedInFormat1("well,depth\nA,12\nB,-999"));
  first.datasets.add("other", [{ a: 1 }]);
  await second.adapter.restore(structuredClone(first.adapter.snapshot()));
  expect(second.datasets.get("t").column("depth")).toEqual([12, -999]);
  const corrected = await second.datasets.reread("t", { decimal: "," });
  expect(corrected.column("depth")).toEqual([12, -999]);
  await second.files.reread("t", {});
  expect(second.datasets.get("t").column("depth")).toEqual([12, null]);
});

test("it says so if the rows are not as many as were saved", async () => {
  const { adapter, datasets } = datasetsBench();
  await adapter.restore(savedInFormat1("k,v\nA,1\nB,2", {}, 3));
  expect(datasets.get("t").notes).toEqual([expect.stringContaining("when it was saved: 3")]);
});

test("in format 2, what is stored decides, not what the reader would guess", async () => {
  const first = datasetsBench();
  await first.open(
    encode(
      "k;v;d;w;lat;lon\nSète;1.234;03/04/2024;-999;1;2\nB;1.000;05/06/2024;5;3;4",
      "windows-1252",
    ),
  );
  const snapshot = structuredClone(first.adapter.snapshot());
  const [{ guesses }] = snapshot.datasets;
  snapshot.datasets[0].table = undefined;
  guesses.encoding = "windows-1250";
  guesses.location = { kind: "none" };
  guesses.extent.lastRow = 2;
  guesses.columns[1].decimal = ".";
  guesses.columns[2].dateOrder = "month-first";
  guesses.columns[3].noData = undefined;
  guesses.columns[4].type = "text";
  const second = datasetsBench();
  await second.adapter.restore(snapshot);
  expect(second.datasets.get("table").objects()).toEqual([
    { k: "Sčte", v: 1.234, d: Date.UTC(2024, 2, 4), w: -999, lat: "1", lon: 2 },
  ]);
});

test("the mark of a file, which projects store, stays the same", async () => {
  expect((await datasetsBench().open("k,v\nA,1")).info.guesses?.file).toBe("7-1cu6man");
});

/** Reads `text` as the input of a recipe that was recorded with `guesses`. */
async function asInput(text: BlobPart, guesses: unknown, format = 2) {
  const inputs = [{ id: "t", file: "t.csv", columns: {}, guesses }];
  const written = recipeText({ title: "", inputs, gaps: [], steps: [{ label: "a", code: "" }] });
  const [input] = parseRecipe(written.replace("recipe 3", `recipe ${format}`)).inputs;
  const { open, files, datasets } = datasetsBench();
  const again = rereading({ ...input, dataset: "table" }, (await open(text)).info);
  if (again) await files.reread("table", again.options, { like: again.like });
  return datasets.get("table");
}

test("a recipe settles the next file's doubts, and finds its layout anew", async () => {
  const { guesses } = (await datasetsBench().open("code,day,v\n01,13/04/2024,1")).info;
  const next = encode("Report\n\ncode,day,v\n11,03/04/2024,1\n12,04/04/2024,2", "utf-16le");
  const ds = await asInput(next, guesses);
  expect(ds.data.rows).toEqual([
    ["11", Date.UTC(2024, 3, 3), 1],
    ["12", Date.UTC(2024, 3, 4), 2],
  ]);
  expect(ds.notes).toEqual(["Report"]);
  expect((await asInput("code,day,v\n11,04/13/2024,1", guesses)).column("day")).toEqual([
    Date.UTC(2024, 3, 13),
  ]);
});

test("a recipe reads the same file just as it was read, and one of format 1 by its reader", async () => {
  const text = "k,v\nA,12\nB,-999";
  const { guesses } = (await datasetsBench().open(text)).info;
  const columns = guesses.columns.map(({ noData, ...column }) => column);
  expect((await asInput(text, { ...guesses, columns })).column("v")).toEqual([12, -999]);
  expect((await asInput(text, undefined, 1)).column("v")).toEqual([12, -999]);
  expect((await asInput(text, undefined)).column("v")).toEqual([12, null]);
});
